random_ties <- function(size, density, directed) {
  x <- matrix(stats::rbinom(size^2, 1, density), size) * (1 - diag(size))
  if (directed) x else x * upper.tri(x) + t(x * upper.tri(x))
}

# Hunter (2007).
weighted_partners <- function(x, decay, directed) {
  partners <- (x %*% x)[x > 0]
  exp(decay) * sum(1 - (1 - exp(-decay))^partners) / (2 - directed)
}

test_that("shared partners and ties within groups follow their definitions on whole fibers", {
  withr::local_seed(1)
  nodes <- data.frame(name = 1:7, team = rep_len(c("a", "b", "c"), 7), age = c(2, 2, 4, 4, 4, 6, 3))
  for (directed in c(FALSE, TRUE)) {
    x <- random_ties(7, if (directed) 0.25 else 0.5, directed)
    dimnames(x) <- list(1:7, 1:7)
    model <- model_network(directed = directed)
    within <- function(x, value) sum(x[outer(value, value, "==")]) / (2 - directed)
    by_hand <- function(x) {
      c(
        vapply(c(log(2), 0, 1.5), weighted_partners, 1, x = x, directed = directed),
        within(x, nodes$team), within(x, nodes$age)
      )
    }
    names <- c(paste0("shared_partners", c("", "[0]", "[1.5]")), "same[team]", "same[age]")
    rows <- tidy(fiber_test(x, model, names, nodes = nodes, method = "enumerate"))
    values <- vapply(fiber_enumerate(x, model), by_hand, numeric(5))
    expect_gt(ncol(values), 20)
    expect_identical(rows$measure, names)
    expect_equal(rows$statistic, by_hand(x))
    expect_equal(rows$null.mean, rowMeans(values))
    expect_equal(rows$p.value, rowMeans(values >= by_hand(x) - 1e-9))
  }
})

test_that("a valued tie has its value within groups, and is one tie to its partners", {
  withr::local_seed(1)
  x <- random_ties(8, 0.5, TRUE) * sample(3, 64, TRUE)
  dimnames(x) <- list(1:8, 1:8)
  nodes <- data.frame(name = 1:8, team = 1:2)
  model <- model_network(valued = TRUE, directed = TRUE)
  rows <- tidy(fiber_test(x, model, c("same", "shared_partners"), nodes = nodes, draws = 2000))
  within <- sum(x[outer(nodes$team, nodes$team, "==")])
  expect_equal(rows$statistic, c(within, weighted_partners(x > 0, log(2), TRUE)))
})

test_that("shared partners refuse two modes and a bad decay", {
  expect_error(fiber_test(diag(3)[, 1:2], model_beta(), "shared_partners"), "one-mode")
  for (name in c("shared_partners[-1]", "shared_partners[age]", "shared_partners[]")) {
    expect_error(fiber_test(1 - diag(4), model_beta(), name), "decay")
  }
})

test_that("signed statistics and vectors of counts are two-sided, and single counts are not", {
  # Two teams whose members choose only the other team.
  x <- matrix(0, 6, 6, dimnames = list(1:6, 1:6))
  x[cbind(c(1, 2, 3, 4, 5, 6, 1, 4), c(4, 5, 6, 2, 3, 1, 5, 3))] <- 1
  nodes <- data.frame(name = 1:6, team = rep(c("a", "b"), each = 3))
  p <- function(name, ...) {
    tidy(fiber_test(x, model_p1("zero"), name, nodes = nodes, method = "enumerate", ...))$p.value
  }
  teams <- outer(nodes$team, nodes$team, "==")
  within <- vapply(fiber_enumerate(x, model_p1("zero")), function(y) sum(y[teams]), 1)
  expect_equal(p("assortativity"), 2 * mean(within == 0))
  expect_equal(p("same"), 1)
  expect_equal(p("triad_census"), p("triad_census", alternative = "two.sided"))
  expect_equal(p("triad_021C"), p("triad_021C", alternative = "greater"))
})

test_that("the spectral statistic is the largest singular value of the scaled residuals", {
  withr::local_seed(1)
  for (kind in rep(net_kinds, 2)) {
    case <- net_case(kind, sample(c(6, 40), 1), zeros = stats::runif(1) < 0.5)
    options <- list(structural_zeros = case$zeros)
    problem <- suppressMessages(fiber_problem(case$model, case$x, options, NULL))
    size <- length(problem$labels)
    x <- matrix(tabulate(problem$point, size^2), size)
    means <- matrix(network_means(problem, c(row(x)), c(col(x))), size) * (1 - diag(size))
    nodes <- if (is.null(problem$side)) c(size, size) else table(problem$side)
    scale <- outer(rowSums(means) + sum(x) / nodes[1], colSums(means) + sum(x) / nodes[2])
    found <- problem_statistics(problem, "spectral", NULL)$observed
    expect_equal(found, svd((x - means) / sqrt(scale))$d[1], tolerance = 1e-7, label = kind)
  }
})

test_that("the default sees a block too few, whether its nodes seek or avoid each other", {
  withr::local_seed(1)
  blocks <- rep(1:3, each = 15)
  for (density in list(0.05 + 0.65 * diag(3), 0.6 - 0.58 * diag(3))) {
    x <- upper.tri(diag(45)) & stats::runif(45^2) < density[blocks, blocks]
    test <- fiber_test(x + t(x), model_blocks(k = 2, directed = FALSE), draws = 500)
    expect_lt(test$p.value, 0.02)
  }
})

test_that("the default statistic varies on the fiber of a regular graph", {
  triangles <- kronecker(diag(2), 1 - diag(3))
  expect_equal(fiber_test(triangles, model_beta())$p.value, 10 / 70)
})

test_that("several attributes give a block to each combination", {
  withr::local_seed(1)
  x <- random_ties(8, 0.5, FALSE)
  dimnames(x) <- list(1:8, 1:8)
  nodes <- data.frame(name = 1:8, sex = c("m", "f"), grade = rep(c(10, 9), each = 4))
  fit <- function(blocks) net_quick(x, model_blocks(blocks, directed = FALSE), nodes = nodes)$fit
  blocks <- fit(c("sex", "grade"))$nodes$block
  expect_identical(levels(blocks), c("f:9", "f:10", "m:9", "m:10"))
  expect_identical(as.character(blocks), paste0(nodes$sex, ":", nodes$grade))
  expect_error(fit(c("sex", "age")), "no attribute \"age\"", class = "exactmarkov_error_blocks")
})

test_that("coefficients that are identified are given when others are not", {
  withr::local_seed(1)
  x <- random_ties(14, 0.4, TRUE)
  x[t(x) == 1 & stats::runif(196) < 0.4] <- 1
  coefficients <- function(x, ...) coef(net_quick(x, model_p1("constant"), ...))
  # A node that sends to all others and receives from all tells nothing about them.
  wider <- coefficients(rbind(cbind(x, 1), c(rep(1, 14), 0)))
  own <- coefficients(x)
  expect_true(all(is.finite(own)))
  expect_equal(wider[names(own)], own, tolerance = 1e-6)
  expect_identical(names(which(is.na(wider))), c("sender[15]", "receiver[15]"))
  # Where every tie is returned, reciprocation has no finite estimate.
  expect_identical(coefficients(pmax(x, t(x)))[["reciprocation"]], NA_real_)
  # Ties that can only join two groups do not say how their effects compare.
  is_within <- outer(1:14 > 8, 1:14 > 8, "==")
  across <- random_ties(14, 0.5, FALSE) * !is_within
  effects <- coef(net_quick(across, model_beta(), structural_zeros = is_within))
  expect_true(all(!is.finite(effects[c(1, 10:15)])) && sum(is.finite(effects[2:9])) > 5)
})

test_that("with estimated blocks, the spectral statistic is held to what k blocks cannot explain", {
  withr::local_seed(1)
  is_held <- vapply(rep(c(FALSE, TRUE), 4), function(directed) {
    x <- random_ties(30, 0.2, directed)
    problem <- fiber_problem(model_blocks(k = 2, directed = directed), x, list(), NULL)
    scale <- outer(rowSums(x) + sum(x) / 30, colSums(x) + sum(x) / 30)
    ceiling <- svd(x / sqrt(scale))$d[3]
    known <- problem_statistics(replace(problem, "membership", NULL), "spectral", NULL)$observed
    found <- problem_statistics(problem, "spectral", NULL)$observed
    expect_equal(found, min(known, ceiling), tolerance = 1e-6)
    ceiling < known
  }, TRUE)
  expect_true(any(is_held))
})
