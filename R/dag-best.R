#' The most probable DAG
#'
#' Finds a DAG of greatest posterior probability, by an exact search, and the probability of its
#' equivalence class. The members of a class usually tie, so the directions of its reversible edges
#' are arbitrary: `dag_class(dag_best(fit))` shows which those are.
#'
#' With more than a few variables even the best DAG is improbable, and the probabilities of single
#' features, from [tidy()] of the fit, say more. The class of the best DAG need not be the most
#' probable class, since a larger class can make up for less probable members.
#'
#' The search runs over orders of the variables (Silander and Myllymäki 2006), and skips those that
#' provably cannot win.
#'
#' @param fit A result of [dag_posterior()].
#' @param ... Must be empty.
#' @param memory A number of bytes: the search stops with an error rather than use more. By default
#'   the option `exactmarkov.memory`, then the limit that the fit had.
#' @param threads A whole number of threads. By default the option `exactmarkov.threads`, then
#'   `Ncpus`, then 2.
#' @param progress `TRUE` to show a progress bar.
#' @returns A [graph][exactmarkov_graph]. `tidy()` has its edges, as `from` and `to`. `glance()` has
#' * `n_variables` and `n_edges`;
#' * `probability`, the posterior probability of this DAG;
#' * `class_size`, the number of DAGs with its adjacencies and v-structures that also obey the
#'   constraints and agree with it on each edge that the interventions identify;
#' * `class_probability`, the sum of their posterior probabilities;
#' * `std.error`, the Monte Carlo error of `probability`;
#' * `is_proven`: `FALSE` when the fit is not an exact sum, and this is only the best DAG found.
#' @references Silander, T. and Myllymäki, P. (2006). A simple approach for finding the globally
#'   optimal Bayesian network structure. *UAI*.
#' @family causal graphs
#' @export
#' @examples
#' best <- dag_best(dag_posterior(swiss))
#' best
#' glance(best)
#' dag_class(best)
dag_best <- function(fit, ..., memory = NULL, threads = NULL, progress = interactive()) {
  rlang::check_dots_empty()
  fit <- check_posterior(fit)
  run <- engine_run(fit, memory, threads, progress)
  best <- engine_best(fit, run)
  fields <- c(
    graph_annotations(fit, best$adjacency), list(known = known_directions(fit)),
    best[c("probability", "class_probability", "class_size", "std.error", "is_proven")]
  )
  new_graph(fit$nodes, best$adjacency, fields, "exactmarkov_best")
}

#' @export
from_format_1.exactmarkov_best <- function(x) {
  x[c("std.error", "is_proven")] <- list(0, TRUE)
  x
}

# src/dag/best/best.h explains `group_size` and `beam_width`.
search_best_dag <- function(sets, log_weights, memory, group_size = 22, beam_width = 5000,
                            threads = 1L, progress = FALSE, call = caller_env()) {
  run_core(cpp_best_dag, sets, log_weights, memory, group_size, beam_width,
    threads = threads, progress = progress, call = call
  )
}

sum_over_class <- function(dag, known, sets, log_weights, call = caller_env()) {
  class <- dag_to_class(dag)
  run_core(cpp_class_total, sets, log_weights, directed_part(class), undirected_part(class),
    dag & known,
    call = call
  )
}

#' @export
glance.exactmarkov_best <- function(x, ...) {
  size <- NextMethod()
  fields <- c("probability", "class_probability", "class_size", "std.error", "is_proven")
  tibble::tibble(size, !!!unclass(check_format_version(x))[fields])
}

#' @export
print.exactmarkov_best <- function(x, ..., n = 60, node = NULL) {
  best <- check_format_version(x)
  is_reversible <- t(dag_class(best)$adjacency)[graph_edge_ends(best$adjacency)]
  title <- if (best$is_proven) "The most probable DAG," else "The most probable DAG found,"
  facts <- c(
    if (!is.na(best$probability)) sprintf("Its probability is %.3g.", best$probability),
    if (!is.na(best$class_probability) && !is.na(best$class_size)) {
      sprintf(
        "Its class of %s %s has probability %.3g.", big_number(best$class_size),
        if (best$class_size == 1) "DAG" else "DAGs", best$class_probability
      )
    }
  )
  notes <- ifelse(is_reversible, "(reversible)", "")
  lines <- graph_edge_lines(best, notes, limit = check_row_limit(n), node = node)
  writeLines(c(
    graph_heading(best, title), lines,
    if (length(facts) > 0) paste(facts, collapse = " "),
    if (!best$is_proven) "The search was not exhaustive, so a more probable DAG may exist."
  ))
  invisible(x)
}
