# The driver: reproducibility, the stopping rule, errors, users' statistics, methods and plots.

seeded <- function(..., method = "direct", seed = 1) {
  withr::with_seed(seed, fiber_test(job_table(), list(1, 2), ..., method = method))
}
corner <- function(x) x[1, 1]

test_that("a seed fixes the result whatever the threads", {
  for (method in c("direct", "walk")) {
    expect_identical(seeded(method = method, threads = 1), seeded(method = method, threads = 2))
  }
  expect_false(seeded()$p.value == seeded(seed = 2)$p.value)
})

test_that("chains give the same answer on the workers of a plan", {
  skip_on_cran()
  skip_if_not_installed("future")
  run <- function() {
    withr::with_seed(1, fiber_test(UCBAdmissions, ~ .^2, list("pearson", sum = function(x) x[1]),
      draws = 300, chains = 3
    ))
  }
  here <- list(run(), seeded(method = "walk", precision = 0.01))
  old <- future::plan(future::cluster, workers = 2)
  withr::defer(future::plan(old))
  expect_equal(remote_workers(), 2)
  expect_identical(list(run(), seeded(method = "walk", precision = 0.01)), here)
})

test_that("sampling meets the precision, or makes the draws asked for", {
  for (method in c("direct", "walk")) {
    test <- seeded(all_statistics, method = method, precision = 0.003)
    expect_lte(max(tidy(test)$p.std.error), 0.003)
    expect_within_error(test, c(0.7705007, 0.7737023, 0.7826849))
    expect_true(glance(test)$converged)
  }
  for (draws in c(1, 3, 999)) {
    test <- seeded(draws = draws)
    expect_equal(glance(test)$draws, draws)
  }
  expect_equal(test$p.value * 1000, round(test$p.value * 1000))
  corner_tail <- stats::phyper(0, 20, 76, 4, lower.tail = FALSE)
  test <- seeded("trend", scores = rep(list(c(1, 0, 0, 0)), 2), alternative = "greater")
  expect_within_error(test, corner_tail)
  test <- seeded("trend", scores = rep(list(c(0, 0, 0, 1)), 2), alternative = "two.sided")
  expect_within_error(test, 2 * stats::phyper(10, 21, 75, 36, lower.tail = FALSE))
})

test_that("a p-value with no exceedance is positive, and printed as a bound", {
  withr::local_seed(1)
  test <- fiber_test(HairEyeColor, ~., draws = 9999)
  row <- tidy(test)
  expect_equal(c(row$p.value, row$p.conf.high), rep(1 - 0.025^(1 / 9999), 2))
  expect_gt(row$p.std.error, 0)
  expect_true(row$p.is.bound)
  expect_output(print(test), "< 0.0003689")
})

test_that("the standard error follows the autocorrelation", {
  withr::local_seed(1)
  # A two-state chain that changes state with chance 0.01 has 99 steps to an effective draw.
  chain <- function() {
    states <- (cumsum(stats::runif(1e5) < 0.01) + sample(0:1, 1)) %% 2
    cpp_fiber_batches(rbind(states), list(low = 1, high = 1))
  }
  estimates <- fiber_estimates(replicate(4, chain(), simplify = FALSE), "greater", TRUE)
  expect_equal(estimates$p.std.error / sqrt(0.25 * 99 / 4e5), 1, tolerance = 0.25)
  expect_equal(estimates$ess, 4e5 / 99, tolerance = 0.4)
  expect_lt(estimates$rhat, 1.01)

  apart <- lapply(0:1, function(mean) {
    cpp_fiber_batches(rbind(stats::rnorm(5000, mean)), list(low = 0.5, high = 0.5))
  })
  estimates <- fiber_estimates(apart, "greater", TRUE)
  expect_equal(estimates$rhat, sqrt(1 + var(c(0, 0, 1, 1))), tolerance = 0.02)
  expect_gt(estimates$p.std.error, 0.1)
})

test_that("runs that fall short, disagree or never move warn", {
  withr::local_options(exactmarkov.max_steps = 1e5)
  expect_warning(test <- seeded(method = "walk"), "above the `precision`")
  expect_false(glance(test)$converged)
  expect_output(print(test), "did not converge")
  expect_warning(seeded(method = "walk", draws = 16), "chains disagree")
  expect_warning(seeded(method = "walk", moves = matrix(0, 16, 0)), "never moved")
})

test_that("a one-point fiber gives p = 1 with a note", {
  for (method in c("auto", "direct", "walk")) {
    test <- fiber_test(HairEyeColor, ~ Hair * Eye * Sex, method = method)
    expect_equal(unlist(tidy(test)[c("p.value", "p.std.error", "p.asymptotic")]), c(1, 0, 1),
      ignore_attr = TRUE
    )
    expect_output(print(test), "no\\s+information")
  }
  expect_equal(glance(fiber_test(c(1, 1, 0), model_design(rbind(1, c(0, 2, 3)))))$fiber_size, 1)
})

test_that("users' statistics mix with built-in ones, in the order given", {
  fit <- fitted(seeded(draws = 1))
  own <- function(x) sum((x - fit)^2 / fit)
  for (method in c("direct", "walk")) {
    rows <- tidy(seeded(list(mine = own, "pearson", corner), method = method, draws = 500))
    expect_equal(rows$measure, c("mine", "pearson", "custom"))
    expect_equal(rows$statistic[c(1, 3)], c(rows$statistic[2], 1))
    expect_equal(rows$p.value[1], rows$p.value[2])
    expect_equal(rows$df, c(NA, 9, NA))
  }
  expect_equal(tidy(fiber_test(diag(2), list(1, 2), corner))$measure, "corner")
  odds <- function(x) x[1] * x[4] / (x[2] * x[3])
  withr::local_seed(1)
  test <- fiber_test(diag(2) * 2, list(1, 2), odds, method = "walk", draws = 2000)
  expect_within_error(test, 1 / 6)
  expect_warning(seeded(sum, draws = 200), class = "exactmarkov_warning_constant")
})

test_that("a failing or interrupted statistic leaves the package usable", {
  failing <- function(signal) {
    calls <- 0
    function(x) if ((calls <<- calls + 1) > 50) signal() else x[1, 1]
  }
  before <- seeded(corner, draws = 200)
  error <- rlang::catch_cnd(seeded(failing(function() stop("my {own} fault"))), "error")
  expect_s3_class(error, "exactmarkov_error_statistic")
  expect_equal(conditionMessage(error$parent), "my {own} fault")
  stopped <- tryCatch(seeded(failing(rlang::interrupt)), interrupt = function(condition) "stopped")
  expect_identical(stopped, "stopped")
  expect_error(seeded(failing(function() NaN)), "NaN")
  expect_error(seeded(range), "one number")
  expect_error(seeded(3), class = "exactmarkov_error_argument")
  expect_identical(seeded(corner, draws = 200), before)
})

test_that("the fit, residuals and parameters match glm()", {
  frame <- as.data.frame(HairEyeColor)
  frame$score <- as.integer(frame$Hair) * as.integer(frame$Eye)
  models <- list(
    list(~ .^2, Freq ~ (Hair + Eye + Sex)^2), list(~ Hair * Eye + Sex, Freq ~ Hair * Eye + Sex),
    list(~ . + linear(Hair):linear(Eye), Freq ~ Hair + Eye + Sex + score)
  )
  for (model in models) {
    test <- withr::with_seed(1, fiber_test(HairEyeColor, model[[1]], draws = 4000))
    peer <- stats::glm(model[[2]], stats::poisson(), frame, control = list(epsilon = 1e-12))
    want <- coef(peer)
    names(want) <- sub("score", "linear(Hair):linear(Eye)", names(want))
    expect_setequal(names(coef(test)), names(want))
    expect_equal(coef(test)[names(want)], want)
    expect_equal(dimnames(fitted(test)), dimnames(HairEyeColor))
    for (type in c("pearson", "deviance", "response")) {
      expect_equal(c(residuals(test, type)), unname(residuals(peer, type)))
    }
    expect_equal(augment(test)[1:5], tibble::tibble(
      frame[1:3],
      .observed = frame$Freq, .fitted = unname(fitted(peer))
    ))
  }
  a <- rbind(total = 1, dose = 1:4, twice = 2)
  test <- fiber_test(c(2, 4, 8, 32), model_design(a, weights = c(1, 1, 1, 2)))
  expect_equal(coef(test), c(total = 0, dose = log(2), twice = NA))
})

test_that("results are plain data and htests", {
  test <- seeded(draws = 500)
  expect_s3_class(test, "htest")
  expect_identical(unserialize(serialize(test, NULL)), test)
  expect_equal(test$statistic[[1]], suppressWarnings(stats::chisq.test(job_table()))$statistic[[1]])
  expect_equal(tidy(test)$p.asymptotic, stats::pchisq(test$statistic[[1]], 9, lower.tail = FALSE))
})

test_that("plots draw the distribution, the chains and the cells", {
  walked <- seeded(c("pearson", "probability"), method = "walk", draws = 4000)
  counted <- fiber_test(diag(2) * 4, list(1, 2))
  layers <- ggplot2::ggplot_build(plot(walked, small = counted))$data
  bars <- layers[[1]]
  areas <- c(rowsum((bars$xmax - bars$xmin) * bars$ymax, bars$PANEL))
  expect_equal(areas, rep(1, 3), tolerance = 1e-3)
  expect_equal(layers[[3]]$xintercept, c(tidy(walked)$statistic, 8))
  expect_equal(nrow(ggplot2::layer_data(plot(walked, type = "trace"))), 8000)
  expect_equal(nrow(ggplot2::layer_data(plot(walked, type = "residuals"))), 16)
  expect_error(plot(counted, type = "trace"), "did not sample")
  expect_error(plot(walked, "trace"), "type = ", class = "exactmarkov_error_argument")
  expect_error(plot(walked, type = "pie"), "histogram")
})

test_that("plots explain their numbers and wrap their titles", {
  x <- array(c(2, 0, 1, 3, 1, 1), 2:3, list(a = 1:2, b = strrep(c("x", "y", "z"), 20)))
  nested <- fiber_test(x, ~ a + b, c("pearson", "deviance"), against = ~ a * b)
  cells <- plot(nested, type = "residuals")
  expect_match(cells$labels$caption, "observed counts")
  expect_match(cells$labels$title, "smaller model")
  withr::local_pdf(NULL)
  angles <- function(grob) {
    is_long <- inherits(grob, "text") && any(grepl("xxx", grob$label))
    c(if (is_long) grob$rot, unlist(lapply(c(grob$grobs, unname(grob$children)), angles)))
  }
  expect_equal(unique(angles(ggplot2::ggplotGrob(cells))), 90)
  titles <- names(fiber_panels(list(nested, fiber_test(x, ~ a + b))))
  expect_lte(max(nchar(unlist(strsplit(titles, "\n")))), 25)
  expect_equal(fiber_wrap(strrep("a", 12), 5), "aaaaa\naaaaa\naa")
})
