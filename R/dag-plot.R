#' Plot a posterior or a graph
#'
#' For a result of [dag_posterior()], `type` chooses among
#' * `"graph"`: the adjacencies above `threshold`, with arrowheads for the v-structures above it and
#'   for the directions that constraints and interventions settle. Plot [dag_consensus()] or
#'   [dag_class()] of the fit to see every direction that follows from these;
#' * `"heatmap"`: the probability of every adjacency;
#' * `"directions"`: the probability of every edge, from the row's variable to the column's;
#' * `"ranking"`: the `n` most probable adjacencies and v-structures.
#'
#' A [graph][exactmarkov_graph] is drawn with an arrowhead on each directed edge.
#'
#' Arrows point down the page, and variables with no edge are set aside at the bottom. Tiers are
#' bands, the earliest at the top, and an edge from a [lagged copy][dependent_rows] is dashed. An
#' edge's colour is its sign, as [summary()][summary.exactmarkov_posterior] defines it.
#'
#' Only what is in doubt has a number. An adjacency whose probability is at most 0.95 is labelled
#' with it. An arrow is hollow if its direction has less than 0.9 of that probability, and a second
#' number then gives the probability of the edge in that direction.
#'
#' Long names are wrapped, and the text is sized to fit the device when it is drawn. More than 50
#' variables are drawn as dots, with the names that fit and without those that have no edge; use
#' `node` to see one part. The layout is the same on every call, and uses none of R's random
#' numbers.
#'
#' @param x A result of [dag_posterior()], [dag_class()], [dag_consensus()], [dag_best()] or
#'   [dag_random()].
#' @param type A string: `"graph"`, `"heatmap"`, `"ranking"` or `"directions"`.
#' @param ... Must be empty.
#' @param threshold A number from 0 to 1: the probability above which the graph shows a feature. The
#'   ranking marks it with a line.
#' @param n The whole number of features in the ranking.
#' @param node A character vector of variables, to show only their neighbourhood. The ranking then
#'   has the features that involve them.
#' @param radius A whole number: how many edges from `node` the neighbourhood reaches.
#' @param groups A named list of character vectors: groups of variables, which the graph shows by
#'   colour. Add a scale such as [ggplot2::scale_fill_manual()] to choose the colours.
#' @returns A ggplot object.
#' @family causal graphs
#' @export
#' @examples
#' fit <- dag_posterior(swiss)
#' plot(fit)
#' plot(fit, node = "Catholic")
#' plot(fit, groups = list(schooling = c("Examination", "Education"), births = "Fertility"))
#' plot(fit, "heatmap")
#' plot(fit, "ranking", n = 15)
#' plot(dag_best(fit)) + ggplot2::labs(title = "Swiss provinces, 1888")
plot.exactmarkov_posterior <- function(x, type = c("graph", "heatmap", "ranking", "directions"),
                                       ..., threshold = 0.5, n = 30, node = NULL, radius = 1,
                                       groups = NULL) {
  rlang::check_dots_empty()
  x <- check_format_version(x)
  type <- rlang::arg_match(type)
  check_number(threshold, min = 0, max = 1)
  check_number(n, min = 1, whole = TRUE)
  features <- probable_features(x, threshold)
  view <- neighbourhood(features$skeleton, x$nodes, node, radius)
  if (type != "graph" && !is.null(groups)) {
    raise_error("argument", "{.arg groups} are for the graph, not for type {.val {type}}.")
  }
  groups <- node_groups(groups, x$nodes)
  switch(type,
    graph = plot_probable_features(x, features, threshold, view, groups),
    ranking = plot_feature_ranking(features_at(tidy(x), x$nodes[view$chosen]), threshold, n),
    plot_heatmap(x, view$shown, features$skeleton, is_directed = type == "directions")
  )
}

#' @rdname plot.exactmarkov_posterior
#' @export
plot.exactmarkov_graph <- function(x, ..., node = NULL, radius = 1, groups = NULL) {
  rlang::check_dots_empty()
  x <- check_format_version(x)
  skeleton <- graph_skeleton(x$adjacency)
  view <- neighbourhood(skeleton, x$nodes, node, radius)
  caption <- c(
    if (length(x$conflicts) > 0) "No DAG has exactly these features.",
    if (!is.null(x[["class"]])) "Arrowheads: the directions that the whole class shares."
  )
  groups <- node_groups(groups, x$nodes)
  plot_dag(x, skeleton, directed_part(x[["class"]] %||% x$adjacency), view, groups, caption)
}

# The positions of the nodes `chosen`, and of those `shown` around them.
neighbourhood <- function(skeleton, nodes, node, radius, call = caller_env()) {
  check_number(radius, min = 0, whole = TRUE, call = call)
  chosen <- node_positions(node, nodes, "node", call)
  is_shown <- seq_along(nodes) %in% chosen
  for (step in seq_len(if (is.null(node)) 0 else min(radius, length(nodes)))) {
    is_shown <- is_shown | rowSums(skeleton[, is_shown, drop = FALSE]) > 0
  }
  list(chosen = chosen, shown = which(is_shown), is_whole = is.null(node))
}

plot_probable_features <- function(fit, features, threshold, view, groups) {
  known <- known_arrows(fit, features$skeleton)
  arrows <- features$arrows | known
  sources <- c(
    if (!is.null(engine_v_structures(fit))) sprintf("v-structures above %g", threshold),
    if (any(known)) "constraints and interventions"
  )
  caption <- c(
    sprintf("Adjacencies above %g.", threshold),
    if (length(sources) > 0) sprintf("Arrowheads: %s.", toString(sources)),
    if (is.null(engine_v_structures(fit))) "V-structures were not computed.",
    if (any(known)) "dag_class() directs what follows from these."
  )
  x <- c(list(nodes = fit$nodes), graph_annotations(fit, direct_edges(features$skeleton, arrows)))
  plot_dag(x, features$skeleton, arrows, view, groups, caption)
}

dag_colours <- c(dark = "#1B4F72", light = "#EAF2F8", accent = "#C0600B")

sign_colours <- c(positive = "#1F6FB2", negative = "#C0600B")
