# What `y` gains from its one possible parent, `a`.
gain_from_parent <- function(data, ...) {
  rows <- tidy(local_scores(data, exogenous = "a", ...))
  diff(rows$log_score[rows$node == "y"])
}

test_that("a number in clusters has the likelihood of a random intercept", {
  skip_if_not_installed("nlme")
  withr::local_seed(1)
  x <- data.frame(a = stats::rnorm(600), group = rep(1:60, each = 10))
  x$y <- x$a / 2 + stats::rnorm(60)[x$group] + stats::rnorm(600)
  peer <- function(formula, lines) {
    oracle_auto(stats::logLik(nlme::lme(formula, x, ~ 1 | group, method = "ML")), 600, lines)
  }
  expect_lt(abs(gain_from_parent(x, cluster = "group") - (peer(y ~ a, 1) - peer(y ~ 1, 0))), 0.05)
})

test_that("a censored time has Cox's partial likelihood", {
  skip_if_not_installed("survival")
  withr::local_seed(2)
  x <- data.frame(a = stats::rnorm(600))
  time <- stats::rweibull(600, 1.5, exp(x$a / 2))
  end <- stats::runif(600, 0, 3)
  x$y <- survival::Surv(pmin(time, end), time < end)
  peer <- oracle_auto(diff(survival::coxph(y ~ a, x)$loglik), 600, 1)
  expect_lt(abs(gain_from_parent(x) - peer), 0.05)
})
