# Tables as problems for the driver of R/fiber-problem.R. A point has the counts of `cells`, the
# cells with a positive fit; the others are 0 on the whole fiber. Beside what the driver reads:
#   shape, spec   from R/table-input.R and R/table-design.R
#   mean, upper   the fit and the bound of each of `cells`
#   is_bounded    whether a bound can restrict the fiber
#   edges         the junction tree, when the fit is in closed form
#   alleles       how many occur, when the fit is that of Hardy and Weinberg in closed form
#   grading       by cell of the fit, when the model does not fix the total (R/table-grading.R)
#   is_uniform    present when all tables weigh the same (R/table-uniform.R)
#   larger        the design of a nested test's larger model, unless that is saturated
#   supplied      the user's moves
#   given         the user's structural zeros, bounds and scores, by which a test can be run again
#   scores        the user's, for the statistics of R/table-ordered.R

#' @export
fiber_problem.default <- function(model, x, options, call) {
  fiber_refuse_options(options, c("nodes", "simplify"), "tables", call)
  input <- table_input(table_wrap_calls(x, model), model, options, call)
  shape <- input$shape
  spec <- table_spec(input$model, shape, "model", call)
  is_restricted <- !is.null(options$structural_zeros) || !is.null(options$upper)
  if (is_restricted || is.null(table_edges(spec, shape$dim)) || !is.null(options$against)) {
    table_check_general(prod(shape$dim), "cells", call)
  }
  zeros <- replace(table_zeros(options$structural_zeros, shape, call), spec$zeros, TRUE)
  upper <- rep_len(table_upper(options$upper, shape, call), length(zeros))
  counts <- table_counts(shape, zeros, upper, input$model, call)
  allowed <- !zeros & upper > 0
  fit <- table_genotype_fit(spec, counts, allowed) %||%
    table_fit(spec, shape, counts, allowed, options$progress, call)
  cells <- fit$cells
  ceilings <- table_ceilings(counts[cells], fit$grading)
  problem <- structure(list(
    point = counts[cells], unit = "table", description = input$model$description,
    df = length(cells) - fit$rank, mle_exists = length(cells) == sum(allowed),
    shape = shape[!names(shape) %in% c("counts", "by_level")], spec = spec, cells = cells,
    mean = fit$mean, edges = fit$edges, grading = fit$grading, alleles = fit$alleles,
    upper = as.integer(pmin(upper[cells], ceilings)),
    is_bounded = table_is_bounded(upper[cells], ceilings, spec, counts, cells, shape$dim),
    is_nested = !is.null(options$against), scores = options$scores
  ), class = "table_problem")
  problem$dimension <- problem$df
  problem$given <- list(
    structural_zeros = if (!is.null(options$structural_zeros)) which(zeros),
    upper = if (!is.null(options$upper)) upper, scores = options$scores
  )
  larger <- NULL
  if (problem$is_nested) {
    larger <- table_larger(options$against, spec, shape, allowed, cells, call)
    problem$larger <- if (larger$design$rows < length(cells)) larger$design
    problem$df <- larger$design$rows - fit$rank
    problem$description <- paste(problem$description, "within", larger$description)
  }
  if (!is.null(options$moves)) {
    problem$supplied <- table_supplied_moves(options$moves, problem, allowed, call)
  }
  problem$notes <- table_score_notes(c(spec$scored, larger$scored), shape)
  problem$fit_notes <- table_notes(problem, sum(allowed) - length(cells))
  problem
}

table_is_bounded <- function(upper, ceilings, spec, counts, cells, dim) {
  binds <- upper < ceilings
  for (margin in spec$margins) {
    if (any(binds)) {
      binds <- binds & upper < table_margin_counts(margin, counts, cells, dim)
    }
  }
  any(binds)
}

table_notes <- function(problem, empty) {
  c(
    if (empty > 0) {
      cli::pluralize(
        "The maximum likelihood estimate does not exist: {empty} cell{?s} {?is/are} fitted as 0 ",
        "and left out of the statistics and the degrees of freedom."
      )
    },
    if (problem$is_bounded) {
      "The bounds restrict the fiber and not the fit, so no chi-squared approximation applies."
    }
  )
}

table_search_design <- function(problem) {
  if (problem$dimension == 0) {
    each <- seq_along(problem$cells)
    size <- length(each)
    return(list(row = each, cell = each, value = rep(1L, size), rows = size, cells = size))
  }
  table_nonnegative(table_design(problem$spec, problem$shape, problem$cells), problem$grading)
}

# Whether the enumeration would give up, when that is plain without a search.
table_is_past_census <- function(problem, plan) {
  # Dobra's moves lead from the data to at least `dimension` other tables.
  is_free <- !is.null(problem$edges) && !problem$is_bounded
  (is_free && problem$dimension >= plan$max_size) ||
    (problem$dimension > 0 && length(problem$cells) * 20 > plan$max_work)
}

# The number of rows, when the model is independence in a table that has two rows or two columns
# with counts, and the plan wants only sums.
table_narrow_height <- function(problem, plan) {
  is_plain <- all(
    length(problem$edges) == 1, length(problem$shape$dim) == 2, length(problem$cells) <= 2000,
    !any(plan$statistics %in% c("concordance", "between_groups")),
    !problem$is_bounded, is.null(problem$larger), is.null(problem$is_uniform)
  )
  if (all(is_plain, length(plan$statistics) > 0, !plan$keep_points, !plan$keep_values)) {
    height <- length(unique(table_coordinate(problem$cells, problem$shape$dim, 1)))
    if (min(height, length(problem$cells) / height) == 2) height
  }
}

#' @export
problem_enumerate.table_problem <- function(problem, plan, threads, progress, call) {
  if (table_is_past_census(problem, plan)) {
    return(list(complete = FALSE))
  }
  height <- table_narrow_height(problem, plan)
  if (!is.null(height)) {
    return(run_core(cpp_table_narrow, problem, height, plan, progress = progress, call = call))
  }
  design <- table_search_design(problem)
  # Giving up by mistake costs little when the budget is small, since a sampler follows.
  margin <- if (plan$max_work > 1e8) 1e4 else 3
  run_core(cpp_table_enumerate, problem, design, margin, plan, progress = progress, call = call)
}

#' @export
problem_advance.table_problem <- function(problem, plan, threads, progress, call) {
  run_core(cpp_table_advance, problem, plan, threads = threads, progress = progress, call = call)
}

#' @export
problem_decoder.table_problem <- function(problem, purpose) {
  shape <- problem$shape
  cells <- problem$cells
  if (purpose == "sample") {
    empty <- integer(prod(shape$dim))
    return(function(point) table_restore(shape, replace(empty, cells, point)))
  }
  # Doubles, so that products of counts do not overflow.
  empty <- table_spread(problem, 0)
  function(point) {
    empty[cells] <- point
    empty
  }
}

# `values` by cell of the fit, as an array shaped like the table.
table_spread <- function(problem, values) {
  spread <- replace(numeric(prod(problem$shape$dim)), problem$cells, values)
  attributes(spread) <- problem$shape$attributes
  spread
}
