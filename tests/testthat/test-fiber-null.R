# The null distribution, vector statistics and trends, against whole fibers.

# By the definition: the chance that a cell no more significant gets so small a p-value.
brute_step_down <- function(values, observed, probability) {
  two_sided <- function(row, at) {
    min(1, 2 * sum(probability[row >= at]), 2 * sum(probability[row <= at]))
  }
  p <- t(apply(values, 1, function(row) vapply(row, two_sided, 1, row = row)))
  own <- vapply(seq_along(observed), function(k) two_sided(values[k, ], observed[k]), 1)
  order <- order(own)
  adjusted <- vapply(seq_along(order), function(k) {
    least <- apply(p[order[k:length(order)], , drop = FALSE], 2, min)
    sum(probability[least <= own[order[k]] * (1 + 1e-9)])
  }, 1)
  list(p = own, adjusted = cummax(adjusted)[order(order)])
}

test_that("an enumerated null distribution is that of the whole fiber", {
  withr::local_seed(1)
  for (dim in list(c(2, 2), c(2, 4), c(4, 2), c(3, 3))) {
    x <- random_table(dim, 10) + 1
    fiber <- two_way_fiber(x)
    fit <- c(outer(rowSums(x), colSums(x))) / sum(x)
    values <- colSums((fiber$tables - fit)^2 / fit)
    observed <- sum((x - fit)^2 / fit)
    mean <- sum(fiber$probability * values)
    sd <- sqrt(sum(fiber$probability * (values - mean)^2))
    mid <- sum(fiber$probability * (sign(round(values - observed, 8)) + 1) / 2)
    law <- rowsum(fiber$probability, round(values, 7))
    for (statistic in list("pearson", function(y) sum((y - fit)^2 / fit))) {
      test <- fiber_test(x, list(1, 2), statistic, method = "enumerate")
      row <- unlist(tidy(test)[c("null.mean", "null.sd", "z", "p.mid", "null.std.error")])
      expect_equal(unname(row), c(mean, sd, (observed - mean) / sd, mid, 0))
      expect_equal(fiber_null(test)$statistic, as.numeric(rownames(law)), tolerance = 1e-6)
      expect_equal(fiber_null(test)$probability, c(law))
      expect_equal(glance(test)$fiber_size, ncol(fiber$tables))
    }
  }
})

test_that("a law with too many values is merged without moving its tail or its mean", {
  x <- matrix(c(19, 8, 11, 9, 17, 12, 14, 7, 13), 3)
  test <- fiber_test(x, list(1, 2), method = "enumerate")
  null <- fiber_null(test)
  expect_gt(glance(test)$fiber_size, 10 * nrow(null))
  expect_gt(nrow(null), 500)
  expect_equal(sum(null$probability[null$statistic >= test$statistic]), test$p.value)
  expect_equal(sum(null$probability * null$statistic), 4 * sum(x) / (sum(x) - 1))
})

test_that("passing over improbable tables changes no result", {
  tables <- list(
    rbind(c(250, 500, 250), c(215, 500, 285)), cbind(c(300, 20, 90), c(100, 260, 30)),
    rbind(c(40, 3, 52, 30), c(25, 41, 60, 33))
  )
  for (x in tables) {
    pruned <- fiber_test(x, list(1, 2), all_statistics, method = "enumerate")
    whole <- fiber_test(array(x, c(dim(x), 1)), list(1, 2, 3), all_statistics, method = "enumerate")
    expect_match(pruned$reason, "improbable")
    expect_equal(tidy(pruned)$p.value / tidy(whole)$p.value, rep(1, 3), tolerance = 1e-9)
    expect_equal(tidy(pruned), tidy(whole), tolerance = 1e-9)
    expect_equal(glance(pruned), glance(whole))
  }
  far <- fiber_test(diag(2) * 1000, list(1, 2))
  expect_true(tidy(far)$p.is.bound)
  expect_output(print(far), "< 1e-300")
})

test_that("a sampled null distribution is within its errors, and agrees with the p-value", {
  withr::local_seed(2)
  for (method in c("direct", "walk")) {
    scores <- rep(list(c(0, 0, 0, 1)), 2)
    test <- fiber_test(job_table(), list(1, 2), "trend", scores = scores, method = method)
    null <- fiber_null(test)
    common <- null[null$probability > 0.005, ]
    chance <- stats::dhyper(common$statistic, 21, 75, 36)
    expect_lt(max(abs(common$probability - chance) / common$std.error), 4.5)
    expect_equal(2 * sum(null$probability[null$statistic >= 11]), test$p.value, tolerance = 1e-3)
    row <- tidy(test)
    expect_lt(abs(row$null.mean - 21 * 36 / 96), 4.5 * row$null.std.error)
    expect_equal(row$null.sd^2, 36 * 21 * 75 * 60 / 96^2 / 95, tolerance = 0.03)
    expect_equal(row$p.value - row$p.mid, stats::dhyper(11, 21, 75, 36), tolerance = 0.1)
  }
})

test_that("cells are adjusted by the step-down method, exactly and by sampling", {
  withr::local_seed(3)
  x <- matrix(c(6, 1, 0, 1, 4, 2, 0, 2, 5), 3)
  fiber <- two_way_fiber(x)
  want <- brute_step_down(fiber$tables, c(x), fiber$probability)
  own <- function(y) stats::setNames(c(y), letters[1:9])
  for (statistic in list("cells", own)) {
    rows <- tidy(fiber_test(x, list(1, 2), statistic, alternative = "two.sided"))
    expect_equal(rows[c("p.value", "p.adjusted")], tibble::as_tibble(want), ignore_attr = TRUE)
  }
  rows <- tidy(fiber_test(x, list(1, 2), "cells", method = "direct", precision = 0.004))
  expect_lt(max(abs(rows$p.adjusted - want$adjusted) / rows$p.adjusted.std.error), 4.5)
  upper <- tidy(fiber_test(x, list(1, 2), "cells", alternative = "greater"))$p.value
  expect_equal(upper, c((fiber$tables >= c(x)) %*% fiber$probability))
})

test_that("every cell has a row, and those at fault are marked", {
  x <- as.table(cbind(rbind(c(9, 1), c(1, 9), c(4, 4)), 0))
  test <- expect_silent(fiber_test(x, list(1, 2), c("pearson", "cells")))
  rows <- tidy(test)
  expect_equal(rows$measure[c(1, 3)], c("pearson", "Var1=B,Var2=A"))
  expect_equal(rows$statistic[-1], c(x))
  expect_equal(rows$p.adjusted[c(1, 8:10)], c(rows$p.value[1], 1, 1, 1))
  expect_equal(is.na(rows$z), rep(c(FALSE, TRUE), c(7, 3)))
  expect_equal(nrow(ggplot2::layer_data(plot(test, type = "residuals"), 2)), 4)
  expect_output(print(test, n = 3), "3 smallest p-values of 10")
  expect_identical(summary(test), rows)
})

test_that("a vector statistic keeps its names on every table", {
  run <- function(statistic) tidy(fiber_test(diag(2) + 1, list(1, 2), statistic))
  both <- function(y) c(first = y[1], second = y[2])
  rows <- run(list(ends = both, "pearson", both))
  expect_equal(rows$measure, c("ends.first", "ends.second", "pearson", "first", "second"))
  expect_error(run(function(y) y[1:2]), "named", class = "exactmarkov_error_statistic")
  expect_error(run(function(y) sort(both(y))), "same names")
})

test_that("trends take fractions, and are the sum that they claim to be", {
  x <- rbind(c(4, 3, 2, 2), c(1, 1, 3, 4))
  dimnames(x) <- list(ill = c("no", "yes"), dose = c(0, 0.1, 0.2, 0.3))
  fiber <- two_way_fiber(x)
  sums <- colSums(fiber$tables[c(2, 4, 6, 8), ] * 0:3)
  want <- sum(fiber$probability[sums >= 19])
  p <- function(...) fiber_test(x, ~., "trend", alternative = "greater", ...)$p.value
  expect_equal(p(scores = list(0:1, c(0, 0.1, 0.2, 0.3))), want)
  expect_equal(p(scores = list(dose = c("0.3" = 3, "0" = 0, "0.2" = 2, "0.1" = 1) / 7)), want)
  expect_equal(p(), want)
  expect_error(p(scores = list(dos = 1:4)), "dose")
  expect_error(p(scores = 1:4), "list")
  expect_error(fiber_test(x, ~., scores = list(0:1, 1:4)), "trend")
  expect_error(fiber_test(HairEyeColor, ~., "trend"), "two-way")
})

test_that("a statistic of fit is never doubled, and whole numbers tie only when equal", {
  tea <- matrix(c(3, 1, 1, 3), 2)
  test <- fiber_test(tea, list(1, 2), c("probability", "trend"), alternative = "two.sided")
  expect_equal(tidy(test)$p.value, c(34, 34) / 70)
  expect_message(fiber_test(cbind(tea, 1), list(1, 2), alternative = "less"), "too well")
  x <- matrix(c(1e7, 2000, 3000, 3), 2)
  want <- stats::fisher.test(x, alternative = "greater")$p.value
  for (statistic in list(function(y) y[1], function(y) y[1] + 0.5, function(y) y[1] + 1e14)) {
    expect_equal(fiber_test(x, list(1, 2), statistic)$p.value, want)
  }
  expect_equal(fiber_test(x, list(1, 2), "trend", scores = list(1:0, 1:0))$p.value, 2 * want)
})
