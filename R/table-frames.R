# Data frames of cases or frequencies, as the shapes of R/table-input.R.

table_from_frame <- function(x, model, counts, call) {
  counts <- table_count_column(x, unique(c(counts, model$counts)), call)
  frequencies <- rep(1, nrow(x))
  if (!is.null(counts)) {
    frequencies <- check_row_counts(x[[counts]], function(i) paste("Row", i), call)
  }
  columns <- table_columns(.subset(x, !names(x) %in% counts), model, call)
  factors <- Map(table_factor, columns, names(columns), list(call))
  values <- Map(table_level_values, columns, factors)
  if (!model$kind %in% c("terms", "design")) {
    factors <- table_pair(factors, model, call)
    values <- lapply(factors, function(column) factor(levels(column), levels(column)))
  }
  dim <- unname(vapply(factors, nlevels, 1L))
  table_check_cells(prod(dim), call)
  cell <- table_cell_index(lapply(factors, as.integer), dim)
  if (is.null(counts) && !anyDuplicated(cell)) {
    table_warn_counts(.subset(x, !names(x) %in% names(columns)))
  }
  levels <- lapply(factors, levels)
  list(
    counts = table_sum_by(frequencies, cell, prod(dim)), dim = dim, levels = levels,
    attributes = list(dim = dim, dimnames = levels, class = "table"),
    form = list(values = values, counts = counts, is_tibble = tibble::is_tibble(x))
  )
}

table_cell_index <- function(codes, dim) {
  strides <- as.integer(cumprod(c(1, dim))[seq_along(dim)])
  1L + Reduce(`+`, Map(function(code, stride) (code - 1L) * stride, codes, strides))
}

table_count_column <- function(x, counts, call) {
  if (length(counts) > 1) {
    raise_error("counts", "The counts are named twice, as {.val {counts}}.", call)
  }
  check_known_nodes(counts, names(x), "counts", call)
  if (is.null(counts) && "Freq" %in% names(x)) {
    raise_error("counts", c(
      "{.arg x} has a column {.field Freq}, but each row would be taken for one case.",
      i = "Pass {.code counts = \"Freq\"} if it holds frequencies, or rename it."
    ), call)
  }
  counts
}

table_warn_counts <- function(unused) {
  names <- names(Filter(is.numeric, unused))
  names <- names[tolower(names) %in% c("n", "count", "counts", "freq", "frequency")]
  if (length(names) > 0) {
    raise_warning("counts", c(
      "Each row is taken for one case, and {.field {names[1]}} is ignored.",
      i = "Pass {.code counts = \"{names[1]}\"} if it holds frequencies."
    ))
  }
}

# The model's variables.
table_columns <- function(columns, model, call) {
  used <- names(columns)
  if (model$kind == "terms") {
    used <- used[used %in% unlist(lapply(model$variables, all.vars))]
  }
  if (anyDuplicated(used)) {
    raise_error("names", "{.arg x} has two columns named {.val {used[duplicated(used)][1]}}.", call)
  }
  rows <- NROW(columns[used][1][[1]])
  if (model$kind == "terms") {
    columns <- lapply(model$variables, eval, columns[used], model$env %||% baseenv())
  }
  if (length(columns) == 0) {
    raise_error("model", "The model has no variables.", call)
  }
  check_column_kinds(columns, call)
  short <- names(columns)[lengths(columns) != rows]
  if (length(short) > 0) {
    raise_error("model", "{.code {short[1]}} does not give a value for each row of {.arg x}.", call)
  }
  columns
}

table_factor <- function(column, name, call) {
  codes <- as_dag_column(column)
  if (!is.factor(codes)) {
    values <- sort(unique(codes))
    codes <- new_factor(match(codes, values), make.unique(as.character(values)))
  } else {
    labels <- levels(codes)[tabulate(codes, nlevels(codes)) > 0 & !is.na(levels(codes))]
    warn_of_similar_labels(name, labels)
    warn_of_missing_marks(name, labels)
  }
  missing <- which(is.na(codes))
  if (length(missing) > 0) {
    raise_error("missing", c(
      "{.field {name}} is missing or blank in {length(missing)} row{?s}, first in row
       {missing[1]}.",
      i = "Remove those rows, or make a level of them with {.fn addNA}."
    ), call)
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

# The two columns of a square table, with the same levels.
table_pair <- function(factors, model, call) {
  if (length(factors) != 2) {
    raise_error("model", c(
      "The test of {model$description} needs two columns besides the counts, not
       {.field {names(factors)}}.",
      i = "Select them, or convert a table of counts with {.fn as.matrix}."
    ), call)
  }
  labels <- lapply(factors, levels)
  if (!any(labels[[1]] %in% labels[[2]]) && model$kind != "hardy_weinberg") {
    raise_error("model", "{.field {names(factors)}} have no level in common.", call)
  }
  shared <- unique(unlist(labels[order(-lengths(labels))], use.names = FALSE))
  codes <- lapply(factors, function(column) match(levels(column), shared)[column])
  if (model$kind == "hardy_weinberg") {
    codes[] <- list(pmax(codes[[1]], codes[[2]]), pmin(codes[[1]], codes[[2]]))
  }
  lapply(codes, new_factor, shared)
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
