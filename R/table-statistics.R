# The built-in statistics of tables. Those of fit are defined in src/fiber/table/measures.cpp. Those
# that are linear in the counts are the functions listed here, which return their rows.

table_linear_statistics <- list(
  trend = function(problem, call) {
    weights <- table_trend_weights(problem$scores, problem$shape, call)
    table_statistic_rows(problem, "trend", "weighted", list(weights[problem$cells]), sides = "both")
  },
  cells = function(problem, call) {
    cells <- seq_len(prod(problem$shape$dim))
    fiber_check_width(length(cells), call)
    places <- as.list(match(cells, problem$cells, 0))
    names <- table_cell_names(problem$shape, cells)
    table_statistic_rows(problem, names, "count", places, sides = "both")
  }
)

#' @export
problem_statistics.table_problem <- function(problem, names, call) {
  has_limit <- cpp_table_measures()
  known <- c(names(has_limit), names(table_linear_statistics))
  if (problem$is_nested) {
    known <- names(which(has_limit))
  }
  unknown <- setdiff(names, known)
  if (length(unknown) > 0) {
    raise_error("statistic", c(
      "{if (problem$is_nested) 'Nested tests' else 'Tables'} have no statistic {.val {unknown}}.",
      i = "Choose from {.val {known}}, or pass a function of the table."
    ), call)
  }
  fiber_bind(lapply(names, function(name) {
    if (!name %in% names(has_limit)) {
      return(table_linear_statistics[[name]](problem, call))
    }
    if (table_asks_direction(name, problem, call)) {
      return(table_statistic_rows(problem, name, "count", list(table_corner(problem)), NA, "both"))
    }
    is_poisson <- !problem$is_bounded && is.null(problem$is_uniform)
    df <- if (has_limit[[name]] && is_poisson) problem$df else NA
    table_statistic_rows(problem, name, name, list(NULL), df, "omnibus")
  }))
}

# In a 2 x 2 table, a one-sided `alternative` names a direction of association, as in fisher.test(),
# and every statistic of fit then gives the test of the first cell's count. Other tables have no one
# direction.
table_takes_direction <- function(name, alternative, is_fourfold, call) {
  if (!any(alternative %in% c("greater", "less"))) {
    return(FALSE)
  }
  if (name == "probability" && !is_fourfold) {
    raise_error("argument", c(
      "{.val probability} has a one-sided test only for independence in a 2 x 2 table.",
      i = "Leave out {.arg alternative}, or use a statistic that has a sign, such as {.val trend}."
    ), call)
  }
  is_fourfold
}

# Under the uniform law the lower tail is the volume test.
table_asks_direction <- function(name, problem, call) {
  if (is.null(problem$alternative) || isTRUE(problem$is_uniform)) {
    return(FALSE)
  }
  dim <- problem$shape$dim
  is_two_way <- length(dim) == 2 && !is.null(table_edges(problem$spec)) &&
    length(problem$spec$margins) == 2
  # Empty levels must not change which test the other statistics make from one group to the next.
  if (is_two_way && name == "probability") {
    dim <- vapply(1:2, function(k) length(unique(table_coordinate(problem$cells, dim, k))), 1L)
  }
  table_takes_direction(name, problem$alternative, is_two_way && all(dim <= 2), call)
}

# The place in a point of the first cell of a 2 x 2 table, or 0 if it has no cases.
table_corner <- function(problem) {
  if (length(problem$cells) > 0) which.min(problem$cells) else 0
}

table_statistic_rows <- function(problem, measure, code, details, df = NA, sides = "upper") {
  plan <- list(statistics = rep(code, length(measure)), details = details)
  found <- cpp_table_statistics(problem, plan)
  # The terms of a nested statistic cancel, which leaves more rounding near 0.
  tolerance <- pmax(found$tolerance, if (problem$is_nested) 1e-8 else 0)
  fiber_statistic_rows(measure, found$observed, df, tolerance, code, details, sides)
}

# Row score times column score, by cell.
table_trend_weights <- function(scores, shape, call) {
  variables <- names(shape$levels)
  if (length(variables) != 2) {
    raise_error("statistic", c(
      "{.val trend} needs a two-way table, and this one has {length(variables)} dimension{?s}.",
      i = "Put a term such as {.code linear(a):linear(b)} in {.arg against}."
    ), call)
  }
  is_named <- rlang::is_named(scores) && !anyDuplicated(names(scores))
  if (!is.null(scores) && (!is.list(scores) || !(is_named || length(scores) == 2))) {
    stop_argument(scores, "a list with a vector for each of the two dimensions", "scores", call)
  }
  named <- rlang::names2(scores)
  if (!is.null(names(shape$attributes$dimnames)) || length(scores) == 1) {
    check_known_nodes(named[named != ""], variables, "scores", call)
  }
  place <- match(variables, named)
  place[is.na(place)] <- setdiff(seq_along(scores), place)[seq_len(sum(is.na(place)))]
  given <- as.list(scores)[place]
  c(outer(
    table_scores(given[[1]], variables[1], shape, call),
    table_scores(given[[2]], variables[2], shape, call)
  ))
}
