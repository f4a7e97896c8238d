# The blocks that the user gives.

# A factor with each node's block, or NULL. Several attributes give a block to each combination of
# their values. The two sides of a bipartite graph share no block.
network_blocks <- function(blocks, network, call) {
  if (is.null(blocks)) {
    return(NULL)
  }
  columns <- if (network_names_attributes(blocks, network)) {
    lapply(unique(blocks), network_attribute_blocks, network$record$node_data, call)
  } else {
    list(network_match_blocks(blocks, network, call))
  }
  factors <- lapply(columns, network_block_factor, network$labels, call)
  keys <- c(if (!is.null(network$side)) list(network$side), lapply(factors, as.integer))
  combination <- do.call(paste, keys)
  first <- do.call(order, keys)
  first <- first[!duplicated(combination[first])]
  if (length(first) > network_limits[["blocks"]]) {
    raise_error("limit", c(
      "A block model takes at most {network_limits[['blocks']]} blocks, not {length(first)}.",
      i = "Merge small blocks."
    ), call)
  }
  labels <- do.call(paste, c(lapply(factors, `[`, first), sep = ":"))
  factor(combination, combination[first], make.unique(labels))
}

# Text that is as long as the nodes are many may be their blocks instead.
network_names_attributes <- function(blocks, network) {
  if (!is.character(blocks) || !is.null(names(blocks))) {
    return(FALSE)
  }
  is_known <- blocks %in% names(network$record$node_data)
  enough <- if (length(blocks) == length(network$labels)) all else any
  length(blocks) == 1 || (!anyDuplicated(blocks) && enough(is_known))
}

network_block_factor <- function(blocks, labels, call) {
  text <- clean_labels(read_graph_labels(blocks, "The values of `blocks`", call), "blocks")
  is_missing <- is.na(text) | trimws(text) == ""
  if (any(is_missing)) {
    raise_error("blocks", c(
      "The block of {.val {labels[is_missing]}} is missing.",
      i = "Give every node a block, or remove those nodes from the graph."
    ), call)
  }
  factor(text, unique(text[order(unclass(blocks), method = "radix")]))
}

network_match_blocks <- function(blocks, network, call) {
  record <- network$record
  if (!is.null(names(blocks)) && (record$named || all(network$labels %in% names(blocks)))) {
    return(network_named_blocks(blocks, network$labels, call))
  }
  if (network_is_list(record) && !record$listed) {
    raise_error("blocks", c(
      "{.arg blocks} has no names, and the nodes of an edge list have no order.",
      i = "Name {.arg blocks} by node, or list the nodes in the same order in {.arg nodes}."
    ), call)
  }
  network_ordered_blocks(blocks, network, call)
}

network_ordered_blocks <- function(blocks, network, call) {
  if (length(blocks) != length(network$labels)) {
    raise_error("blocks", c(
      "{.arg blocks} has {length(blocks)} value{?s} for {length(network$labels)} nodes.",
      i = "Give one block for each node.",
      i = if (length(blocks) == 1) "To have blocks estimated, use {.code model_blocks(k = )}."
    ), call)
  }
  if (isTRUE(network$record$is_reordered)) {
    raise_error("blocks", c(
      "{.arg blocks} has no names, and {.arg x} and {.arg nodes} have different orders.",
      i = "Name {.arg blocks} by node, or pass the name of a column of {.arg nodes}."
    ), call)
  }
  if (!is.null(names(blocks))) {
    raise_message("blocks", "{.arg x} does not name its nodes, so {.arg blocks} goes by position.")
  }
  blocks
}

network_named_blocks <- function(blocks, labels, call) {
  names <- names(blocks)
  faulty <- setdiff(labels, names[!names %in% names[duplicated(names)]])
  if (length(faulty) > 0) {
    raise_error("blocks", "{.arg blocks} must name {.val {faulty}} exactly once.", call)
  }
  extra <- setdiff(names, labels)
  if (length(extra) > 0) {
    raise_error("blocks", c(
      "{.arg blocks} names {.val {extra}}, which {.arg x} lacks.",
      i = "List isolates in {.arg nodes}, or remove them from {.arg blocks}."
    ), call)
  }
  blocks[match(labels, names)]
}

network_attribute_blocks <- function(name, node_data, call) {
  if (is.null(node_data[[name]]) || !is_plain_column(node_data[[name]])) {
    raise_error("blocks", c(
      "The nodes have no attribute {.val {name}} with one value each.",
      i = if (ncol(node_data) > 0) "They have {.val {names(node_data)}}.",
      i = "Attributes come from {.arg x}, or from the columns of a data frame in {.arg nodes}."
    ), call)
  }
  node_data[[name]]
}
