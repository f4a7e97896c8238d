test_that("a trend is two-sided unless a tail is named, alone and in a scan", {
  x <- rbind(c(1, 4, 7, 10), c(9, 6, 3, 0))
  fiber <- two_way_fiber(x)
  lower <- sum(fiber$probability[colSums(fiber$tables[c(2, 4, 6, 8), ] * 1:4) <= 30])
  test <- fiber_test(x, list(1, 2), "trend")
  expect_equal(test$p.value, 2 * lower)
  expect_output(print(test), "Two-sided")
  scan <- fiber_test_by(array(c(x, x[2:1, ]), c(2, 4, 2)), 3, list(1, 2), "trend")
  expect_equal(scan$p.value, rep(2 * lower, 2))
  expect_output(print(fiber_test(x, list(1, 2), "trend", alternative = "greater")), "other tail")
  expect_no_match(
    capture_output(print(fiber_test(x, list(1, 2), "trend", alternative = "less"))), "other tail"
  )
})

test_that("a 2 x 2 table takes a direction as fisher.test() does, and a larger one has none", {
  x <- matrix(c(1, 9, 11, 3), 2)
  for (side in c("greater", "less")) {
    want <- stats::fisher.test(x, alternative = side)$p.value
    p <- function(x, ...) tidy(fiber_test(x, list(1, 2), ..., alternative = side))$p.value
    expect_equal(p(x, all_statistics), rep(want, 3))
    expect_equal(p(cbind(0, x), "probability"), want)
    scan <- fiber_test_by(array(x, c(2, 2, 2)), 3, list(1, 2), "probability", alternative = side)
    expect_equal(scan$p.value, rep(want, 2))
    expect_error(p(cbind(1, x), "probability"), "2 x 2", class = "exactmarkov_error_argument")
    expect_error(
      fiber_test_by(array(1, c(2, 3, 2)), 3, list(1, 2), "probability", alternative = side), "2 x 2"
    )
  }
})

test_that("levels are scored in their order only when it is more than alphabetical", {
  p <- function(dose, ...) {
    x <- data.frame(dose, ill = rep(c("no", "yes"), each = 3), n = c(15, 10, 5, 5, 10, 15))
    fiber_test(x, n ~ dose + ill, "trend", ...)$p.value
  }
  want <- p(1:3)
  words <- c("low", "medium", "high")
  for (dose in list(words, c("5 mg", "10 mg", "20 mg"), c("-1", "-2", "0"), c("a1", "b2", "c3"))) {
    expect_error(p(dose), "dose", class = "exactmarkov_error_order")
  }
  expect_equal(p(words, scores = list(dose = c(low = 1, medium = 2, high = 3))), want)
  rising <- list(
    ordered(words, words), factor(words, words), c("0-9", "10-19", "20+"), c("I", "II", "III"),
    c("A", "B", "C"), c("week 1", "week 2", "week 3"), c("2020-01", "2020-02", "2020-03")
  )
  for (dose in rising) expect_equal(p(dose), want)
})

test_that("the bound of a short walk allows for the dependence between its draws", {
  withr::local_seed(1)
  test <- fiber_test(HairEyeColor, ~., method = "walk", draws = 8000)
  expect_true(tidy(test)$p.is.bound)
  expect_lt(glance(test)$ess, 4000)
  expect_equal(test$p.value, 1 - 0.025^(1 / glance(test)$ess))
})

test_that("the methods of a test refuse arguments that they would ignore", {
  test <- fiber_test(mtcars, ~ cyl + gear)
  for (method in list(tidy, glance, summary, fitted, residuals, coef, augment, print)) {
    expect_error(method(test, conf.level = 0.8), class = "rlib_error_dots_nonempty")
  }
  expect_output(print(test, digits = 7), format(test$p.value, digits = 7), fixed = TRUE)
})

local_clock <- function(read, frame = parent.frame()) {
  package <- environment(fiber_test)
  rlang::env_binding_unlock(package, "elapsed_seconds")
  rlang::local_bindings(elapsed_seconds = read, .env = package, .frame = frame)
}

# A statistic whose every call takes a second, on a clock that nothing else advances.
local_slow_statistic <- function(frame = parent.frame()) {
  now <- 0
  local_clock(function() now, frame)
  function(x) {
    now <<- now + 1
    x[1]
  }
}

test_that("time_limit gives the draws so far with a warning, or stops if there are none", {
  withr::local_seed(1)
  slow <- local_slow_statistic()
  run <- function(limit, ...) fiber_test(job_table(), list(1, 2), slow, ..., time_limit = limit)
  expect_warning(test <- run(1200, method = "direct"), class = "exactmarkov_warning_time_limit")
  expect_equal(glance(test)$draws, 1000)
  expect_false(glance(test)$converged)
  expect_error(run(10, method = "direct"), class = "exactmarkov_error_time_limit")
  expect_equal(time_left(), Inf)
})

test_that("fiber_sample() returns the draws that it made in time", {
  withr::local_seed(1)
  now <- 0
  local_clock(function() now <<- now + 1)
  expect_warning(
    draws <- fiber_sample(job_table(), list(1, 2), 1e4, time_limit = 4000),
    "1,000 of the 10,000",
    class = "exactmarkov_warning_time_limit"
  )
  expect_length(draws, 1000)
})

test_that("work with nothing to show stops at time_limit", {
  expect_error(
    fiber_test(HairEyeColor, ~., draws = 1e11, time_limit = 1e-9),
    class = "exactmarkov_error_time_limit"
  )
  expect_error(
    fiber_enumerate(job_table()[1:2, ], list(1, 2), time_limit = 1e-9),
    class = "exactmarkov_error_time_limit"
  )
  expect_error(fiber_sample(job_table(), list(1, 2), 5, time_limit = 0), "time_limit")
})

test_that("groups that time_limit leaves untested are NA", {
  x <- array(c(3, 1, 1, 3), c(2, 2, 4))
  slow <- local_slow_statistic()
  # Each group calls the statistic on the data and on the five tables of its fiber.
  expect_warning(
    rows <- fiber_test_by(x, 3, list(1, 2), slow, time_limit = 12),
    "2 of the 4 groups",
    class = "exactmarkov_warning_time_limit"
  )
  expect_equal(rows$p.value, c(17 / 70, 17 / 70, NA, NA))
})

test_that("other packages' notation for strata is refused, and addNA() makes a level", {
  for (model in c(~ am + vs + cluster(cyl), ~ am + vs + survival::strata(cyl), ~ am + vs | cyl)) {
    expect_error(fiber_test(mtcars, model), "within strata", class = "exactmarkov_error_model")
  }
  x <- data.frame(a = rep(c("u", "v", NA), each = 4), b = rep(0:1, each = 6))
  want <- stats::fisher.test(table(x, useNA = "ifany"))$p.value
  expect_equal(fiber_test(x, ~ addNA(a) + b, "probability")$p.value, want)
})

test_that("rounding the logs of doses keeps their fiber", {
  dose <- c(1, 2, 4, 5, 10, 20)
  x <- array(c(1, 2, 0, 2, 3, 1), 6, list(dose = dose))
  # Each dose is a power of 2 times a power of 5.
  powers <- rbind(1, c(0, 1, 2, 0, 1, 2), c(0, 0, 0, 1, 1, 1))
  tables <- suppressMessages(fiber_enumerate(x, ~ linear(dose, log(dose))))
  expect_setequal(table_keys(tables), table_keys(asplit(brute_fiber(x, powers)$tables, 2)))
})
