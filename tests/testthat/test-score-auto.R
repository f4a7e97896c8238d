test_that("data that break the linear normal model get no false edge", {
  set.seed(1)
  n <- 4000
  expect_chain(dag_posterior(exp(chain_data(n))))
  expect_chain(dag_posterior(chain_data(n, function(x) tanh(2 * x))))
  expect_chain(dag_posterior(chain_data(n, noise = function(n) rgamma(n, 3) / 2)))
  expect_chain(dag_posterior(as.data.frame(lapply(chain_data(n), findInterval, -1:1))))
  expect_chain(dag_posterior(chain_data(200, noise = function(n) rnorm(n, sd = 0.02))))
  z <- rnorm(n)
  rare <- function() runif(n) < plogis(3 * z - 3)
  expect_chain(dag_posterior(data.frame(a = rare(), b = z, c = rare(), d = rnorm(n))))
  counts <- function() rpois(n, exp(z))
  expect_chain(dag_posterior(data.frame(a = counts(), b = z, c = counts(), d = rnorm(n))))
})

test_that("parents that matter only together are found", {
  set.seed(2)
  x <- data.frame(a = runif(1000) < 0.5, b = runif(1000) < 0.5, u = rnorm(1000), v = rnorm(1000))
  x$y <- runif(1000) < ifelse(x$a == x$b, 0.7, 0.3)
  x$w <- x$u * x$v + rnorm(1000)
  edges <- as.matrix(dag_posterior(x, tiers = list(NULL, c("y", "w"))))
  expect_gt(min(edges[c("a", "b"), "y"], edges[c("u", "v"), "w"]), 0.99)
})

test_that("a regression finds the parents of a category that a table cannot", {
  set.seed(3)
  x <- as.data.frame(matrix(runif(8 * 600) < 0.5, 600))
  x$y <- runif(600) < plogis(1.5 * (rowSums(x) - 4))
  fit <- dag_posterior(x, tiers = list(NULL, "y"))
  expect_gt(min(as.matrix(fit)[1:8, "y"]), 0.99)
  expect_lt(min(as.matrix(dag_posterior(x, score_bdeu(), tiers = list(NULL, "y")))[1:8, "y"]), 0.5)
  expect_equal(dag_models(fit)$family[9], "logistic")
})

test_that("plain data get an equivalent score, and exact directions", {
  set.seed(4)
  fit <- dag_posterior(chain_data(500))
  expect_equal(dag_models(fit)$model, rep("normal", 4))
  expect_equal(glance(fit)$max_std_error, 0)
  expect_equal(as.matrix(fit)["a", "b"], 1 / 3, tolerance = 0.1)
})

test_that("dag_models() and the printout say what was chosen", {
  set.seed(5)
  x <- data.frame(a = rnorm(1000), g = gl(3, 1, 1000))
  x$curve <- x$a^2 + rnorm(1000)
  x$slopes <- c(2, -2, 0)[x$g] * x$a + rnorm(1000)
  x$spread <- exp(x$a / 2) * rnorm(1000)
  x$yes <- x$a + rlogis(1000) > 0
  fit <- dag_posterior(x, exogenous = c("a", "g"))
  rows <- dag_models(fit)
  expect_equal(rows$model[3:6], c(
    "normal, curved", "normal, with interactions", "normal, uneven spread", "logistic"
  ))
  expect_output(print(fit), "Models: 4 normal, 1 logistic, 1 table; 1 curved")
  expect_equal(dag_models(dag_posterior(Titanic, score_bdeu()))$family, rep("table", 4))
})

test_that("no result depends on the seed, the threads, the units or the order", {
  set.seed(6)
  x <- chain_data(500, function(x) sin(1.5 * x))
  before <- .Random.seed
  fit <- dag_posterior(x, threads = 1)
  expect_identical(.Random.seed, before)
  set.seed(7)
  expect_identical(as.matrix(dag_posterior(x, threads = 2)), as.matrix(fit))
  other <- dag_posterior(1e6 - 1e3 * x[500:1, 4:1])
  pairs <- t(combn(names(x), 2))
  expect_equal(
    adjacency_of(other, pairs[, 1], pairs[, 2]), adjacency_of(fit, pairs[, 1], pairs[, 2]),
    tolerance = 1e-3
  )
})

test_that("counts stand for repeated rows, and an experiment's rows leave its target's model", {
  set.seed(8)
  x <- chain_data(300, abs)
  times <- sample(2, 300, TRUE)
  expect_equal(
    local_scores(cbind(x, times), counts = "times")$log_scores,
    local_scores(x[rep(1:300, times), ])$log_scores,
    tolerance = 1e-4
  )
  x <- chain_data(600, function(x) tanh(2 * x))
  x$b[1:300] <- 2
  x$c[1:300] <- tanh(2 * 2) + 0.7 * rnorm(300)
  fit <- dag_posterior(x, interventions = rep(c("b", NA), each = 300))
  expect_chain(fit)
  expect_gt(as.matrix(fit)["b", "c"], 0.99)
})

test_that("chains sample the posterior that the sum gives", {
  set.seed(9)
  x <- chain_data(80, function(x) x^2 / 2)
  x$e <- x$d + rnorm(80) > 0
  exact <- dag_posterior(x)
  sampled <- dag_posterior(x, method = "sample", precision = 0.02)
  errors <- sqrt(exact$edge_errors^2 + sampled$edge_errors^2)
  expect_true(all(abs(as.matrix(sampled) - as.matrix(exact)) <= 4 * errors))
})

test_that("with missing values, skewed, rated and binary columns get no false edge", {
  set.seed(10)
  x <- chain_data(1500)
  fit_with_missing <- function(x) {
    x[-1] <- lapply(x[-1], function(column) replace(column, runif(length(column)) < 0.1, NA))
    dag_posterior(x, na = "impute", precision = 0.05)
  }
  skewed <- fit_with_missing(exp(x))
  expect_chain(skewed)
  expect_equal(dag_models(skewed)$transformed, rep(1, 4))
  completed <- dag_impute(skewed, 2)[[1]]
  is_missing <- is.na(skewed$problem$data$columns$b)
  expect_equal(completed$b[!is_missing], exp(x$b)[!is_missing])
  expect_gt(cor(rank(completed$b[is_missing]), rank(x$b[is_missing])), 0.5)

  rated <- fit_with_missing(as.data.frame(lapply(x, findInterval, -1:1)))
  expect_chain(rated)
  expect_setequal(dag_impute(rated, 2)[[1]]$b, 0:3)
  expect_chain(fit_with_missing(transform(x, c = c > 0, d = d > 0)))
})

test_that("ratings with few missing values are summed over, and are right where dropping is not", {
  set.seed(12)
  n <- 20000
  whole <- data.frame(a = rnorm(n), b = rnorm(n))
  whole$c <- whole$a + rnorm(n)
  whole$d <- whole$c + rnorm(n)
  whole[] <- lapply(whole, findInterval, -1:1)
  x <- transform(whole, c = replace(c, a + b > 4 & runif(n) < 0.6, NA))
  expect_gt(sum(as.matrix(suppressMessages(dag_posterior(x, na = "drop")))[1:2, 1:2]), 0.99)
  fit <- dag_posterior(x, na = "impute")
  expect_identical(glance(fit)$method, "exact")
  expect_identical(glance(fit)$n_observations, glance(dag_posterior(whole))$n_observations)
  expect_lt(max(abs(as.matrix(fit) - as.matrix(dag_posterior(whole)))), 0.1)
  filled <- dag_impute(fit, 2)[[1]]
  expect_equal(table(filled$c[!is.na(x$c)]), table(x$c), ignore_attr = TRUE)
  expect_lt(abs(mean(filled$c) - mean(whole$c)), 0.02)
})

test_that("the default limit on parents changes no answer, under any score", {
  set.seed(11)
  x <- as.data.frame(matrix(rnorm(300 * 14), 300))
  x$y <- rowSums(x[1:8]) + rnorm(300)
  for (score in list(NULL, score_bge())) {
    fit <- function(...) as.matrix(dag_posterior(x, score, v_structures = FALSE, ...))
    expect_lt(max(abs(fit() - fit(max_parents = Inf))), 0.01)
  }
  expect_warning(
    dag_posterior(x[c(1:8, 15)], tiers = list(NULL, "y"), max_parents = 5),
    class = "exactmarkov_warning_max_parents"
  )
})

test_that("bad requests name their cause", {
  expect_error(score_auto("shape"), class = "rlib_error_dots_nonempty")
  expect_error(score_auto(directions = "both"), "must be one of")
  expect_error(
    dag_posterior(transform(swiss, twice = 2 * Fertility)), "twice",
    class = "exactmarkov_error_collinear"
  )
  expect_error(dag_posterior(swiss, memory = 1e4), class = "exactmarkov_error_limit")
  fit <- dag_posterior(transform(trees, tall = Height > 75))
  fit$problem$score$prepared$anchors <- 1e9
  expect_error(simulate(fit), "damaged", class = "exactmarkov_error_input")
})
