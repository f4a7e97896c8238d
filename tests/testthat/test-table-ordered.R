# Ranks, ordered categories and agreement, against their definitions and against peers.

ordered_row <- function(...) tidy(fiber_test(...))

# The statistic, and its exact upper tail, from a function of the two variables' cases.
brute_ordered <- function(x, statistic) {
  fiber <- two_way_fiber(x)
  of <- function(counts) statistic(rep(c(row(x)), counts), rep(c(col(x)), counts))
  values <- apply(fiber$tables, 2, of)
  c(of(c(x)), sum(fiber$probability[values >= of(c(x)) - 1e-9]))
}

test_that("each statistic and effect size is what its definition says", {
  x <- rbind(c(3, 1, 0), c(1, 2, 2), c(0, 2, 2))
  a <- rep(c(row(x)), c(x))
  b <- rep(c(col(x)), c(x))
  signs <- function(v) sign(outer(v, v, `-`))
  kappa <- function(agree) {
    function(a, b) 1 - mean(1 - agree(a, b)) / mean(1 - outer(a, b, agree))
  }
  definitions <- list(
    concordance = function(a, b) sum(signs(a) * signs(b)) / 2,
    kruskal = function(a, b) unname(stats::kruskal.test(b, a)$statistic),
    kappa = kappa(`==`), weighted_kappa = kappa(function(a, b) 1 - abs(a - b) / 2)
  )
  for (name in names(definitions)) {
    row <- ordered_row(x, list(1, 2), name, alternative = "greater")
    expect_equal(c(row$statistic, row$p.value), brute_ordered(x, definitions[[name]]), label = name)
  }
  row <- ordered_row(x, list(1, 2), "trend", scores = "ranks", alternative = "greater")
  want <- brute_ordered(x, function(a, b) sum(rank(a) * rank(b)))
  expect_equal(c(row$statistic, row$p.value), want)
  expect_equal(row$estimate, stats::cor(a, b, method = "spearman"))

  test <- fiber_test(x, list(1, 2), c("trend", "concordance", "kruskal", "kappa"))
  pairs <- signs(a) * signs(b)
  expect_equal(test$estimate, c(
    correlation = stats::cor(a, b), tau_b = stats::cor(a, b, method = "kendall"),
    somers_d = sum(pairs) / sum(signs(a) != 0), gamma = sum(pairs) / sum(pairs != 0),
    epsilon_squared = summary(stats::lm(rank(b) ~ factor(a)))$r.squared,
    kappa = definitions$kappa(a, b)
  ))
  expect_equal(tidy(test)$p.asymptotic[3], stats::kruskal.test(b, a)$p.value)
  expect_output(print(test), "tau_b = 0.5")
  scan <- fiber_test_by(array(x, c(3, 3, 2)), 3, list(1, 2), "trend")
  expect_equal(scan$estimate, rep(stats::cor(a, b), 2))
})

test_that("without ties they are R's exact tests of Wilcoxon, Kendall and Spearman", {
  withr::local_seed(1)
  x <- data.frame(group = rep(c("a", "b"), c(17, 23)), u = stats::rnorm(40))
  x$v <- x$u + stats::rnorm(40, sd = 2)
  row <- ordered_row(x, ~ group + u, "trend", scores = "ranks")
  expect_equal(row$statistic, sum(rank(x$u)[18:40]))
  expect_equal(row$p.value, stats::wilcox.test(u ~ group, x)$p.value)
  expect_equal(ordered_row(x, ~ group + u, "concordance")$p.value, row$p.value)
  expect_equal(
    ordered_row(x, ~ u + v, "concordance")$p.value,
    stats::cor.test(x$u, x$v, method = "kendall")$p.value
  )
  expect_equal(
    ordered_row(x[1:9, ], ~ u + v, "trend", scores = "ranks")$p.value,
    stats::cor.test(x$u[1:9], x$v[1:9], method = "spearman")$p.value
  )
})

test_that("strata give the tests of Mantel and Haenszel, and of Friedman", {
  row <- ordered_row(UCBAdmissions, ~ Admit * Dept + Gender * Dept, "trend", alternative = "less")
  want <- stats::mantelhaen.test(UCBAdmissions, exact = TRUE, alternative = "less")
  expect_equal(row$p.value, want$p.value)
  expect_equal(row$z^2, stats::mantelhaen.test(UCBAdmissions, correct = FALSE)$statistic[[1]])

  y <- rbind(c(1, 4, 6), c(2, 2, 7), c(5, 3, 8), c(1, 2, 3))
  x <- data.frame(arm = letters[col(y)], y = c(y), block = c(row(y)))
  row <- ordered_row(x, ~ arm * block + y * block, "kruskal", scores = "stratum_ranks")
  expect_equal(row$p.asymptotic, stats::friedman.test(y)$p.value)
  orders <- rbind(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)
  ranks <- apply(y, 1, rank)
  spreads <- apply(expand.grid(rep(list(1:6), 4)), 1, function(pick) {
    sum(rowSums(vapply(1:4, function(s) ranks[orders[pick[s], ], s], numeric(3)))^2)
  })
  expect_equal(row$p.value, mean(spreads >= sum(rowSums(ranks)^2)))
})

test_that("the two-sided test by distance is coin's", {
  skip_if_not_installed("coin")
  x <- transform(ToothGrowth[-(1:7), ], block = factor(dose))
  ours <- function(model, scores, ...) {
    fiber_test(x, model, "trend", scores = scores, two_sided = "distance", ...)
  }
  theirs <- function(test, model) c(coin::pvalue(test(model, x, distribution = "exact")))
  want <- theirs(coin::wilcox_test, len ~ supp)
  expect_equal(ours(~ supp + len, "ranks")$p.value, want)
  expect_equal(ours(~ supp + len, "values")$p.value, theirs(coin::oneway_test, len ~ supp))
  expect_equal(
    ours(~ supp * block + len * block, "ranks")$p.value,
    theirs(coin::wilcox_test, len ~ supp | block)
  )
  withr::local_seed(1)
  expect_within_error(ours(~ supp + len, "ranks", method = "direct", precision = 0.01), want)
})

test_that("the distance counts both tails once, also at the mean and past the support", {
  for (first in c(0, 2, 3, 6)) {
    x <- matrix(c(first, 6 - first, 10 - first, 14 + first), 2)
    test <- fiber_test(x, list(1, 2), "trend", two_sided = "distance")
    chance <- stats::dhyper(0:6, 10, 20, 6)
    expect_equal(test$p.value, sum(chance[abs(0:6 - 2) >= abs(first - 2)]))
    expect_equal(test$p.value - tidy(test)$p.mid, sum(chance[abs(0:6 - 2) == abs(first - 2)]) / 2)
  }
  expect_output(print(test), "as far from the mean")
  expect_error(fiber_test(x, list(1, 2), "cells", two_sided = "distance"), "mean is known")
})

test_that("the samplers compute the same statistics", {
  withr::local_seed(2)
  statistics <- c("concordance", "kruskal", "kappa")
  run <- function(...) fiber_test(job_table(), list(1, 2), statistics, ...)
  want <- tidy(run())$p.value
  for (method in c("direct", "walk")) expect_within_error(run(method = method, draws = 2e4), want)
})

test_that("kappa pairs levels by their labels, and order is never guessed", {
  x <- matrix(c(4, 1, 0, 1, 3, 1, 0, 2, 5), 3, dimnames = rep(list(c("low", "mid", "high")), 2))
  for (name in c("kappa", "weighted_kappa")) {
    expect_equal(ordered_row(x[, 3:1], list(1, 2), name), ordered_row(x, list(1, 2), name))
    zeroed <- replace(x, 4:6, 0)
    expect_equal(ordered_row(x[, -2], list(1, 2), name), ordered_row(zeroed, list(1, 2), name))
  }
  sorted <- x[c(3, 1, 2), c(3, 1, 2)]
  for (name in c("concordance", "kruskal", "weighted_kappa")) {
    expect_error(fiber_test(sorted, list(1, 2), name), class = "exactmarkov_error_order")
    scores <- rep(list(c(high = 3, low = 1, mid = 2)), 2)
    want <- ordered_row(x, list(1, 2), name)
    expect_equal(ordered_row(sorted, list(1, 2), name, scores = scores), want)
  }
  expect_error(fiber_test(PlantGrowth, ~ weight + group, "kruskal"), "groups first")
  expect_error(fiber_test(x, model_symmetry(), "trend", scores = "ranks"), "fixes the totals")
  expect_error(fiber_test(x, list(1, 2), "trend", scores = "rank"), "ranks")
})
