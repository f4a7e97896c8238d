#' Graphs that the package returns
#'
#' [dag_class()], [dag_consensus()], [dag_best()] and [dag_random()] return graphs. They can be
#' printed, drawn with [plot()][plot.exactmarkov_graph], listed with [tidy()], summarised with
#' [glance()], and passed to any function of this package that takes a graph.
#'
#' @section Other packages:
#' Each package's own converter works, and keeps the names of the nodes as they are.
#'
#' | Call | An undirected edge becomes |
#' |---|---|
#' | `as.matrix(x)` | 1 in both directions |
#' | `igraph::as.igraph(x)` | an edge each way, with the attribute `directed` set to `FALSE` |
#' | `tidygraph::as_tbl_graph(x)` | the same |
#' | `bnlearn::as.bn(x)` | an undirected arc |
#' | `dagitty::as.dagitty(x)` | `--`, in a `pdag` |
#'
#' A consensus converts as its DAG, and igraph gets the attribute `reversible` for its edges.
#' bnlearn has an `as.igraph()` of its own, which masks igraph's: write `igraph::` in full.
#' dagitty cannot hold a few names, such as `node`, `graph` and those with a line break; they are an
#' error. So is a directed cycle for bnlearn, which only an inconsistent [dag_class()] can have.
#'
#' @section Graphs as arguments:
#' An argument that takes a DAG accepts these graphs; an igraph, tidygraph, network, bn or dagitty
#' object; a from-by-to adjacency matrix; or an edge list with columns `from` and `to`. It may have
#' up to 1,000 nodes. Cycles, undirected or repeated edges, and matrix entries other than 0 and 1
#' are errors. So are ancestral graphs (MAGs and PAGs), and dagitty's latent variables. A matrix of
#' pcalg's class `amat` is read in that package's orientation.
#'
#' @param x A graph from [dag_class()], [dag_consensus()], [dag_best()] or [dag_random()].
#' @param ... Must be empty for `tidy()` and `glance()`.
#' @param n A whole number or `Inf`: how many edges to print.
#' @param node A character vector of variables, to print only their edges.
#' @returns
#' * `as.matrix()`: an integer matrix with 1 for an edge from the row's node to the column's. pcalg
#'   uses its transpose.
#' * `tidy()`: a tibble with a row per edge, and the columns `from` and `to`. [dag_class()] and
#'   [dag_consensus()] add more.
#' * `glance()`: a tibble of one row, with `n_variables` and `n_edges`. All but
#'   [dag_random()] add more.
#' @family causal graphs
#' @name exactmarkov_graph
#' @examples
#' best <- dag_best(dag_posterior(swiss))
#' tidy(best)
#' as.matrix(best)
#' @examplesIf rlang::is_installed("igraph")
#' igraph::as.igraph(best)
NULL

max_dag_nodes <- 1000

# `adjacency` is a graph in the form of R/graph-rules.R.
new_graph <- function(nodes, adjacency, fields = list(), class = NULL) {
  dimnames(adjacency) <- list(from = nodes, to = nodes)
  new_result(c(list(nodes = nodes, adjacency = adjacency), fields), c(class, "exactmarkov_graph"))
}

# The positions of each edge's ends, with an undirected edge listed once.
graph_edge_ends <- function(graph) {
  graph_pairs(graph & (upper.tri(graph) | !t(graph)))
}

#' @rdname exactmarkov_graph
#' @export
as.matrix.exactmarkov_graph <- function(x, ...) {
  check_format_version(x)
  x$adjacency + 0L
}

#' @rdname exactmarkov_graph
#' @export
tidy.exactmarkov_graph <- function(x, ...) {
  rlang::check_dots_empty()
  check_format_version(x)
  ends <- graph_edge_ends(x$adjacency)
  tibble::tibble(from = x$nodes[ends[, 1]], to = x$nodes[ends[, 2]])
}

#' @rdname exactmarkov_graph
#' @export
glance.exactmarkov_graph <- function(x, ...) {
  rlang::check_dots_empty()
  check_format_version(x)
  tibble::tibble(n_variables = length(x$nodes), n_edges = nrow(graph_edge_ends(x$adjacency)))
}

#' @rdname exactmarkov_graph
#' @export
print.exactmarkov_graph <- function(x, ..., n = 60, node = NULL) {
  lines <- graph_edge_lines(x, limit = check_row_limit(n), node = node)
  writeLines(c(graph_heading(x, "A DAG"), lines))
  invisible(x)
}

graph_heading <- function(x, title) {
  cli::pluralize("{title} with {length(x$nodes)} variable{?s} and {nrow(tidy(x))} edge{?s}")
}

# `notes` and `is_directed` have an element for each edge, and `heading` goes above the notes.
graph_edge_lines <- function(x, notes = NULL, heading = NULL, limit = 60, node = NULL,
                             is_directed = NULL, call = caller_env()) {
  ends <- graph_edge_ends(x$adjacency)
  mark <- ifelse(is_directed %||% !t(x$adjacency)[ends], "->", "--")
  chosen <- node_positions(node, x$nodes, "node", call)
  listed <- which(ends[, 1] %in% chosen | ends[, 2] %in% chosen)
  shown <- utils::head(listed, limit)
  from <- format(x$nodes[ends[shown, 1]], justify = "right")
  lines <- paste(" ", from, mark[shown], x$nodes[ends[shown, 2]], recycle0 = TRUE)
  if (!is.null(notes)) {
    lines <- format(c(character(length(heading)), lines))
    lines <- trimws(paste(lines, c(heading, notes[shown]), sep = "  ", recycle0 = TRUE), "right")
  }
  c(lines, more_rows_line(length(listed) - length(shown)))
}

# The edges among `nodes` as text, such as "a -> b".
describe_edges <- function(graph, labels, nodes = seq_along(labels)) {
  graph <- graph[nodes, nodes, drop = FALSE]
  ends <- graph_edge_ends(graph)
  mark <- ifelse(t(graph)[ends], "--", "->")
  paste(labels[nodes][ends[, 1]], mark, labels[nodes][ends[, 2]])
}
