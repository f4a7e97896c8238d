# The columns of a graph: labels of nodes and blocks, weights, and other attributes. A class is
# never read by its storage.

# The same number gives the same label, whether it is stored as an integer or as a double.
graph_labels <- function(values) {
  if (inherits(values, "integer64")) {
    rlang::check_installed("bit64", "to read 64-bit integers.")
    return(bit64::as.character.integer64(values))
  }
  if (inherits(values, "haven_labelled")) {
    values <- replace(as.vector(unclass(values)), is.na(values), NA)
  }
  labels <- as.character(values)
  if (is.numeric(values)) {
    values <- as.numeric(values)
    whole <- which(values == round(values))
    labels[whole] <- sprintf("%.0f", values[whole] + 0)
    labels[is.na(values)] <- NA
  }
  labels
}

# graph_labels() of a column of the user's. `what` names the column in errors.
read_graph_labels <- function(values, what, call) {
  if (is.list(values) && !is.object(unclass_as_is(values)) && all(lengths(values) == 1)) {
    values <- vapply(values, function(value) read_graph_labels(value, what, call), "")
  }
  if (inherits(values, "POSIXlt")) {
    values <- as.POSIXct(values)
  }
  if (!is_plain_column(values)) {
    raise_error("graph", c(
      "{what} must be labels, not {.obj_type_friendly {values}}.",
      i = "Use text, a factor or whole numbers."
    ), call)
  }
  labels <- graph_labels(values)
  if (is.double(values) && !inherits(values, "integer64")) {
    check_distinct_labels(as.vector(unclass(values)), labels, what, call)
  }
  labels
}

unclass_as_is <- function(values) {
  oldClass(values) <- setdiff(oldClass(values), "AsIs")
  values
}

is_plain_column <- function(values) {
  is.atomic(values) && length(unclass(values)) == NROW(values) && !is.complex(values)
}

check_distinct_labels <- function(numbers, labels, what, call) {
  merged <- labels[duplicated(labels) & !duplicated(numbers) & !is.na(labels)]
  if (length(merged) > 0) {
    raise_error("graph", c(
      "{what} hold different values that all read {.val {merged[1]}}.",
      i = "Convert them to text that tells them apart."
    ), call)
  }
  if (any(abs(numbers[is.finite(numbers)]) >= 2^53)) {
    raise_error("graph", c(
      "{what} hold numbers too long to be stored exactly, so different ones may have merged.",
      i = "Read them as text, as with {.code colClasses = \"character\"}."
    ), call)
  }
}

is_number_column <- function(values) {
  is_plain_column(values) && (is.numeric(values) || is.logical(values))
}

# The plain numbers, or logical values, of a column that passes is_number_column().
graph_numbers <- function(values) {
  if (inherits(values, "integer64")) {
    rlang::check_installed("bit64", "to read 64-bit integers.")
    return(bit64::as.double.integer64(values))
  }
  replace(as.vector(unclass(values)), is.na(values), NA)
}

check_graph_weights <- function(weight, arg, call) {
  if (is.null(weight)) {
    return(NULL)
  }
  if (!is_number_column(weight)) {
    raise_error("graph", c(
      "The edge weights of {.arg {arg}} must be numbers, not {.obj_type_friendly {weight}}.",
      i = "Convert or remove {.field weight}."
    ), call)
  }
  graph_numbers(weight)
}

check_graph_labels <- function(labels, arg, call) {
  blank <- which(is.na(labels) | !nzchar(labels))
  if (length(blank) > 0) {
    raise_error("graph", "Node {blank[1]} of {.arg {arg}} has no name. Name every node.", call)
  }
  repeated <- unique(labels[duplicated(labels)])
  if (length(repeated) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} has several nodes named {.val {repeated}}.",
      i = "Give each node a name of its own."
    ), call)
  }
}

# A data frame of attributes, whose columns may be matrices or lists.
graph_attributes <- function(columns, rows) {
  columns <- as.list(columns)
  attributes(columns) <- list(
    names = rlang::names2(columns), class = "data.frame", row.names = .set_row_names(rows)
  )
  columns
}

graph_attribute_rows <- function(attributes, rows) {
  graph_attributes(attributes[rows, , drop = FALSE], length(rows))
}
