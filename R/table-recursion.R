# The models for tables that have a recursion. A *layout* has the kind of `model`, and its strata as
# the `cells`, `rows` and `columns` of a split (src/fiber/table/splits.h).

#' @export
problem_sum.table_problem <- function(problem, plan, progress, call) {
  layout <- table_layout(problem)
  if (!is.null(layout)) {
    binding <- if (isTRUE(plan$wants_laws)) cpp_table_sum_laws else cpp_table_sum
    run_core(binding, problem, layout, plan, progress = progress, call = call)
  }
}

# Whether the law on the fiber is the model's own.
table_is_unrestricted <- function(problem) {
  !problem$is_bounded && is.null(problem$is_uniform)
}

# Whether the model is independence of two sets of variables, perhaps given a third.
table_is_independence <- function(problem) {
  length(problem$edges) == 1 && table_is_unrestricted(problem)
}

# NULL when there is no recursion, or nothing to sum.
table_layout <- function(problem) {
  if (problem$dimension == 0 || !is.null(problem$larger) || !table_is_unrestricted(problem)) {
    return(NULL)
  }
  dim <- problem$shape$dim
  cells <- problem$cells
  if (table_is_independence(problem) && length(dim) == 2) {
    table_two_way_layout(length(cells), sum(cells <= dim[1] * ceiling(cells[1] / dim[1])))
  } else if (table_is_independence(problem)) {
    c(list(model = "independence"), table_splits(problem$edges, cells, dim)[[1]])
  } else if (identical(problem$alleles, 2L)) {
    list(model = "two_alleles")
  } else {
    table_common_odds_layout(problem$spec, cells, dim)
  }
}

# The columns of a table of `size` cells in R's order are the rows of its layout.
table_two_way_layout <- function(size, height) {
  list(model = "independence", cells = seq_len(size), rows = size %/% height, columns = height)
}

# No three-way interaction in 2 x 2 x k. A stratum that lacks a cell is constant.
table_common_odds_layout <- function(spec, cells, dim) {
  is_pairs <- length(dim) == 3 && identical(lengths(spec$margins), rep(2L, 3))
  if (is_pairs && length(spec$scored) == 0 && sum(dim == 2) >= 2) {
    stratum <- table_coordinate(cells, dim, which.max(dim))
    is_whole <- tabulate(stratum)[stratum] == 4
    sides <- rep(2L, sum(is_whole) / 4)
    order <- order(stratum, cells)
    list(model = "common_odds", cells = order[is_whole[order]], rows = sides, columns = sides)
  }
}
