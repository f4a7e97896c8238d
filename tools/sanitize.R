# What tools/sanitize.sh runs inside R: the tests that match a pattern. It creates a file if they
# pass, since a sanitizer's own exit status also covers R's leaks.

arguments <- commandArgs(trailingOnly = TRUE)
Sys.unsetenv("LD_PRELOAD")
testthat::test_dir(
  "tests/testthat",
  filter = arguments[1], package = "exactmarkov", load_package = "installed", reporter = "check"
)
invisible(file.create(arguments[2]))
