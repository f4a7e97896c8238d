# Feeds damaged score files to the installed package's read_local_scores().
#   Rscript tools/fuzz-scores.R [RUNS [SEED]]
# Each file must give one of the package's own errors, or sound scores that survive being written
# and read again. Files that do neither are kept, and the exit status is then 1.

library(exactmarkov)

seed_files <- function() {
  odd_names <- stats::setNames(swiss[1:4], c("a b", "100%", "\u03b1{x}", "1"))
  scores <- list(
    local_scores(Titanic), local_scores(odd_names, max_parents = 2), local_scores(swiss[1]),
    local_scores(iris[3:5], score_bic()), local_scores(stats::setNames(trees, 0:2))
  )
  lapply(scores, function(x) {
    path <- tempfile()
    on.exit(unlink(path))
    write_local_scores(x, path)
    readLines(path)
  })
}

odd_words <- c(
  "", "0", "1", "2", "-1", "53", "54", "1.5", "1,5", "1e3", "1e308", "-1e308", "1e999", "-1e999",
  "0x10", "+1", "NaN", "NA", "Inf", "-Inf", "4294967296", "18446744073709551616", "%", "%00", "%2",
  "%ff", "%31", "%20", "%0A", "%C3%A9", "{x}", "{", "\"", "'", "\\", "#", "\u00e9", "\u00a0",
  "\ufeff", strrep("\u20ac", 100), strrep("9", 400)
)

pick <- function(x) {
  x[[sample.int(length(x), 1)]]
}

damage_lines <- function(lines) {
  at <- sample.int(length(lines), 1)
  words <- c(strsplit(lines[at], " ")[[1]], "")
  word <- pick(list(pick(odd_words), pick(unlist(strsplit(c(lines, "0"), " ")))))
  edited <- paste(replace(words, sample.int(length(words), 1), word), collapse = " ")
  renamed <- gsub(pick(c(words[nzchar(words)], "0")), word, lines, fixed = TRUE)
  pick(list(
    c(lines[-at], ""), append(lines, pick(lines), at), replace(lines, at, pick(lines)),
    lines[seq_len(at)], replace(lines, at, edited), replace(lines, at, edited), renamed
  ))
}

damage_bytes <- function(bytes) {
  at <- sample.int(length(bytes), 1)
  byte <- as.raw(pick(c(0, 9, 10, 13, 26, 32, 37, 128, 195, 255, sample(0:255, 5))))
  pick(list(bytes[-at], bytes[seq_len(at)], replace(bytes, at, byte), append(bytes, byte, at)))
}

damaged_file <- function(lines) {
  for (i in seq_len(sample(0:3, 1))) {
    lines <- damage_lines(lines)
  }
  bytes <- charToRaw(paste0(enc2utf8(lines), pick(c("\n", "\r\n")), collapse = ""))
  if (stats::runif(1) < 0.4) damage_bytes(bytes) else bytes
}

# Calls `f`, and lets no warning pass but the package's own.
strictly <- function(f, ...) {
  withCallingHandlers(f(...), warning = function(condition) {
    if (!inherits(condition, "exactmarkov_warning")) stop(conditionMessage(condition))
    invokeRestart("muffleWarning")
  })
}

check_scores <- function(scores, copy) {
  rows <- tidy(scores)
  utils::capture.output(print(scores))
  write_local_scores(scores, copy)
  stopifnot(
    !anyNA(rows$log_score), rows$log_score < Inf, validUTF8(rows$node),
    !anyDuplicated(rows[c("node", "parents")]), !mapply(`%in%`, rows$node, rows$parents),
    identical(tidy(read_local_scores(copy, incomplete = TRUE)), rows[rows$log_score > -Inf, ])
  )
}

# "read", "refused", or what went wrong.
outcome <- function(path, copy) {
  tryCatch(
    {
      scores <- tryCatch(
        strictly(read_local_scores, path, incomplete = TRUE),
        exactmarkov_error = conditionMessage
      )
      if (is.character(scores)) {
        stopifnot(validUTF8(scores))
        return("refused")
      }
      strictly(check_scores, scores, copy)
      "read"
    },
    error = conditionMessage
  )
}

fuzz <- function(runs, seed) {
  set.seed(seed)
  seeds <- seed_files()
  path <- tempfile()
  copy <- tempfile()
  outcomes <- vapply(seq_len(runs), function(run) {
    writeBin(damaged_file(pick(seeds)), path)
    result <- outcome(path, copy)
    if (result %in% c("read", "refused")) {
      return(result)
    }
    kept <- file.path(dirname(tempdir()), sprintf("fuzz-scores-%d-%d.jkl", seed, run))
    file.copy(path, kept, overwrite = TRUE)
    cat(kept, ": ", result, "\n", sep = "")
    "failed"
  }, character(1))
  tally <- table(factor(outcomes, c("read", "refused", "failed")))
  cat(toString(paste(tally, names(tally))), "\n")
  tally[["failed"]] == 0
}

settings <- c(runs = 2000L, seed = 1L)
given <- as.integer(commandArgs(trailingOnly = TRUE))
settings[seq_along(given)] <- given
quit(status = as.integer(!fuzz(settings[["runs"]], settings[["seed"]])))
