test_that("queries on categories are sums over all DAGs, which only evidence weights", {
  set.seed(1)
  fit <- dag_posterior(geared_cars, score_bdeu(4))
  asked <- list(
    list(), list(given = list(gear = 5)), list(do = list(gear = "5")),
    list(given = list(vs = 1), do = list(gear = 3))
  )
  for (each in asked) {
    cells <- bdeu_predictive(fit, geared_cars, names(each$do), iss = 4)
    wanted <- proportions(joint_chances(cells, "cyl", c(each$given, each$do)))
    rows <- dag_query(fit, "cyl", given = each$given, do = each$do, n = 4000)
    expect_equal(rows$level, names(wanted))
    expect_within_errors(rows$estimate, wanted, rows$std.error)
  }
})

test_that("the interval is that of the parameters, with the evidence as one more observation", {
  set.seed(2)
  counts <- as.table(matrix(c(5, 1, 2, 3), 2, dimnames = list(x = 1:2, y = 1:2)))
  fit <- dag_posterior(counts, score_bdeu(4))
  # Both directions of the edge give the saturated model.
  joined <- sum(as.matrix(fit))
  row <- dag_query(fit, "y", given = list(x = 2), level = 0.8, n = 20000)[2, ]
  ends <- c(row$conf.low, row$conf.high)
  below <- joined * stats::pbeta(ends, 3 + 1, 1 + 1) +
    (1 - joined) * stats::pbeta(ends, 5 + 2, 6 + 2)
  expect_within_errors(below, c(0.1, 0.9), 0.003)
})

test_that("means and ranges of numbers are sums over all DAGs", {
  set.seed(3)
  data <- swiss[1:30, c("Fertility", "Agriculture", "Examination")]
  fit <- dag_posterior(data, score_bge())
  grid <- expand.grid(lapply(data[1:2], value_grid))
  middle <- colMeans(data)
  for (verb in c("given", "do")) {
    density <- bge_predictive(
      fit, data, cbind(grid, Examination = 28), if (verb == "do") "Examination"
    )
    ask <- function(range, ...) {
      known <- list(given = range)
      known[[verb]] <- c(known[[verb]], list(Examination = 28))
      dag_query(fit, "Fertility", given = known$given, do = known$do, ...)
    }
    row <- ask(NULL)
    expect_within_errors(row$estimate, stats::weighted.mean(grid$Fertility, density), row$std.error)
    density <- density * (grid$Agriculture > middle[2])
    row <- ask(list(Agriculture = c(middle[[2]], Inf)), breaks = middle[[1]])[2, ]
    wanted <- stats::weighted.mean(grid$Fertility > middle[1], density)
    expect_within_errors(row$estimate, wanted, row$std.error)
  }
})

test_that("the standard error is the spread of the estimate between runs", {
  set.seed(4)
  fit <- dag_posterior(trees, score_bge())
  runs <- replicate(40, {
    unlist(dag_query(fit, "Height", given = list(Volume = c(50, Inf)), n = 50)[c(3, 6)])
  })
  expect_equal(mean(runs[2, ]) / stats::sd(runs[1, ]), 1, tolerance = 0.3)
})

test_that("rare evidence is reached, and evidence out of reach is refused", {
  set.seed(5)
  data <- data.frame(f = factor(rep(1:2, 5000)), a = stats::rnorm(10000))
  data$b <- data$a + stats::rnorm(10000)
  data$c <- data$b + stats::rnorm(10000, sd = 0.2)
  simulated <- fit_of_dag(data, "a->b b->c f->c", score_mixed())
  exact <- dag_query(fit_of_dag(data, "a->b b->c", score_mixed()), "a", given = list(c = 8))
  row <- dag_query(simulated, "a", given = list(c = 8, f = 1), n = 20)
  expect_within_errors(row$estimate, exact$estimate, row$std.error + exact$std.error)
  expect_lt(row$std.error, 0.15 * stats::sigma(stats::lm(a ~ c, data)))
  expect_error(
    dag_query(simulated, "a", given = list(c = 30, f = 1), n = 20), "c and f",
    class = "exactmarkov_error_evidence"
  )
})

test_that("exogenous variables keep their joint distribution", {
  set.seed(6)
  data <- data.frame(a = stats::runif(2000) < 0.5, x = stats::runif(2000) < 0.5)
  data$b <- xor(data$a, stats::runif(2000) < 0.1)
  data$y <- stats::runif(2000) < 0.1 + 0.8 * data$x * (data$a == data$b)
  fit <- fit_of_dag(data, "a->y b->y x->y", score_bdeu(), exogenous = c("a", "b"))
  expect_within_errors(dag_query(fit, "y", do = list(x = TRUE), n = 100)$estimate[2], 0.82, 0.012)
  row <- dag_query(fit, "b", given = list(a = TRUE), n = 400)[2, ]
  wanted <- stats::binom.test(sum(data$a & data$b), sum(data$a))
  expect_within_errors(unlist(row[3:5]), c(wanted$estimate, wanted$conf.int), 0.0012)
  rows <- simulate(fit, rows = 5000)
  expect_within_errors(mean(rows$a == rows$b), mean(data$a == data$b), 0.008)
})

test_that("unusable queries are named", {
  fit <- dag_posterior(iris, score_mixed())
  refused <- function(kind, text, ...) {
    expect_error(
      dag_query(fit, "Sepal.Width", ..., n = 20), text, class = paste0("exactmarkov_error_", kind)
    )
  }
  refused("unknown_node", "Species", given = list(species = "setosa"))
  refused("level", "rose", do = list(Species = "rose"))
  refused("column", "Petal.Width", given = list(Petal.Width = "wide"))
  refused("argument", "names each", given = list("setosa"))
  refused("argument", "one value", do = list(Petal.Width = 1:2))
  refused("argument", "one value", given = list(Species = NA))
  refused("argument", "lower to a higher", given = list(Petal.Width = 2:1))
  refused("argument", "both", given = list(Petal.Width = 1), do = list(Petal.Width = 1))
  refused("argument", "cannot also", given = list(Sepal.Width = 1))
  refused("argument", "increasing", breaks = 3:2)
  huge <- list(Petal.Width = c(1e3, Inf), Species = "setosa")
  refused("evidence", "on Petal.Width is", given = huge)
})

test_that("under the default score, curves and logistic regressions are followed", {
  set.seed(7)
  data <- data.frame(a = stats::rnorm(3000))
  data$b <- data$a + data$a^2 / 2 + stats::rnorm(3000)
  data$c <- stats::runif(3000) < stats::plogis(data$b - 1)
  fit <- fit_of_dag(data, "a->b b->c", score_auto())
  noise <- stats::qnorm(stats::ppoints(200))
  risk <- function(a) rowMeans(stats::plogis(outer(a + a^2 / 2 - 1, noise, "+")))
  row <- dag_query(fit, "c", do = list(a = -2), n = 100)[2, ]
  expect_within_errors(row$estimate, risk(-2), (row$conf.high - row$conf.low) / 4)
  expect_lt(row$conf.high - row$conf.low, 0.15)
  chances <- predict(fit, data.frame(a = c(-1, 1)), "c", type = "prob")
  expect_within_errors(chances$.pred_TRUE, risk(c(-1, 1)), 0.012)
  effect <- utils::tail(dag_effects(fit, "a", "c", n = 50), 1)
  expect_within_errors(effect$estimate, mean(risk(noise + 0.01) - risk(noise)) / 0.01, 0.006)
})
