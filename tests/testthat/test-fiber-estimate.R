# bench/estimates.R measures the coverage of the intervals and of the Monte Carlo errors.

ties <- data.frame(
  from = c(1, 2, 2, 3, 3, 4, 5, 6, 1, 4, 5), to = c(2, 1, 3, 2, 4, 5, 6, 1, 4, 6, 3)
)

test_that("every method gives the odds ratio of a 2 x 2 table", {
  set.seed(1)
  x <- matrix(c(9, 2, 4, 7), 2)
  want <- law_values(0:11 - 9, dhyper(0:11, 13, 9, 11))
  exact <- fiber_estimate(x, list(1, 2), "trend")
  expect_named(exact, names(tidy(fiber_glm(am ~ vs, mtcars))))
  expect_equal(exact$method, "recursion")
  expect_equal(glm_values(exact), want)
  expect_equal(glm_values(fiber_estimate(x, list(1, 2), "trend", method = "enumerate")), want)
  expect_equal(glm_values(fiber_estimate(x, list(1, 2), function(y) y[1])), want)
  cells <- fiber_estimate(x, list(1, 2), "cells")
  expect_equal(cells$estimate, want[1] * c(1, -1, -1, 1))
  walked <- fiber_estimate(x, list(1, 2), function(y) y[1], method = "walk", precision = 0.3)
  expect_lt(max(abs(glm_deviations(walked, exact))), 4)
  one_sided <- fiber_estimate(x, list(1, 2), "trend", alternative = "greater", level = 0.9)
  want <- fisher.test(x, alternative = "greater", conf.level = 0.9)
  expect_equal(exp(glm_values(one_sided)[2:3]), c(want$conf.int), tolerance = 1e-4)
  expect_equal(one_sided$p.value, want$p.value)
})

test_that("the recursion keeps scores, structural zeros and bounds", {
  x <- rbind(c(4, 2, 0), c(1, 3, 2), c(1, 1, 4))
  scores <- list(c(0, 0.5, 2), log(c(1, 2, 4)))
  options <- list(structural_zeros = row(x) == 1 & col(x) == 3, upper = 5)
  tables <- do.call(fiber_enumerate, c(list(x, list(1, 2)), options))
  gaps <- vapply(tables, function(y) round(sum(outer(scores[[1]], scores[[2]]) * (y - x)), 9), 1)
  want <- law_values(gaps, vapply(tables, function(y) 1 / prod(factorial(y)), 1), mid_p = TRUE)
  found <- do.call(fiber_estimate, c(list(x, list(1, 2), "trend", scores = scores), options, list(
    mid_p = TRUE, method = "recursion"
  )))
  expect_equal(glm_values(found), want, tolerance = 1e-6)
})

test_that("reciprocity matches the list of all graphs", {
  mutual <- function(x) sum(paste(x$from, x$to) %in% paste(x$to, x$from)) / 2
  gaps <- vapply(fiber_enumerate(ties, model_p1("zero")), mutual, 1) - 2
  expect_equal(glm_values(fiber_estimate(ties, model_p1("zero"), "mutual")), law_values(gaps, 1))
})

test_that("walks on networks agree with enumeration, within their errors", {
  set.seed(2)
  nodes <- data.frame(id = 1:7, group = rep(c("a", "b"), 4:3))
  edges <- data.frame(from = c(1, 1, 2, 2, 3, 4, 5, 5, 1), to = c(2, 3, 3, 4, 6, 5, 6, 7, 7))
  calls <- list(
    quote(fiber_estimate(ties, model_p1("zero"), c("mutual", "shared_partners"))),
    quote(fiber_estimate(ties, model_p1("constant"), "triangles")),
    quote(fiber_estimate(edges, model_beta(), c("same[group]", "triangles", "shared_partners"),
      nodes = nodes
    ))
  )
  deviations <- unlist(lapply(calls, function(call) {
    exact <- eval(rlang::call_modify(call, method = "enumerate"))
    walked <- eval(rlang::call_modify(call, method = "walk", precision = 0.2, time_limit = 60))
    expect_equal(walked$estimator, exact$estimator)
    glm_deviations(walked, exact)
  }))
  expect_lt(max(abs(deviations)), 4.5)
  expect_gt(sqrt(mean(deviations^2)), 0.3)
})

test_that("a walk finds the coefficient when no tilt alone would hold it near the data", {
  set.seed(3)
  # Near the estimate, Pearson's statistic is about as likely to be 0 as three times the observed.
  x <- matrix(c(40, 20, 20, 40), 2)
  exact <- fiber_estimate(x, list(1, 2), "pearson", method = "enumerate")
  walked <- fiber_estimate(x, list(1, 2), "pearson", method = "walk", precision = 0.3)
  expect_lt(max(abs(glm_deviations(walked, exact))), 4.5)
})

test_that("a p-value far from the null hypothesis is a true bound, whatever the threads", {
  x <- matrix(c(300, 60, 60, 300), 2)
  run <- function(threads) {
    withr::with_seed(4, fiber_estimate(x, list(1, 2), "trend", method = "walk", threads = threads))
  }
  walked <- run(1)
  exact <- fiber_estimate(x, list(1, 2), "trend")
  expect_identical(run(2), walked)
  expect_true(walked$p.is.bound)
  expect_gt(walked$p.value, exact$p.value)
  expect_lt(walked$p.value, 1e-11)
  expect_lt(max(abs(glm_deviations(walked, exact)[1:3])), 4)
})

test_that("what has no coefficient is refused, or is NA with its cause", {
  for (method in c("enumerate", "walk")) {
    expect_warning(
      row <- fiber_estimate(ties, model_p1("constant"), "mutual", method = method),
      class = "exactmarkov_warning_constant"
    )
    expect_equal(row$estimate, NA_real_)
  }
  odds <- function(y) y[1] * y[4] / (y[2] * y[3])
  expect_error(fiber_estimate(diag(2) + 1, list(1, 2), odds), "infinite")
  expect_error(
    fiber_estimate(ties, model_p1("zero"), "mutual", method = "recursion"),
    class = "exactmarkov_error_method"
  )
  expect_error(fiber_estimate(ties, model_blocks(k = 2, directed = TRUE), "mutual"), "known blocks")
  expect_error(
    fiber_estimate(ties, model_p1("zero"), "mutual", time_limit = 1e-6),
    class = "exactmarkov_error_time_limit"
  )
})
