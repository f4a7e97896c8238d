# The likeliest set is among those that are left out.
half_listed <- function(size, rank) rank %% 2 == 0

weak_data <- function(n) score_test_data(12, rep(0, n))

test_that("a block of every node draws independent DAGs from the posterior, by each kernel", {
  set.seed(1)
  for (n in 2:5) {
    sampler <- small_sampler(weak_data(n))
    for (kernel in cpp_kernels()) {
      trace <- advance_chains(sampler, 5000,
        blocks = 1, edges = 0, least_importance = 1e-300, kernel = kernel
      )$trace
      expect_gt(law_p_value(dag_numbers(trace$parents), sampler$truth), 1e-4)
    }
  }
})

test_that("a block is exact when its weights span far more than a double does", {
  set.seed(2)
  data <- score_test_data(20000, rep(0, 5))
  for (max_parents in c(1, 4)) {
    sampler <- small_sampler(data, max_parents = max_parents)
    expect_gt(sum(vapply(sampler$lists, function(x) diff(range(x$log_weight)), 0)), 10000)
    trace <- advance_chains(sampler, 3000, edges = 0, least_importance = 1e-300)$trace
    expect_gt(law_p_value(dag_numbers(trace$parents), sampler$truth), 1e-4)
  }
})

test_that("block steps alone keep the posterior, with likely sets unlisted or in the tail", {
  set.seed(3)
  sampler <- small_sampler(weak_data(4), keep = half_listed)
  for (size in 1:3) expect_keeps_posterior(sampler, edges = 0, block_size = size, blocks = 3)
  sampler <- small_sampler(weak_data(5), max_parents = 2)
  expect_keeps_posterior(sampler, edges = 0, block_size = 3, blocks = 3, least_importance = 0.5)
})

test_that("jumps alone keep the posterior, with likely sets unlisted", {
  set.seed(3)
  sampler <- small_sampler(weak_data(4), keep = function(size, rank) rank != 3)
  expect_keeps_posterior(draw_jumps(c(sampler, precision = 0.01)), edges = 0, blocks = 0)
})

test_that("each move on an edge alone keeps the posterior, with likely sets unlisted", {
  set.seed(4)
  data <- weak_data(4)
  samplers <- list(
    small_sampler(data, keep = half_listed),
    small_sampler(data,
      max_parents = 2, required = data.frame(from = "a", to = "d"),
      forbidden = data.frame(from = "b", to = "a"), keep = half_listed,
      prior = prior_edges(data.frame(from = "c", to = "b", odds = 4), others = 0.7)
    )
  )
  for (sampler in samplers) {
    for (kind in list(c(0, 0), c(1, 0), c(0, 1))) {
      expect_keeps_posterior(sampler,
        blocks = 0, edges = 20, listed_chance = c(0.4, 0.2, 1, 0.6), replace_chance = kind[1],
        reverse_chance = kind[2]
      )
    }
  }
})

test_that("trades with hotter graphs keep the posterior, and reach the unlisted sets", {
  set.seed(5)
  sampler <- small_sampler(score_test_data(30, rep(0, 4)), keep = half_listed)
  options <- list(block_size = 2, listed_chance = 0.5, betas = c(1, 0.4, 0.1))
  sampler$plan <- utils::modifyList(sampler$plan, options)
  sampler <- advance_chains(advance_chains(sampler, 100), 1500, 30)
  expect_gt(min(sampler$refusals, mean(sampler$unlisted)), 0.05)
  expect_gt(law_p_value(dag_numbers(sampler$trace$parents), sampler$truth), 1e-4)
})

test_that("the test of a law can fail", {
  set.seed(6)
  sampler <- small_sampler(weak_data(4))
  trace <- advance_chains(sampler, 3000, betas = 0.8, edges = 0)$trace
  expect_lt(law_p_value(dag_numbers(trace$parents), sampler$truth), 1e-4)
})

test_that("families scored one by one have the scores of batches", {
  set.seed(7)
  cases <- list(
    list(score_bdeu(2), c(2, 3, 2, 4, 2)), list(score_bdeu(), c(12, 11, 9, 14, 2)),
    list(score_bge(), rep(0, 5)), list(score_mixed(), c(2, 0, 3, 0, 4)),
    list(score_bic(), c(2, 0, 2, 0, 0)), list(score_bic("unbiased"), rep(0, 5)),
    list(score_kang(), c(2, 0, 3, 0, 0))
  )
  for (case in cases) {
    data <- cbind(score_test_data(90, case[[2]]), times = sample(3, 90, TRUE))
    if (is.numeric(data$d)) data$e <- data$d + 1e-4 * stats::rnorm(90)
    for (targets in list(NULL, sample(c("a", "d", NA), 90, TRUE), rep("b", 90))) {
      plan <- plan_scores(data, case[[1]], interventions = targets, counts = "times")
      scores <- lapply(c(FALSE, TRUE), function(one_by_one) {
        run_core(
          cpp_local_scores, scoring_data(plan, FALSE, current_env()), parent_choices(plan),
          one_by_one
        )
      })
      expect_equal(scores[[2]], scores[[1]], tolerance = 1e-10)
    }
  }
})
