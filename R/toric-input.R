# Checks of the matrices and limits that users pass to the functions on Markov bases.

toric_max_cells <- 10000L
toric_max_entries <- 5e7

# `x` as a plain integer matrix with its dimnames.
toric_matrix <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  if (is.data.frame(x)) {
    text <- names(x)[!vapply(x, function(column) is.numeric(column) || is.logical(column), TRUE)]
    if (length(text) > 0) {
      raise_error("input", c(
        "{.arg {arg}} has other things than numbers in {cli::qty(text)}column{?s} {.val {text}}.",
        i = "Keep labels as row names, and pass the numbers alone."
      ), call)
    }
  }
  if (is.data.frame(x) || inherits(x, "Matrix")) {
    x <- as.matrix(x)
  }
  if (!is.matrix(x) || !(is.numeric(x) || is.logical(x))) {
    stop_argument(x, "a matrix of whole numbers", arg, call)
  }
  whole <- suppressWarnings(as.integer(x))
  first <- match(TRUE, is.na(whole) | whole != x)
  if (!is.na(first)) {
    toric_stop_entry(x[[first]], arrayInd(first, dim(x)), arg, call)
  }
  matrix(whole, nrow(x), ncol(x), dimnames = dimnames(x))
}

toric_stop_entry <- function(value, at, arg, call) {
  raise_error("input", c(
    "{.arg {arg}} has {format(value, digits = 17)} in row {at[1]}, column {at[2]}.",
    i = "Entries must be whole numbers of size at most 2,147,483,647."
  ), call)
}

# A model's matrix, as `toric_matrix()` gives it. The size is checked before anything is copied.
toric_design <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (length(dim(x)) == 2 && (ncol(x) > toric_max_cells || prod(dim(x)) > toric_max_entries)) {
    raise_error("limit", c(
      "{.arg {arg}} has {nrow(x)} row{?s} and {ncol(x)} column{?s}.",
      x = "The limits are {toric_max_cells} columns and {toric_max_entries / 1e6} million entries.",
      i = "{.fn fiber_test} needs no basis from you."
    ), call)
  }
  a <- toric_matrix(x, arg, call)
  if (ncol(a) == 0) {
    raise_error("input", "{.arg {arg}} has no columns. It needs one for each cell.", call)
  }
  a
}

toric_user_limits <- function(time_limit, memory, call = caller_env()) {
  if (!identical(time_limit, Inf)) {
    check_number(time_limit, above = 0, call = call)
  }
  toric_limits(seconds = time_limit, bytes = resolve_memory(memory, call))
}

# Adds the ways out to an error that says a limit was met.
toric_with_advice <- function(code, limits, call = caller_env()) {
  tryCatch(code, exactmarkov_error_limit = function(error) {
    raise_error("limit", c(
      "{conditionMessage(error)}",
      i = "{.arg time_limit} is {limits$seconds} s; {.arg memory} is {format_bytes(limits$bytes)}.",
      i = "Bases grow very fast with the number of cells and the size of the entries.",
      i = "To test a table, use {.fn fiber_test}: it needs no basis."
    ), call)
  })
}
