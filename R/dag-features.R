#' Posterior probabilities, by kind of feature
#'
#' Each function lists every feature of one kind, most probable first.
#'
#' For an exact fit, `dag_ancestors()` sums over the DAGs again, which takes about as long as the
#' fit did without v-structures. A path from one tier to another takes a sum over both and all
#' between them, and a path from an exogenous variable adds that one variable. Where such a sum is
#' too large, those paths alone are estimated from 40,000 independent draws, with a message and a
#' `std.error`. The other functions read the fit.
#'
#' A sampled fit lists the v-structures and parent sets that its chains met.
#'
#' @inheritParams dag_posterior
#' @param fit A result of [dag_posterior()].
#' @param time_limit A number of seconds, or `Inf`. After this long, `dag_ancestors()` stops with an
#'   error.
#' @returns A tibble with the numeric columns `probability` and `std.error`, its Monte Carlo error,
#'   which is 0 for an exact sum. They follow these:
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
  fit <- check_posterior(fit, takes_hidden = TRUE)
  pair_table(engine_adjacencies(fit), `<`, fit$nodes, c("node1", "node2"))
}

#' @rdname dag_adjacencies
#' @export
dag_v_structures <- function(fit) {
  fit <- check_posterior(fit)
  rows <- engine_v_structures(fit)
  if (is.null(rows)) {
    raise_error("argument", c(
      "This fit has no v-structures.",
      i = "Call {.fn dag_posterior} with {.code v_structures = TRUE}."
    ))
  }
  rows <- rows[order(-rows$probability), ]
  tibble::tibble(
    parent1 = fit$nodes[rows$parent1], child = fit$nodes[rows$child],
    parent2 = fit$nodes[rows$parent2], probability = rows$probability, std.error = rows$std.error
  )
}

#' @rdname dag_adjacencies
#' @export
dag_edges <- function(fit) {
  fit <- check_posterior(fit, takes_hidden = TRUE)
  pair_table(engine_edges(fit), `!=`, fit$nodes, c("from", "to"))
}

#' @rdname dag_adjacencies
#' @export
dag_ancestors <- function(fit, ..., memory = fit$memory, threads = NULL, progress = interactive(),
                          time_limit = 600) {
  fit <- check_posterior(fit, takes_hidden = TRUE)
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  run <- engine_run(fit, memory, threads, progress)
  paths <- within_time_limit(engine_ancestors(fit, run))
  structure(pair_table(paths, `!=`, fit$nodes, c("from", "to")), error_bound = paths$error_bound)
}

#' @rdname dag_adjacencies
#' @export
dag_parent_sets <- function(fit) {
  fit <- check_posterior(fit, takes_hidden = TRUE)
  found <- engine_parent_sets(fit)
  field <- function(name) unname(lapply(found, `[[`, name))
  node <- rep(seq_along(found), lengths(field("probability")))
  probability <- unlist(field("probability"))
  rows <- order(node, -probability)
  tibble::tibble(
    node = fit$nodes[node[rows]],
    parents = sets_to_names(join_sets(field("sets")), fit$nodes)[rows],
    probability = probability[rows], std.error = unlist(field("std.error"))[rows]
  )
}

# The cells of the matrices in `found` at which `is_listed(row, column)`, most probable first.
pair_table <- function(found, is_listed, nodes, columns) {
  p <- found$probability
  cells <- which(is_listed(row(p), col(p)))
  cells <- cells[order(-p[cells])]
  at <- arrayInd(cells, dim(p))
  ends <- rlang::set_names(list(nodes[at[, 1]], nodes[at[, 2]]), columns)
  tibble::tibble(!!!ends, probability = p[cells], std.error = found$std.error[cells])
}
