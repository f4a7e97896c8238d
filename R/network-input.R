# From the user's graph to the simple graph that the network models take: a list of
#   labels      the nodes' names
#   directed    as the user sees it
#   side        NULL, or per node whether it is of a bipartite graph's second kind
#   from, to    the arcs. An undirected edge gives both, and a bipartite one only that which leaves
#               the first side.
#   zeros       the places (see network_places()) of the arcs that cannot occur
#   record      what read_graph() found, and `listed`: whether the user gave `nodes`

network_limits <- c(nodes = 20000, blocks = 200, dyad_nodes = 5000, nested_nodes = 100)

read_network_data <- function(x, model, options, call) {
  if (inherits(x, "Matrix") || is.matrix(x) && nrow(x) == ncol(x)) {
    network_check_size(max(dim(x)), call)
  }
  record <- read_graph(network_as_incidence(x, model), options$nodes, "x", call)
  record$listed <- !is.null(options$nodes)
  network_check_size(length(record$nodes), call)
  side <- network_sides(record, model, call)
  if (network_is_list(record)) {
    for (labels in split(record$nodes, side %||% FALSE)) warn_of_similar_labels("x", labels)
  }
  network_check_attributes(record$edge_data, call)
  ties <- network_clean_ties(record, isTRUE(options$simplify), call)
  directed <- is.null(side) && network_is_directed(ties, record, model, call)
  ties <- network_merge_repeats(ties, record, directed, isTRUE(options$simplify), call)
  network <- list(labels = record$nodes, directed = directed, side = side, record = record)
  network$zeros <- network_zeros(options$structural_zeros, x, network, call)
  network_check_ties(ties, network, call)
  c(network, network_arcs(ties[!ties$missing, ], network))
}

network_check_size <- function(nodes, call) {
  if (nodes < 2) {
    raise_error("graph", c(
      "{.arg x} has {nodes} node{?s}, and a network needs at least two.",
      i = "For an edge list, list the isolates in {.arg nodes}."
    ), call)
  }
  network_check_limit(nodes, "nodes", "Network models take", call)
}

network_check_limit <- function(nodes, limit, subject, call, advice = NULL) {
  if (nodes > network_limits[[limit]]) {
    raise_error("limit", c(
      "{subject} at most {fiber_count(network_limits[[limit]])} nodes, and this graph has
       {fiber_count(nodes)}.",
      i = advice %||% "Test a part of the graph."
    ), call)
  }
}

# Arcs as places in the adjacency matrix, which is how the core's points list them.
network_places <- function(from, to, size) {
  as.integer(from + size * (to - 1L))
}

network_ends <- function(places, size) {
  list(from = (places - 1L) %% size + 1L, to = (places - 1L) %/% size + 1L)
}

# The arcs that stand for these ties.
network_arcs <- function(ties, network) {
  from <- ties$from
  to <- ties$to
  if (network$directed) {
    return(list(from = from, to = to))
  }
  arcs <- list(from = c(from, to), to = c(to, from))
  if (is.null(network$side)) {
    return(arcs)
  }
  lapply(arcs, `[`, !network$side[arcs$from] & network$side[arcs$to])
}

# read_graph() takes a square matrix for an adjacency matrix unless its names say otherwise.
network_as_incidence <- function(x, model) {
  is_square <- (is.matrix(x) || inherits(x, "Matrix")) && nrow(x) == ncol(x) && !is.character(x)
  if (isTRUE(model$bipartite) && is_square) {
    rownames(x) <- rownames(x) %||% seq_len(nrow(x))
    colnames(x) <- colnames(x) %||% (nrow(x) + seq_len(ncol(x)))
  }
  x
}

network_is_list <- function(record) {
  record$form %in% c("edge_list", "edge_matrix")
}

network_is_matrix <- function(record) {
  record$form %in% c("matrix", "sparse_matrix", "matrix_frame")
}

network_sides <- function(record, model, call) {
  side <- record$bipartite
  is_unwanted <- isTRUE(model$directed) || isFALSE(model$bipartite)
  if (!is.null(side) && (is_unwanted || isTRUE(record$directed))) {
    network_ignore_sides(record, model, call)
    side <- NULL
  }
  if (isTRUE(model$bipartite) && is.null(side)) network_listed_sides(record, call) else side
}

network_ignore_sides <- function(record, model, call) {
  if (network_is_matrix(record)) {
    raise_error("graph", c(
      "The rows and columns of {.arg x} are different nodes, so it is a bipartite graph.",
      i = "Use {.fn model_beta}, or pass a square matrix with the same names on both sides."
    ), call)
  }
  if (record$directed && is.null(model$bipartite)) {
    raise_message("graph", c(
      "{.arg x} is directed, so ties within a kind of node count as possible.",
      i = "Rule them out with {.arg structural_zeros}."
    ))
  }
}

network_listed_sides <- function(record, call) {
  if (!network_is_list(record)) {
    raise_error("graph", c(
      "{.arg x} is not an undirected graph with two kinds of node.",
      i = "Pass an edge list, an incidence matrix, or a graph object that is marked as bipartite."
    ), call)
  }
  both <- record$nodes[intersect(record$from, record$to)]
  if (length(both) > 0) {
    raise_error("graph", c(
      "{.val {both}} {?is/are} in both columns of the bipartite edge list.",
      i = "Give the two kinds of node different labels."
    ), call)
  }
  seq_along(record$nodes) %in% record$to
}

network_is_directed <- function(ties, record, model, call) {
  size <- length(record$nodes)
  known <- ties[!ties$missing, ]
  is_returned <- network_places(known$to, known$from, size) %in%
    network_places(ties$from, ties$to, size)
  must_be <- if (network_is_matrix(record) && !all(is_returned)) TRUE else record$directed
  if (is.null(model$directed)) {
    return(if (is.na(must_be)) network_guess_direction(is_returned) else must_be)
  }
  if (isTRUE(must_be != model$directed)) {
    network_stop_direction(known[!is_returned, ], record, model, call)
  }
  model$directed
}

network_guess_direction <- function(is_returned) {
  directed <- any(is_returned) && !all(is_returned)
  raise_message("graph", c(
    "Reading {.arg x} as {if (directed) 'a directed' else 'an undirected'} graph.",
    i = "Set {.arg directed} in {.fn model_blocks} to choose."
  ))
  directed
}

network_stop_direction <- function(one_way, record, model, call) {
  if (model$directed) {
    raise_error("direction", c(
      "{.arg x} is undirected, but the model is for directed graphs.",
      i = "Use {.fn model_beta} or an undirected {.fn model_blocks}."
    ), call)
  }
  named <- network_name_ties(one_way, record$nodes, TRUE)
  raise_error("direction", c(
    "{.arg x} is {if (network_is_matrix(record)) 'not symmetric' else 'directed'}, but the model is
     for undirected graphs.",
    x = if (length(named) > 0) "Not returned: {named}.",
    i = "Use {.fn model_p1}, or make the graph undirected first.",
    i = if (network_is_matrix(record)) {
      "If its rows and columns are two kinds of node, set {.code bipartite = TRUE} in the model."
    }
  ), call)
}
