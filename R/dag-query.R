#' Ask what happens given evidence or an intervention
#'
#' Gives the probability of each level of a category, or the mean of a number, among the cases that
#' match `given` after an experiment has set the variables in `do`. The answer averages over DAGs
#' and their parameters, and its credible interval shows the doubt about both. For the range of a
#' single new value, see [predict()][predict.exactmarkov_posterior]. After a fit with `cluster`,
#' the estimate is the mean over clusters, and the interval is for the answer in one new cluster.
#'
#' Seeing a value is not the same as setting it. `given` tells about the variable's causes as well
#' as its effects, and favours the DAGs that make the evidence likely. `do` cuts the variable off
#' from its causes, and so rests on the causal assumptions of [dag_effects()].
#'
#' Each draw is solved exactly where its unknown variables are categories, or are linear and
#' Gaussian. Otherwise it is simulated, by likelihood weighting or, for rare evidence, by annealed
#' importance sampling (Neal 2001). The noise of that is part of `std.error`. Most of it is taken
#' out of the interval, which errs on the wide side. Evidence so far from the data that fewer than
#' 10 draws carry its weight is an error.
#'
#' @inheritParams predict.exactmarkov_posterior
#' @inheritParams dag_effects
#' @param node A string: the variable to ask about.
#' @param given A named list of what is observed: a level for a category, and for a number a value
#'   or the two ends of a range, such as `c(30, Inf)`.
#' @param do A named list of the values that an intervention sets.
#' @param level A number between 0 and 1: the probability in the credible interval.
#' @param n A whole number of draws. `NULL` takes 1,000, and up to 16,000 if the evidence puts most
#'   of the weight on few of them.
#' @param breaks Increasing numbers at which to cut a numeric `node`, to get the probability of each
#'   interval in place of the mean.
#' @param data The fit's data, for a fit that does not hold them.
#' @returns A tibble with a row for each level of `node`, or one for a mean: `node`; `level`, which
#'   is `NA` for a mean; the posterior mean `estimate`; the equal-tailed interval `conf.low` and
#'   `conf.high`; and `std.error`, the Monte Carlo error of `estimate`.
#' @references Neal, R. M. (2001). Annealed importance sampling. *Statistics and Computing*, 11.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' ship <- dag_posterior(Titanic, tiers = list(c("Sex", "Age"), "Class", "Survived"))
#' dag_query(ship, "Survived", given = list(Class = "1st"))
#' dag_query(ship, "Survived", do = list(Class = "1st"))
#'
#' fit <- dag_posterior(swiss)
#' dag_query(fit, "Fertility", given = list(Education = c(15, Inf)), breaks = 60)
dag_query <- function(fit, node, ..., given = NULL, do = NULL, level = 0.95, n = NULL,
                      breaks = NULL, data = NULL, memory = NULL, threads = NULL,
                      progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  rlang::check_required(node)
  local_time_limit(time_limit)
  fit <- check_posterior(fit)
  run <- engine_run(fit, memory, threads, progress)
  fit <- fit_with_data(fit, data, run$call)
  check_query(fit$problem, node, c(names(given), names(do)), breaks, run$call)
  check_number(level, above = 0, max = 1)
  sizes <- if (is.null(n)) query_draws else check_number(n, min = 20, max = 1e7, whole = TRUE)
  for (size in sizes) {
    mixture <- draw_mixture(fit, size, run)
    evidence <- listed_evidence(given, do, mixture, run$call)
    answers <- query_networks(mixture, evidence, node, outcome_ranges(node, mixture, breaks), run)
    if (answers$is_annealed || kish_size(answers$drawn$weights) >= enough_query_draws) break
  }
  if (min(kish_size(answers$averaged$weights), answers$cases) < least_effective_size) {
    stop_impossible(names(given), "It lies too far from the data for the fit to tell.", run$call)
  }
  means <- weighted_means(answers$averaged, mixture$chain)
  ends <- credible_intervals(answers$drawn, level)
  tibble::tibble(
    node = node, level = mixture$labels[[node]] %||% interval_labels(breaks),
    estimate = means$estimate, conf.low = ends[1, ], conf.high = ends[2, ],
    std.error = means$std.error
  )
}

# The numbers of draws that are tried in turn, until so many are effective that each tail of a 95%
# interval holds five.
query_draws <- c(1000, 4000, 16000)
enough_query_draws <- 200

# The simulated cases in each draw, tried in turn until their noise is at most this share of the
# variance between the draws.
query_particles <- c(128, 1024)
max_noise_share <- 0.25

check_query <- function(problem, node, fixed, breaks, call) {
  check_one_node(node, problem$nodes, call)
  if (node %in% fixed) {
    raise_error("argument", c(
      "{.field {node}} is the {.arg node}, so it cannot also be in {.arg given} or {.arg do}."
    ), call)
  }
  if (is.null(breaks)) {
    return(invisible())
  }
  if (problem$types[match(node, problem$nodes)] != "numeric") {
    raise_error("argument", "{.arg breaks} is for a number, and {.field {node}} is not one.", call)
  }
  is_usable <- is.numeric(breaks) && length(breaks) > 0 && all(is.finite(breaks))
  if (!is_usable || is.unsorted(breaks, strictly = TRUE)) {
    stop_argument(breaks, "finite numbers in increasing order", "breaks", call)
  }
}

interval_labels <- function(breaks) {
  if (is.null(breaks)) NA_character_ else paste0("(", c(-Inf, breaks), ",", c(breaks, Inf), "]")
}

# Each network's answer at its `drawn` parameters, and `averaged` over them where that is exact.
# Both have `weights`, and `values` with a row for each network. `drawn` has the `noise` of its
# simulation too: a deviation like each value's own, found from two independent halves.
query_networks <- function(mixture, evidence, node, outcomes, run) {
  ask <- function(...) infer(mixture, evidence, node, run, ..., outcomes = outcomes)
  for (particles in query_particles) {
    first <- ask(particles, is_predictive = FALSE)
    check_evidence_possible(first, mixture, evidence, run)
    is_exact <- first$effective_cases == Inf && is.null(mixture$sorted)
    second <- if (is_exact) first else ask(particles, is_predictive = FALSE, repeat_number = 1)
    drawn <- join_halves(first$by_network, second$by_network)
    if (first$is_annealed || max(noise_shares(drawn)) <= max_noise_share) break
  }
  averaged <- drawn
  if (is_exact && length(outcomes) > 0) {
    by_network <- ask(particles)$by_network
    averaged <- join_halves(by_network, by_network)
  }
  list(
    drawn = drawn, averaged = averaged, is_annealed = first$is_annealed,
    cases = first$effective_cases + second$effective_cases
  )
}

join_halves <- function(first, second) {
  halves <- exp(cbind(first[, 1], second[, 1]) - max(first[, 1], second[, 1]))
  weights <- rowSums(halves)
  kept <- weights > 0
  share <- ifelse(kept, halves[, 1] / weights, 0)
  difference <- first[, -1, drop = FALSE] - second[, -1, drop = FALSE]
  list(
    weights = weights / sum(weights), values = second[, -1, drop = FALSE] + share * difference,
    noise = sqrt(share * (1 - share)) * difference
  )
}

# The effective number of weighted draws (Kish 1965). The weights add up to 1.
kish_size <- function(weights) {
  1 / sum(weights^2)
}

weighted_deviations <- function(answers) {
  sweep(answers$values, 2, colSums(answers$weights * answers$values))
}

# For each outcome, the share of the variance between the networks that simulation adds.
noise_shares <- function(answers) {
  variance <- colSums(answers$weights * weighted_deviations(answers)^2)
  ifelse(variance > 0, pmin(1, colSums(answers$weights * answers$noise^2) / variance), 0)
}

# A weighted mean is a ratio, so its error is that of the weighted deviations.
weighted_means <- function(answers, chain) {
  terms <- length(answers$weights) * answers$weights * weighted_deviations(answers)
  list(
    estimate = colSums(answers$weights * answers$values), std.error = draws_std_error(terms, chain)
  )
}

# A column for each outcome. The values are shrunk to the spread that they would have without
# simulation, but by no more than half, since a larger correction is itself mostly noise.
credible_intervals <- function(answers, level) {
  if (kish_size(answers$weights) < least_effective_size) {
    raise_warning("rare_evidence", c(
      "The credible intervals are {.code NA}.",
      x = "The data have nearly no cases like the evidence, so few drawn parameters allow it."
    ))
    return(matrix(NA_real_, 2, ncol(answers$values)))
  }
  shrinkage <- 1 - pmax(sqrt(1 - noise_shares(answers)), 0.5)
  values <- answers$values - sweep(weighted_deviations(answers), 2, shrinkage, `*`)
  kept <- answers$weights > 0
  apply(values[kept, , drop = FALSE], 2, function(x) {
    weights <- answers$weights[kept][order(x)]
    stats::approx(cumsum(weights) - weights / 2, sort(x), (1 + c(-1, 1) * level) / 2,
      rule = 2, ties = "ordered"
    )$y
  })
}
