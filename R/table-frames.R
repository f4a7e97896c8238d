# Data frames of cases or frequencies, as the shapes of R/table-input.R.

# What the columns and rows of `x` are for. `by` names any groups. The result has
#   model     as a table model
#   columns   all but the counts, with the model's cleaned
#   counts    the name of the column of frequencies, or NULL; and `weights`, its values
#   rows      those that are neither wholly blank nor totals
table_frame <- function(x, model, counts, by, call) {
  table_check_cells(min(dim(x), 1), call)
  columns <- .subset(x, seq_along(x))
  check_separator(columns, call)
  named <- c(by, table_named_columns(model))
  check_not_stacked(columns, named, call)
  columns <- drop_blank_columns(columns, c(named, counts))
  left <- table_left_side(model, counts, call)
  name <- find_counts(columns, left %||% counts, named, call)
  model <- table_model(model, setdiff(names(columns), c(by, name)), TRUE, "model", call)
  blank <- table_blank_rows(columns, nrow(x))
  weights <- if (!is.null(name)) table_numbers(columns[[name]])
  columns <- columns[!names(columns) %in% name]
  totals <- if (is.null(weights) || rlang::is_bare_numeric(weights, nrow(x))) {
    total_rows(columns, weights, call)
  }
  used <- union(by, table_used_columns(model, names(columns)))
  table_warn_pooled(x, used)
  for (j in which(names(columns) %in% used)) {
    columns[[j]] <- table_clean_column(columns[[j]], names(columns)[j], totals, call)
  }
  list(
    model = model, columns = columns, counts = name, weights = weights, used = setdiff(used, by),
    rows = setdiff(seq_len(nrow(x)), c(blank, totals)), is_tibble = tibble::is_tibble(x),
    is_declared = !is.null(counts), has_row_names = is.character(attr(x, "row.names"))
  )
}

# A formula's dot names none.
table_named_columns <- function(model) {
  if (inherits(model, "formula")) {
    all.vars(rlang::f_rhs(model))
  } else if (rlang::is_bare_list(model)) {
    unlist(Filter(is.character, model))
  } else if (inherits(model, "table_model")) {
    table_used_columns(model, NULL)
  }
}

table_used_columns <- function(model, names) {
  if (length(model$variables) > 0) unlist(lapply(model$variables, all.vars)) else names
}

table_left_side <- function(model, counts, call) {
  left <- if (inherits(model, "formula") && is.symbol(rlang::f_lhs(model))) all.vars(model)[1]
  if (!is.null(left) && !is.null(counts) && !identical(left, counts)) {
    raise_error("counts", "The counts are given twice, as {.val {c(counts, left)}}.", call)
  }
  left
}

# A factor loses the level that named the `totals`.
table_clean_column <- function(x, name, totals, call) {
  if (is.factor(x) && length(totals) > 0) {
    x <- factor(x, setdiff(levels(x), setdiff(x[totals], x[-totals])), exclude = NULL)
  }
  clean_text(x, name, call, categorical = TRUE)
}

table_from_frame <- function(frame, drops, call) {
  columns <- table_columns(frame$columns, frame$model, call)
  rows <- table_complete_rows(frame, columns, drops, call)
  frequencies <- rep(1, length(rows))
  if (!is.null(frame$counts)) {
    frequencies <- table_frequencies(frame$weights, rows, frame$counts, call)
  }
  if (length(rows) < length(columns[[1]])) {
    columns <- lapply(columns, function(column) plain_column(column)[rows])
  }
  factors <- lapply(columns, table_factor)
  values <- Map(table_level_values, columns, factors)
  dim <- unname(vapply(factors, nlevels, 1L))
  table_check_cells(prod(dim), call)
  cell <- table_cell_index(lapply(factors, as.integer), dim)
  table_check_long(frame, length(rows), call)
  table_check_response(frame, anyDuplicated(cell) > 0, call)
  levels <- lapply(factors, levels)
  list(
    counts = table_sum_by(frequencies, cell, prod(dim)), dim = dim, levels = levels,
    attributes = list(dim = dim, dimnames = levels, class = "table"),
    form = list(values = values, counts = frame$counts, is_tibble = frame$is_tibble),
    by_level = table_level_reader(frame$columns, rows, factors)
  )
}

# A function that gives a column's value at each of the `labels` of a variable, or NULL unless the
# variable determines it.
table_level_reader <- function(columns, rows, factors) {
  function(column, variable, labels) {
    values <- plain_column(columns[[column]])[rows]
    codes <- as.integer(factors[[variable]])
    first <- values[match(seq_len(nlevels(factors[[variable]])), codes)]
    if (identical(first[codes], values)) first[match(labels, levels(factors[[variable]]))]
  }
}

table_cell_index <- function(codes, dim) {
  strides <- as.integer(cumprod(c(1, dim))[seq_along(dim)])
  1L + Reduce(`+`, Map(function(code, stride) (code - 1L) * stride, codes, strides))
}

# The model's variables.
table_columns <- function(columns, model, call) {
  used <- names(columns)[names(columns) %in% table_used_columns(model, names(columns))]
  if (anyDuplicated(used)) {
    raise_error("names", "{.arg x} has two columns named {.val {used[duplicated(used)][1]}}.", call)
  }
  rows <- NROW(columns[used][1][[1]])
  if (length(model$variables) > 0) {
    columns <- lapply(model$variables, table_evaluate, columns[used], model$env %||% baseenv())
  }
  if (length(columns) == 0) {
    raise_error("model", "The model has no variables.", call)
  }
  columns <- lapply(columns, date_as_label)
  check_column_kinds(columns, call)
  short <- names(columns)[lengths(columns) != rows]
  if (length(short) > 0) {
    raise_error("model", "{.code {short[1]}} does not give a value for each row of {.arg x}.", call)
  }
  columns
}

# eval() would take a column named `..1` for an argument.
table_evaluate <- function(variable, columns, env) {
  if (is.symbol(variable)) columns[[as.character(variable)]] else eval(variable, columns, env)
}

table_factor <- function(column) {
  codes <- as_dag_column(column)
  if (!is.factor(codes)) {
    values <- sort(unique(codes))
    return(new_factor(match(codes, values), make.unique(as.character(values))))
  }
  codes
}

# A value of the column's own type for each level.
table_level_values <- function(column, codes) {
  every <- seq_len(nlevels(codes))
  if (!is.object(column)) {
    return(column[match(every, as.integer(codes))])
  }
  structure(every, levels = levels(codes), class = c(if (is.ordered(column)) "ordered", "factor"))
}

# Each variable's `values` at `cells`.
table_cell_values <- function(values, cells) {
  dim <- unname(lengths(values))
  Map(function(value, k) value[table_coordinate(cells, dim, k)], values, seq_along(dim))
}

table_restore_frame <- function(shape, counts) {
  form <- shape$form
  if (is.null(form$counts)) {
    columns <- table_cell_values(form$values, rep(seq_along(counts), counts))
  } else {
    columns <- table_cell_values(form$values, seq_along(counts))
    columns[[form$counts]] <- counts
  }
  if (form$is_tibble) tibble::new_tibble(columns, nrow = length(columns[[1]])) else list2DF(columns)
}
