# Checks users' data for the causal-graph functions. The result is a list of
#   columns  a named list of factors and double vectors, with no missing value and none constant
#   counts   how often each row was observed: positive integers
#   rows     the rows of `data` that are kept
#   n_rows   the rows that `data` has; NA for a contingency table
# `categorical = TRUE` takes whole numbers as categories. `nodes` keeps only the columns so named.
read_dag_data <- function(data, counts = NULL, na = "fail", keep_levels = FALSE,
                          categorical = FALSE, nodes = NULL, call = caller_env()) {
  frame <- dag_frame(data, counts, Inf, call)
  if (!is.null(nodes)) {
    check_known_nodes(nodes, names(frame$columns), "dag", call)
    frame$columns <- frame$columns[nodes]
  }
  clean_dag_frame(frame, na, keep_levels, categorical, call, has_score = FALSE)
}

clean_dag_frame <- function(frame, na, keep_levels, categorical, call, has_score = TRUE) {
  na <- choose_option(na, c("fail", "drop"), call = call)
  check_flag(keep_levels, call = call)
  check_column_kinds(frame$columns, call)
  check_separator(frame$columns, call)
  columns <- lapply(frame$columns, as_dag_column)
  warn_of_untidy_text(columns, frame$columns)
  rows <- complete_dag_rows(columns, frame$counts, na, call)
  if (length(rows) < length(frame$counts)) {
    columns <- lapply(columns, `[`, rows)
  }
  counts <- as.integer(frame$counts[rows])
  check_columns_vary(columns, call)
  warn_of_count_column(columns, counts)
  if (categorical) {
    columns <- numbers_as_categories(columns, has_score, call)
  }
  warn_of_identifiers(columns, sum(counts))
  if (!keep_levels) {
    columns <- drop_unused_levels(columns)
  }
  list(columns = columns, counts = counts, rows = rows, n_rows = frame$n_rows)
}

# The named columns and the counts, before any column's values are read.
dag_frame <- function(data, counts, max_nodes, call) {
  if (inherits(data, c("table", "ftable")) || length(dim(data)) > 2) {
    check_node_count(length(dim(data)), max_nodes, call)
    return(table_as_dag_frame(data, counts, call))
  }
  if (!is.data.frame(data) && !is.matrix(data)) {
    stop_argument(data, "a data frame, a matrix or a contingency table", "data", call)
  }
  if (nrow(data) == 0) {
    raise_error("data", "{.arg data} has no rows.", call)
  }
  check_node_count(ncol(data) - !is.null(counts), max_nodes, call)
  columns <- if (is.matrix(data)) matrix_columns(data) else .subset(data, seq_along(data))
  check_column_names(rlang::names2(columns), call)
  frequencies <- rep(1L, nrow(data))
  if (!is.null(counts)) {
    check_known_nodes(check_string(counts, call = call), names(columns), "counts", call)
    frequencies <- check_row_counts(columns[[counts]], function(i) paste("Row", i), call)
    columns[[counts]] <- NULL
  }
  if ("Freq" %in% names(columns)) {
    raise_error("counts", c(
      "{.arg data} has a column {.field Freq}, which would be taken for a variable.",
      i = "Pass {.code counts = \"Freq\"} if it holds frequencies, or rename it."
    ), call)
  }
  list(columns = columns, counts = frequencies, n_rows = nrow(data))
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
  columns <- lapply(seq_len(ncol(data)), function(j) unname(data[, j]))
  rlang::set_names(columns, colnames(data) %||% sprintf("V%d", seq_along(columns)))
}

table_as_dag_frame <- function(data, counts, call) {
  if (!is.null(counts)) {
    raise_error("counts", "A table holds its own counts: leave {.arg counts} out.", call)
  }
  if (length(data) == 0) {
    raise_error("data", "{.arg data} has no cells.", call)
  }
  data <- as.table(data)
  levels <- dimnames(provideDimnames(data))
  nodes <- rlang::names2(levels)
  nodes[!nzchar(nodes)] <- paste0("Var", which(!nzchar(nodes)))
  check_column_names(nodes, call)
  describe <- function(i) paste("Cell", toString(mapply(`[`, levels, arrayInd(i, dim(data)))))
  frequencies <- check_row_counts(as.vector(data), describe, call)
  has_totals <- vapply(levels, function(x) any(tolower(x) %in% c("sum", "total")), logical(1))
  if (any(has_totals)) {
    raise_warning("totals", c(
      "{.field {nodes[has_totals]}} {?has/have} a level named Sum or Total, counted as a category.",
      i = "Pass the table without its margins."
    ))
  }
  filled <- which(frequencies > 0)
  cells <- arrayInd(filled, dim(data))
  columns <- lapply(seq_along(levels), function(j) {
    factor(levels[[j]], unique(levels[[j]]))[cells[, j]]
  })
  list(columns = rlang::set_names(columns, nodes), counts = frequencies[filled], n_rows = NA)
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

# `describe(i)` names the place of count i.
check_row_counts <- function(counts, describe, call) {
  if (!is.numeric(counts) || NCOL(counts) != 1) {
    raise_error("counts", "Counts must be numbers, not {.obj_type_friendly {counts}}.", call)
  }
  counts <- as.double(counts)
  bad <- which(!is.finite(counts) | counts < 0 | abs(counts - round(counts)) > 1e-8)
  if (length(bad) > 0) {
    raise_error("counts", c(
      "{describe(bad[1])} has the count {counts[bad[1]]}.",
      i = "Counts must be whole numbers, 0 or more. Proportions and survey weights are not counts."
    ), call)
  }
  counts <- round(counts)
  if (sum(counts) > .Machine$integer.max) {
    raise_error("limit", c(
      "The counts add up to {format(sum(counts), big.mark = ',')}.",
      i = "The limit is 2,147,483,647 observations."
    ), call)
  }
  if (sum(counts) == 0) {
    raise_error("counts", "Every count is 0, so there are no observations.", call)
  }
  counts
}

# The rows that are observed and have no missing value.
complete_dag_rows <- function(columns, counts, na, call) {
  observed <- counts > 0
  gaps <- lapply(columns, function(x) {
    rows <- if (all(is.finite(column_ends(x)))) integer() else which(!is.finite(x))
    rows[observed[rows]]
  })
  empty <- names(columns)[lengths(gaps) == sum(observed)]
  if (length(empty) > 0) {
    raise_error("missing", "{.field {empty}} {?has/have} no values. Remove {?it/them}.", call)
  }
  n_gaps <- tabulate(unlist(gaps, use.names = FALSE), length(counts))
  rows <- which(observed & n_gaps == 0)
  incomplete <- sum(n_gaps > 0)
  if (incomplete == 0) {
    return(rows)
  }
  if (na == "fail" || length(rows) == 0) {
    stop_missing_values(lengths(gaps), incomplete, sum(n_gaps == length(columns)), rows, call)
  }
  raise_message("dropped_rows", "Dropped {incomplete} incomplete row{?s}, leaving {length(rows)}.")
  rows
}

stop_missing_values <- function(per_column, incomplete, blank, complete, call) {
  per_column <- per_column[per_column > 0]
  raise_error("missing", c(
    "{.arg data} has missing, blank or infinite values in {incomplete} row{?s}.",
    x = "By column: {toString(paste0(names(per_column), ' (', per_column, ')'))}.",
    x = if (blank > 0) "{blank} row{?s} {?is/are} blank in every column.",
    i = if (length(complete) > 0) {
      "Pass {.code na = \"drop\"} to use the {length(complete)} complete row{?s}."
    } else {
      "No row is complete. Remove the columns with the most gaps."
    }
  ), call)
}

check_known_nodes <- function(names, nodes, arg, call, advice = NULL) {
  unknown <- setdiff(names, nodes)
  if (length(unknown) == 0) {
    return(invisible())
  }
  distance <- utils::adist(valid_text(unknown[1]), nodes, ignore.case = TRUE)[1, ]
  close <- nodes[which(distance <= min(2, nchar(valid_text(unknown[1])) / 2, distance))]
  raise_error("unknown_node", c(
    "{.arg {arg}} names {.val {unknown}}, which {?is/are} not among the variables.",
    i = if (length(close) > 0) "Did you mean {.val {close[1]}}?" else "They are {.val {nodes}}.",
    i = advice
  ), call)
}
