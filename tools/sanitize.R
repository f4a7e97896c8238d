# What tools/sanitize.sh runs inside R: the tests that match a pattern. It creates a file if they
# pass, since a sanitizer's own exit status also covers R's leaks.

arguments <- commandArgs(trailingOnly = TRUE)
# Without NOT_CRAN, no test starts an R of its own, which could not load this build.
Sys.unsetenv(c("LD_PRELOAD", "NOT_CRAN"))
# dagitty starts V8, whose threads ThreadSanitizer can neither follow nor survive in a fork.
env <- testthat::test_env("exactmarkov")
env$skip_if_not_installed <- function(package, ...) {
  testthat::skip_if(package == "dagitty", "it would start V8")
  testthat::skip_if_not_installed(package, ...)
}
testthat::test_dir(
  "tests/testthat",
  env = env,
  filter = arguments[1], package = "exactmarkov", load_package = "installed", reporter = "check"
)
invisible(file.create(arguments[2]))
