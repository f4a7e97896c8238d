# Halves beside the bootstrap, as the resamples of dag_stability(). Nothing is timed.

bench_stability <- function(paths) {
  set.seed(1)
  rbind(resampling_errors(100), resampling_errors(1000))
}

# Linear Gaussian data on eight nodes, for which the posterior needs no check.
resampling_errors <- function(rows, graphs = 15, n = 10) {
  adjacent <- function(data) {
    edges <- as.matrix(dag_posterior(data, score_bge(), v_structures = FALSE, threads = 1))
    edges + t(edges)
  }
  found <- do.call(rbind, replicate(graphs, simplify = FALSE, {
    dag <- dag_random(8)
    data <- dag_simulate(dag, rows)
    pairs <- dag_stability(dag_posterior(data, score_bge(), v_structures = FALSE), n = n)
    at <- cbind(pairs$node1, pairs$node2)
    cbind(
      truth = (as.matrix(dag) + t(as.matrix(dag)))[at], posterior = pairs$probability,
      halves = pairs$stability,
      bootstrap = rowMeans(replicate(n, adjacent(data[sample(rows, replace = TRUE), ])[at]))
    )
  }))
  is_true <- found[, "truth"] == 1
  p <- found[, -1]
  figure(
    sprintf("Mean probability of an absent adjacency, %d rows: %s", rows, colnames(p)),
    colMeans(p[!is_true, ]), "probability",
    sprintf(
      "%d of %d above 0.5; true ones %.3f; Brier score %.4f", colSums(p[!is_true, ] > 0.5),
      sum(!is_true), colMeans(p[is_true, ]), colMeans((p - is_true)^2)
    )
  )
}
