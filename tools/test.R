# Installs the package and runs its tests: all, or those whose file names match a pattern.
#   Rscript tools/test.R [PATTERN]
# Tests that need a suggested package are skipped when it is absent.

source("tools/setup.R")
install_exactmarkov(c("testthat", "withr"))

Sys.setenv(NOT_CRAN = "true")
pattern <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(pattern) > 0) pattern[1],
  package = "exactmarkov", load_package = "installed", reporter = "check", stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
cat(sprintf("%d passed, %d failed\n", sum(!failed & !results$skipped), sum(failed)))
quit(status = as.integer(any(failed)))
