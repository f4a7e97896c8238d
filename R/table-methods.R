# The fitted model of a table, as a result keeps it: its values and parameters.
#   observed, fitted   arrays shaped like the table
#   levels             their labels, named by variable
#   margins, scored    the model's terms, by the names of their variables
#   design, weights    its other rows as a sparse matrix, and the cells' weights; or NULL
#   given, is_uniform  as in R/table-problem.R
#   rank               the number of parameters that the positive cells determine

#' @export
problem_keep.table_problem <- function(problem) {
  problem <- unclass(problem)
  variables <- names(problem$shape$levels)
  spec <- problem$spec
  fit <- list(
    observed = table_spread(problem, problem$point), fitted = table_spread(problem, problem$mean),
    levels = problem$shape$levels, margins = lapply(spec$margins, function(at) variables[at]),
    scored = lapply(spec$scored, function(term) {
      list(factors = variables[term$factors], linear = variables[term$linear], scores = term$scores)
    }),
    design = spec$extra, weights = spec$weights, rank = length(problem$cells) - problem$dimension,
    description = problem$description, is_nested = problem$is_nested, given = problem$given,
    is_uniform = isTRUE(problem$is_uniform)
  )
  class(fit) <- "fitted_table"
  fit
}

table_shape_of <- function(fit) {
  list(dim = unname(lengths(fit$levels)), levels = fit$levels)
}

#' @export
problem_fitted.fitted_table <- function(problem) {
  problem$fitted
}

#' @export
problem_residuals.fitted_table <- function(problem, type) {
  counts <- problem$observed
  mean <- problem$fitted
  gap <- counts - mean
  replace(switch(type,
    response = gap,
    pearson = gap / sqrt(mean),
    deviance = sign(gap) * sqrt(2 * pmax(0, counts * log(pmax(counts, 1) / mean) - gap))
  ), mean == 0, 0)
}

# A factor for each variable, by cell.
table_grid <- function(shape) {
  values <- lapply(shape$levels, function(labels) {
    new_factor(seq_along(labels), make.unique(as.character(labels)))
  })
  table_cell_values(values, seq_len(prod(shape$dim)))
}

#' @export
problem_augment.fitted_table <- function(problem) {
  tibble::as_tibble(c(table_grid(table_shape_of(problem)), list(
    .observed = as.vector(problem$observed),
    .fitted = as.vector(problem_fitted(problem)),
    .resid = as.vector(problem_residuals(problem, "pearson"))
  )), .name_repair = "unique")
}

#' @export
problem_coef.fitted_table <- function(problem) {
  call <- caller_env()
  shape <- table_shape_of(problem)
  place <- function(variables) match(variables, names(shape$levels))
  spec <- list(
    margins = lapply(problem$margins, place), extra = problem$design,
    scored = lapply(problem$scored, function(term) {
      list(factors = place(term$factors), linear = place(term$linear), scores = term$scores)
    })
  )
  cells <- which(problem$fitted > 0)
  rank <- problem$rank
  if (rank > table_general_limits[["rows"]] || rank * length(cells) > 5e7) {
    raise_error("limit", c(
      "The model has {big_number(rank)} parameters for {big_number(length(cells))} cells, which
       is too many to solve for.",
      i = "Use {.fn fitted}."
    ), call)
  }
  design <- if (is.null(spec$extra)) {
    table_contrasts(spec, shape, cells)
  } else {
    table_design(spec, shape, cells, named = TRUE)
  }
  is_used <- tabulate(design$row, design$rows) > 0
  is_used[is_used] <- table_independent(table_keep_rows(design, is_used), call)
  response <- log(problem$fitted[cells]) - log(problem$weights[cells] %||% 1)
  values <- stats::setNames(rep(NA_real_, design$rows), design$names)
  values[is_used] <- qr.solve(t(table_dense(table_keep_rows(design, is_used))), response, 1e-14)
  values * (design$units %||% 1)
}

# The design with each variable's first level as the baseline, named as glm() names it. `units` has
# the factors that made its scores whole.
table_contrasts <- function(spec, shape, cells) {
  subsets <- function(set) Reduce(function(sets, x) c(sets, lapply(sets, c, x)), set, list(NULL))
  plain <- unique(do.call(c, lapply(spec$margins, subsets)))
  terms <- lapply(plain[order(lengths(plain))], function(set) list(factors = set))
  parts <- lapply(c(terms, spec$scored), function(term) {
    rows <- table_term_rows(term, shape, cells, FALSE)
    rows$units <- prod(unlist(lapply(term$scores, attr, "unit")))
    levels <- shape$levels[term$factors]
    labels <- table_cell_values(Map(paste0, names(levels), levels), seq_len(rows$rows))
    parts <- c(unname(labels), sprintf("linear(%s)", names(shape$levels)[term$linear]))
    rows$names <- if (length(parts)) do.call(paste, c(parts, sep = ":")) else "(Intercept)"
    # A scored term keeps its first levels, since the model may lack the terms below it.
    codes <- table_cell_values(lapply(levels, seq_along), seq_len(rows$rows))
    is_later <- Reduce(`&`, lapply(codes, `>`, 1), rep(TRUE, rows$rows))
    table_keep_rows(rows, is_later | length(term$linear) > 0)
  })
  c(table_stack(parts), list(units = unlist(lapply(parts, function(x) rep(x$units, x$rows)))))
}
