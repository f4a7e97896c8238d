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
#' * `class_probability`, the sum of their posterior probabilities.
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
  check_posterior(fit)
  memory <- resolve_memory(memory %||% getOption("exactmarkov.memory") %||% fit$memory)
  threads <- resolve_threads(threads)
  check_flag(progress)
  sets <- fit$scores$sets
  log_weights <- family_log_weights(fit$scores, fit$prior)
  best <- search_best_dag(sets, log_weights, memory, threads = threads, progress = progress)
  known <- known_directions(fit)
  class <- sum_over_class(best$adjacency, known, sets, log_weights)
  probability <- function(log_weight) min(1, exp(log_weight - fit$log_normalizer))
  fields <- list(
    edges = fit$edges, known = known, probability = probability(best$log_weight),
    class_probability = probability(class$log_weight), class_size = class$size
  )
  new_graph(fit$nodes, best$adjacency, fields, "exactmarkov_best")
}

# src/dag/best.h explains `group_size` and `beam_width`.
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
  tibble::tibble(size, !!!unclass(x)[c("probability", "class_probability", "class_size")])
}

#' @export
print.exactmarkov_best <- function(x, ...) {
  is_reversible <- t(dag_class(x)$adjacency)[graph_edge_ends(x$adjacency)]
  writeLines(c(
    graph_heading(x, "The most probable DAG,"),
    trimws(graph_edge_lines(x, ifelse(is_reversible, "(reversible)", "")), "right"),
    sprintf(
      "Its probability is %.3g. Its class of %s %s has probability %.3g.", x$probability,
      format(x$class_size, big.mark = ","), if (x$class_size == 1) "DAG" else "DAGs",
      x$class_probability
    )
  ))
  invisible(x)
}
