# The one reader of graphs. It reports edges as given, and drops or merges none: callers decide
# what loops, repeats and weights mean. The result is a list of
#   nodes      the labels; "1", "2", ... when `named` is FALSE
#   from, to   each edge's positions in `nodes`. A matrix gives an edge per non-zero entry, so a
#              symmetric one gives both directions, as does the undirected edge of a partly
#              directed graph. An undirected object or an incidence matrix gives each edge once.
#   weight     1 where the graph has none, NA for a missing tie
#   has_weight whether it has any
#   directed   TRUE, FALSE, or NA for adjacency matrices and edge lists, which do not say
#   form       "igraph", "tidygraph", "network", "networkLite", "bn", "dagitty", "exactmarkov",
#              "matrix", "sparse_matrix", "matrix_frame", "edge_list" or "edge_matrix"
#   named      whether `x` itself labels its nodes
#   node_data  a data frame of node attributes, with a row per node
#   edge_data  a data frame of the edges' other attributes, with a row per edge
#   bipartite  NULL, or per node whether it is of the second kind (an incidence matrix's columns)
# `nodes` is a vector of labels, or a data frame with the labels in its first column and attributes
# after it. It must list every node of `x`, and may add isolates.
read_graph <- function(x, nodes = NULL, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  graph <- graph_reader(x, arg, call)(x, arg, call)
  check_graph_labels(graph$nodes, arg, call)
  if (is.null(nodes)) graph else add_graph_nodes(graph, nodes, arg, call)
}

graph_reader <- function(x, arg, call) {
  readers <- list(
    exactmarkov_graph = read_own_graph, igraph = read_igraph, networkLite = read_network_lite,
    network = read_network, bn = read_bn, dagitty = read_dagitty, data.frame = read_graph_frame,
    Matrix = read_graph_matrix, amat = read_pcalg_matrix
  )
  known <- vapply(names(readers), inherits, x = x, logical(1))
  if (any(known)) {
    return(readers[[which.max(known)]])
  }
  if (!is.matrix(x) || inherits(x, c("Surv", "ts", "zoo"))) {
    stop_argument(x, paste(
      "a graph (an edge list, an adjacency matrix, or an igraph, tidygraph, network, bn or",
      "dagitty object)"
    ), arg, call)
  }
  function(x, arg, call) {
    x <- plain_graph_matrix(x)
    if (is_edge_matrix(x)) read_edge_matrix(x, arg, call) else read_graph_matrix(x, arg, call)
  }
}

graph_record <- function(nodes, from, to, form, directed = NA, weight = NULL, named = TRUE,
                         node_data = list(), edge_data = list(), bipartite = NULL) {
  list(
    nodes = graph_labels(nodes), from = as.integer(from), to = as.integer(to),
    weight = as.numeric(weight %||% rep(1, length(from))), directed = directed, form = form,
    has_weight = !is.null(weight), named = named,
    node_data = graph_attributes(node_data, length(nodes)),
    edge_data = graph_attributes(edge_data, length(from)), bipartite = bipartite
  )
}

listed_graph_nodes <- function(nodes, call) {
  is_frame <- is.data.frame(nodes) && ncol(nodes) > 0
  if (!is_frame && !(is.atomic(nodes) && is.null(dim(nodes)))) {
    stop_argument(nodes, "a vector of labels, or a data frame that starts with them", "nodes", call)
  }
  labels <- read_graph_labels(if (is_frame) nodes[[1]] else nodes, "The values of `nodes`", call)
  check_graph_labels(labels, "nodes", call)
  labels
}

add_graph_nodes <- function(graph, nodes, arg, call) {
  labels <- listed_graph_nodes(nodes, call)
  if (!graph$named && length(labels) == length(graph$nodes) && !setequal(labels, graph$nodes)) {
    graph$nodes <- labels
  }
  unknown <- setdiff(graph$nodes, labels)
  if (length(unknown) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} has {.val {unknown}}, which {.arg nodes} does not list.",
      i = "Check the spelling, and list every node."
    ), call)
  }
  is_list <- graph$form %in% c("edge_list", "edge_matrix")
  graph <- widen_graph(graph, if (is_list) labels else union(graph$nodes, labels), call)
  if (is.data.frame(nodes)) {
    extra <- as.data.frame(nodes)[match(graph$nodes, labels), -1, drop = FALSE]
    graph$node_data[names(extra)] <- extra
  }
  graph
}

# The same edges on `labels`, which include the graph's own nodes.
widen_graph <- function(graph, labels, call) {
  added <- setdiff(labels, graph$nodes)
  if (!is.null(graph$bipartite) && length(added) > 0) {
    raise_error("graph", c(
      "{.arg nodes} cannot add {.val {added}} to a bipartite graph.",
      i = "Add isolates to the graph itself, which says what kind each node is."
    ), call)
  }
  position <- match(graph$nodes, labels)
  graph$from <- position[graph$from]
  graph$to <- position[graph$to]
  rows <- match(labels, graph$nodes)
  graph$node_data <- graph_attribute_rows(graph$node_data, rows)
  graph$nodes <- labels
  graph
}
