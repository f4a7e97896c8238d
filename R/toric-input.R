# Checks of the matrices and limits that users pass to the functions on Markov bases.

toric_max_cells <- 10000L
toric_max_entries <- 5e7

# Classes whose values are the numbers that they store.
toric_plain_classes <- c(
  "table", "xtabs", "ftable", "AsIs", "labelled", "haven_labelled", "vctrs_vctr", "matrix", "array",
  "integer", "numeric", "double"
)

# `x` as a plain integer matrix with its dimnames.
toric_matrix <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  if (is.data.frame(x)) {
    x <- toric_frame(x, arg, call)
  } else if (inherits(x, "Matrix")) {
    x <- as.matrix(x)
  }
  if (!is.matrix(x) || !toric_holds_numbers(x)) {
    advice <- if (is.vector(x, "numeric")) " (for one row, use `rbind()`)"
    stop_argument(x, paste0("a matrix of whole numbers", advice), arg, call)
  }
  x <- toric_numbers(x)
  whole <- suppressWarnings(as.integer(x))
  first <- match(TRUE, is.na(whole) | whole != x)
  if (!is.na(first)) {
    toric_stop_entry(x[[first]], arrayInd(first, dim(x)), arg, call)
  }
  matrix(whole, nrow(x), ncol(x), dimnames = dimnames(x))
}

toric_holds_numbers <- function(x) {
  inherits(x, "integer64") ||
    ((is.numeric(x) || is.logical(x)) && all(oldClass(x) %in% toric_plain_classes))
}

# The values of `x`, with its shape and no class.
toric_numbers <- function(x) {
  plain <- unclass(x)
  if (inherits(x, "integer64")) {
    rlang::check_installed("bit64")
    plain[] <- as.numeric(bit64::as.character.integer64(x))
  }
  plain
}

toric_frame <- function(x, arg, call) {
  if (identical(names(x), c("move", "cell", "change"))) {
    raise_error("input", c(
      "{.arg {arg}} is the list of entries that {.fn tidy} gives, not a matrix.",
      i = "Pass the moves themselves."
    ), call)
  }
  odd <- !vapply(x, toric_holds_numbers, TRUE)
  if (any(odd)) {
    raise_error("input", c(
      "{.arg {arg}} has other things than numbers in {cli::qty(sum(odd))}column{?s}
       {.val {names(x)[odd]}}, of class {.cls {class(x[[which(odd)[1]]])}}.",
      i = "Keep labels as row names, and pass the numbers alone."
    ), call)
  }
  x <- as.data.frame(x)
  x[] <- lapply(x, toric_numbers)
  as.matrix(x)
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
  toric_question_design(x, arg, call)
  a
}

# Any matrix has a basis, so these mistakes would give one too.
toric_question_design <- function(x, arg, call) {
  if (length(attr(x, "assign")) == ncol(x)) {
    raise_error("design", c(
      "{.arg {arg}} comes from {.fn model.matrix}, which has a row for each cell, not a column.",
      i = "Pass {.code t({arg})}. If its columns are the cells, pass {.code {arg}[, ]}."
    ), call)
  }
  if (inherits(x, c("table", "ftable")) && any(unclass(x) > 1)) {
    raise_error("design", c(
      "{.arg {arg}} is a table of counts, not the matrix of a model.",
      i = "For a model of that table, pass {.code design_matrix(table, model)}. If it is the matrix
           of a model, pass {.code unclass({arg})}."
    ), call)
  }
}

# Adds the ways out to an error that says a limit was met.
toric_with_advice <- function(code, limits, call = caller_env()) {
  tryCatch(code, exactmarkov_error_limit = function(error) {
    is_late <- inherits(error, "exactmarkov_error_time_limit")
    raise_error(c(if (is_late) "time_limit", "limit"), c(
      if (is_late) "The computation did not finish within {.arg time_limit}.",
      if (!is_late) "{conditionMessage(error)}",
      i = if (grepl("`memory`", conditionMessage(error), fixed = TRUE)) {
        "{.arg memory} is {format_bytes(limits$bytes)}."
      },
      i = "Bases grow very fast with the number of cells and the size of the entries.",
      i = "To test a table, use {.fn fiber_test}: it needs no basis."
    ), call)
  })
}
