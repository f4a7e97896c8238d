# read_graph() for the graph classes of this and other packages.

read_own_graph <- function(x, arg, call) {
  x <- check_format_version(x, call)
  edges <- which(x$adjacency, arr.ind = TRUE)
  graph_record(x$nodes, edges[, 1], edges[, 2], "exactmarkov", directed = TRUE)
}

read_igraph <- function(x, arg, call) {
  rlang::check_installed("igraph", "to read this graph.", call = call)
  edges <- igraph::as_edgelist(x, names = FALSE)
  node_data <- igraph::vertex_attr(x)
  edge_data <- igraph::edge_attr(x)
  labels <- node_data[["name"]] %||% seq_len(igraph::vcount(x))
  graph_record(
    read_graph_labels(labels, "The names of the nodes", call), edges[, 1], edges[, 2],
    form = if (inherits(x, "tbl_graph")) "tidygraph" else "igraph",
    directed = igraph::is_directed(x),
    weight = check_graph_weights(edge_data[["weight"]], arg, call),
    named = !is.null(node_data[["name"]]),
    node_data = node_data[names(node_data) != "name"],
    edge_data = edge_data[names(edge_data) != "weight"],
    bipartite = igraph_sides(node_data[["type"]], edges)
  )
}

# igraph marks two kinds of node by a logical `type`, which files turn into numbers or text. As that
# may also be an ordinary attribute, it counts only if every edge joins its two values.
igraph_sides <- function(type, edges) {
  if (!is_plain_column(type) || anyNA(type)) {
    return(NULL)
  }
  if (is.logical(type)) {
    return(type)
  }
  is_crossing <- type[edges[, 1]] != type[edges[, 2]]
  if (all(length(unique(type)) == 2, any(is_crossing), is_crossing)) {
    type == sort(unique(type), method = "radix")[2]
  }
}

read_network <- function(x, arg, call) {
  rlang::check_installed("network", "to read this graph.", call = call)
  if (network::is.hyper(x)) {
    raise_error("graph", "{.arg {arg}} is a hypergraph. Each edge must join two nodes.", call)
  }
  if (inherits(x, "networkDynamic")) {
    raise_message("graph", c(
      "{.arg {arg}} changes over time, and every tie that it ever has is counted.",
      i = "For one period, pass the result of {.fn networkDynamic::network.collapse}."
    ))
  }
  edges <- x$mel[network::valid.eids(x)]
  statnet_record(
    x$gal, unlist(lapply(edges, `[[`, "outl")), unlist(lapply(edges, `[[`, "inl")),
    network_attributes(x$val), network_attributes(lapply(edges, `[[`, "atl")), "network", arg, call
  )
}

# It inherits from "network", but keeps its edges and nodes in data frames.
read_network_lite <- function(x, arg, call) {
  x <- unclass(x)
  edges <- as.list(x$el)
  statnet_record(
    x$gal, edges$.tail, edges$.head, as.list(x$attr), edges[!names(edges) %in% c(".tail", ".head")],
    "networkLite", arg, call
  )
}

# `settings` are the attributes of the network as a whole.
statnet_record <- function(settings, from, to, node_data, edge_data, form, arg, call) {
  positions <- seq_len(settings[["n"]])
  labels <- node_data[["vertex.names"]] %||% positions
  labels <- read_graph_labels(labels, "The names of the nodes", call)
  weight <- check_graph_weights(edge_data[["weight"]], arg, call) %||% rep(1, length(from))
  first_kind <- settings[["bipartite"]] %||% FALSE
  graph <- graph_record(
    labels, from, to, form,
    directed = settings[["directed"]], weight = replace(weight, edge_data[["na"]], NA),
    named = !identical(labels, graph_labels(positions)),
    node_data = node_data[!names(node_data) %in% c("na", "vertex.names")],
    edge_data = edge_data[!names(edge_data) %in% c("na", "weight")],
    bipartite = if (!isFALSE(first_kind)) positions > first_kind
  )
  replace(graph, "has_weight", "weight" %in% names(edge_data))
}

# A network keeps a list of attributes per node or edge; this gives a column per attribute.
network_attributes <- function(items) {
  keys <- as.character(unique(unlist(lapply(items, names))))
  lapply(rlang::set_names(keys), function(key) {
    values <- lapply(items, function(item) item[[key]] %||% NA)
    if (any(lengths(values) != 1)) {
      return(values)
    }
    is_long <- vapply(values, inherits, TRUE, "integer64")
    values[is_long] <- lapply(values[is_long], graph_labels)
    unlist(values, use.names = FALSE)
  })
}

read_bn <- function(x, arg, call) {
  nodes <- names(x$nodes)
  graph_record(nodes, match(x$arcs[, 1], nodes), match(x$arcs[, 2], nodes), "bn", directed = TRUE)
}

check_dagitty_marks <- function(x, arg, call) {
  type <- dagitty::graphType(x)
  if (type %in% c("mag", "pag")) {
    stop_ancestral_graph(toupper(type), arg, call)
  }
  latent <- dagitty::latents(x)
  if (length(latent) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} marks {.val {latent}} as latent, but every node is taken as observed.",
      i = "If that is meant, clear the marks with {.code dagitty::latents({arg}) <- list()}."
    ), call)
  }
}

stop_ancestral_graph <- function(type, arg, call) {
  raise_error("graph", c(
    "{.arg {arg}} is a {type}, whose edges allow for hidden variables and are not direct causes.",
    i = "Pass a DAG."
  ), call)
}

# pcalg's matrices have a row for each child, and other codes for ancestral graphs.
read_pcalg_matrix <- function(x, arg, call) {
  if (!identical(attr(x, "type"), "cpdag")) {
    stop_ancestral_graph("PAG", arg, call)
  }
  read_graph_matrix(t(unclass(x)), arg, call)
}

read_dagitty <- function(x, arg, call) {
  rlang::check_installed("dagitty", "to read this graph.", call = call)
  check_dagitty_marks(x, arg, call)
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
