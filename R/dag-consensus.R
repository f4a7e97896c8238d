#' One DAG that sums up the posterior
#'
#' Searches for the DAG with the least expected number of wrong adjacencies and v-structures, among
#' those that obey the fit's constraints and its limit on parents. When the probable features fit a
#' DAG, that is one of [dag_class()]'s. When they conflict, as they often do, it gives up the least
#' probable, and keeps those whose probability is above 0.95. Unlike [dag_best()], it weighs each
#' feature over the whole posterior.
#'
#' An edge that the interventions identify also counts as wrong if it points the wrong way. Within
#' its class, the DAG has the directions that are most probable, but they are still a choice:
#' `directed` is `FALSE` for them in `tidy()`, and `dag_class()` of the result leaves them open.
#' Pass that class to dagitty for adjustment sets that do not depend on the choice.
#'
#' The search is simulated annealing from the best of `n` draws. It is random, and is not certain to
#' find the least loss.
#'
#' @inheritParams dag_effects
#' @param fit A result of [dag_posterior()] with its v-structures, or with [hidden_causes].
#' @param threshold A number from 0 to 1: the cost of a false feature, where a missed one costs 1
#'   less that. A feature pays its way when its probability is above `threshold`.
#' @param n A whole number of draws to start from.
#' @param time_limit A number of seconds, or `Inf`, after which the call stops with an error.
#' @returns A [graph][exactmarkov_graph], which is a DAG.
#'
#' `tidy()` has a row per edge: `from`, `to`, whether it is `directed` in the whole class, the
#' `probability` of the adjacency, and the `edge_probability` of `from -> to`.
#'
#' `glance()` has `n_variables`, `n_edges`, `n_directed`, `threshold`, and `expected_errors`: the
#' posterior mean number of adjacencies and v-structures that are false or missed.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' consensus <- dag_consensus(dag_posterior(mtcars))
#' consensus
#' plot(consensus)
dag_consensus <- function(fit, ..., threshold = 0.5, n = 1000, memory = NULL, threads = NULL,
                          progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  fit <- check_posterior(fit, takes_hidden = TRUE)
  check_number(threshold, min = 0, max = 1)
  if (has_hidden_causes(fit)) {
    return(hidden_consensus(fit, threshold, n, current_env()))
  }
  check_has_v_structures(fit)
  call <- current_env()
  draws <- within_time_limit(draw_dags(fit, n, memory, threads, progress, call))
  known <- known_directions(fit)
  dag <- within_time_limit(run_core(
    cpp_consensus, consensus_loss(fit, threshold, known), draws$parents, draw_seed(),
    threads = resolve_threads(threads), progress = progress, call = call
  ))
  fields <- list(
    known = known, class = dag_to_class(dag, known), threshold = threshold,
    expected_errors = expected_errors(fit, dag)
  )
  new_graph(fit$nodes, dag, c(graph_annotations(fit, dag), fields), "exactmarkov_consensus")
}

# The consensus keeps every feature above this probability, as far as one DAG can.
sure_probability <- 0.95

# As src/dag/consensus/ describes it. A feature of probability p costs threshold (1 - p) if it
# is taken and (1 - threshold) p if it is not, so taking it adds threshold - p. Missing a sure
# feature costs more than all the v-structures that an edge can make or hide.
consensus_loss <- function(fit, threshold, known) {
  edges <- engine_edges(fit)$probability
  adjacent <- engine_adjacencies(fit)$probability
  misdirected <- pmax(t(edges) - edges, 0)
  # Too small to outweigh a feature, this chooses among equivalent DAGs.
  preference <- 1e-4 * (misdirected + 0.01)
  cost <- function(p) threshold - p - 2 * length(fit$nodes) * (p > max(threshold, sure_probability))
  arrows <- cost(adjacent) + known * misdirected + preference
  triples <- engine_v_structures(fit)
  list(
    arrows = replace(arrows, !possible_edges(fit$problem, fit$prior, current_env()), Inf),
    required = fit$problem$required, max_parents = fit$problem$max_parents,
    triples = v_structure_triples(triples), triple_costs = cost(triples$probability),
    unlisted = threshold, candidates = graph_pairs(adjacent > threshold / 50 & upper.tri(adjacent))
  )
}

expected_errors <- function(fit, dag) {
  adjacent <- engine_adjacencies(fit)$probability
  listed <- engine_v_structures(fit)
  taken <- listed_v_structures(listed, graph_v_structures(dag))$probability
  sum(abs(graph_skeleton(dag) - adjacent)) / 2 + sum(listed$probability) + sum(1 - 2 * taken)
}

#' @export
tidy.exactmarkov_consensus <- function(x, ...) {
  with_edge_probabilities(NextMethod(), x, x$class)
}

#' @export
glance.exactmarkov_consensus <- function(x, ...) {
  size <- NextMethod()
  tibble::tibble(size,
    n_directed = sum(directed_part(x$class)), threshold = x$threshold,
    expected_errors = x$expected_errors
  )
}

#' @export
print.exactmarkov_consensus <- function(x, ..., n = 60, node = NULL) {
  rows <- tidy(x)
  against <- sum(rows$directed & rows$edge_probability < rows$probability / 2)
  notes <- c(
    if (against > 0) {
      cli::pluralize(
        "{against} arrow{?s} follow{?s/} from the other edges, but {?is/are} more probable the ",
        "other way. dag_effects() does not rest on one choice."
      )
    },
    if (!all(rows$directed)) {
      "The DAG directs each -- from left to right, but others of its class reverse it."
    },
    sprintf("Expect %.1f adjacencies and v-structures to be false or missed.", x$expected_errors),
    x$notes
  )
  lines <- probable_edge_lines(x, check_row_limit(n), node, current_env())
  writeLines(c(graph_heading(x, "A consensus DAG"), lines, wrap_lines(notes)))
  invisible(x)
}
