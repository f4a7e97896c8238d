# Oracles for latent data. Each gives a from-by-to matrix of edge probabilities.

# Every completion of `x` is weighted by its normalizer, times exp(`log_weight(completed)`). A gap
# in a numeric column runs over `grid`. `...` goes to the exact fit.
edges_over_completions <- function(x, ..., grid = NULL, log_weight = function(x) 0) {
  gaps <- which(is.na(x), arr.ind = TRUE)
  choices <- lapply(x[gaps[, 2]], function(column) levels(column) %||% grid)
  fillings <- expand.grid(unname(choices), stringsAsFactors = FALSE)
  fits <- vapply(seq_len(nrow(fillings)), function(k) {
    for (i in seq_along(choices)) x[gaps[i, 1], gaps[i, 2]] <- fillings[k, i]
    scores <- suppressMessages(local_scores(x, ...))
    log_weights <- family_log_weights(scores, prior_fair())
    sums <- sum_dags_once(list(sets = scores$sets, log_weights = log_weights))
    c(sums$log_normalizer + attr(log_weights, "shift") + log_weight(x), sums$edges)
  }, numeric(1 + ncol(x)^2))
  matrix(fits[-1, ] %*% proportions(exp(fits[1, ] - max(fits[1, ]))), ncol(x))
}

# `count` data sets of `rows` rows from BGe's default prior, under the uniform prior on the DAGs of
# `size` nodes: `values` is by row, node and data set, and `edges` is from by to by data set.
simulate_bge_prior <- function(count, rows, size) {
  masks <- all_dags(size)[sample.int(nrow(all_dags(size)), count, TRUE), , drop = FALSE]
  edges <- aperm(outer(masks, 2^(seq_len(size) - 1), bitwAnd) > 0, 3:1)
  sds <- sqrt(0.5 / matrix(stats::rchisq(size * count, 3 + colSums(edges)), size))
  slopes <- edges * stats::rnorm(length(edges)) * rep(sds, each = size) / sqrt(0.5)
  intercepts <- rep(stats::rnorm(size * count), each = rows)
  noise <- (stats::rnorm(rows * size * count) + intercepts) * rep(sds, each = rows)
  dim(noise) <- c(rows, size, count)
  values <- noise
  for (to in rep(seq_len(size), size - 1)) {
    values[, to, ] <- Reduce(`+`, init = noise[, to, ], lapply(seq_len(size)[-to], function(from) {
      values[, from, ] * rep(slopes[from, to, ], each = rows)
    }))
  }
  list(values = values, edges = edges)
}

# The edges of the data sets from the prior with the order of `x`, whose first column increases.
edges_by_rejection <- function(x, count) {
  simulated <- simulate_bge_prior(count, nrow(x), ncol(x))
  set <- rep(seq_len(count), each = nrow(x))
  sorted <- order(set, simulated$values[, 1, ])
  is_kept <- rep(TRUE, count)
  for (node in seq_along(x)[-1]) {
    z <- matrix(simulated$values[, node, ][sorted], nrow(x))
    pairs <- which(outer(x[[node]], x[[node]], "<"), arr.ind = TRUE)
    for (i in seq_len(nrow(pairs))) is_kept <- is_kept & z[pairs[i, 1], ] < z[pairs[i, 2], ]
  }
  structure(rowMeans(simulated$edges[, , is_kept], dims = 2), kept = sum(is_kept))
}

# The edges of chains with these temperatures, from a poor reference and with a fixed anchor.
latent_chain_edges <- function(x, score, ..., betas = 1, sweeps = 1500, chains = 4,
                               prior = prior_fair(), moves = list()) {
  plan <- suppressMessages(plan_scores(x, score, ..., na = "impute"))
  plan$data <- copy_rows(plan$data, row_copies(plan))
  run <- list(memory = 1e9, threads = 1L, progress = FALSE, call = NULL, deadline = Inf)
  sampler <- grow_lists(new_latent_sampler(plan, prior, chains, run, pilots = 0))
  sampler$plan <- utils::modifyList(sampler$plan, moves)
  sampler <- advance_chains(sampler, 1, 50)
  sampler$target$latent$anchor <- sampler$graphs[[1]]
  sampler <- advance_chains(set_ladder(sampler, betas), 1, 50)
  features <- estimate_features(advance_chains(sampler, sweeps)$trace, plan, run)
  lapply(features[c("edges", "edge_errors")], matrix, length(plan$nodes))
}

expect_chain_edges <- function(found, truth, own_error = 0) {
  errors <- sqrt(found$edge_errors^2 + own_error^2)
  expect_lt(max(errors), 0.025)
  expect_lt(max(abs(found$edges - truth) - 4 * errors), 1e-3)
}
