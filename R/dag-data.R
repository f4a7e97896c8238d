# Checks users' data for the causal-graph functions. The result is a list of
#   columns  a named list of factors and double vectors, none constant, and with no missing value
#            unless `na` is "impute"
#   counts   how often each row was observed: positive integers
#   rows     the rows of `data` that are kept
#   n_rows   the rows that `data` has; NA for a contingency table
# and what read_interventions() needs of the frame. `categorical = TRUE` takes whole numbers as
# categories.
clean_dag_frame <- function(frame, na, keep_levels, categorical, call, has_score = TRUE) {
  check_flag(keep_levels, call = call)
  check_separator(frame$columns, call)
  columns <- Map(function(x, name) {
    as_dag_column(clean_text(x, name, call, categorical))
  }, frame$columns, names(frame$columns))
  rows <- kept_dag_rows(columns, frame$counts, na, has_score, call)
  if (length(rows) < length(frame$counts)) {
    columns <- lapply(columns, `[`, rows)
  }
  counts <- as.integer(frame$counts[rows])
  check_columns_vary(columns, call)
  if (categorical) {
    columns <- numbers_as_categories(columns, has_score, call)
  }
  warn_of_identifiers(columns, sum(counts))
  if (!keep_levels) {
    columns <- drop_unused_levels(columns)
  }
  for (name in names(Filter(is.ordered, frame$columns))) {
    class(columns[[name]]) <- c("ordered", "factor")
  }
  list(
    columns = columns, counts = counts, rows = rows, n_rows = frame$n_rows,
    variables = frame$variables, interventions = frame$interventions
  )
}

# The rows that are observed and, unless missing values are to be imputed, complete.
kept_dag_rows <- function(columns, counts, na, can_impute, call) {
  observed <- counts > 0
  gaps <- lapply(columns, function(x) {
    rows <- if (all(is.finite(column_ends(x)))) integer() else which(!is.finite(x))
    rows[observed[rows]]
  })
  empty <- names(columns)[lengths(gaps) == sum(observed)]
  if (length(empty) > 0) {
    raise_error("missing", "{.field {empty}} {?has/have} no values. Remove {?it/them}.", call)
  }
  if (na == "impute") {
    check_gaps_unknown(columns, gaps, call)
    return(which(observed))
  }
  n_gaps <- tabulate(unlist(gaps, use.names = FALSE), length(counts))
  rows <- which(observed & n_gaps == 0)
  incomplete <- sum(n_gaps > 0)
  if (incomplete == 0) {
    return(rows)
  }
  if (na == "fail" || length(rows) == 0) {
    stop_missing_values(lengths(gaps), incomplete, rows, can_impute, call)
  }
  raise_message("dropped_rows", "Dropped {incomplete} incomplete row{?s}, leaving {length(rows)}.")
  rows
}

check_gaps_unknown <- function(columns, gaps, call) {
  infinite <- names(which(mapply(function(x, rows) any(is.infinite(x[rows])), columns, gaps)))
  if (length(infinite) > 0) {
    raise_error("missing", c(
      "{.field {infinite}} {?has/have} infinite values, which cannot be imputed.",
      i = "Replace them with {.code NA} if they are unknown."
    ), call)
  }
}

stop_missing_values <- function(per_column, incomplete, complete, can_impute, call) {
  per_column <- per_column[per_column > 0]
  raise_error("missing", c(
    "{.arg data} has missing, blank or infinite values in {incomplete} row{?s}.",
    x = "By column: {toString(paste0(names(per_column), ' (', per_column, ')'))}.",
    i = if (length(complete) > 0) {
      "Pass {.code na = \"drop\"} to use the {length(complete)} complete row{?s}."
    } else {
      "No row is complete. Remove the columns with the most missing values."
    },
    i = if (can_impute) "{.code dag_posterior(na = \"impute\")} uses every observed value."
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
