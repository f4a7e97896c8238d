# read_graph() for the graph classes of this and other packages.

read_own_graph <- function(x, arg, call) {
  check_format_version(x, call)
  edges <- which(x$adjacency, arr.ind = TRUE)
  graph_record(x$nodes, edges[, 1], edges[, 2], "exactmarkov", directed = TRUE)
}

read_igraph <- function(x, arg, call) {
  rlang::check_installed("igraph", "to read this graph.", call = call)
  edges <- igraph::as_edgelist(x, names = FALSE)
  node_data <- igraph::vertex_attr(x)
  edge_data <- igraph::edge_attr(x)
  type <- node_data[["type"]]
  graph_record(
    node_data[["name"]] %||% seq_len(igraph::vcount(x)), edges[, 1], edges[, 2],
    form = if (inherits(x, "tbl_graph")) "tidygraph" else "igraph",
    directed = igraph::is_directed(x),
    weight = check_graph_weights(edge_data[["weight"]], arg, call),
    named = !is.null(node_data[["name"]]),
    node_data = node_data[names(node_data) != "name"],
    edge_data = edge_data[names(edge_data) != "weight"],
    bipartite = if (is.logical(type) && !anyNA(type)) type
  )
}

read_network <- function(x, arg, call) {
  rlang::check_installed("network", "to read this graph.", call = call)
  if (network::is.hyper(x)) {
    raise_error("graph", "{.arg {arg}} is a hypergraph. Each edge must join two nodes.", call)
  }
  size <- network::network.size(x)
  edges <- x$mel[network::valid.eids(x)]
  node_data <- network_attributes(x$val)
  edge_data <- network_attributes(lapply(edges, `[[`, "atl"))
  weight <- check_graph_weights(edge_data[["weight"]], arg, call) %||% rep(1, length(edges))
  labels <- network::network.vertex.names(x) %||% character()
  graph_record(
    labels, unlist(lapply(edges, `[[`, "outl")), unlist(lapply(edges, `[[`, "inl")), "network",
    directed = network::is.directed(x),
    weight = replace(weight, edge_data[["na"]], NA),
    named = !identical(graph_labels(labels), graph_labels(seq_len(size))),
    node_data = node_data[!names(node_data) %in% c("na", "vertex.names")],
    edge_data = edge_data[!names(edge_data) %in% c("na", "weight")],
    bipartite = if (network::is.bipartite(x)) {
      seq_len(size) > network::get.network.attribute(x, "bipartite")
    }
  )
}

# A network keeps a list of attributes per node or edge; this gives a column per attribute.
network_attributes <- function(items) {
  keys <- as.character(unique(unlist(lapply(items, names))))
  lapply(rlang::set_names(keys), function(key) {
    values <- lapply(items, function(item) item[[key]] %||% NA)
    if (all(lengths(values) == 1)) unlist(values, use.names = FALSE) else values
  })
}

read_bn <- function(x, arg, call) {
  nodes <- names(x$nodes)
  graph_record(nodes, match(x$arcs[, 1], nodes), match(x$arcs[, 2], nodes), "bn", directed = TRUE)
}

read_dagitty <- function(x, arg, call) {
  rlang::check_installed("dagitty", "to read this graph.", call = call)
  nodes <- as.character(names(x))
  edges <- lapply(dagitty::edges(x), as.character)
  other <- which(!edges$e %in% c("->", "--"))
  if (length(other) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} has the edge {.val {paste(edges$v, edges$e, edges$w)[other[1]]}}.",
      i = "Only directed ({.code ->}) and undirected ({.code --}) edges can be used."
    ), call)
  }
  both <- edges$e == "--"
  from <- match(c(edges$v, edges$w[both]), nodes)
  to <- match(c(edges$w, edges$v[both]), nodes)
  graph_record(nodes, from, to, "dagitty", directed = TRUE)
}
