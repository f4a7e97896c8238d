# The error bound where cancellation is worst: weak data under the default prior, at 22 variables.

bench_rounding <- function(paths) {
  oracle <- new.env()
  sys.source("tests/testthat/helper-dags-symmetric.R", oracle)
  set.seed(1)
  fit <- function(x, ...) {
    dag_posterior(x, textbook_score(x), ..., v_structures = FALSE, method = "exact", threads = 2)
  }
  taken <- seconds(noise <- fit(matrix(stats::rnorm(22 * 1000), 1000)))
  beside_oracle <- function(work, by_size) {
    truth <- oracle$sum_symmetric_dags(22, by_size)
    ours <- fit(oracle$symmetric_scores(22, by_size), prior = exactmarkov::prior_uniform())
    error <- max(abs(c(
      exactmarkov::dag_edges(ours)$probability - truth$edge,
      ours$log_normalizer - truth$log_normalizer
    )))
    stopifnot(error <= ours$error_bound)
    figure(work, ours$error_bound, "error bound", sprintf("true error %.1g", error), at_most = 1e-6)
  }
  hub <- stats::rnorm(2000)
  hub <- cbind(hub, hub + matrix(stats::rnorm(18 * 2000), 2000), deparse.level = 0)
  at_hub <- seconds(star <- fit(hub, prior = exactmarkov::prior_edges(0.02), max_parents = 3))
  rbind(
    figure("A hub with 18 children", star$error_bound, "error bound",
      sprintf("%.0f s for edges", at_hub),
      at_most = 1e-6
    ),
    figure("22 columns of noise, 1,000 rows, default prior", noise$error_bound, "error bound",
      sprintf("%.0f s for edges", taken),
      at_most = 1e-6
    ),
    beside_oracle("22 variables, Bayes factor 0.01 an edge", 0.01^(0:5) / choose(21, 0:5)),
    beside_oracle("22 variables, weight exp(-12) an edge", exp(-12 * 0:2))
  )
}
