# From the user's graph to the one that the network models take: a list of
#   labels      the nodes' names
#   directed    as the user sees it
#   side        NULL, or per node whether it is of a bipartite graph's second kind
#   valued      whether ties are counts
#   point       the sorted places (see network_places()) of the arcs, each as often as its count. An
#               undirected edge gives both, and a bipartite one that which leaves the first side.
#   zeros       the places of the arcs that cannot occur
#   loops       the places of a valued graph's loops, which take no part
#   x           the user's graph, without any totals
#   record      what read_graph() found, and how it stands to the user's `nodes`

network_limits <- c(nodes = 20000, blocks = 200, dyad_nodes = 5000, count = 1e6, pairs = 50000)

read_network_data <- function(x, model, options, call) {
  x <- network_without_totals(x, call)
  record <- network_record(x, model, options, call)
  side <- network_sides(record, model, call)
  if (network_is_list(record)) {
    for (labels in split(record$nodes, side %||% FALSE)) warn_of_similar_labels("x", labels)
  }
  simplify <- isTRUE(options$simplify)
  record <- network_choose_weight(record, model$valued, options$counts, call)
  ties <- network_clean_ties(record, model$valued, simplify, call)
  loops <- ties[ties$from == ties$to, ]
  ties <- ties[ties$from != ties$to, ]
  directed <- is.null(side) && network_is_directed(ties, record, model, call)
  ties <- if (model$valued) {
    network_merge_counts(ties, record, directed)
  } else {
    network_merge_repeats(ties, record, directed, simplify, call)
  }
  network <- list(
    labels = record$nodes, directed = directed, side = side, valued = model$valued, record = record,
    loops = rep(network_places(loops$from, loops$to, length(record$nodes)), loops$count), x = x
  )
  network$zeros <- network_zeros(options$structural_zeros, x, network, call)
  if (identical(options$na, "drop")) {
    network$zeros <- network_hold_out(ties[ties$missing, ], network)
  }
  network_check_ties(ties, network, call)
  network$point <- network_point(ties[!ties$missing, ], network)
  network
}

network_without_totals <- function(x, call) {
  is_grid <- is.matrix(x) && is.numeric(x) && !inherits(x, "ftable") && !is_edge_matrix(x)
  if (is_grid) clean_array(x, call, finds_unnamed = FALSE) else x
}

network_record <- function(x, model, options, call) {
  if (inherits(x, "Matrix") || is.matrix(x) && nrow(x) == ncol(x)) {
    network_check_size(max(dim(x)), call)
  }
  if (identical(options$na, "drop")) {
    x <- network_drop_incomplete(x, call)
  }
  record <- read_graph(network_as_incidence(x, model), options$nodes, "x", call)
  network_check_size(length(record$nodes), call)
  record$listed <- !is.null(options$nodes)
  record$is_reordered <- record$listed &&
    !identical(listed_graph_nodes(options$nodes, call), record$nodes)
  record
}

network_drop_incomplete <- function(x, call) {
  is_list <- if (is.data.frame(x)) {
    ncol(x) > 1 && is.null(frame_as_graph_matrix(as.data.frame(x)))
  } else {
    is.matrix(x) && is_edge_matrix(x)
  }
  lacking <- if (is_list) which(colSums(is.na(read_endpoints(as.data.frame(x), call))) > 0)
  if (length(lacking) == 0) {
    return(x)
  }
  raise_message("na", "Dropping {length(lacking)} row{?s} of {.arg x} that lack{?s/} an endpoint.")
  x[-lacking, , drop = FALSE]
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
      "{subject} at most {big_number(network_limits[[limit]])} nodes, and this graph has
       {big_number(nodes)}.",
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

# The sorted places of the arcs that stand for these ties, each as often as its `count`, if any.
network_point <- function(ties, network) {
  count <- ties$count %||% 1
  from <- rep(ties$from, count)
  to <- rep(ties$to, count)
  places <- network_places(from, to, length(network$labels))
  if (!network$directed) {
    places <- c(places, network_places(to, from, length(network$labels)))
  }
  if (!is.null(network$side)) {
    places <- places[!network$side[c(from, to)] & network$side[c(to, from)]]
  }
  sort(places)
}

# The inverse: each tie once, with its count.
network_ties <- function(point, network) {
  runs <- rle(point)
  ties <- list2DF(c(network_ends(runs$values, length(network$labels)), list(count = runs$lengths)))
  if (network$directed || !is.null(network$side)) ties else ties[ties$from < ties$to, ]
}

# read_graph() takes a square matrix for an adjacency matrix unless its names say otherwise.
network_as_incidence <- function(x, model) {
  if (!isTRUE(model$bipartite)) {
    return(x)
  }
  entries <- if (is.data.frame(x)) frame_as_graph_matrix(as.data.frame(x)) else x
  if (!inherits(entries, c("matrix", "Matrix", "table")) || is.character(entries) ||
    !identical(dim(entries), rep(nrow(entries), 2))) {
    return(x)
  }
  rownames(entries) <- rownames(entries) %||% seq_len(nrow(entries))
  colnames(entries) <- colnames(entries) %||% (nrow(entries) + seq_len(ncol(entries)))
  if (is.data.frame(x)) as.data.frame(entries) else entries
}

network_is_list <- function(record) {
  record$form %in% c("edge_list", "edge_matrix")
}

network_is_matrix <- function(record) {
  record$form %in% c("matrix", "sparse_matrix", "matrix_frame")
}
