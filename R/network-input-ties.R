# Checks of a graph's ties and structural zeros. `ties` is a data frame of `from`, `to` and
# `missing`.

# The first few ties as text, with a count of the rest.
network_name_ties <- function(ties, labels, directed, suffix = NULL) {
  shown <- utils::head(seq_len(nrow(ties)), 5)
  quoted <- function(nodes) encodeString(labels[nodes[shown]], quote = '"')
  arrow <- if (isFALSE(directed)) " -- " else " -> "
  named <- paste0(quoted(ties$from), arrow, quoted(ties$to), suffix[shown])[shown]
  c(named, if (nrow(ties) > 5) paste(fiber_count(nrow(ties) - 5), "more"))
}

network_stop_at <- function(ties, network, arg, fault, advice, call) {
  raise_error("graph", c(
    "{.arg {arg}} {fault}: {network_name_ties(ties, network$labels, network$directed)}.",
    i = advice
  ), call)
}

# Reports a fault that `simplify` mends: as an error, or as a message when it is set.
network_simplify <- function(what, named, remedy, simplify, call) {
  if (!simplify) {
    raise_error("graph", c(
      "{.arg x} has {what}: {named}.",
      i = "The models are for simple graphs. Set {.code simplify = TRUE} to {remedy}."
    ), call)
  }
  raise_message("graph", "Simplifying {.arg x} to {remedy}: {named}.")
}

network_clean_ties <- function(record, simplify, call) {
  weight <- record$weight
  ties <- data.frame(from = record$from, to = record$to, missing = is.na(weight))
  is_loop <- ties$from == ties$to
  is_tie <- !ties$missing & weight != 0
  if (any(is_loop & is_tie)) {
    named <- network_name_ties(ties[is_loop & is_tie, ], record$nodes, record$directed)
    network_simplify("loops", named, "drop loops", simplify, call)
  }
  weighted <- which(is_tie & !is_loop & weight != 1)
  if (length(weighted) > 0) {
    values <- paste0(" (", utils::head(weight[weighted], 5), ")")
    named <- network_name_ties(ties[weighted, ], record$nodes, record$directed, values)
    remedy <- "count each non-zero weight as one tie"
    network_simplify("weights other than 0 and 1", named, remedy, simplify, call)
  }
  ties[!is_loop & (is_tie | ties$missing), ]
}

network_check_attributes <- function(edge_data, call) {
  if ("Freq" %in% names(edge_data)) {
    raise_error("graph", c(
      "{.arg x} has a column {.field Freq}, but each row of an edge list is one tie.",
      i = "Rename it to {.field weight}, so that rows with 0 are no ties."
    ), call)
  }
  ignored <- names(Filter(function(column) is.numeric(column) || is.logical(column), edge_data))
  if (length(ignored) > 0) {
    raise_message("graph", "Ignoring the edge attribute{?s} {.field {ignored}}: ties are binary.")
  }
}

# A matrix, or an edge list that gives every edge both ways, lists an undirected edge twice.
network_merge_repeats <- function(ties, record, directed, simplify, call) {
  size <- length(record$nodes)
  arc <- network_places(ties$from, ties$to, size)
  edge <- network_places(pmin(ties$from, ties$to), pmax(ties$from, ties$to), size)
  is_doubled <- is.na(record$directed) &&
    (network_is_matrix(record) || all(network_places(ties$to, ties$from, size) %in% arc))
  is_repeat <- duplicated(if (directed || is_doubled) arc else edge)
  if (any(is_repeat)) {
    named <- network_name_ties(unique(ties[is_repeat, ]), record$nodes, directed)
    what <- if (anyDuplicated(arc) || !is.na(record$directed)) {
      "repeated edges"
    } else {
      "some edges listed both ways, as if it were directed"
    }
    network_simplify(what, named, "keep one of each repeated edge", simplify, call)
  }
  # Of an edge's listings, a missing one comes first.
  first <- order(!ties$missing)
  ties[first[!duplicated((if (directed) arc else edge)[first])], ]
}

network_check_ties <- function(ties, network, call) {
  is_zero <- function(from, to) network_places(from, to, length(network$labels)) %in% network$zeros
  forbidden <- is_zero(ties$from, ties$to) | (!network$directed & is_zero(ties$to, ties$from))
  within <- if (is.null(network$side)) FALSE else network$side[ties$from] == network$side[ties$to]
  refuse <- function(is_bad, what, advice) {
    if (any(is_bad)) {
      network_stop_at(ties[is_bad, ], network, "x", paste("has", what), advice, call)
    }
  }
  refuse(
    within, "ties within one side of a bipartite graph",
    "Set {.code bipartite = FALSE} in the model to allow them."
  )
  refuse(
    ties$missing & !forbidden, "missing ties",
    "Fill them in, or hold them out by listing them in {.arg structural_zeros}."
  )
  refuse(
    !ties$missing & forbidden, "ties on structural zeros",
    "Remove them from {.arg x} or from {.arg structural_zeros}."
  )
}

# The sorted places of the arcs that `zeros` rules out.
network_zeros <- function(zeros, x, network, call) {
  if (is.null(zeros) || NROW(zeros) == 0) {
    return(integer())
  }
  record <- read_graph(
    network_label_zeros(zeros, x, network, call),
    arg = "structural_zeros", call = call
  )
  position <- match(record$nodes, network$labels)
  if (anyNA(position)) {
    raise_error("graph", c(
      "{.arg structural_zeros} names {.val {record$nodes[is.na(position)]}}, which {.arg x} lacks.",
      i = "Check the spelling, and list an edge list's isolates in {.arg nodes}."
    ), call)
  }
  ties <- data.frame(from = position[record$from], to = position[record$to])
  is_bad <- !record$weight %in% c(0, 1) & ties$from != ties$to
  if (any(is_bad)) {
    fault <- "is neither true nor false at"
    network_stop_at(ties[is_bad, ], network, "structural_zeros", fault, NULL, call)
  }
  network$directed <- network$directed && !isFALSE(record$directed)
  arcs <- network_arcs(ties[ties$from != ties$to & record$weight != 0, ], network)
  sort(unique(network_places(arcs$from, arcs$to, length(network$labels))))
}

# A matrix of zeros without names follows the layout of `x`, or else the order of the nodes.
network_label_zeros <- function(zeros, x, network, call) {
  is_matrix <- is.matrix(zeros) && !is_edge_matrix(zeros) || inherits(zeros, "Matrix")
  if (!is_matrix || length(unlist(dimnames(zeros))) > 0) {
    return(zeros)
  }
  layout <- network_matrix_layout(x, network)
  has_order <- !network_is_list(network$record) || isTRUE(network$record$listed)
  if (!has_order || !identical(dim(zeros), unname(lengths(layout)))) {
    raise_error("graph", c(
      if (has_order) {
        "{.arg structural_zeros} must have {length(layout$rows)} row{?s} and
         {length(layout$columns)} column{?s}, not {nrow(zeros)} and {ncol(zeros)}."
      } else {
        "{.arg structural_zeros} has no names, and the nodes of an edge list have no order."
      },
      i = "Name its rows and columns, or pass a data frame of pairs of nodes."
    ), call)
  }
  dimnames(zeros) <- list(network$labels[layout$rows], network$labels[layout$columns])
  zeros
}

# The node that each row and each column of the graph's matrix stands for.
network_matrix_layout <- function(x, network) {
  nodes <- seq_along(network$labels)
  if (!network_is_matrix(network$record)) {
    return(list(rows = nodes, columns = nodes))
  }
  if (!is.null(network$side)) {
    return(list(rows = which(!network$side), columns = which(network$side)))
  }
  columns <- match(colnames(x), network$labels)
  is_reordered <- length(columns) == length(nodes) && !anyNA(columns)
  list(rows = nodes, columns = if (is_reordered) columns else nodes)
}
