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

test_that("a censored time has the likelihood of hazards that are constant between deciles", {
  skip_if_not_installed("survival")
  withr::local_seed(2)
  x <- data.frame(a = stats::rnorm(600))
  time <- stats::rweibull(600, 1.5, exp(x$a / 2))
  end <- stats::runif(600, 0, 3)
  x$y <- survival::Surv(pmin(time, end), time < end)
  knots <- stats::quantile(time[time < end], 1:9 / 10, type = 2)
  pieces <- survival::survSplit(
    data = data.frame(a = unit_scaled(x$a), stop = pmin(time, end), event = +(time < end)),
    cut = knots, start = "start", end = "stop", event = "event", episode = "piece"
  )
  peer <- stats::glm(event ~ factor(piece) + a + offset(log(stop - start)), "poisson", pieces)
  gain <- stats::drop1(peer, "a", test = "LRT")$LRT[2] / 2 + log_cauchy_prior(coef(peer)[["a"]])
  expect_lt(abs(gain_from_parent(x) - oracle_auto(gain, 600, 1)), 0.05)
})
