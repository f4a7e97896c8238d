# Runs the benchmarks on the installed package, and prints a Markdown table for each.
#   Rscript bench/run.R [TOPIC...] --data=DIR --reference=DIR --aps=FILE --algstat=DIR --p1walk=FILE
# A topic is a file here; its first lines say which arguments and peers it uses. All are optional:
# without `--data` the data sets are those of bench/stand-ins.R, and an absent peer is skipped.

library(exactmarkov)
source("bench/measure.R")

arguments <- commandArgs(trailingOnly = TRUE)
is_option <- startsWith(arguments, "--")
paths <- as.list(stats::setNames(
  sub("^[^=]*=", "", arguments[is_option]), sub("^--([^=]*)=.*", "\\1", arguments[is_option])
))
topics <- arguments[!is_option]
helpers <- c("measure", "run", "stand-ins", "worlds")
if (length(topics) == 0) {
  topics <- setdiff(sub("[.]R$", "", dir("bench", "[.]R$")), helpers)
}
if (is.null(paths$data)) {
  cat("Without --data, the benchmark networks are stand-ins of the same size.\n")
}

digits <- function(x) ifelse(is.na(x), "", vapply(signif(x, 3), format, "", big.mark = ","))

print_figures <- function(rows) {
  targets <- trimws(paste(
    ifelse(is.na(rows$at_least), "", paste("\u2265", digits(rows$at_least))),
    ifelse(is.na(rows$at_most), "", paste("\u2264", digits(rows$at_most)))
  ))
  missed <- (rows$value < rows$at_least | rows$value > rows$at_most) %in% TRUE
  writeLines(c(
    "| Work | Measured | Target | Detail |", "|---|---|---|---|",
    sprintf(
      "| %s | %s %s | %s%s | %s |", rows$work, digits(rows$value), rows$unit, targets,
      ifelse(missed, " **missed**", ""), rows$detail
    )
  ))
}

for (topic in topics) {
  definitions <- new.env()
  sys.source(file.path("bench", paste0(topic, ".R")), definitions)
  cat("\n##", topic, "\n\n")
  print_figures(definitions[[paste0("bench_", topic)]](paths))
}
