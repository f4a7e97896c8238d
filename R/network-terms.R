# What a model fixes on a given graph, as src/r_network.cpp reads it.

network_terms <- function(model, network, call) {
  block <- network_blocks(model$blocks, network, call)
  list(
    directed = network$directed || !is.null(network$side), degrees = model$degrees,
    reciprocation = model$reciprocation, blocks = nlevels(block),
    block = if (is.null(block)) rep(1L, length(network$labels)) else as.integer(block),
    block_labels = levels(block)
  )
}

# A factor with each node's block, or NULL. The two sides of a bipartite graph share no block.
network_blocks <- function(blocks, network, call) {
  if (is.null(blocks)) {
    return(NULL)
  }
  blocks <- network_match_blocks(blocks, network, call)
  text <- as.character(blocks)
  is_missing <- is.na(blocks) | is.na(text) | trimws(text) == ""
  if (any(is_missing)) {
    raise_error("blocks", c(
      "The block of {.val {network$labels[is_missing]}} is missing.",
      i = "Give every node a block, or remove those nodes from the graph."
    ), call)
  }
  levels <- unique(text[order(unclass(blocks), method = "radix")])
  warn_of_similar_labels("blocks", levels)
  code <- match(text, levels) + length(levels) * (network$side %||% 0)
  used <- sort(unique(code))
  if (length(used) > network_limits[["blocks"]]) {
    raise_error("limit", c(
      "A block model takes at most {network_limits[['blocks']]} blocks, not {length(used)}.",
      i = "Merge small blocks."
    ), call)
  }
  factor(code, used, make.unique(rep(levels, 2)[used]))
}

network_match_blocks <- function(blocks, network, call) {
  record <- network$record
  if (rlang::is_string(blocks) && is.null(names(blocks))) {
    return(network_attribute_blocks(blocks, record$node_data, call))
  }
  if (!is.null(names(blocks)) && (record$named || all(network$labels %in% names(blocks)))) {
    return(network_named_blocks(blocks, network$labels, call))
  }
  if (network_is_list(record) && !record$listed) {
    raise_error("blocks", c(
      "{.arg blocks} has no names, and the nodes of an edge list have no order.",
      i = "Name {.arg blocks} by node, or list the nodes in the same order in {.arg nodes}."
    ), call)
  }
  if (length(blocks) != length(network$labels)) {
    raise_error("blocks", c(
      "{.arg blocks} has {length(blocks)} value{?s} for {length(network$labels)} nodes.",
      i = "Give one block for each node."
    ), call)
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
  if (is.null(node_data[[name]]) || !is.atomic(node_data[[name]])) {
    raise_error("blocks", c(
      "The nodes have no attribute {.val {name}} with one value each.",
      i = if (ncol(node_data) > 0) "They have {.val {names(node_data)}}.",
      i = "Attributes come from {.arg x}, or from the columns of a data frame in {.arg nodes}."
    ), call)
  }
  node_data[[name]]
}

# The terms of `against`, which must fix all that `terms` fixes, and more.
network_larger_terms <- function(against, terms, network, call) {
  check_class(against, "network_model", "a network model such as `model_p1(\"node\")`", call = call)
  network_check_limit(
    length(network$labels), "nested_nodes", "A test with `against` takes", call,
    "Test a statistic that the larger model fixes instead, such as {.val mutual}."
  )
  if (isTRUE(against$directed != network$directed) ||
    isTRUE(against$bipartite == is.null(network$side))) {
    raise_error("nesting", "{.arg model} and {.arg against} take different kinds of graph.", call)
  }
  larger <- network_terms(against, network, call)
  if (!network_contains(larger, terms, network$side) ||
    network_contains(terms, larger, network$side)) {
    raise_error("nesting", c(
      "{.arg against} must keep fixed all that {.arg model} does, and more.",
      i = "It can add reciprocation, degrees or blocks, or split blocks."
    ), call)
  }
  larger
}

network_contains <- function(larger, smaller, side) {
  level <- function(terms) match(terms$reciprocation, c("zero", "constant", "node"))
  cells <- function(...) nrow(unique(cbind(larger$block, side, ...)))
  larger$degrees >= smaller$degrees && level(larger) >= level(smaller) &&
    cells(smaller$block) == cells()
}
