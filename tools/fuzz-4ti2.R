# Feeds damaged files to the installed package's read_4ti2(), beside a plain reader of the format.
#   Rscript tools/fuzz-4ti2.R [RUNS [SEED]]
# The two must give the same matrix, or both refuse: the package with its own error, which names a
# line of the file if that is text. Other files are printed, and the exit status is then 1.

library(exactmarkov)

splinters <- lapply(c(
  " ", "\t", "\n", "\r", "\r\n", "\f", "\v", "\n\n", "0", "1", "7", "-", "+", "--1", ".", ",", ";",
  "1.0", "1e2", "0x1", "NA", "Inf", "x", "#", "\"", "'", "\\", "{", "{x}", "%d", "\u2212", "\u00a0",
  "\u2003", "\u0085", "\u0661", "\ufeff", "\u001a", "2147483647", "2147483648", "-2147483648",
  strrep("9", 400), strrep("\u20ac", 99)
), charToRaw)

sound_bytes <- function() {
  size <- c(sample(0:4, 1), sample(1:4, 1))
  entries <- matrix(sample(-12:12, prod(size), replace = TRUE), size[1], size[2])
  path <- tempfile()
  on.exit(unlink(path))
  write_4ti2(entries, path)
  readBin(path, "raw", 1000)
}

# Replaces a short stretch, which may be empty, by a splinter, a random byte, a copy or nothing.
splice <- function(bytes) {
  before <- sample(0:length(bytes), 1)
  after <- max(0, length(bytes) - before - sample(c(0, 0, 0, 1, 1, 2, 6), 1))
  patches <- list(
    sample(splinters, 1)[[1]], as.raw(sample(0:255, 1)), utils::tail(bytes, 5), raw()
  )
  patch <- sample(patches, 1, prob = c(6, 1, 1, 2))[[1]]
  c(utils::head(bytes, before), patch, utils::tail(bytes, after))
}

is_text <- function(bytes) all(bytes != 0) && validUTF8(rawToChar(bytes))

# The matrix that the format's definition gives, or NULL.
plain_read <- function(bytes) {
  if (!is_text(bytes)) {
    return(NULL)
  }
  codes <- utf8ToInt(rawToChar(bytes))
  codes <- codes[codes != 0xfeff | seq_along(codes) > 1]
  blank <- codes %in% c(9:13, 32)
  words <- vapply(split(codes[!blank], cumsum(blank)[!blank]), intToUtf8, "", USE.NAMES = FALSE)
  whole <- cumsum(!grepl("^[-+]?[0123456789]+$", words)) == 0
  numbers <- as.numeric(words[whole])
  sound <- c(
    length(numbers) == 2 + prod(numbers[1:2]), numbers[1:2] >= 0:1, abs(numbers) < 2^31,
    !grepl("^[-+]?[.]?[0123456789]", words[!whole][1])
  )
  if (isTRUE(all(sound))) matrix(as.integer(numbers[-(1:2)]), numbers[1], numbers[2], byrow = TRUE)
}

check_bytes <- function(bytes, path) {
  writeBin(bytes, path)
  read <- function(type) {
    suppressWarnings(read_4ti2(path, type), classes = "exactmarkov_warning_file")
  }
  got <- tryCatch(read("matrix"), exactmarkov_error_file = conditionMessage)
  wanted <- plain_read(bytes)
  if (is.null(wanted)) {
    stopifnot(is.character(got), validUTF8(got))
    line <- as.integer(regmatches(got, regexec("line ([0-9]+) of", got))[[1]][2])
    stopifnot(!is_text(bytes) || line %in% seq_len(1 + sum(bytes == 10 | bytes == 13)))
    return("refused")
  }
  moves <- read("basis")
  utils::capture.output(print(moves))
  stopifnot(identical(got, wanted), identical(as.matrix(moves), t(wanted)))
  "read"
}

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
set.seed(if (length(arguments) > 1) arguments[2] else 1)
options(warn = 2)
scratch <- tempfile()
verdicts <- replicate(c(arguments, 1000)[1], {
  bytes <- Reduce(function(bytes, round) splice(bytes), seq_len(sample(3, 1)), sound_bytes())
  tryCatch(check_bytes(bytes, scratch), error = function(error) {
    cat(conditionMessage(error), "on the bytes", bytes, "\n")
    "failed"
  })
})
cat(toString(paste(table(verdicts), names(table(verdicts)))), "\n")
quit(status = as.integer(any(verdicts == "failed")))
