#' Posteriors that allow hidden common causes
#'
#' `dag_posterior(data, hidden = TRUE)` allows for variables that were not measured and that affect
#' two or more of those that were. It gives the probability that one variable is a direct cause of
#' another, that it is a cause by any path, and that a pair shares a hidden cause. A pair can have
#' both an edge and a hidden cause. `vignette("hidden-causes")` has a worked example.
#'
#' Data can sometimes tell a cause from a hidden cause. If `a` and `b` are independent causes of
#' `x`, and are independent of `y` given `x`, then `x` causes `y`. Often they cannot, as with only
#' two variables. The prior then divides the probability, and more rows do not settle it. So expect
#' fewer sure edges than without `hidden`, and give whatever you know of the design:
#'
#' * `tiers`, `forbidden` and `required` constrain the edges, and leave hidden causes free.
#' * An `exogenous` variable, such as a randomised treatment, has no causes, hidden or observed.
#' * In the rows that `interventions` target at a variable, it has no causes of either kind.
#'
#' Graphs are always sampled, with the standard errors, `precision`, `chains`, `time_limit`, threads
#' and workers that [dag_posterior()] describes.
#'
#' @section Reading the fit:
#' | Function | Gives |
#' |---|---|
#' | `print()`, `summary()` | each linked pair, with the probability of each kind of link |
#' | [dag_edges()], [as.matrix()] | direct causes |
#' | [dag_adjacencies()] | a direct cause either way; a hidden cause alone is no adjacency |
#' | [dag_ancestors()], [dag_parent_sets()] | causes by any path, and sets of observed causes |
#' | `dag_confounders()` | hidden common causes |
#' | [dag_effects()] | effects, and how probable it is that they are identified |
#' | [dag_consensus()] | one graph, for `tidy()`, `plot()` and `dagitty::as.dagitty()` |
#' | [dag_compare()] | beside a fit without `hidden`, the edges that rest on that assumption |
#' | [dag_models()] | the model of each variable |
#' | `plot()` | the linked pairs, with each hidden cause as a node named `?` |
#'
#' `plot()` also has the types `"heatmap"`, `"directions"` and `"confounders"`. The other functions
#' of a fit need a DAG on the observed variables, and refuse this one.
#'
#' @section Effects:
#' In each drawn graph, an effect is 0 if there is no path. Otherwise it is estimated by the first
#' of these that the graph allows, and is not identified if there is none:
#'
#' 1. a regression that adjusts for the other causes of `to`, and for earlier tiers if that is safe;
#' 2. the same regression within the rows that target `from`;
#' 3. for a numeric `to`, two-stage least squares, with instruments whose first-stage F statistic is
#'    at least 10.
#'
#' `prob_identified` is the share of draws that identify the effect, and `prob_instrument` the share
#' that do so by an instrument. The estimate, its interval and the probabilities of its sign are
#' over the identifying draws, and are `NA` if there are none. The regressions are linear in the
#' data's own units, with an indicator for each level of a category.
#'
#' @section The prior:
#' `prior` weighs the edges. Under [prior_fair()], the odds of one more parent are then held to at
#' most 1/4, lest many parents take the place of a hidden cause. A hidden cause of two variables has
#' 0.3 of the odds of one more edge into them. Those with k + 1 children have together 0.15 of the
#' odds of those with k. `vignette("methods-hidden")` has the formula.
#'
#' @section Limits:
#' * At most 53 variables, and 64 distinct sets of intervention targets. More than about 30
#'   variables may not converge within the default `time_limit`.
#' * A hidden cause has at most 8 children. A larger one is imitated with edges, which are false.
#' * The default score keeps its transformations, its reading of ratings and its choice of
#'   Dirichlet weight, but not curves, interactions or uneven spread. It warns if the data show
#'   these.
#' * Missing values must be dropped. Imputations, `score_copula()`, the results of [local_scores()],
#'   and [score_bic()] or [score_kang()] on mixed columns are refused.
#'
#' @param fit,x,object A result of `dag_posterior(hidden = TRUE)`; for `tidy()`, also its consensus.
#' @param threshold A number from 0 to 1: the probability of a link above which a pair is listed.
#' @param n A whole number or `Inf`: how many pairs to print.
#' @param node A character vector of variables, to list only the pairs that involve them.
#' @param ... Not used.
#' @returns `dag_confounders()` gives a tibble with a row per pair, most probable first: `node1`,
#'   `node2`, the `probability` that they share a hidden cause, and its Monte Carlo `std.error`.
#'
#'   `tidy()` of a fit has the columns of [tidy.exactmarkov_posterior()], and its `feature` is
#'   `"adjacency"` or `"confounder"`. `glance()` adds `expected_confounders`, the posterior mean
#'   number of pairs that share a hidden cause.
#'
#'   `tidy()` of a summary has a row per linked pair: `from`, `to`, the `probability` of any link
#'   and its `std.error`, `prob_edge`, `prob_reverse` and `prob_confounded`. `tidy()` of a consensus
#'   has `from`, `to`, the `type` (`"->"` or `"<->"`) and its `probability`.
#' @family causal graphs
#' @examples
#' set.seed(1)
#' u <- rnorm(1000)
#' data <- data.frame(a = rnorm(1000), b = rnorm(1000))
#' data$x <- data$a + u + rnorm(1000)
#' data$y <- data$b + u + rnorm(1000)
#'
#' fit <- dag_posterior(data, hidden = TRUE, precision = 0.02)
#' fit
#' dag_confounders(fit)
#' dag_effects(fit, "x", "y")
#' plot(fit)
#' @name hidden_causes
NULL

# A set of variables must fit in the 53 bits of a double.
max_hidden_nodes <- 53

# The odds of a hidden cause of two variables, over those of one more edge into either. Where the
# data cannot tell the two apart, this decides. At half this ratio the prior alone made some edges
# surer than 0.9, and a higher one leaves few true edges sure.
hidden_cause_ratio <- 0.3

# The hidden causes with one more child have together this share of the odds. At 0.5, a large one
# too often stood in for a dense part of a DAG.
further_child_odds <- 0.15

# prior_fair() makes a variable's last parents free, or better. They would then take the place of
# hidden causes, so the odds of one more parent are held to this.
most_fair_odds <- 0.25

# What dag_posterior(hidden = TRUE) returns for a result of plan_scores().
hidden_posterior <- function(plan, prior, goal, run) {
  check_hidden_plan(plan, run$call)
  plan <- plain_plan(plan, run)
  plan$scoring <- plan$scoring %||% scoring_data(plan, run$progress, run$call)
  if (has_pilot(plan)) {
    plan$notes <- c(plan$notes, plain_score_note(isTRUE(plan$has_structure)))
  }
  fit <- fit_within_limits(plan, function(plan) {
    target <- list(scoring = plan$scoring, prior = hidden_prior(plan, prior, run$call))
    new_hidden_posterior(plan, prior, run_hidden_chains(target, goal, run), goal, run)
  })
  if (has_pilot(plan)) with_models(fit, run) else fit
}

stop_with_hidden <- function(what, advice, call) {
  headline <- paste0("{.code hidden = TRUE} does not take ", what, ".")
  raise_error("hidden", c(headline, i = advice), call)
}

check_hidden_request <- function(data, method, algorithm, call) {
  if (method == "exact" || algorithm == "published") {
    stop_with_hidden(
      "the exact {.arg method} or the published {.arg algorithm}",
      "There is no exact sum over graphs with hidden causes, so they are sampled.", call
    )
  }
  if (is_imputed_data(data)) {
    stop_with_hidden("imputations", "Fit each completed data frame, and compare the fits.", call)
  }
}

check_hidden_plan <- function(plan, call) {
  if (!is.null(plan$ready)) {
    stop_with_hidden("scores that are already computed", "Pass the data.", call)
  }
  if (length(plan$nodes) > max_hidden_nodes) {
    raise_error("limit", "{.code hidden = TRUE} takes at most {max_hidden_nodes} variables.", call)
  }
  if (is_copula(plan$score)) {
    stop_with_hidden("{.fn score_copula}", "The default score handles skew and ratings.", call)
  }
  if (has_latent_data(plan)) {
    stop_with_hidden("missing values", "Use {.code na = \"drop\"}.", call)
  }
  if (plan$score$takes == "conditional" && length(unique(plan$types)) > 1) {
    stop_with_hidden("this score on mixed columns", "Use {.fn score_mixed} or the default.", call)
  }
  if (identical(plan$score$parameters$directions, "shape")) {
    stop_with_hidden("{.code directions = \"shape\"}", "Use the default score.", call)
  }
}

# Says which of the default score's forms carry over, and warns if the data need the others.
plain_score_note <- function(has_structure) {
  if (has_structure) {
    raise_warning("hidden_shape", c(
      "The data show curves, interactions or uneven spread, which {.code hidden = TRUE} does not
       model.",
      i = "Some edges and hidden causes may make up for them."
    ))
  }
  paste0(
    "With hidden causes the score keeps its transformations, ratings and tables, but has no ",
    "curves, interactions or uneven spread",
    if (has_structure) ", although these data show some", "."
  )
}

# The constraints and the prior, as Prior in src/hidden/state.h describes them.
hidden_prior <- function(plan, prior, call) {
  n <- length(plan$nodes)
  terms <- prior_terms(prior, plan$nodes, call)
  allowed <- possible_edges(plan, prior, call)
  exposed <- which(!plan$exogenous & lengths(plan$data$targeted) < length(plan$data$counts))
  m <- length(exposed)
  children <- seq_len(m)[-1]
  log_odds <- log(hidden_cause_ratio * further_child_odds^(children - 2)) +
    lchoose(m, 2) - lchoose(m, children)
  if (prior$type == "fair") {
    next_odds <- pmin(exp(c(diff(terms$by_size), Inf)), most_fair_odds)
    terms$by_size <- cumsum(c(0, log(next_odds[-n])))
  } else {
    has_odds <- !is.null(terms$log_odds) && any(allowed)
    next_odds <- rep(if (has_odds) min(1, mean(exp(terms$log_odds[allowed]))) else 1, n)
  }
  list(
    allowed = allowed, required = plan$required, exposed = new_sets(exposed, m),
    by_parents = replace(terms$by_size, seq_len(n) - 1 > plan$max_parents, -Inf),
    by_edge = as.double(terms$log_odds), pace = next_odds,
    by_children = replace(rep(-Inf, n + 1), children + 1, log_odds)
  )
}
