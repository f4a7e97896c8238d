# Runs lintr on all R code: the package, its tests and vignettes, bench/ and tools/.
#   Rscript tools/lint.R
# The package must be installed, since lintr looks its functions up.

library(testthat)
library(exactmarkov)
for (shared in c(Sys.glob("tests/testthat/helper*.R"), "bench/measure.R", "tools/setup.R")) {
  source(shared)
}

folders <- c("R", "tests", "vignettes", "bench", "tools")
files <- list.files(folders, "[.](R|Rmd)$", full.names = TRUE, recursive = TRUE)
found <- parallel::mclapply(setdiff(files, "R/RcppExports.R"), function(file) {
  vapply(lintr::lint(file), function(x) sprintf("%s:%d: %s", file, x$line_number, x$message), "")
})
writeLines(as.character(unlist(found)))
cat(sprintf("%d lints in %d files\n", length(unlist(found)), length(found)))
quit(status = as.integer(length(unlist(found)) > 0))
