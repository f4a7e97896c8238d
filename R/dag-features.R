#' Posterior probabilities, by kind of feature
#'
#' Each function lists every feature of one kind, most probable first.
#'
#' `dag_ancestors()` sums over the DAGs again, which takes about as long as the fit did without
#' v-structures. A path can cross tiers, so that sum is not split by them. The others read the fit.
#'
#' @inheritParams dag_posterior
#' @param fit A result of [dag_posterior()].
#' @returns A tibble with a numeric column `probability`, after these:
#'   * `dag_adjacencies()`: `node1` and `node2`, joined by an edge in either direction.
#'   * `dag_v_structures()`: `parent1`, `child` and `parent2`, for `parent1 -> child <- parent2`
#'     with the parents not adjacent.
#'   * `dag_edges()`: `from` and `to`. An edge that the data cannot direct splits its probability
#'     between two rows.
#'   * `dag_ancestors()`: `from` and `to`, joined by a directed path. The attribute `error_bound`
#'     bounds the error of these sums.
#'   * `dag_parent_sets()`: `node`, and `parents`, a list of character vectors. It has a row for
#'     each set that the limit and the constraints allow, sorted within each node.
#' @family causal graphs
#' @examples
#' fit <- dag_posterior(swiss)
#' dag_adjacencies(fit)
#' dag_v_structures(fit)
#' dag_edges(fit)
#' dag_ancestors(fit)
#' dag_parent_sets(fit)
#' @export
dag_adjacencies <- function(fit) {
  check_posterior(fit)
  adjacent <- as_probability(fit$edges + t(fit$edges))
  feature_table(adjacent, upper.tri(adjacent), fit$nodes, c("node1", "node2"))
}

#' @rdname dag_adjacencies
#' @export
dag_v_structures <- function(fit) {
  check_posterior(fit)
  p <- fit$v_structures
  if (is.null(p)) {
    raise_error("argument", c(
      "This fit has no v-structures.",
      i = "Call {.fn dag_posterior} with {.code v_structures = TRUE}."
    ))
  }
  at <- lapply(1:3, slice.index, x = p)
  listed <- at[[1]] < at[[2]] & at[[3]] != at[[1]] & at[[3]] != at[[2]]
  rows <- feature_table(p, listed, fit$nodes, c("parent1", "parent2", "child"))
  rows[c("parent1", "child", "parent2", "probability")]
}

#' @rdname dag_adjacencies
#' @export
dag_edges <- function(fit) {
  check_posterior(fit)
  directed_table(fit$edges, fit$nodes)
}

#' @rdname dag_adjacencies
#' @export
dag_ancestors <- function(fit, ..., memory = fit$memory, threads = NULL, progress = interactive()) {
  check_posterior(fit)
  rlang::check_dots_empty()
  settings <- refit_settings(fit, memory)
  settings$ancestors <- TRUE
  threads <- resolve_threads(threads)
  check_flag(progress)
  check_ancestors_size(length(fit$nodes), settings, threads)
  log_weights <- family_log_weights(fit$scores, fit$prior)
  sums <- sum_over_dags(fit$scores$sets, log_weights, settings, threads, progress, current_env())
  warn_of_rounding(sums$error_bound, fit$tolerance)
  structure(directed_table(sums$ancestors, fit$nodes), error_bound = sums$error_bound)
}

#' @rdname dag_adjacencies
#' @export
dag_parent_sets <- function(fit) {
  check_posterior(fit)
  node <- rep(seq_along(fit$nodes), lengths(fit$families))
  probability <- unlist(fit$families, use.names = FALSE)
  rows <- order(node, -probability)
  tibble::tibble(
    node = fit$nodes[node[rows]],
    parents = sets_to_names(unlist(fit$scores$sets, use.names = FALSE)[rows], fit$nodes),
    probability = probability[rows]
  )
}

# The settings with which to sum over a fit's DAGs again.
refit_settings <- function(fit, memory, call = caller_env()) {
  list(
    algorithm = fit$algorithm, tolerance = fit$tolerance, v_structures = FALSE, ancestors = FALSE,
    memory = resolve_memory(memory, call), kernel = resolve_kernel(call)
  )
}

directed_table <- function(p, nodes) {
  feature_table(p, row(p) != col(p), nodes, c("from", "to"))
}

# The `listed` cells of the array `p`, with a column of node names for each of its dimensions.
feature_table <- function(p, listed, nodes, columns) {
  cells <- which(listed)
  cells <- cells[order(-p[cells])]
  at <- arrayInd(cells, dim(p))
  labels <- lapply(rlang::set_names(seq_along(columns), columns), function(k) nodes[at[, k]])
  tibble::new_tibble(c(labels, list(probability = p[cells])), nrow = length(cells))
}
