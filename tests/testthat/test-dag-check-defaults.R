least_p <- function(...) min(dag_check(...)$p.adjusted)

test_that("the default finds a missing edge among many variables, and a joint dependence", {
  set.seed(1)
  x <- as.data.frame(matrix(sample(letters[1:3], 1400, TRUE), 200))
  x$V2 <- ifelse(stats::runif(200) < 0.5, x$V1, x$V2)
  rows <- dag_check(no_edges(names(x)), x, precision = 0.05)
  expect_setequal(rows$node[rows$p.adjusted < 1e-4], c("V1", "V2"))
  parity <- data.frame(a = rep(0:1, 40), b = rep(0:1, each = 40))
  parity$c <- (parity$a + parity$b) %% 2
  expect_equal(least_p(text_graph("a b c"), parity, pairwise = TRUE), 1)
  expect_lt(least_p(text_graph("a b c"), parity), 1e-4)
})

test_that("the robust test is the score test with a sandwich variance, and weighs rows by counts", {
  set.seed(2)
  x <- data.frame(g = gl(3, 50), y = stats::rexp(150), z = stats::rnorm(150))
  share <- function(v) (rank(v) - 0.5) / 150
  residual <- function(v) stats::residuals(stats::lm(v ~ x$g))
  products <- residual(stats::qnorm(share(x$y))) *
    residual(cbind(stats::qnorm(share(x$z)), (share(x$z) - 0.5)^2))
  wanted <- sum(colSums(products) * solve(crossprod(products), colSums(products))) * 147 / 150
  dag <- text_graph("g->y g->z")
  row <- dag_check(dag, x)[1, ]
  expect_equal(list(row$node, row$test, row$statistic, row$df), list("y", "robust", wanted, 2))
  times <- sample(3, 150, TRUE)
  dag <- text_graph("y->g y->z")
  wanted <- dag_check(dag, x[rep(1:150, times), ])
  expect_equal(dag_check(dag, cbind(x, times), counts = "times"), wanted)
})

test_that("curves, codes, skew and uneven spread do not look like a missing edge", {
  set.seed(3)
  dag <- text_graph("x->a x->b")
  children <- list(
    curve = function(x) sin(1.5 * x) + stats::rnorm(300, sd = 0.5),
    code = function(x) c(0, 2, -1, 1)[x] + stats::rnorm(300),
    skew = function(x) exp(x + stats::rnorm(300)),
    spread = function(x) stats::rnorm(300, sd = exp(x))
  )
  for (kind in names(children)) {
    p <- replicate(15, {
      x <- if (kind == "code") sample(4, 300, TRUE) else stats::rnorm(300)
      data <- data.frame(x, a = children[[kind]](x), b = children[[kind]](x))
      c(dag_check(dag, data)$p.value[1], dag_check(dag, data, linear = TRUE)$p.value[1])
    })
    # At the 5% level, more than 4 of 15 has a chance of 0.0006.
    expect_lte(sum(p[1, ] < 0.05), 4, label = kind)
    expect_gt(sum(p[2, ] < 0.05), 4, label = kind)
  }
  x <- stats::rnorm(300)
  expect_lt(least_p(text_graph("x y"), data.frame(x, y = x^2 + stats::rnorm(300))), 1e-6)
})

test_that("a fit is checked on its own data or others, but not among its exogenous variables", {
  set.seed(4)
  x <- dag_simulate(text_graph("a->b b->c c->d"), 80, coefficients = 1)
  target <- rep(c("d", NA), c(10, 70))
  x$d[1:10] <- stats::rnorm(10)
  fit <- dag_posterior(x, score_bge(),
    exogenous = c("a", "b"), interventions = target, tiers = list("c", "d"),
    forbidden = data.frame(from = c("a", "a", "b"), to = c("c", "d", "d"))
  )
  dag <- text_graph("a b->c c->d")
  wanted <- dag_check(dag, x, exogenous = c("a", "b"), interventions = target)
  expect_setequal(wanted$node, c("c", "d"))
  expect_equal(dag_check(fit), wanted)
  expect_equal(dag_check(dag_class(dag_best(fit)), x, interventions = target), wanted)
  expect_equal(dag_check(fit, x[-1, ]), dag_check(dag, x[-1, ], exogenous = c("a", "b")))
  expect_lt(least_p(dag, x), 1e-6)
  expect_error(dag_check(dag, x, exogenous = "c"), "parents", class = "exactmarkov_error_graph")
  expect_error(dag_check(dag), "data", class = "exactmarkov_error_data")
})

test_that("at the time limit the tests that are done are kept, and the rest count in Holm's", {
  set.seed(5)
  x <- data.frame(replicate(3, sample(letters, 2000, TRUE)))
  x$X2[1:100] <- x$X1[1:100]
  expect_warning(
    rows <- dag_check(text_graph("X1 X2 X3"), x, pairwise = TRUE, draws = 1e11, time_limit = 1),
    class = "exactmarkov_warning_time_limit"
  )
  expect_equal(is.na(rows$p.value), c(FALSE, TRUE, FALSE, TRUE, TRUE, TRUE))
  expect_equal(rows$p.adjusted[1], 3 * rows$p.value[1])
})
