# Takes a data frame, matrix or table apart, before any column's values are judged. The result has
#   columns        the variables, as factors and bare vectors; with `nodes`, only those so named
#   counts         each row's frequency, which is 0 for a row that is wholly blank or holds totals
#   n_rows         NA for a contingency table
#   variables      the names of all the variables, in the data's order
#   interventions  the argument, as a value for each row in the data's order
# A caller that can model dependent rows passes a `design`, and gets what with_design() adds.
dag_frame <- function(data, counts, max_nodes, call, interventions = NULL, nodes = NULL,
                      nodes_arg = "dag", design = NULL) {
  index <- c(cluster = design$cluster, time = design$time)
  if (inherits(data, c("table", "ftable")) || length(dim(data)) > 2) {
    check_node_count(length(dim(data)), max_nodes, call)
    frame <- table_as_dag_frame(data, counts, call)
  } else {
    frame <- rows_as_dag_frame(data, counts, interventions, c(nodes, index), max_nodes, call)
  }
  for (arg in names(index)) {
    check_known_nodes(index[[arg]], frame$variables, arg, call)
  }
  index <- frame$columns[index]
  frame$variables <- setdiff(frame$variables, names(index))
  check_node_count(length(frame$variables), max_nodes, call)
  has_times <- !is.null(c(design$time, series_times(data)))
  used <- c(nodes %||% frame$variables, if (has_times) sub("_lag[0-9]+$", "", nodes))
  frame$columns <- frame$columns[intersect(frame$variables, used)]
  if (is.null(design)) {
    frame$columns <- plain_columns(frame$columns, length(frame$counts), call)
  } else {
    frame <- with_design(frame, index, design, series_times(data), call)
  }
  if (!is.null(nodes)) {
    check_known_nodes(nodes, c(frame$variables, frame[["lagged"]]), nodes_arg, call)
    frame$columns <- frame$columns[nodes]
    frame$lagged <- intersect(frame[["lagged"]], nodes)
  }
  frame
}

# `nodes` are the columns that the call asks for by name.
rows_as_dag_frame <- function(data, counts, interventions, nodes, max_nodes, call) {
  if (inherits(data, c("ts", "zoo")) && is.null(dim(data))) {
    data <- cbind(x = as.vector(unclass(data)))
  }
  if (!is.data.frame(data) && !is.matrix(data)) {
    stop_argument(data, "a data frame, a matrix or a contingency table", "data", call)
  }
  if (nrow(data) == 0) {
    raise_error("data", "{.arg data} has no rows.", call)
  }
  named <- c(if (rlang::is_string(interventions)) interventions, if (is.character(counts)) counts)
  check_node_count(ncol(data) - length(named), max_nodes, call)
  columns <- if (is.matrix(data)) matrix_columns(data) else .subset(data, seq_along(data))
  columns <- drop_blank_columns(columns, c(named, nodes))
  check_column_names(rlang::names2(columns), call)
  check_rows_are_cases(data, columns, call)
  counts <- find_counts(columns, counts, c(named, nodes), call)
  frequencies <- row_frequencies(columns, counts, nrow(data), call)
  variables <- setdiff(names(columns), c(named, counts))
  list(
    columns = columns[variables], counts = frequencies, n_rows = nrow(data), variables = variables,
    interventions = interventions_by_row(interventions, data, columns, call)
  )
}

# `counts` is a result of find_counts().
row_frequencies <- function(columns, counts, n_rows, call) {
  blank <- blank_rows(columns, n_rows)
  if (length(blank) == n_rows) {
    raise_error("missing", "Every row of {.arg data} is blank.", call)
  }
  if (length(blank) > 0) {
    raise_message("blank_rows", "Dropped {length(blank)} row{?s} that {?is/are} wholly blank.")
  }
  if (is.null(counts)) {
    return(replace(rep(1L, n_rows), c(blank, total_rows(columns, NULL, call)), 0L))
  }
  check_known_nodes(check_string(counts, call = call), names(columns), "counts", call)
  check_column_kinds(columns[counts], call, n_rows)
  values <- replace(counts_as_numbers(columns[[counts]], call), blank, 0)
  values <- check_row_counts(values, function(i) paste("Row", i), call)
  replace(values, total_rows(columns[names(columns) != counts], values, call), 0)
}

# The rows with nothing in any column, as spreadsheets leave them.
blank_rows <- function(columns, n_rows) {
  rows <- seq_len(n_rows)
  for (x in columns) {
    if (length(rows) == 0) break
    if (is.list(x) && !is.object(x)) {
      rows <- rows[lengths(x)[rows] %in% 0 | is.na(x)[rows]]
    } else if (is.atomic(x) && length(unclass(x)) == n_rows) {
      rows <- rows[is_blank_value(x, rows)]
    } else {
      rows <- integer()
    }
  }
  rows
}

is_blank_value <- function(x, rows) {
  values <- if (inherits(x, "integer64")) x[rows] else .subset(x, rows)
  if (is.factor(x)) {
    is.na(values) | unclass(values) %in% which(is_blank_text(levels(x)))
  } else if (is.character(x)) {
    distinct <- unique(values)
    is.na(values) | values %in% distinct[is_blank_text(distinct)]
  } else {
    is.na(values)
  }
}

check_node_count <- function(n_nodes, max_nodes, call) {
  if (n_nodes < 1) {
    raise_error("data", "{.arg data} has no variables.", call)
  }
  if (n_nodes > max_nodes) {
    raise_error("limit", c(
      "{.arg data} has {n_nodes} variables, and the limit is {max_nodes}.",
      i = "Select fewer columns. See {.help exactmarkov_limits} for what fits in memory."
    ), call)
  }
}

matrix_columns <- function(data) {
  if (inherits(data, c("ts", "zoo"))) {
    data <- unclass(data)
  }
  columns <- lapply(seq_len(ncol(data)), function(j) unname(data[, j]))
  rlang::set_names(columns, colnames(data) %||% sprintf("V%d", seq_along(columns)))
}

check_column_names <- function(names, call) {
  blank <- which(is.na(names) | !nzchar(names))
  if (length(blank) > 0) {
    raise_error("names", "Column {blank[1]} of {.arg data} has no name. Name or remove it.", call)
  }
  garbled <- which(!validEnc(names))
  if (length(garbled) > 0) {
    raise_error("names", c(
      "The name of column {garbled[1]} of {.arg data} is not valid text.",
      i = "If it was read from a file, give the file's encoding."
    ), call)
  }
  repeated <- unique(names[duplicated(names)])
  if (length(repeated) > 0) {
    raise_error("names", c(
      "{.arg data} has several columns named {.val {repeated}}.",
      i = "Give each column a name of its own."
    ), call)
  }
}
