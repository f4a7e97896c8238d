random_ties <- function(size, density, directed) {
  x <- matrix(stats::rbinom(size^2, 1, density), size) * (1 - diag(size))
  if (directed) x else x * upper.tri(x) + t(x * upper.tri(x))
}

# Hunter (2007), equation 25.
weighted_partners <- function(x, decay, directed) {
  partners <- (x %*% x)[x > 0]
  exp(decay) * sum(1 - (1 - exp(-decay))^partners) / (2 - directed)
}

test_that("shared partners and ties within groups follow their definitions on whole fibers", {
  withr::local_seed(1)
  nodes <- data.frame(name = 1:7, team = rep_len(c("a", "b", "c"), 7), age = c(1, 1, 2, 2, 2, 3, 1.5))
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
