new_test_sampler <- function(data, score, ...) {
  plan <- plan_scores(data, score, ...)
  plan$scoring <- scoring_data(plan, FALSE, NULL)
  run <- list(memory = 1e9, threads = 1L, progress = FALSE, call = NULL, deadline = Inf)
  new_sampler(plan, prior_fair(), 2, run)
}

# Column k + 1 is the parity of the first k.
parity_data <- function(rows, columns, k) {
  x <- matrix(stats::runif(rows * columns) < 0.5, rows)
  x[, k + 1] <- rowSums(x[, 1:k]) %% 2 == 1
  as.data.frame(x)
}

# The log weight of a graph, by the scores of batches.
graph_log_weight <- function(graph, scores) {
  weights <- family_log_weights(scores, prior_fair())
  sum(vapply(seq_along(weights), function(i) weights[[i]][match(graph[i], scores$sets[[i]])], 0))
}

test_that("the scan finds exactly the sets that outweigh all their subsets", {
  set.seed(1)
  data <- cbind(parity_data(200, 5, 3), score_test_data(200, c(2, 3, 2)))
  required <- data.frame(from = "V5", to = "c")
  known <- scan_small_sets(new_test_sampler(data, score_bdeu(), required = required))$known
  scores <- local_scores(data, score_bdeu(), required = required)
  weights <- family_log_weights(scores, prior_fair())
  expect_identical(known$whole_size, 7)
  for (node in seq_along(weights)) {
    sets <- scores$sets[[node]]
    is_subset <- outer(sets, sets, function(a, b) bitwAnd(a, b) == a & a != b)
    is_record <- colSums(is_subset & outer(weights[[node]], weights[[node]], ">=")) == 0
    expect_setequal(known$sets[[node]], sets[is_record])
  }
  expect_true(7 %in% known$sets[[4]])
})

test_that("the search ends at the best DAG or next to it, within the constraints", {
  set.seed(2)
  data <- dag_simulate(dag_random(9, density = 0.6), 2000)
  limits <- list(max_parents = 4, required = data.frame(from = names(data)[9], to = names(data)[1]))
  sampler <- do.call(new_test_sampler, c(list(data, score_bge()), limits))
  found <- search_graphs(sampler, list(), 4, Inf)
  scores <- do.call(local_scores, c(list(data, score_bge()), limits))
  best <- engine_best(dag_posterior(scores, v_structures = FALSE), sampler$run)$adjacency
  best <- graph_log_weight(colSums(best * 2^(0:8)), scores)
  weights <- vapply(found$known$starts, graph_log_weight, 0, scores)
  expect_false(anyNA(weights))
  expect_lte(max(weights), best + 1e-6)
  expect_gt(max(weights), best - 3)
})

test_that("a parity that no smaller set shows is sampled as it is summed", {
  set.seed(3)
  data <- parity_data(600, 10, 6)
  fit <- dag_posterior(data, score_bdeu(), method = "sample", precision = 0.05)
  expect_true(glance(fit)$converged)
  expect_equal(sum(fit$edges[1:7, 1:7]), 6, tolerance = 0.02)
  expect_like_exact(fit, dag_posterior(data, score_bdeu()))
})

test_that("chains that all miss a known graph have not converged, and are restarted from it", {
  set.seed(4)
  sampler <- new_test_sampler(parity_data(300, 6, 3), score_bdeu())
  sampler <- grow_lists(search_graphs(scan_small_sets(sampler), list(), 2, Inf))
  trapped <- sampler
  trapped$lists <- lapply(sampler$lists, function(list) {
    kept <- set_sizes(list$sets) < 2
    c(list(sets = sets_at(list$sets, kept)), lapply(list[-1], `[`, kept))
  })
  trapped$plan$edges <- 0
  goal <- list(precision = 0.05, most_draws = 2000, least_sweeps = 1024)
  epoch <- run_epoch(trapped, goal, 1024)
  expect_true(epoch$converged)
  epoch <- review_epoch(epoch)
  expect_false(epoch$converged)
  expect_true(any(epoch$is_outscored[1:4]))
  for (graph in rescue_chains(epoch$sampler)$graphs) {
    expect_identical(max(set_sizes(graph)[1:4]), 3L)
  }
  expect_true(review_epoch(run_epoch(sampler, goal, 1024))$converged)
})

test_that("a graph is mended part by part, and keeps a part that is as good", {
  set.seed(5)
  data <- data.frame(a = stats::rnorm(100), c = stats::rnorm(100))
  data <- transform(data, b = a + stats::rnorm(100), d = c + stats::rnorm(100))[letters[1:4]]
  sampler <- new_test_sampler(data, score_bge())
  # The edges a -> b, then c -> d, and then b -> a.
  compared <- compare_graphs(sampler, list(c(0, 1, 0, 0), c(0, 0, 0, 4), c(2, 0, 0, 0)))
  expect_identical(compared$mended[[1]], c(0, 1, 0, 4))
  expect_identical(compared$mended[[3]], c(2, 0, 0, 4))
  expect_identical(sum(set_sizes(compared$mended[[2]])), 2L)
  expect_identical(compared$is_outscored[, 1], c(FALSE, FALSE, FALSE, TRUE))
})

test_that("a feature that no temperature changes has a small error, even among modes", {
  steady <- list(rep(0, 64), rep(1, 64))
  trace <- new_trace(rep(list(list(parents = steady)), 2), 1)
  run <- list(threads = 1L, progress = FALSE, call = NULL)
  hot_edges <- c(0, 0.4, 0.6, 0)
  features <- estimate_features(trace, plan_scores(cars, score_bge()), run, TRUE, hot_edges)
  expect_equal(features$adjacency_errors[3], 1 / 128)
  expect_equal(features$edge_errors[3], 1 / 2)
})
