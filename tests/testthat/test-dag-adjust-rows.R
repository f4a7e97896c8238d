# Effects in clustered rows and on censored times.

test_that("a balanced cluster trial gets the t interval of its clusters' means", {
  set.seed(1)
  site <- rep(1:12, each = 10)
  data <- data.frame(site, x = site %% 2 == 0, y = stats::rnorm(12)[site] + stats::rnorm(120))
  fit <- dag_posterior(data, cluster = "site", exogenous = "x")
  row <- dag_effects(fit, "x", "y", n = 10)
  wanted <- stats::confint(stats::lm(y ~ x, stats::aggregate(y ~ x + site, data, mean)), "xTRUE")
  expect_equal(c(row$conf.low, row$conf.high), c(wanted), tolerance = 1e-6)
  expect_output(print(row), "12 clusters")
  expect_error(dag_effects(fit, method = "graph"), "cluster", class = "exactmarkov_error_argument")

  alone <- dag_posterior(transform(data, x = site == 1), cluster = "site", exogenous = "x")
  expect_warning(dag_effects(alone, "x", "y", n = 10), class = "exactmarkov_warning_unidentified")
})

test_that("unequal clusters with a covariate get nearly the CR2 variance", {
  set.seed(2)
  site <- rep(1:20, rep(c(4, 10, 30, 6), 5))
  data <- data.frame(site, z = stats::runif(250) < 0.5, x = site <= 8)
  data$y <- data$z + shapeless(stats::rnorm(20)[site] + stats::rnorm(250), data[-1])
  fit <- dag_posterior(data, cluster = "site", exogenous = c("z", "x"))
  model <- stats::lm(y ~ z + x, data)
  design <- stats::model.matrix(model)
  weights <- design %*% solve(crossprod(design))
  parts <- vapply(split(seq_along(site), site), function(rows) {
    left <- eigen(diag(length(rows)) - tcrossprod(weights[rows, ], design[rows, ]), TRUE)
    sum(crossprod(left$vectors, weights[rows, 3]) / sqrt(left$values) *
          crossprod(left$vectors, stats::resid(model)[rows]))
  }, 0)
  posterior <- effect_posteriors(dag_effects(fit, "x", "y", n = 10))[[1]]$effect
  expect_equal(posterior$centre, stats::coef(model)[[3]], tolerance = 1e-6)
  expect_equal(posterior$scale, sqrt(sum(parts^2)), tolerance = 0.01)
})

test_that("survival to the horizon is a Cox model's until then, even if the hazards cross later", {
  skip_if_not_installed("survival")
  set.seed(3)
  x <- stats::runif(3000) < 0.5
  death <- stats::rexp(3000, ifelse(x, 0.3, 0.6))
  death <- ifelse(x & death > 1, 1 + stats::rexp(3000, 3), death)
  end <- stats::runif(3000, 0, 4)
  data <- data.frame(x, y = survival::Surv(pmin(death, end), death < end))
  fit <- dag_posterior(data, exogenous = "x")
  row <- dag_effects(fit, "x", "y", horizon = 1, n = 10)
  early <- survival::coxph(survival::Surv(pmin(death, end, 1), death < pmin(end, 1)) ~ x)
  cox <- summary(survival::survfit(early, data.frame(x = c(FALSE, TRUE))), times = 1)
  expect_equal(c(row$mean_reference, row$mean), unname(c(cox$surv)), tolerance = 0.002)
  expect_within_errors(row$estimate, exp(-0.3) - exp(-0.6), row$std.error)
  curves <- summary(survival::survfit(y ~ x, data), times = 1)
  expect_equal(row$std.error / sqrt(sum(curves$std.err^2)), 1, tolerance = 0.05)
  middle <- signif(sort(pmin(death, end))[1500], 6)
  expect_match(attr(dag_effects(fit, n = 10), "about")$notes, paste0(middle, ", the median"))
  expect_error(dag_effects(fit, horizon = 5), "past the end", class = "exactmarkov_error_argument")
})
