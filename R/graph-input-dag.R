# A graph argument that must be a DAG, as an exactmarkov_graph. With `variables`, the result has
# exactly those nodes in that order; `owner` is the argument that they come from.
read_dag <- function(x, variables = NULL, owner = NULL, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  graph <- read_graph(x, arg = arg, call = call)
  if (!is.null(variables)) {
    graph <- match_dag_nodes(graph, variables, owner, arg, call)
  }
  size <- length(graph$nodes)
  if (size == 0) {
    raise_error("graph", "{.arg {arg}} has no nodes.", call)
  }
  if (size > max_dag_nodes) {
    raise_error("limit", "{.arg {arg}} has {size} nodes; the limit is {max_dag_nodes}.", call)
  }
  check_dag_edges(graph, arg, call)
  adjacency <- matrix(FALSE, size, size)
  adjacency[cbind(graph$from, graph$to)] <- TRUE
  check_acyclic(adjacency, graph$nodes, arg, call)
  new_graph(graph$nodes, adjacency)
}

# An edge list cannot show isolates, so it alone may leave variables out.
match_dag_nodes <- function(graph, variables, owner, arg, call) {
  is_positional <- !graph$named && !setequal(graph$nodes, variables)
  if (is_positional && length(graph$nodes) == length(variables)) {
    graph$nodes <- variables
  }
  unknown <- setdiff(graph$nodes, variables)
  absent <- if (!graph$form %in% c("edge_list", "edge_matrix")) setdiff(variables, graph$nodes)
  if (length(unknown) + length(absent) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} and {.arg {owner}} must have the same variables.",
      x = if (length(unknown) > 0) "Only in {.arg {arg}}: {.val {unknown}}.",
      x = if (length(absent) > 0) "Only in {.arg {owner}}: {.val {absent}}."
    ), call)
  }
  widen_graph(graph, variables, call)
}

check_dag_edges <- function(graph, arg, call) {
  if (isFALSE(graph$directed) && length(graph$from) > 0) {
    raise_error("graph", "{.arg {arg}} must be a DAG, but its edges have no direction.", call)
  }
  refuse <- function(is_bad, problem, advice) {
    edges <- unique(paste(graph$nodes[graph$from], "->", graph$nodes[graph$to])[is_bad])
    if (length(edges) > 0) {
      raise_error("graph", c("{.arg {arg}} has {problem}: {.val {edges}}.", i = advice), call)
    }
  }
  refuse(is.na(graph$weight), "missing values for edges", "Say whether each edge is there.")
  refuse(graph$from == graph$to, "loops", "A DAG has no edge from a node to itself.")
  refuse(duplicated(cbind(graph$from, graph$to)), "repeated edges", "List each edge once.")
  refuse(graph$weight == 0, "edges of weight 0", "Remove the edges, or the weights.")
  if (graph$form %in% c("matrix", "sparse_matrix", "matrix_frame")) {
    advice <- "To count every other entry as an edge, pass {.code {arg} != 0}."
    refuse(graph$weight != 1, "entries other than 0 and 1", advice)
  } else if (any(graph$weight != 1)) {
    raise_message("weights", "The edge weights of {.arg {arg}} are ignored.")
  }
}

check_acyclic <- function(adjacency, nodes, arg, call) {
  both <- describe_edges(undirected_part(adjacency), nodes)
  if (length(both) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} must be a DAG, but has edges that run both ways: {.val {both}}.",
      i = "Give each edge one direction. {.fn dag_best} gives a DAG for a fit."
    ), call)
  }
  cycle <- describe_edges(adjacency, nodes, find_directed_cycle(adjacency))
  if (length(cycle) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} must be a DAG, but has the cycle {.val {cycle}}.",
      i = "Remove or reverse one of these edges."
    ), call)
  }
}
