# An oracle at any size, for weights that depend only on the number of parents: `by_size[k + 1]` for
# k parents. It places the nodes layer by layer, so that no term is negative and nothing cancels.
sum_symmetric_dags <- function(n, by_size) {
  k <- seq_along(by_size) - 1
  # Each cell holds the weight, and the weight times the number of edges, by nodes placed and the
  # size of the last layer.
  weight <- edges <- matrix(0, n, n)
  diag(weight) <- choose(n, seq_len(n)) * by_size[1]^seq_len(n)
  for (placed in seq_len(n - 1)) {
    for (last in seq_len(placed)) {
      sets <- by_size * (choose(placed, k) - choose(placed - last, k))
      size <- seq_len(n - placed)
      cells <- cbind(placed + size, size)
      ways <- choose(n - placed, size) * sum(sets)^size
      gained <- size * sum(k * sets) / sum(sets)
      weight[cells] <- weight[cells] + ways * weight[placed, last]
      edges[cells] <- edges[cells] + ways * (edges[placed, last] + gained * weight[placed, last])
    }
  }
  total <- sum(weight[n, ])
  list(log_normalizer = log(total), edge = sum(edges[n, ]) / total / n / (n - 1))
}

# Local scores with those weights, on the sets of another `local_scores()` result.
symmetric_scores <- function(n, by_size) {
  scores <- exactmarkov::local_scores(diag(n + 1)[, seq_len(n)], max_parents = length(by_size) - 1)
  scores$log_scores <- lapply(scores$sets, function(sets) {
    log(by_size)[rowSums(outer(sets, 2^(seq_len(n) - 1), bitwAnd) > 0) + 1]
  })
  scores
}
