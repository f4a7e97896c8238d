#' Estimate the strength of any statistic in a table or a network
#'
#' [fiber_test()] asks whether a model explains a statistic. `fiber_estimate()` asks by how much it
#' fails to. It adds the statistic to the model as a new term, and gives that term's coefficient
#' with an exact interval. The model's own parameters, such as each node's tendency to send and to
#' receive ties, are conditioned away, so they need not be estimated and cause no bias.
#'
#' # The coefficient
#'
#' With a coefficient \eqn{b}, one more unit of the statistic makes a table or graph \eqn{e^b} times
#' as probable as the model alone would. So \eqn{b = 0} is the model, and:
#'
#' | Statistic | Model | \eqn{e^b} |
#' |---|---|---|
#' | `"trend"` | independence | the odds ratio for one unit of each score |
#' | `"mutual"` | `model_p1("zero")` | the odds ratio of a tie, if the reverse tie is present |
#' | `"same[group]"` | `model_beta()` | the odds ratio of a tie, within a group against between |
#' | `"triangles"` | `model_beta()` | the odds ratio of a tie, for each triangle that it closes |
#'
#' Several statistics, or the elements of a vector, each join the model alone. The estimate,
#' interval and p-value are defined as for [fiber_glm()].
#'
#' # Methods
#'
#' * `"recursion"` sums over the fiber of a table, for `"trend"` and `"cells"`. It is exact.
#' * `"enumerate"` visits the whole fiber. It is exact.
#' * `"walk"` runs Markov chains at a series of coefficients, and reports Monte Carlo errors. A
#'   p-value below about 1e-12 is only bounded. If the chains find no value of the statistic beyond
#'   the observed one, the interval is left open on that side.
#' * `"auto"` takes the first of these that is quick.
#'
#' A large coefficient on triangles can give the distribution a second peak, of graphs that are
#' nearly all cliques. A walk follows the distribution away from the data until it has fallen off,
#' and does not look for another peak beyond that. Its interval is then conditional on the graph's
#' being in the peak where it was observed. `"shared_partners"` is less prone to this.
#'
#' @inheritParams fiber_test
#' @inheritParams fiber_glm
#' @param statistic A character vector of built-in statistics, a function, or a list of both, as for
#'   [fiber_test()].
#' @param method A string; see Methods.
#' @param precision A number. A walk runs until the Monte Carlo error of the estimate and of each
#'   limit is at most this share of the estimate's standard error.
#' @param counts A string: the column of a data frame that holds frequencies, as for [fiber_test()].
#' @param na A string. `"drop"` leaves out missing values, as for [fiber_test()].
#' @returns A tibble with a row for each statistic, and the columns of [tidy.fiber_glm()].
#' @family exact tests
#' @examples
#' # The odds ratio between neighbouring rows and columns of a table.
#' fiber_estimate(occupationalStatus[1:3, 1:3], list(1, 2), "trend")
#'
#' # Reciprocity, given how many ties each node sends and receives.
#' ties <- data.frame(
#'   from = c(1, 2, 2, 3, 3, 4, 5, 6, 1, 4, 5), to = c(2, 1, 3, 2, 4, 5, 6, 1, 4, 6, 3)
#' )
#' fiber_estimate(ties, model_p1("zero"), "mutual")
#' @export
fiber_estimate <- function(x, model, statistic, ..., level = 0.95, mid_p = FALSE,
                           alternative = c("two.sided", "less", "greater"),
                           method = c("auto", "recursion", "enumerate", "walk"), counts = NULL,
                           structural_zeros = NULL, upper = NULL, nodes = NULL, simplify = FALSE,
                           scores = NULL, na = c("fail", "drop"), precision = 0.05, threads = NULL,
                           progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  rlang::check_required(x)
  rlang::check_required(model)
  rlang::check_required(statistic)
  call <- current_env()
  local_time_limit(time_limit, call)
  label <- substitute(statistic)
  wanted <- fiber_wanted(statistic, if (is.symbol(label)) as.character(label) else "custom", call)
  fiber_check_scores(scores, wanted, call)
  settings <- coefficient_settings(
    level, mid_p, rlang::arg_match(alternative), rlang::arg_match(method), precision, call
  )
  control <- glm_control(settings, NULL, threads, progress, call)
  options <- c(control[c("threads", "progress")], list(
    counts = counts, structural_zeros = structural_zeros, upper = upper, nodes = nodes,
    scores = scores, simplify = check_flag(simplify), na = rlang::arg_match(na)
  ))
  problem <- within_time_limit(fiber_problem(model, x, options, call))
  estimate_statistics(problem, fiber_measures(problem, wanted, call), control)
}

estimate_statistics <- function(problem, measures, control) {
  terms <- measures$rows$measure
  if (isTRUE(problem$approximate)) {
    raise_error("model", c(
      "An estimate needs known blocks, not a number {.arg k} of them.",
      i = "Blocks that were chosen to fit the graph would absorb what the statistic measures."
    ), control$call)
  }
  estimate_check_finite(measures$rows$observed, terms, control$call)
  # One enumeration serves every statistic, and is made only if one of them needs it.
  delayedAssign("census", estimate_census(problem, measures, control))
  find <- function(row) {
    estimate_by_recursion(problem, fiber_take(measures$rows, row), control) %||%
      estimate_from_census(census, row, measures$rows, control) %||%
      estimate_by_walk(problem, measures, row, control)
  }
  found <- coefficient_map(seq_along(terms), find, coefficient_unfinished, control$call)
  rows <- fiber_bind(Map(coefficient_row, terms, found))
  coefficient_warn(terms, found)
  fiber_warn_constant(measures$rows, is.na(rows$estimate) & rows$converged, problem$unit)
  rows
}

estimate_check_finite <- function(values, terms, call) {
  # The tilted walk reports an infinite value as its greatest height.
  is_infinite <- abs(values) >= fiber_greatest_height
  if (any(is_infinite)) {
    raise_error("statistic", c(
      "{.val {unique(rep_len(terms, length(values))[is_infinite])}} can be infinite.",
      i = "Only a statistic that is finite on the whole fiber can have a coefficient."
    ), call)
  }
}

# The distance of each of `values` from the observed one, which is 0 for those that tie with it.
estimate_gaps <- function(values, row, call) {
  estimate_check_finite(values, row$measure, call)
  replace(values - row$observed, values >= row$low & values <= row$high, 0)
}

# A design with more entries than this is not worth setting up for a recursion.
estimate_max_entries <- 1e5

# A log-linear model is a Poisson regression, so fiber_glm()'s recursion serves any statistic that
# is a weighted sum of a table's counts. NULL if it does not apply, or costs too much.
estimate_by_recursion <- function(problem, row, control) {
  if (!control$method %in% c("auto", "recursion")) {
    return(NULL)
  }
  grid <- estimate_grid(problem, row)
  if (is.null(grid) && control$method == "recursion") {
    raise_error("method", c(
      "The recursion is for {.val trend} and {.val cells}, in a small table with fixed margins.",
      i = "Use {.code method = \"auto\"}."
    ), control$call)
  }
  found <- if (!is.null(grid)) glm_exact_coefficient(glm_fiber(grid, "statistic"), control)
  if (!is.null(found)) c(found, list(unit = grid$unit[["statistic"]]))
}

# The table as glm_grid() gives a regression, with the cells of its largest margin for strata.
estimate_grid <- function(problem, row) {
  cells <- problem$cells
  is_linear <- inherits(problem, "table_problem") && row$code %in% c("weighted", "count")
  if (!is_linear || length(problem$spec$margins) == 0 || problem$dimension == 0) {
    return(NULL)
  }
  design <- table_search_design(problem)
  if (as.double(design$rows) * length(cells) > estimate_max_entries) {
    return(NULL)
  }
  margins <- lapply(problem$spec$margins, function(variables) {
    table_margin_index(cells, problem$shape$dim, variables)
  })
  stratum <- margins[[which.max(vapply(margins, max, 1))]]
  sums <- t(table_dense(design))
  sums <- sums[, colSums(sums != sums[match(stratum, stratum), , drop = FALSE]) > 0, drop = FALSE]
  colnames(sums) <- seq_len(ncol(sums))
  detail <- row$detail[[1]]
  statistic <- if (row$code == "count") +(seq_along(cells) == detail) else detail
  grid <- glm_grid(list(
    stratum = stratum, events = as.double(problem$point), trials = rep(Inf, length(cells)),
    offset = log(problem$spec$weights[cells] %||% rep(1, length(cells))),
    design = cbind(sums, statistic)
  ))
  grid$most <- pmin(grid$most, problem$upper)
  if (sum(grid$events) <= glm_max_events) grid
}

# Probabilities underflow near 1e-308, and a limit can need those far below the data's.
estimate_least_probability <- 1e-150

# Every member's `values` and `probability`, or NULL if the fiber is to be sampled.
estimate_census <- function(problem, measures, control) {
  budget <- fiber_budget(control$method)
  keep_points <- !is.null(measures$evaluate)
  budget[["size"]] <- min(
    budget[["size"]], tilts_max_stored %/% nrow(measures$rows), if (keep_points) fiber_room(problem)
  )
  census <- fiber_census(problem, measures$built_in, keep_points, budget, control, TRUE)
  if (!census$complete) {
    if (control$method == "enumerate") {
      fiber_stop_too_large(problem, budget, "Use {.code method = \"auto\"}.", control$call)
    }
    return(NULL)
  }
  if (keep_points) {
    census$values <- measures$evaluate(census$points, census$values)
  }
  census
}

estimate_from_census <- function(census, row, rows, control) {
  if (is.null(census)) {
    return(NULL)
  }
  gaps <- estimate_gaps(census$values[row, ], fiber_take(rows, row), control$call)
  distinct <- sort(unique(gaps))
  weights <- c(rowsum(census$probability, match(gaps, distinct)))
  if (sum(weights[distinct == 0]) >= estimate_least_probability) {
    law <- list(gap = distinct[weights > 0], log_weight = log(weights[weights > 0]))
    coefficient_found(coefficient_tails(law), "enumerate", control)
  }
}
