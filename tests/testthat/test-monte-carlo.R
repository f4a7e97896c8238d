# Four autoregressive chains, a column each, whose means are `shift` apart.
autoregressive <- function(rho, shift = 0, draws = 4096) {
  vapply(0:3, function(i) {
    noise <- stats::rnorm(draws, sd = sqrt(1 - rho^2))
    c(stats::filter(noise, rho, "recursive", init = stats::rnorm(1))) + i * shift
  }, numeric(draws))
}

summary_of <- function(draws) {
  batch <- function(chain) cpp_fiber_batches(rbind(chain), list(low = 0, high = 0))
  batches_summary(apply(draws, 2, batch, simplify = FALSE))
}

# The package posterior shrinks R-hat by this factor, so that it can fall below 1.
posterior_rhat <- function(draws) {
  posterior::rhat_basic(draws) / sqrt(1 - 2 / nrow(draws))
}

test_that("R-hat is that of the package posterior", {
  skip_if_not_installed("posterior")
  withr::local_seed(1)
  for (shift in c(0, 0.1, 1)) {
    draws <- autoregressive(0.9, shift)
    expect_equal(summary_of(draws)$rhat, posterior_rhat(draws), tolerance = 1e-10)
    expect_identical(chains_disagree(summary_of(draws)$rhat), shift == 1)
  }
})

test_that("effective sample sizes and errors agree with the package posterior", {
  skip_if_not_installed("posterior")
  withr::local_seed(1)
  for (rho in c(0.5, 0.9, 0.98)) {
    ratios <- replicate(20, {
      draws <- autoregressive(rho)
      error <- draws_std_error(c(draws), c(col(draws)))
      sizes <- c(summary_of(draws)$ess, halves_ess(matrix(draws, ncol = 16)))
      c(sizes / posterior::ess_basic(draws), error / posterior::mcse_mean(draws))
    })
    expect_lt(max(abs(log(apply(ratios, 1, stats::median)))), log(1.25))
  }
})

test_that("the features of DAG chains get the same error and R-hat", {
  skip_if_not_installed("posterior")
  withr::local_seed(1)
  has_edge <- 1 * (autoregressive(0.9, 0.2, 1024) > 0.3)
  parents <- list(new_sets(NULL, 0 * has_edge), new_sets(rep(1, sum(has_edge)), has_edge))
  edge <- lapply(run_core(cpp_chain_features, parents, 4)$edges, `[`, 3)
  expect_equal(edge$rhat, posterior_rhat(has_edge), tolerance = 1e-10)
  p <- mean(has_edge)
  ess <- p * (1 - p) / draws_std_error(c(has_edge), c(col(has_edge)))^2
  shrunk <- (p * ess + 2) / (ess + 4)
  expect_equal(edge$std.error, sqrt(shrunk * (1 - shrunk) / ess))
})

test_that("a run grows by its shortfall, within limits", {
  expect_equal(vapply(c(0.5, 3, 100), run_growth, 1, most = 8), c(1.25, 3.3, 8))
  expect_equal(vapply(c(0.5, 3, 100), run_growth, 1, most = 8, restarts = TRUE), c(2, 3.9, 8))
  expect_equal(rhat_shortfall(c(1, max_rhat)), c(0, 1))
})
