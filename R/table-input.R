# Tables and data frames, as a *shape*:
#   counts   by cell, in R's order; not yet checked
#   dim      the number of levels of each variable
#   levels   their labels, named by variable
#   attributes   what makes a vector of counts the table that the user's statistic gets
#   form     what table_restore() needs to give a table the form of the input
#   original     after table_reindex(): the table as the user gave it
#   by_level     for a data frame, from table_level_reader()

table_max_cells <- 5e6

# Returns `model` as a table model, and the `shape` of `x` under it. It reads the `options`
# `counts`, `na` and `against`.
table_input <- function(x, model, options, call) {
  input <- table_read(x, model, options$counts, identical(options$na, "drop"), call)
  square <- Find(table_is_square_model, list(input$model, options$against))
  if (!is.null(square)) {
    input$shape <- table_respell_labels(input$shape)
    input$shape <- table_square_shape(input$shape, square, call)
  }
  input
}

# Rows and columns are paired by their labels, which must then be spelt alike.
table_respell_labels <- function(shape) {
  labels <- merge_labels(unlist(shape$levels, use.names = FALSE), toString(names(shape$levels)))
  shape$levels[] <- split(labels, rep(seq_along(shape$dim), shape$dim))
  shape
}

table_read <- function(x, model, counts, drops, call) {
  if (is.data.frame(x)) {
    frame <- table_frame(x, model, counts, NULL, call)
    return(list(model = frame$model, shape = table_from_frame(frame, drops, call)))
  }
  shape <- table_from_array(x, call)
  model <- table_model(model, names(shape$levels), FALSE, "model", call)
  counts <- c(if (!isFALSE(counts)) counts, setdiff(model$counts, "Freq"))
  if (length(counts) > 0) {
    raise_error("counts", c(
      "{.arg x} is a table, which has no column {.val {counts[1]}}.",
      i = "A table holds its own counts. Leave out {.arg counts} and the formula's left side."
    ), call)
  }
  list(model = model, shape = if (drops) table_drop_missing_levels(shape, call) else shape)
}

table_drop_missing_levels <- function(shape, call) {
  index <- lapply(shape$levels, function(labels) which(!is.na(labels)))
  short <- names(index)[lengths(index) < shape$dim]
  if (length(short) == 0) {
    return(shape)
  }
  table_check_cells(prod(lengths(index)), call)
  raise_message("dropped_rows", "Dropped the {.code NA} level of {.field {short}}.")
  table_reindex(shape, index, Map(`[`, shape$levels, index))
}

# Whether `x` is numbers whose class, if it has one, is known to mean no more than it stores.
table_is_array <- function(x) {
  known <- c("table", "ftable", "matrix", "array", "by", "ts")
  (is.numeric(x) || is.logical(x)) && (all(oldClass(x) %in% "AsIs") || inherits(x, known))
}

table_from_array <- function(x, call) {
  if (inherits(x, c("igraph", "network", "bn", "dagitty", "exactmarkov_graph"))) {
    raise_error("argument", c(
      "{.arg x} is a graph, but formulas, margins and table models are for tables.",
      i = "For a network, use {.fn model_p1}, {.fn model_beta} or {.fn model_blocks}.",
      i = "To test a DAG against data, use {.fn dag_check}."
    ), call)
  }
  if (inherits(x, "Matrix")) {
    table_check_cells(prod(dim(x)), call)
    x <- Matrix::as.matrix(x)
  }
  x <- table_numbers(x)
  if (!table_is_array(x)) {
    stop_argument(x, "a table, an array of counts or a data frame", "x", call)
  }
  table_check_cells(length(x), call)
  form <- NULL
  if (inherits(x, "ftable")) {
    form <- list(row_variables = seq_along(attr(x, "row.vars")))
    x <- as.table(x)
  }
  x <- if (is.null(dim(x))) c(clean_array(as.array(x), call)) else clean_array(x, call)
  dim <- unname(dim(x) %||% length(x))
  given <- if (is.null(dim(x))) list(names(x)) else dimnames(x) %||% vector("list", length(dim))
  kept <- attributes(x)[names(attributes(x)) %in% c("dim", "dimnames", "names")]
  list(
    counts = as.numeric(x), dim = dim, levels = table_levels(given, dim),
    attributes = c(kept, if (is.table(x)) list(class = "table")), form = form
  )
}

table_levels <- function(given, dim) {
  names <- rlang::names2(given)
  names[names == ""] <- paste0("Var", which(names == ""))
  names <- make.unique(names)
  stats::setNames(Map(function(labels, n) labels %||% as.character(seq_len(n)), given, dim), names)
}

table_check_cells <- function(cells, call) {
  if (cells == 0) {
    raise_error("data", "{.arg x} is empty.", call)
  }
  if (cells > table_max_cells) {
    raise_error("limit", c(
      "The table has {big_number(cells)} cells, and the limit is
       {big_number(table_max_cells)}.",
      i = "Merge levels, or leave out a variable that has many."
    ), call)
  }
}

# The level of `variable`, from 1, in each of `cells`.
table_coordinate <- function(cells, dim, variable) {
  (cells - 1L) %/% as.integer(prod(dim[seq_len(variable - 1)])) %% dim[variable] + 1L
}

# For each of `cells`, its cell in the margin of `variables`.
table_margin_index <- function(cells, dim, variables) {
  cpp_table_margin_index(cells, cumprod(c(1, dim))[variables], dim[variables])
}

table_sum_by <- function(values, index, size) {
  cpp_table_sum_by(values, index, size)
}

# Labels such as "Hair=Black,Eye=Blue".
table_cell_names <- function(shape, cells, variables = seq_along(shape$dim)) {
  parts <- lapply(variables, function(variable) {
    labels <- paste0(names(shape$levels)[variable], "=", shape$levels[[variable]])
    labels[table_coordinate(cells, shape$dim, variable)]
  })
  do.call(paste, c(parts, sep = ","))
}

# Counts by cell, in the form that the input had.
table_restore <- function(shape, counts) {
  if (!is.null(shape$form$values)) {
    return(table_restore_frame(shape, counts))
  }
  attributes(counts) <- shape$attributes
  if (is.null(shape$form)) counts else stats::ftable(counts, row.vars = shape$form$row_variables)
}
