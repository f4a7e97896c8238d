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

# The peak of a likelihood with a normal intercept for each `group`, by quadrature. `log_density`
# takes each row's predictor, and the last column of `design` has the prior of a slope.
peak_with_intercepts <- function(log_density, design, group, start, has_slope) {
  z <- seq(-5, 5, by = 0.25)
  maximum_of(function(p) {
    predictor <- outer(c(design %*% p[-1]), exp(p[1]) * z, "+")
    sum(log(exp(rowsum(log_density(predictor), group)) %*% proportions(stats::dnorm(z)))) +
      has_slope * log_cauchy_prior(p[length(p)])
  }, c(-0.5, start))
}

test_that("a binary variable in clusters has the likelihood of a random intercept", {
  withr::local_seed(3)
  x <- data.frame(a = stats::rnorm(800), group = rep(1:40, each = 20))
  x$y <- stats::runif(800) < stats::plogis(x$a / 2 + 0.8 * stats::rnorm(40)[x$group])
  peak <- function(design) {
    log_density <- function(predictor) stats::plogis((2 * x$y - 1) * predictor, log.p = TRUE)
    peak_with_intercepts(log_density, design, x$group, numeric(ncol(design)), ncol(design) > 1)
  }
  gain <- peak(cbind(1, unit_scaled(x$a))) - peak(matrix(1, 800))
  # Laplace's method errs by about 1 / 20 of a nat in clusters of 20, and mostly alike in both fits.
  expect_lt(abs(gain_from_parent(x, cluster = "group") - oracle_auto(gain, 800, 1)), 0.2)
})

test_that("a censored time in clusters has the likelihood of a normal frailty", {
  skip_if_not_installed("survival")
  withr::local_seed(4)
  x <- data.frame(a = stats::rnorm(600), group = rep(1:30, each = 20))
  time <- stats::rexp(600, exp(x$a / 2 + 0.6 * stats::rnorm(30)[x$group]))
  end <- stats::runif(600, 0, 3)
  x$y <- survival::Surv(pmin(time, end), time < end)
  pieces <- survival::survSplit(
    data = data.frame(x[2], a = unit_scaled(x$a), stop = pmin(time, end), event = +(time < end)),
    cut = stats::quantile(time[time < end], 1:9 / 10, type = 2), start = "start", end = "stop",
    event = "event", episode = "piece"
  )
  peak <- function(formula, has_slope) {
    design <- stats::model.matrix(formula, pieces)
    log_density <- function(eta) pieces$event * eta - (pieces$stop - pieces$start) * exp(eta)
    peak_with_intercepts(log_density, design, pieces$group, numeric(ncol(design)), has_slope)
  }
  gain <- peak(~ 0 + factor(piece) + a, TRUE) - peak(~ 0 + factor(piece), FALSE)
  expect_lt(abs(gain_from_parent(x, cluster = "group") - oracle_auto(gain, 600, 1)), 0.2)
})
