# A *spec* is a model laid on the cells of a shape:
#   margins   the margins that it fixes, as vectors of dimensions
#   scored    its terms with scores, from table_resolve_terms()
#   extra     its other rows, as a sparse matrix on all the cells, or NULL
#   zeros     the cells that it rules out
#   held      the cells that its extra rows hold fixed, when that is all they do
#   weights   by cell, or NULL
#   is_genotypes   present for Hardy-Weinberg equilibrium
#   order     the cells, in the order of the user's matrices
#
# A sparse matrix has the integer vectors `row`, `cell` and `value`, the numbers `rows` and
# `cells`, and perhaps the `names` of its rows. Designs and lists of moves both take this form.

#' The design matrix of a model for a table
#'
#' The model fixes `A %*% counts`, where `A` is this matrix. A formula or a list of margins gives
#' a row for each cell of each margin, so some rows are redundant.
#'
#' @param x A table, array or data frame as for [fiber_test()], or a named vector with the number
#'   of levels of each variable.
#' @param model A formula, a list of margins or a model for tables; see [table_models].
#' @inheritParams fiber_test
#' @returns An integer matrix with named rows, and a named column for each cell. The first
#'   variable changes fastest, unless the model has another `cell_order`.
#'   [model_hardy_weinberg()] has columns for the lower triangle alone. Scores that are fractions
#'   are scaled to whole numbers.
#' @family models
#' @examples
#' design_matrix(c(a = 2, b = 3), ~ a + b)
#' markov_basis(design_matrix(HairEyeColor, ~ Hair * Sex + Eye * Sex))
#' @export
design_matrix <- function(x, model, ..., counts = NULL, na = c("fail", "drop")) {
  rlang::check_dots_empty()
  call <- current_env()
  x <- table_numbers(x)
  if (is.numeric(x) && table_is_array(x) && is.null(dim(x))) {
    if (!rlang::is_integerish(unname(x), finite = TRUE) || any(x < 1) || length(x) == 0) {
      stop_argument(x, "a table, or whole numbers of levels", "x", call)
    }
    table_check_cells(prod(x), call)
    x <- array(0L, unname(x), lapply(x, seq_len))
  }
  input <- table_input(x, model, list(counts = counts, na = rlang::arg_match(na)), call)
  spec <- table_spec(input$model, input$shape, "model", call)
  cells <- spec$order[!spec$order %in% spec$zeros]
  rows <- sum(vapply(spec$margins, function(margin) prod(input$shape$dim[margin]), 1))
  table_check_dense(max(rows, spec$extra$rows), length(cells), call)
  design <- table_design(spec, input$shape, cells, named = TRUE)
  table_check_dense(design$rows, design$cells, call)
  a <- table_dense(design)
  dimnames(a) <- list(design$names, table_cell_names(input$shape, cells))
  a
}

table_check_dense <- function(rows, columns, call) {
  if (rows * columns > 5e7 || columns > 1e5) {
    raise_error("limit", c(
      "The design matrix would have {big_number(rows)} rows and {big_number(columns)} columns.",
      i = "The limits are 100,000 columns and 50 million entries."
    ), call)
  }
}

table_spec <- function(model, shape, arg, call) {
  spec <- switch(model$kind,
    terms = table_resolve_terms(model, shape, arg, call),
    design = table_design_spec(model, shape, call),
    table_square_spec(model, shape, call)
  )
  spec$order <- spec$order %||% seq_len(prod(shape$dim))
  spec
}

table_design_spec <- function(model, shape, call) {
  if (ncol(model$a) != prod(shape$dim)) {
    raise_error("model", "{.arg A} has {ncol(model$a)} column{?s}, but the table has
                          {prod(shape$dim)} cell{?s}.", call)
  }
  order <- seq_len(ncol(model$a))
  if (model$cell_order == "last_fastest") {
    order <- as.vector(aperm(array(order, shape$dim)))
  }
  order <- table_match_cells(colnames(model$a), shape, order, "the columns of `A`", call)
  extra <- table_sparse(model$a)
  extra$cell <- order[extra$cell]
  extra$names <- rownames(model$a) %||% paste0("row", seq_len(nrow(model$a)))
  weights <- model$weights
  if (length(dim(weights)) > 1) {
    weights <- table_by_cell(weights, shape, "weights", call)
  } else if (!is.null(weights)) {
    column <- match(names(weights), colnames(model$a))
    is_by_column <- length(column) > 0 && !anyNA(column) && !anyDuplicated(column)
    cells <- if (is_by_column) {
      order[column]
    } else {
      table_match_cells(names(weights), shape, order, "`weights`", call)
    }
    weights[cells] <- weights
  }
  list(extra = extra, weights = as.vector(weights), order = order)
}

# The spec's design on `cells`, without the rows that are 0 there.
table_design <- function(spec, shape, cells, named = FALSE) {
  terms <- c(lapply(spec$margins, function(margin) list(factors = margin)), spec$scored)
  parts <- lapply(terms, table_term_rows, shape, cells, named)
  extra <- if (!is.null(spec$extra)) list(table_on_cells(spec$extra, cells))
  design <- table_stack(c(parts, extra))
  table_keep_rows(design, tabulate(design$row, design$rows) > 0)
}

table_term_rows <- function(term, shape, cells, named) {
  row <- table_margin_index(cells, shape$dim, term$factors)
  rows <- prod(shape$dim[term$factors])
  value <- rep(1L, length(cells))
  for (k in seq_along(term$linear)) {
    scores <- as.numeric(term$scores[[k]])
    value <- value * scores[table_coordinate(cells, shape$dim, term$linear[k])]
  }
  names <- NULL
  if (named) {
    parts <- c(
      if (length(term$factors)) {
        list(table_cell_names(shape, cells[match(seq_len(rows), row)], term$factors))
      },
      as.list(sprintf("linear(%s)", names(shape$levels)[term$linear]))
    )
    names <- if (length(parts)) do.call(paste, c(parts, sep = ",")) else "total"
  }
  sparse <- list(
    row = row, cell = seq_along(cells), value = value, rows = rows, cells = length(cells),
    names = names
  )
  if (length(term$linear) > 0) table_keep_entries(sparse, value != 0) else sparse
}
