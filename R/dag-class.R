#' The equivalence class that the probable features determine
#'
#' Observational data cannot tell apart DAGs with the same adjacencies and v-structures.
#' `dag_class()` takes those whose probability is above `threshold`, and builds the partly directed
#' graph (CPDAG) that stands for all DAGs with exactly these features. An edge is directed when all
#' of them agree on it, as found by the rules of Meek (1995).
#'
#' @section Knowledge and experiments:
#' An edge that `forbidden`, `required`, `tiers` or prior odds of 0 allow in one direction only
#' takes that direction.
#'
#' An edge with just one of its ends among the targets of some intervention is identified by the
#' experiment (Hauser and Bühlmann 2012), and takes its more probable direction: `edge_probability`
#' says how sure that is. Meek's rules then direct whatever follows.
#'
#' @section When no DAG fits:
#' Each feature is judged alone, so on real data the probable ones often fit no DAG together: four
#' variables may form a ring without a v-structure, or two v-structures may direct one edge both
#' ways. The graph is then still returned, with a warning that names the conflicts, and `glance()`
#' has `consistent = FALSE`. Meek's rules leave the edges in a conflict alone. [dag_consensus()]
#' gives the DAG that comes closest, and `dag_class(dag_consensus(fit))` its class.
#'
#' @param fit A result of [dag_posterior()] with its v-structures. Or a result of [dag_best()] or
#'   [dag_consensus()], or a DAG in any [form][exactmarkov_graph], to get the class of that DAG.
#' @param ... Must be empty.
#' @param threshold A number from 0 to 1, for a result of `dag_posterior()`.
#' @param use_knowledge `TRUE` to direct edges by the fit's constraints and interventions too.
#' @returns A [graph][exactmarkov_graph].
#'
#' `tidy()` has a row per edge: `from`, `to`, `directed`, the `probability` of the adjacency, and
#' the `edge_probability` of `from -> to`. The probabilities are `NA` for a DAG with no fit.
#'
#' `glance()` has `n_variables`, `n_edges`, `n_directed`, `consistent`, and `conflicts`, a list that
#' holds a character vector with a sentence for each.
#' @references
#' Meek, C. (1995). Causal inference and causal explanation with background knowledge. *UAI*.
#'
#' Hauser, A. and Bühlmann, P. (2012). Characterization and greedy learning of interventional Markov
#' equivalence classes of directed acyclic graphs. *Journal of Machine Learning Research* 13.
#' @family causal graphs
#' @export
#' @examples
#' fit <- dag_posterior(trees)
#' dag_class(fit)
#' tidy(dag_class(dag_best(fit)))
#'
#' dag_class(data.frame(from = c("rain", "hose", "wet"), to = c("wet", "wet", "slippery")))
dag_class <- function(fit, ..., threshold = 0.5, use_knowledge = TRUE) {
  rlang::check_dots_empty()
  check_flag(use_knowledge)
  if (!inherits(fit, "exactmarkov_posterior")) {
    if (!missing(threshold)) {
      raise_error("argument", "{.arg threshold} needs a result of {.fn dag_posterior}.")
    }
    dag <- read_dag(fit)
    kept <- if (inherits(fit, c("exactmarkov_best", "exactmarkov_consensus"))) unclass(fit)
    class <- dag_to_class(dag$adjacency, (if (use_knowledge) kept$known) %||% FALSE)
    annotations <- kept[intersect(c("edges", "signs", "tier", "notes"), names(kept))]
    return(new_class(dag$nodes, class, annotations))
  }
  fit <- check_posterior(fit)
  check_number(threshold, min = 0, max = 1)
  check_has_v_structures(fit)
  features <- probable_features(fit, threshold)
  arrows <- features$arrows | (if (use_knowledge) known_arrows(fit, features$skeleton) else FALSE)
  found <- features_to_class(features$skeleton, features$v_structures, arrows, fit$nodes)
  if (length(found$conflicts) > 0) {
    warn_of_conflicts(found$conflicts, threshold)
  }
  new_class(fit$nodes, found$graph, graph_annotations(fit, found$graph), found$conflicts)
}

# `annotations` are those of graph_annotations(), if there is a fit.
new_class <- function(nodes, adjacency, annotations, conflicts = character()) {
  new_graph(nodes, adjacency, c(annotations, list(conflicts = conflicts)), "exactmarkov_class")
}

check_has_v_structures <- function(fit, call = caller_env()) {
  if (is.null(engine_v_structures(fit))) {
    raise_error("argument", c(
      "{.arg fit} has no v-structures, and the graph depends on them.",
      i = "Call {.fn dag_posterior} with {.code v_structures = TRUE}, or use {.fn dag_best}."
    ), call)
  }
}

# The adjacencies and v-structures above the threshold, and the arrows of the latter.
probable_features <- function(fit, threshold) {
  size <- length(fit$nodes)
  listed <- engine_v_structures(fit)
  triples <- v_structure_triples(listed)[listed$probability > threshold, , drop = FALSE]
  arrows <- v_structure_arrows(triples, size)
  # A v-structure is never more probable than its edges, except by rounding.
  skeleton <- engine_adjacencies(fit)$probability > threshold | graph_skeleton(arrows)
  list(skeleton = skeleton, v_structures = triples, arrows = arrows)
}

# The pairs whose edge, if there is one, cannot be reversed within a class.
known_directions <- function(fit) {
  problem <- fit$problem
  known <- !problem$allowed | problem$required
  if (fit$prior$type == "edges") {
    known <- known | edge_odds_matrix(fit$prior, problem$nodes, current_env()) == 0
  }
  # An experiment tells two nodes apart when it targets only one of them.
  experiment <- rep(seq_along(problem$targets), lengths(problem$targets))
  experiments <- unname(split(experiment, factor(unlist(problem$targets), problem$nodes)))
  kind <- match(experiments, experiments)
  graph_skeleton(known | outer(kind, kind, "!="))
}

known_arrows <- function(fit, skeleton) {
  skeleton & known_directions(fit) & more_probable(engine_edges(fit)$probability)
}

more_probable <- function(edges) {
  edges > t(edges) | (edges == t(edges) & upper.tri(edges))
}

# The probability of the adjacency at each row of `ends`, or NULL for a graph with no fit.
edge_adjacency_probability <- function(x, ends) {
  if (!is.null(x$edges)) pmin(x$edges[ends] + x$edges[ends[, 2:1, drop = FALSE]], 1)
}

#' @export
tidy.exactmarkov_class <- function(x, ...) {
  with_edge_probabilities(NextMethod(), x, x$adjacency)
}

# `rows` are the edges of the graph `x`, and `class` says which of them are directed.
with_edge_probabilities <- function(rows, x, class) {
  ends <- graph_edge_ends(x$adjacency)
  rows$directed <- !t(class)[ends]
  rows$probability <- edge_adjacency_probability(x, ends) %||% NA_real_
  rows$edge_probability <- x$edges[ends] %||% NA_real_
  rows
}

#' @export
glance.exactmarkov_class <- function(x, ...) {
  size <- NextMethod()
  tibble::tibble(
    size,
    n_directed = sum(directed_part(x$adjacency)), consistent = length(x$conflicts) == 0,
    conflicts = list(x$conflicts)
  )
}

#' @export
print.exactmarkov_class <- function(x, ..., n = 60, node = NULL) {
  is_consistent <- length(x$conflicts) == 0
  title <- if (is_consistent) "An equivalence class" else "An inconsistent partly directed graph"
  shown <- utils::head(x$conflicts, ceiling(check_row_limit(n) / 6))
  writeLines(c(
    graph_heading(x, title), probable_edge_lines(x, n, node, current_env()), x$notes,
    if (!is_consistent) {
      c(
        "No DAG has these features; dag_consensus() gives the closest DAG.",
        strwrap(paste("*", shown), exdent = 2), more_rows_line(length(x$conflicts) - length(shown))
      )
    }
  ))
  invisible(x)
}

probable_edge_lines <- function(x, n, node, call) {
  rows <- tidy(x)
  if (is.null(x$edges) || nrow(rows) == 0) {
    return(graph_edge_lines(x, limit = n, node = node, call = call))
  }
  arrow <- ifelse(rows$directed, sprintf("%.3f", rows$edge_probability), "")
  notes <- sprintf("%11.3f  %8s", rows$probability, arrow)
  c(
    graph_edge_lines(x, notes, "P(adjacent)  P(arrow)", n, node, rows$directed, call),
    "P(adjacent) is for an edge either way; P(arrow) is for the direction shown."
  )
}
