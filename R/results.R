# Results are plain lists that carry the version of their layout, so that later releases can
# open what users saved.

result_format <- 1L

new_result <- function(fields, class) {
  structure(fields, format_version = result_format, class = class)
}

check_format_version <- function(x, call = caller_env()) {
  if (isTRUE(attr(x, "format_version") > result_format)) {
    raise_error("format", c(
      "This object was saved by a later version of {.pkg exactmarkov}.",
      i = "Update the package to open it."
    ), call)
  }
  x
}
