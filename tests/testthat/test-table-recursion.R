# The recursion, against whole fibers and against R's own exact tests.

exact_columns <- c("statistic", "p.value", "p.mid", "null.mean", "null.sd")

# The recursion must agree with the enumeration of the same fiber, in the tails and the whole law.
expect_same_as_enumeration <- function(x, model, statistic, ...) {
  run <- function(method) suppressWarnings(fiber_test(x, model, statistic, ..., method = method))
  summed <- run("recursion")
  listed <- run("enumerate")
  expect_equal(tidy(summed)[exact_columns], tidy(listed)[exact_columns], tolerance = 1e-9)
  expect_equal(log(tidy(summed)$p.value), log(tidy(listed)$p.value), tolerance = 1e-9)
  cube <- function(law) tapply(law$statistic^3 * law$probability, law$measure, sum)
  expect_equal(cube(fiber_null(summed)), cube(fiber_null(listed)), tolerance = 1e-4)
}

test_that("statistics of fit in two-way tables equal those of a brute-force fiber", {
  withr::local_seed(1)
  for (dim in list(c(2, 2), c(3, 2), c(2, 5), c(3, 3), c(4, 3), c(3, 4))) {
    x <- random_table(dim, 13)
    test <- fiber_test(x, list(1, 2), all_statistics)
    want <- brute_p(x, two_way_fiber(x), c(outer(rowSums(x), colSums(x))) / sum(x))
    expect_equal(tidy(test)$p.value, want, tolerance = 1e-10)
    expect_equal(tidy(test)$method, rep("recursion", 3))
  }
})

test_that("every statistic equals its enumeration, with and without strata", {
  withr::local_seed(2)
  statistics <- c(all_statistics, "trend", "concordance", "kruskal")
  for (round in 1:12) {
    x <- random_table(sample(2:5, 2, TRUE), sample(8:16, 1))
    diag(x) <- diag(x) + 2 * (round %% 2)
    expect_same_as_enumeration(x, list(1, 2), c(statistics, if (diff(dim(x)) == 0) "kappa"))
    x <- random_table(c(sample(2:3, 2, TRUE), 3), 19)
    scores <- list("ranks", "stratum_ranks", list(NULL, sqrt(seq_len(ncol(x)))))[[round %% 3 + 1]]
    expect_same_as_enumeration(x, list(c(1, 3), 2:3), statistics, scores = scores)
  }
  expect_same_as_enumeration(random_table(c(2, 2, 3), 25), list(1:2, 3), all_statistics)
  expect_same_as_enumeration(matrix(3, 3, 3) + 9 * diag(3), list(1, 2), statistics)
  expect_same_as_enumeration(job_table()[, 1:2], list(1, 2), statistics)
  rare <- rbind(c(3, 0, 1, 9), c(2e5, 3e5, 1e5, 1e5))
  expect_same_as_enumeration(rare, list(1, 2), c(all_statistics, "trend", "concordance"))
})

test_that("a common odds ratio is tested by recursion, in any order of the variables", {
  withr::local_seed(3)
  for (dim in list(c(2, 2, 5), c(4, 2, 2), c(2, 6, 2), c(2, 2, 2))) {
    expect_same_as_enumeration(random_table(dim, 60), no_three_way, all_statistics)
  }
  x <- random_table(c(2, 2, 3), 14)
  fiber <- brute_fiber(x, margin_rows(dim(x), no_three_way))
  want <- brute_p(x, fiber, brute_fit(x, margin_rows(dim(x), no_three_way)))
  expect_equal(tidy(fiber_test(x, no_three_way, all_statistics))$p.value, want)
  expect_equal(glance(fiber_test(UCBAdmissions, ~ .^2, "probability"))$method, "recursion")
})

test_that("larger tables agree with fisher.test(), and tiny tails keep their digits", {
  tables <- list(job_table(), table(mtcars$carb, mtcars$cyl), table(infert[c(1, 4)]))
  for (x in tables) {
    test <- fiber_test(x, list(1, 2), "probability")
    expect_equal(test$p.value, stats::fisher.test(x, workspace = 2e6)$p.value, tolerance = 1e-9)
  }
  # Only the six tables that permute the diagonal are as extreme.
  for (size in c(10, 60)) {
    rows <- tidy(fiber_test(size * diag(3), list(1, 2), c(all_statistics, "trend", "concordance")))
    one <- 3 * lfactorial(size) - lfactorial(3 * size)
    expect_equal(log(rows$p.value), one + log(c(6, 6, 6, 2, 2)), tolerance = 1e-10)
  }
  expect_true(tidy(fiber_test(cbind(400 * diag(2), 400 * diag(2)), list(1, 2)))$p.is.bound)
})

test_that("the result is the same on every run, and leaves the random numbers alone", {
  withr::local_seed(1)
  before <- .Random.seed
  test <- fiber_test(job_table(), list(1, 2), "probability")
  expect_identical(.Random.seed, before)
  expect_equal(tidy(test)$p.std.error, 0)
  expect_output(print(test), "recursion")
})

test_that("a null law that is too large to sum is sampled, and keeps the exact tails", {
  withr::local_seed(4)
  x <- matrix(c(9, 8, 11, 7, 12, 9, 8, 14, 6, 13, 10, 9, 11, 7, 13, 16), 4)
  test <- fiber_test(x, list(1, 2))
  null <- fiber_null(test)
  expect_gt(max(null$std.error), 0)
  expect_equal(sum(null$probability[null$statistic >= test$statistic]), test$p.value)
  expect_equal(sum(null$probability * null$statistic), tidy(test)$null.mean, tolerance = 0.02)
  # Haldane (1940).
  expect_equal(tidy(test)$null.mean, 9 * sum(x) / (sum(x) - 1))
})

test_that("auto samples what the recursion cannot do, and method = recursion says why", {
  withr::local_seed(5)
  large <- matrix(stats::rpois(64, 3000), 8)
  expect_equal(glance(fiber_test(large, list(1, 2), draws = 100))$method, "direct")
  refusal <- function(x, model, ...) fiber_test(x, model, ..., method = "recursion")
  expect_error(refusal(HairEyeColor, ~ .^2), class = "exactmarkov_error_method")
  expect_error(refusal(job_table(), list(1, 2), "cells"), class = "exactmarkov_error_method")
  withr::local_options(exactmarkov.memory = 1e5)
  expect_error(refusal(large, list(1, 2)), class = "exactmarkov_error_limit")
  expect_equal(refusal(matrix(1:3, 1), list(1, 2))$p.value, 1)
})

test_that("the short way for plain tables gives the identical result", {
  cars <- stats::xtabs(~ cyl + gear, mtcars)
  tables <- list(job_table(), cars, unclass(table(mtcars$am, mtcars$vs)), t(cars)[1:2, ])
  for (x in tables) {
    for (statistic in list("probability", all_statistics)) {
      general <- fiber_test(x, list(1, 2), statistic, threads = 1)
      expect_identical(table_test_plainly(x, list(1, 2), statistic, FALSE, "x"), general)
    }
  }
  general <- fiber_test(cars, ~ cyl + gear, threads = 1)
  expect_identical(table_test_plainly(cars, ~ cyl + gear, "pearson", FALSE, "cars"), general)
  untidy <- list(
    stats::addmargins(cars), unname(stats::addmargins(cars)), cbind(cars, 0), cars / 2, -cars,
    replace(cars, 1, NA), `rownames<-`(cars, c("a", "a ", "b")), matrix(2^30, 2, 3), matrix(0, 0, 2)
  )
  for (x in untidy) expect_null(table_test_plainly(x, list(1, 2), "pearson", FALSE, "x"))
})
