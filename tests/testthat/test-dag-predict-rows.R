# Predictions, queries and simulations from fits with clusters, lags and censored times.

test_that("exogenous variables of rows and of clusters are taken from all the rows", {
  set.seed(1)
  site <- rep(1:30, each = 6)
  x <- data.frame(site, visit = 0:5, size = stats::rnorm(30)[site])
  x$y <- 2 * x$visit + x$size + stats::rnorm(30, sd = 0.3)[site] + stats::rnorm(180)
  fit <- suppressMessages(dag_posterior(x, cluster = "site", exogenous = c("visit", "size")))
  expect_setequal(simulate(fit, rows = 200)$visit, 0:5)
  expect_lt(abs(dag_query(fit, "y")$estimate - mean(x$y)), 0.2)
})

test_that("simulated rows vary between clusters as well as within them", {
  set.seed(2)
  site <- rep(1:80, each = 5)
  x <- data.frame(site, a = stats::rnorm(400), b = 3 * stats::rnorm(80)[site] + stats::rnorm(400))
  sets <- simulate(dag_posterior(x, cluster = "site"), 5, rows = 2000)
  expect_equal(mean(vapply(sets, function(set) stats::sd(set$b), 1)), stats::sd(x$b),
    tolerance = 0.1
  )
})

test_that("new rows get their lags from their times, at the fit's step and within a cluster", {
  set.seed(3)
  x <- data.frame(site = rep(1:6, each = 30), day = 7 * (1:30), rain = stats::rnorm(180))
  x$level <- c(0, 0, x$rain[1:178]) + stats::rnorm(180)
  fit <- dag_posterior(x, cluster = "site", time = "day", lags = 2)
  new <- x[c(33, 3, 31, 1, 2, 32, 10, 20, 30), ]
  by_hand <- new[c("rain", "level")]
  for (lag in 1:2) {
    at <- match(paste(new$site, new$day - 7 * lag), paste(new$site, new$day))
    by_hand[paste0(c("rain", "level"), "_lag", lag)] <- new[at, c("rain", "level")]
  }
  predicted <- function(rows) withr::with_seed(1, predict(fit, rows, "level", n = 20))
  expect_equal(predicted(new), predicted(by_hand))
  expect_equal(predicted(new[7:9, ]), predicted(by_hand[7:9, 1:2]))
  series <- stats::ts(x[1:60, c("rain", "level")])
  fit <- dag_posterior(series, lags = 2)
  expect_equal(predicted(series)$.pred[-(1:2)], predicted(NULL)$.pred)
})

test_that("a censored row says only that the event came later", {
  skip_if_not_installed("survival")
  set.seed(4)
  x <- data.frame(dose = stats::rnorm(600))
  death <- stats::rexp(600, exp(x$dose))
  end <- stats::rexp(600, 2)
  x$y <- survival::Surv(pmin(death, end), death < end)
  fit <- suppressMessages(dag_posterior(x))

  # The mean of a standard normal dose, given the event at time 1, or after it.
  mean_dose <- function(law) {
    moment <- function(k) stats::integrate(function(d) d^k * stats::dnorm(d) * law(d), -8, 8)$value
    moment(1) / moment(0)
  }
  new <- data.frame(dose = 0, y = survival::Surv(c(1, 1), c(TRUE, FALSE)))
  wanted <- c(mean_dose(function(d) stats::dexp(1, exp(d))), mean_dose(function(d) exp(-exp(d))))
  expect_lt(max(abs(predict(fit, new, "dose")$.pred - wanted)), 0.15)
  expect_lt(abs(predict(fit, new, "y", type = "log_density")[[1]][2] + 1), 0.2)

  own <- withr::with_seed(1, augment(fit, node = "y", n = 20))
  expect_equal(own, withr::with_seed(1, augment(fit, x, node = "y", n = 20)), ignore_attr = TRUE)
  expect_equal(is.na(own$.resid), death > end)
  expect_error(predict(fit, data.frame(dose = new$y), "y"), "not in the fit")
})
