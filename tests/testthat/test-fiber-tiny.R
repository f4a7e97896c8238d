# The tilted walk, against enumeration. bench/tiny.R measures its coverage.

expect_tiny <- function(x, model, statistic, ..., precision = 0.3) {
  truth <- tidy(fiber_test(x, model, statistic, ..., method = "enumerate"))
  row <- tidy(fiber_test(x, model, statistic, ..., method = "walk", relative_precision = precision))
  expect_lt(truth$p.value, 1e-6)
  expect_false(row$p.is.bound)
  expect_lte(row$p.std.error, precision * row$p.value)
  expect_lt(abs(log(row$p.value / truth$p.value)), 4.5 * row$p.std.error / row$p.value)
  expect_equal(row$p.mid / row$p.value, truth$p.mid / truth$p.value, tolerance = 0.2)
}

test_that("each walk reaches the far tail, on either side", {
  withr::local_seed(1)
  x <- rbind(c(14, 2, 1), c(2, 11, 3), c(1, 2, 12))
  expect_tiny(x, list(1, 2), "probability", precision = 0.1)
  expect_tiny(x[3:1, ], list(1, 2), "trend", alternative = "two.sided")
  expect_tiny(x, list(1, 2), "pearson", upper = 15)
  expect_tiny(array(x, c(3, 3, 1)), list(1, 2, 3), "deviance", upper = 15)
  expect_tiny(matrix(c(51500, 50000, 50000, 51500), 2), list(1, 2), "deviance")
  expect_tiny(array(c(18, 2, 3, 17, 2, 16, 19, 3), rep(2, 3)), no_three_way, "deviance")
})

test_that("the swaps of a sparse table are tilted too", {
  withr::local_seed(2)
  # Only the identity among the permutations of 10 has so large a trend.
  upper_tail <- function(x, ...) {
    tidy(fiber_test(x, list(1, 2), "trend", ..., alternative = "greater", relative_precision = 0.2))
  }
  row <- upper_tail(diag(10), method = "direct")
  expect_lt(abs(log(row$p.value * factorial(10))), 4.5 * row$p.std.error / row$p.value)
  expect_false(row$p.is.bound)
  # So too among the 0/1 tables with two more ones in each row, in columns of their own.
  x <- cbind(diag(10), 1, 1)
  row <- upper_tail(x, upper = 1)
  expect_lt(abs(log(row$p.value * factorial(10))), 4.5 * row$p.std.error / row$p.value)
})

test_that("a tail with a dead end is measured", {
  withr::local_seed(3)
  expect_tiny(matrix(c(3, 55, 31, 0, 42, 0), 2), list(1, 2), "pearson")
})

test_that("the user's statistic is tilted, and may be infinite or fail", {
  withr::local_seed(4)
  odds <- function(y) y[1] * y[4] / (y[2] * y[3])
  expect_tiny(diag(2) * 12, list(1, 2), odds, precision = 0.3)
  calls <- 0
  failing <- function(y) if (y[1] == 11 && (calls <<- calls + 1) > 50) stop("mine") else y[1]
  expect_error(
    fiber_test(diag(2) * 12, list(1, 2), failing, method = "direct"),
    class = "exactmarkov_error_statistic"
  )
})

test_that("a network's far tail is measured", {
  withr::local_seed(5)
  # The seven disjoint triangles are 1 in 21! / (7! 6^7) of the graphs that are unions of cycles.
  cycles <- c(1, 0, 0)
  for (n in 3:21) {
    k <- 3:n
    cycles[n + 1] <- sum(choose(n - 1, k - 1) * factorial(k - 1) / 2 * cycles[n - k + 1])
  }
  truth <- factorial(21) / (factorial(7) * 6^7) / cycles[22]
  ties <- kronecker(diag(7), 1 - diag(3))
  row <- tidy(fiber_test(ties, model_beta(), "triangles", relative_precision = 0.25))
  expect_lt(truth, 1e-7)
  expect_false(row$p.is.bound)
  expect_lt(abs(log(row$p.value / truth)), 4.5 * row$p.std.error / row$p.value)
})

test_that("a tail out of reach is a bound, and everything shows the same one", {
  withr::local_seed(6)
  x <- diag(2) * 400
  truth <- 2 / choose(800, 400)
  plain <- fiber_test(x, list(1, 2), method = "direct", relative_precision = NULL)
  withr::local_options(exactmarkov.max_steps = 4e7)
  tilted <- fiber_test(x, list(1, 2), method = "direct")
  expect_equal(plain$p.value, 1 - 0.025^(1 / glance(plain)$draws))
  expect_lt(tilted$p.value, plain$p.value / 10)
  for (test in list(plain, tilted)) {
    expect_true(tidy(test)$p.is.bound)
    expect_gt(test$p.value, truth)
    expect_equal(c(tidy(test)$p.value, tidy(test)$p.conf.high), rep(test$p.value, 2))
    shown <- paste("<", format(test$p.value, digits = 4))
    expect_output(print(test), shown, fixed = TRUE)
    expect_match(names(fiber_panels(list(test))), shown, fixed = TRUE)
  }
})

test_that("a seed fixes a tiny p-value whatever the threads", {
  run <- function(threads) {
    x <- diag(2) * 15
    withr::with_seed(7, fiber_test(x, list(1, 2), method = "direct", threads = threads))
  }
  expect_identical(run(1), run(2))
})
