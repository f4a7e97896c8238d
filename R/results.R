# Results are plain lists that carry the version of their layout, so that later releases can
# open what users saved.

result_format <- 3L

new_result <- function(fields, class) {
  structure(fields, format_version = result_format, class = class)
}

# `x` in the current layout.
check_format_version <- function(x, call = caller_env()) {
  if (isTRUE(attr(x, "format_version") > result_format)) {
    raise_error("format", c(
      "This object was saved by a later version of {.pkg exactmarkov}.",
      i = "Update the package to open it."
    ), call)
  }
  if (identical(attr(x, "format_version"), 1L)) {
    x <- from_format_1(x)
    attr(x, "format_version") <- 2L
  }
  if (identical(attr(x, "format_version"), 2L)) {
    x <- from_format_2(x)
    attr(x, "format_version") <- 3L
  }
  x
}

# Each takes an object one format forward. A class whose layout changed at that step has a method,
# beside its constructor.
from_format_1 <- function(x) {
  UseMethod("from_format_1")
}

#' @export
from_format_1.default <- function(x) {
  x
}

from_format_2 <- function(x) {
  UseMethod("from_format_2")
}

#' @export
from_format_2.default <- function(x) {
  x
}
