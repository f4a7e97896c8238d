# Checks of a graph's ties. `ties` is a data frame of `from`, `to`, `missing` and `count`.

# The first few ties as text, with a count of the rest.
network_name_ties <- function(ties, labels, directed, suffix = NULL) {
  shown <- utils::head(seq_len(nrow(ties)), 5)
  quoted <- function(nodes) encodeString(labels[nodes[shown]], quote = '"')
  arrow <- if (isFALSE(directed)) " -- " else " -> "
  named <- paste0(quoted(ties$from), arrow, quoted(ties$to), suffix[shown])[shown]
  c(named, if (nrow(ties) > 5) paste(big_number(nrow(ties) - 5), "more"))
}

network_stop_at <- function(ties, network, arg, fault, advice, call) {
  raise_error("graph", c(
    "{.arg {arg}} {fault}: {network_name_ties(ties, network$labels, network$directed)}.",
    i = advice
  ), call)
}

# Reports a fault that `simplify` mends: as an error, or as a message when it is set.
network_simplify <- function(what, named, remedy, simplify, call, may_count = TRUE) {
  if (!simplify) {
    raise_error("graph", c(
      "{.arg x} has {what}: {named}.",
      i = "This model is for simple graphs. Set {.code simplify = TRUE} to {remedy}.",
      i = if (may_count) "To keep counts of ties, use {.code model_network(valued = TRUE)}."
    ), call)
  }
  raise_message("graph", "Simplifying {.arg x} to {remedy}: {named}.")
}

# Only a valued graph keeps its loops.
network_clean_ties <- function(record, valued, simplify, call) {
  weight <- record$weight
  ties <- data.frame(from = record$from, to = record$to, missing = is.na(weight))
  ties$count <- if (valued) weight else rep(1, length(weight))
  is_tie <- !ties$missing & weight != 0
  is_loop <- ties$from == ties$to
  name <- function(rows, ...) network_name_ties(ties[rows, ], record$nodes, record$directed, ...)
  with_weights <- function(rows) name(rows, paste0(" (", utils::head(weight[rows], 5), ")"))
  keeps_loops <- valued && !simplify
  if (any(is_loop & is_tie) && !keeps_loops) {
    network_simplify("loops", name(is_loop & is_tie), "drop loops", simplify, call, FALSE)
  }
  kept <- is_tie & (!is_loop | keeps_loops)
  if (valued) {
    network_check_counts(weight[kept], function(bad) with_weights(which(kept)[bad]), call)
    if (any(is_loop & kept)) {
      raise_message("graph", "Holding the loops of {.arg x} fixed: {name(is_loop & kept)}.")
    }
  } else if (any(kept & weight != 1)) {
    remedy <- "count each non-zero weight as one tie"
    named <- with_weights(kept & weight != 1)
    network_simplify("weights other than 0 and 1", named, remedy, simplify, call)
  }
  ties[kept | (ties$missing & !is_loop), ]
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
    "Fill them in, or hold them out: list them in {.arg structural_zeros}, or set
     {.code na = \"drop\"} in {.fn fiber_test}."
  )
  refuse(
    !ties$missing & forbidden, "ties on structural zeros",
    "Remove them from {.arg x} or from {.arg structural_zeros}."
  )
}
