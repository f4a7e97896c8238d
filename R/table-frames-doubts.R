# Missing values in a data frame, and signs that it is not what the test takes it for.

# The rows to tabulate. `frame` is a result of table_frame(), and `columns` the model's variables.
table_complete_rows <- function(frame, columns, drops, call) {
  weights <- frame$weights
  gaps <- lapply(columns, function(column) which(is.na(as_dag_column(column))))
  if (drops && is.numeric(weights) && is.null(dim(weights))) {
    gaps[[frame$counts]] <- which(is.na(weights))
  }
  rows <- setdiff(frame$rows, unlist(gaps))
  # A row with no cases loses nothing.
  gaps <- lapply(lapply(gaps, intersect, frame$rows), function(gap) {
    if (is.numeric(weights)) gap[!weights[gap] %in% 0] else gap
  })
  gaps <- gaps[lengths(gaps) > 0]
  if (length(gaps) > 0) {
    table_report_gaps(gaps, length(rows), drops, call)
  }
  table_check_cells(min(length(rows), 1), call)
  rows
}

table_blank_rows <- function(columns, n_rows) {
  blank <- blank_rows(columns, n_rows)
  if (length(blank) > 0) {
    raise_message("blank_rows", "Dropped {length(blank)} wholly blank row{?s}.")
  }
  blank
}

table_report_gaps <- function(gaps, complete, drops, call) {
  if (!drops || complete == 0) {
    raise_error("missing", c(
      "{.field {names(gaps)[1]}} is missing or blank in {length(gaps[[1]])} row{?s}, first in row
       {gaps[[1]][1]}.",
      i = if (complete > 0) "Pass {.code na = \"drop\"} to use the {complete} complete row{?s}.",
      i = "To count missing values as a level, use {.fn addNA}."
    ), call)
  }
  raise_message("dropped_rows", c(
    "Dropped {length(unique(unlist(gaps)))} row{?s} with missing values in {.field {names(gaps)}}.",
    i = "{complete} row{?s} remain{?s/}."
  ))
}

table_frequencies <- function(weights, rows, counts, call) {
  if (is.factor(weights) || is.logical(weights)) {
    raise_error("counts", c(
      "Counts must be numbers, but {.field {counts}} is {.obj_type_friendly {weights}}.",
      i = table_response_advice
    ), call)
  }
  if (length(rows) < NROW(weights) && is.null(dim(weights))) {
    weights <- weights[rows]
  }
  check_row_counts(weights, function(i) paste("Row", rows[i]), call)
}

table_response_advice <- "If it is a response, put it on the formula's right side, or use
                          {.fn fiber_glm} for regression."

# No test can reject on so few cases.
table_max_futile_rows <- 3

# Whether the `numbers` may be the columns of a table of counts: they are whole numbers that seldom
# recur, in rows that are few or have labels. A table has at most `size` of the rows.
table_could_be_wide <- function(frame, numbers, size) {
  n_values <- function(x) length(unique(x[frame$rows]))
  could_be_cells <- function(x) could_be_counts(x, "") && n_values(x) > size / 2
  labels <- Filter(Negate(is.numeric), frame$columns)
  is_labelled <- frame$has_row_names || size %in% vapply(labels, n_values, 1L)
  is_whole_table <- is_labelled && length(labels) + length(numbers) == length(frame$columns)
  (size <= table_max_futile_rows || is_whole_table) &&
    all(vapply(numbers, could_be_cells, TRUE)) && max(unlist(numbers), na.rm = TRUE) > size
}

table_check_long <- function(frame, size, call) {
  numbers <- Filter(rlang::is_bare_numeric, frame$columns[frame$used])
  is_open <- !frame$is_declared && is.null(frame$counts) && length(numbers) > 1
  if (is_open && table_could_be_wide(frame, numbers, size)) {
    raise_error("counts", c(
      "{.field {names(numbers)}} look like the cells of a table, but each row would be one case.",
      i = "If they are counts, pass them as a matrix or an array, or reshape them to a row for each
           cell.",
      i = "If each row is one case, pass {.code counts = FALSE}."
    ), call)
  }
}

# The left side of a formula may be a response where rows share their cell, as cases do.
table_check_response <- function(frame, shares_cells, call) {
  counts <- frame$counts
  if (is.null(counts) || frame$is_declared || is_count_name(counts) || !shares_cells) {
    return(invisible())
  }
  advice <- c(
    i = table_response_advice,
    i = "If it does hold frequencies, say so with {.code counts = \"{counts}\"}."
  )
  if (all(frame$weights <= 1, na.rm = TRUE)) {
    headline <- "The left side of the formula names frequencies, but {.field {counts}} is 0 or 1."
    raise_error("response", c(headline, advice), call)
  }
  raise_message("response", c(
    "{.field {counts}} is taken for frequencies, and summed over the rows of each cell.", advice
  ))
}

table_warn_pooled <- function(x, used) {
  groups <- if (inherits(x, "grouped_df")) names(attr(x, "groups"))
  groups <- setdiff(groups, c(".rows", used))
  if (length(groups) > 0) {
    raise_warning("groups", c(
      "{.arg x} is grouped by {.field {groups}}, but the groups are pooled in one table.",
      i = "For a test in each group, use {.fn fiber_test_by}. To pool them, {.fn ungroup} first."
    ))
  }
}
