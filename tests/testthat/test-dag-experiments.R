test_that("information is the entropy of a node's directions, summed over all DAGs", {
  set.seed(1)
  fit <- dag_posterior(swiss[1:4], score_bge())
  posterior <- weighted_dags(fit)
  entropy <- function(key) {
    p <- rowsum(posterior$weights, vapply(posterior$dags, function(dag) toString(key(dag)), ""))
    -sum(p * log2(p))
  }
  rows <- dag_experiments(fit, n = 20000)
  wanted <- vapply(rows$node, function(v) {
    entropy(function(dag) c(dag[v, ], dag[, v])) - entropy(function(dag) dag[v, ] | dag[, v])
  }, 0)
  expect_within_errors(rows$information, wanted, rows$std.error)
  expect_false(is.unsorted(-rows$information))
})

test_that("the middle of a chain directs both edges, and what is known needs no experiment", {
  set.seed(2)
  data <- dag_simulate(text_graph("a->b b->c"), 2000, coefficients = 1)
  apart <- data.frame(from = c("a", "c"), to = c("c", "a"))
  fit <- function(...) dag_posterior(data, score_bge(), prior_uniform(), forbidden = apart, ...)
  rows <- dag_experiments(fit())
  rows <- rows[match(c("a", "b", "c"), rows$node), ]
  end <- log2(3) - 2 / 3
  expect_within_errors(rows$information, c(end, log2(3), end), rows$std.error + 0.001)
  expect_within_errors(rows$edges, c(4 / 3, 2, 4 / 3), rows$edges.error)
  rows <- dag_experiments(fit(tiers = list("a", NULL)))
  expect_equal(c(rows$information, rows$edges), numeric(6))
})
