# Probabilities and their errors from a trace of R/dag-hidden-chain.R.

# The matrices `probability`, `std.error` and `rhat` of `edges`, `adjacencies`, `confounders`,
# `links` (an edge or a hidden cause) and `ancestors`. And for each node, the largest `errors` and
# `rhats` of its features of the first three kinds, and its `least_errors`.
#
# A feature that never changed has no spread to go by. Unless the constraints fix it, its error is
# the least probability that the chains could be expected to show at its nodes.
hidden_estimates <- function(trace, prior) {
  n <- trace$nodes
  batch <- hidden_batches(trace)
  counts <- call_core(cpp_hidden_counts, trace, n, batch, max(batch))
  counts$adjacencies <- counts$edges + counts$edges[c(t(matrix(seq_len(n^2), n))), , drop = FALSE]
  found <- lapply(counts, function(x) lapply(shares_of_batches(x, trace), matrix, n, n))
  by_node <- function(field) {
    pairs <- do.call(pmax, lapply(found[c("edges", "adjacencies", "confounders")], `[[`, field))
    apply(pmax(pairs, t(pairs)), 2, max)
  }
  errors <- by_node("std.error")
  least <- pmax(pmin(errors, 4 * errors^2), 1 / length(batch))
  found <- Map(function(feature, is_open) {
    feature$std.error <- pmax(feature$std.error, is_open * outer(least, least, pmax))
    feature
  }, found, open_hidden_features(prior)[names(found)])
  list(
    features = found, errors = pmax(errors, least), rhats = by_node("rhat"), least_errors = least
  )
}

# For each kind of feature, those that the constraints leave open.
open_hidden_features <- function(prior) {
  n <- nrow(prior$allowed)
  edges <- prior$allowed & !prior$required & !t(prior$required)
  is_exposed <- seq_len(n) %in% set_members(prior$exposed)$member
  confounders <- outer(is_exposed, is_exposed, "&") & diag(n) == 0
  paths <- function(edges) Reduce(function(x, step) x | x %*% x > 0, seq_len(n), edges)
  certain <- paths(prior$required)
  list(
    edges = edges, adjacencies = edges | t(edges), confounders = confounders,
    links = (edges | t(edges) | confounders) & !prior$required & !t(prior$required),
    ancestors = paths(prior$allowed) & !certain & !t(certain)
  )
}

# Each draw's batch, numbered through all chains.
hidden_batches <- function(trace) {
  batches <- min(stretches_per_chain, trace$size)
  within <- ceiling(seq_len(trace$size) * batches / trace$size)
  as.integer(outer(within, batches * (seq_len(trace$chains) - 1), "+"))
}

# `counts` has a row per feature and a column per batch. The error is Agresti and Coull's at the
# effective sample size, since a rare feature varies less when it is seen less.
shares_of_batches <- function(counts, trace) {
  size <- tabulate(hidden_batches(trace))
  probability <- rowSums(counts) / sum(size)
  varies <- which(probability > 0 & probability < 1)
  found <- list(probability = probability, std.error = 0 * probability, rhat = 0 * probability + 1)
  if (length(varies) == 0) {
    return(found)
  }
  chain <- rep(seq_len(trace$chains), each = length(size) / trace$chains)
  mixing <- batches_summary(lapply(split(seq_along(size), chain), function(at) {
    hits <- counts[varies, at, drop = FALSE]
    mean <- hits / rep(size[at], each = length(varies))
    list(size = size[at], mean = mean, squares = hits * (1 - mean))
  }))
  shrunk <- (probability[varies] * mixing$ess + 2) / (mixing$ess + 4)
  found$std.error[varies] <- sqrt(shrunk * (1 - shrunk) / mixing$ess)
  found$rhat[varies] <- mixing$rhat
  found
}
