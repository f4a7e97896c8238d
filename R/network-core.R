# A network and its model, as src/bindings/fiber/network_read.cpp reads them.

network_core <- function(network) {
  list(
    point = network$point, zeros = network$zeros, valued = network$valued,
    directed = network$directed || !is.null(network$side), terms = network_core_terms(network),
    larger = if (!is.null(network$larger)) network_core_terms(network$larger), fit = network$fit
  )
}

network_core_terms <- function(network) {
  block <- network_block_codes(network)
  list(
    scope = network_term_field(network$terms, "scope"),
    mutual = network_term_field(network$terms, "mutual"), block = block, blocks = max(block),
    side = as.logical(network$side[match(seq_len(max(block)), block)])
  )
}

# For a test, the fit's `fixes_pearson` says whether that statistic is constant. Otherwise its
# `free` is a direction in which the parameters can move without changing it.
network_fit <- function(network, progress, call, is_for_test = FALSE) {
  run_core(cpp_network_fit, network_core(network), is_for_test, progress = progress, call = call)
}

# The fit of the dyads (first, second), with a column for none, first -> second, its reverse, and
# both. Reads the layout of FitTable in src/fiber/graph/fit_table.h.
network_probabilities <- function(network, first, second) {
  fit <- network$fit
  forbidden <- network_states(network$zeros, first, second, length(network$labels))
  by_pair <- matrix(fit$probability, ncol = 4, byrow = TRUE)
  pair <- function(a, b, layer) {
    fit$class[a] + fit$classes * (fit$class[b] - 1L + fit$classes * layer)
  }
  probability <- by_pair[pair(first, second, forbidden == 2L), , drop = FALSE]
  turned <- which(forbidden == 1L)
  probability[turned, ] <- by_pair[pair(second[turned], first[turned], 1L), c(1, 3, 2, 4)]
  closed <- which(forbidden == 3L)
  probability[closed, ] <- rep(c(1, 0, 0, 0), each = length(closed))
  probability
}

# For each dyad: 0 if `places` has none of its arcs, 1 for first -> second, 2 for its reverse, and 3
# for both.
network_states <- function(places, first, second, size) {
  if (length(places) == 0) {
    return(integer(length(first)))
  }
  (network_places(first, second, size) %in% places) +
    2L * (network_places(second, first, size) %in% places)
}

# The expected number of arcs from `from` to `to`.
network_means <- function(network, from, to) {
  probability <- network_probabilities(network, from, to)
  probability[, 2] + probability[, 4]
}
