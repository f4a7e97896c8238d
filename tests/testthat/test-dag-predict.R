provinces <- swiss[1:30, c("Fertility", "Agriculture", "Examination")]

test_that("class probabilities are sums over all DAGs, whatever a row lacks", {
  set.seed(1)
  fit <- dag_posterior(geared_cars, score_bdeu())
  cells <- bdeu_predictive(fit, geared_cars)
  new <- data.frame(vs = c("1", NA, "0", NA), gear = c(4, 5, NA, NA), cyl = c("4", "8", "6", NA))
  joint <- t(vapply(1:4, function(i) {
    joint_chances(cells, "cyl", Filter(Negate(is.na), new[i, 1:2]))
  }, numeric(3)))
  found <- predict(fit, new, "cyl", type = "prob", n = 10000)
  expect_named(found, c(".pred_4", ".pred_6", ".pred_8"))
  expect_within_errors(as.matrix(found), joint / rowSums(joint), 0.001)
  expect_equal(predict(fit, new, "cyl")$.pred_class, factor(c(4, 6, 8)[max.col(joint)], c(4, 6, 8)))
  own <- joint[cbind(1:3, c(1, 3, 2))]
  density <- function(...) predict(fit, new, ..., type = "log_density", n = 10000)[[1]]
  expect_equal(density("cyl"), c(log(own / rowSums(joint)[1:3]), NA), tolerance = 0.005)
  expect_equal(density(), c(log(own), 0), tolerance = 0.005)
})

test_that("a number's mean, interval and density are those of a mixture of t's over all DAGs", {
  set.seed(2)
  fit <- dag_posterior(provinces, score_bge())
  grid <- value_grid(provinces$Agriculture)
  step <- diff(grid[1:2])
  for (examination in c(30, NA)) {
    new <- data.frame(Fertility = 62, Examination = examination, Agriculture = grid[55])
    others <- if (is.na(examination)) value_grid(provinces$Examination) else examination
    rows <- expand.grid(Agriculture = grid, Examination = others, Fertility = 62)
    chances <- proportions(rowSums(matrix(bge_predictive(fit, provinces, rows), length(grid))))
    found <- predict(fit, new, "Agriculture", level = 0.8, n = 20000)
    ends <- stats::approx(cumsum(chances), grid + step / 2, c(0.1, 0.9), ties = "ordered")$y
    expect_within_errors(unlist(found), c(sum(grid * chances), ends), c(0.08, 0.2, 0.2))
    density <- predict(fit, new, "Agriculture", type = "log_density", n = 20000)[[1]]
    expect_within_errors(density, log(chances[55] / step), 0.004)
  }
  whole <- predict(fit, swiss[31:33, ], type = "log_density", n = 20000)[[1]]
  expect_within_errors(whole, log(bge_predictive(fit, provinces, swiss[31:33, ])), 0.01)
})

test_that("under BIC an interval is lm()'s, in each configuration", {
  set.seed(3)
  data <- transform(mtcars, am = factor(am))
  fit <- fit_of_dag(data, "am->mpg wt->mpg", score_bic())
  found <- predict(fit, data.frame(am = 1, wt = 3), "mpg", level = 0.9, n = 20000)
  line <- stats::lm(mpg ~ wt, data[data$am == 1, ])
  wanted <- stats::predict(line, data.frame(wt = 3), interval = "prediction", level = 0.9)
  expect_within_errors(unlist(found), c(wanted), c(0.007, 0.04, 0.04))
})

test_that("under the mixed score a category is predicted by discriminant analysis", {
  skip_if_not_installed("MASS")
  set.seed(4)
  data <- data.frame(kind = factor(sample(3, 20000, TRUE, 1:3)))
  data$x <- stats::rnorm(20000, c(0, 2, 1)[data$kind])
  new <- data.frame(x = c(-1, 1, 3))
  wanted <- stats::predict(MASS::lda(kind ~ x, data), new)$posterior
  for (dag in c("x->kind", "kind->x")) {
    found <- predict(fit_of_dag(data, dag, score_mixed()), new, "kind", type = "prob")
    expect_within_errors(as.matrix(found), wanted, 0.001)
  }
})

test_that("simulation finds a number from a child that pins it down, as algebra does", {
  set.seed(5)
  data <- data.frame(f = factor(rep(1:2, 1000)), a = stats::rnorm(2000))
  data$b <- data$a + stats::rnorm(2000)
  new <- data.frame(f = "1", c = c(0.3, 5))
  for (noise in c(1, 1e-3)) {
    data$c <- data$b + stats::rnorm(2000, sd = noise)
    simulated <- fit_of_dag(data, "a->b b->c f->c", score_mixed())
    exact <- fit_of_dag(data, "a->b b->c", score_mixed())
    expect_within_errors(
      as.matrix(predict(simulated, new, "a", level = 0.5)),
      as.matrix(predict(exact, new, "a", level = 0.5)), 0.05
    )
  }
})

test_that("unknown exogenous variables come from the rows that match the known ones", {
  set.seed(6)
  data <- data.frame(a = stats::rnorm(2000))
  data$b <- data$a + stats::rnorm(2000, sd = 0.3)
  data$y <- data$b + stats::rnorm(2000, sd = 0.3)
  fit <- fit_of_dag(data, "a->y b->y", score_bge(), exogenous = c("a", "b"))
  expect_within_errors(predict(fit, data.frame(a = c(-1, 1)), "y")$.pred, c(-1, 1), 0.05)
  expect_within_errors(predict(fit, data.frame(y = 1), "a")$.pred, 1 / 1.18, 0.03)
  expect_error(predict(fit, data, "a", type = "log_density"), "exogenous")
})

test_that("the copula predicts on the scale of the data", {
  set.seed(7)
  z <- stats::rnorm(500)
  data <- data.frame(pay = exp(z), is_high = z + stats::rnorm(500) > 0.5)
  fit <- dag_posterior(data, score_copula(), precision = 0.1)
  chances <- predict(fit, data.frame(pay = exp(c(-1, 1))), "is_high", type = "prob")
  expect_within_errors(chances$.pred_TRUE, stats::pnorm(c(-1.5, 0.5)), 0.025)
  pay <- predict(fit, data.frame(is_high = c(FALSE, TRUE)), "pay", level = 0.5)
  quartiles <- do.call(rbind, tapply(data$pay, data$is_high, stats::quantile, c(0.25, 0.75)))
  wanted <- cbind(tapply(data$pay, data$is_high, mean), quartiles)
  expect_within_errors(log(as.matrix(pay) / wanted), 0, 0.04)
  density <- predict(fit, data[1:9, ], "is_high", type = "log_density")[[1]]
  high <- predict(fit, data[1:9, ], "is_high", type = "prob")$.pred_TRUE
  expect_within_errors(exp(density), ifelse(data$is_high[1:9], high, 1 - high), 0.004)
  expect_error(predict(fit, data, "pay", type = "log_density"), class = "exactmarkov_error_score")
})

test_that("a seed fixes a row's prediction, whatever the threads, the memory and the other rows", {
  fit <- dag_posterior(iris, score_mixed())
  new <- iris[c(1, 60, 120), ]
  new$Species[2] <- new$Petal.Width[3] <- NA
  seeded <- function(rows, ...) {
    withr::with_seed(1, predict(fit, new[rows, ], "Petal.Length", level = 0.9, n = 50, ...))
  }
  all <- seeded(1:3, threads = 1)
  expect_identical(seeded(1:3, threads = 3, memory = 1e6), all)
  expect_equal(seeded(2), all[2, ])
  expect_equal(seeded(integer()), all[0, ])
})

test_that("augment() adds predictions to new rows, or to the fit's own", {
  fit <- dag_posterior(iris, score_mixed())
  rows <- augment(fit, node = "Species", n = 20)
  expect_equal(as.data.frame(rows[1:5]), iris)
  expect_named(rows[-(1:5)], paste0(".pred_", c("class", levels(iris$Species))))
  expect_gt(mean(rows$.pred_class == iris$Species), 0.95)
  rows <- augment(fit, newdata = cbind(id = 1:2, iris[1:2, ]), node = "Sepal.Width", level = 0.5)
  expect_named(rows, c("id", names(iris), ".pred", ".pred_lower", ".pred_upper", ".resid"))
  expect_equal(rows$.resid, rows$Sepal.Width - rows$.pred)
})

test_that("unusable rows and requests are named", {
  fit <- dag_posterior(iris, score_mixed())
  refused <- function(kind, text, rows = iris, ..., node = "Sepal.Width") {
    expect_error(predict(fit, rows, node, ...), text, class = paste0("exactmarkov_error_", kind))
  }
  refused("level", "rose", data.frame(Species = "rose"))
  refused("column", "Petal.Width", data.frame(Petal.Width = "1"))
  refused("column", "infinite", data.frame(Petal.Width = Inf))
  refused("column", "no values of", iris[5], type = "log_density")
  refused("unknown_node", "Species", node = "species")
  refused("unknown_node", "Petal.Width", data.frame(Species = "setosa", petal.width = 1))
  refused("unknown_node", "mpg", mtcars)
  refused("argument", "node", node = NULL)
  refused("argument", "is a number", type = "prob")
  refused("argument", "level", node = "Species", level = 0.9)
  refused("argument", "newdata", 1:3)
  refused("limit", "rows need", n = 2, memory = 1e4)
  refused("time_limit", "time_limit", iris[rep(1:150, 200), 1:2], n = 2000, time_limit = 0.1)
})

test_that("fits saved by earlier releases predict", {
  set.seed(8)
  stored <- function(...) readRDS(test_path("fixtures", ...))
  old <- stored("format-1", "posterior.rds")
  expect_error(predict(old, swiss, "Fertility"), "no data", class = "exactmarkov_error_data")
  expect_gt(stats::cor(augment(old, swiss, node = "Fertility")$.pred, swiss$Fertility), 0.7)
  expect_named(simulate(old, data = swiss), old$nodes)
  for (name in c("posterior", "sampled", "imputed", "pooled", "copula")) {
    fit <- stored("format-2", paste0(name, ".rds"))
    rows <- simulate(fit, rows = 2)
    expect_false(anyNA(predict(fit, rows, fit$nodes[1], n = 20)))
    expect_false(anyNA(dag_query(fit, fit$nodes[1], do = rows[1, 2], n = 20)$estimate))
    expect_setequal(dag_experiments(fit, n = 20)$node, fit$nodes)
  }
})
