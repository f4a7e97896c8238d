# The built-in statistics of tables. Those of fit are defined in src/fiber/table/measures.cpp. The
# others are the functions listed here, which return their rows.

table_other_statistics <- list(
  trend = function(problem, call) table_trend_rows(problem, call),
  concordance = function(problem, call) table_concordance_rows(problem, call),
  kruskal = function(problem, call) table_kruskal_rows(problem, call),
  kappa = function(problem, call) table_kappa_rows(problem, "kappa", call),
  weighted_kappa = function(problem, call) table_kappa_rows(problem, "weighted_kappa", call),
  heterozygotes = function(problem, call) table_heterozygote_rows(problem, call),
  cells = function(problem, call) {
    cells <- seq_len(prod(problem$shape$dim))
    fiber_check_width(length(cells), call)
    places <- as.list(match(cells, problem$cells, 0))
    names <- table_cell_names(problem$shape, cells)
    table_statistic_rows(problem, names, "count", places, sides = "both")
  }
)

table_scored_statistics <- c("trend", "concordance", "kruskal", "weighted_kappa")

#' @export
problem_statistics.table_problem <- function(problem, names, call) {
  has_limit <- cpp_table_measures()
  known <- c(names(has_limit), names(table_other_statistics))
  if (problem$is_nested) {
    known <- names(which(has_limit))
  }
  unknown <- names[!names %in% known]
  if (length(unknown) > 0) {
    raise_error("statistic", c(
      "{if (problem$is_nested) 'Nested tests' else 'Tables'} have no statistic {.val {unknown}}.",
      i = "Choose from {.val {known}}, or pass a function of the table."
    ), call)
  }
  fiber_bind(lapply(names, function(name) {
    if (!name %in% names(has_limit)) {
      return(table_other_statistics[[name]](problem, call))
    }
    if (table_asks_direction(name, problem, call)) {
      return(table_corner_rows(problem, name))
    }
    df <- if (has_limit[[name]] && table_is_unrestricted(problem)) problem$df else NA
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
  is_two_way <- length(dim) == 2 && !is.null(table_edges(problem$spec, dim)) &&
    length(problem$spec$margins) == 2
  # Empty levels must not change which test the other statistics make from one group to the next.
  if (is_two_way && name == "probability") {
    dim <- vapply(1:2, function(k) length(unique(table_coordinate(problem$cells, dim, k))), 1L)
  }
  table_takes_direction(name, problem$alternative, is_two_way && all(dim <= 2), call)
}

# The first cell that can have cases.
table_corner_rows <- function(problem, measure) {
  place <- which.min(problem$cells)
  cell <- table_cell_names(problem$shape, problem$cells[place])
  about <- list(notes = sprintf("The one-sided statistic is the count of the cell %s.", cell))
  table_statistic_rows(problem, measure, "count", list(max(place, 0)), NA, "both", about)
}

table_statistic_rows <- function(problem, measure, code, details, df = NA, sides = "upper",
                                 about = NULL) {
  plan <- list(statistics = rep_len(code, length(measure)), details = details)
  found <- cpp_table_statistics(problem, plan)
  # The terms of a nested statistic cancel, which leaves more rounding near 0.
  tolerance <- if (problem$is_nested) pmax(found$tolerance, 1e-8) else found$tolerance
  fiber_statistic_rows(measure, found$observed, df, tolerance, code, details, sides, about)
}
