test_that("simulated rows follow the sum over all DAGs, also under an intervention", {
  set.seed(1)
  fit <- dag_posterior(geared_cars, score_bdeu(4))
  for (do in list(NULL, list(gear = "5"))) {
    cells <- bdeu_predictive(fit, geared_cars, names(do), iss = 4)
    wanted <- cells$chance * (is.null(do) | cells$gear == "5")
    shares <- t(vapply(simulate(fit, 600, rows = 50, do = do), table, wanted)) / 50
    expect_within_errors(colMeans(shares), wanted, draws_std_error(shares))
  }
})

test_that("simulate() keeps the data's types, and treats its seed as stats does", {
  data <- data.frame(
    flag = mtcars$am > 0, text = letters[mtcars$gear], code = as.integer(mtcars$cyl),
    grade = ordered(mtcars$vs, labels = c("low", "high"))
  )
  fit <- dag_posterior(data, score_bdeu())
  set.seed(2)
  before <- .Random.seed
  rows <- simulate(fit, seed = 5)
  expect_identical(.Random.seed, before)
  expect_identical(lapply(rows, `[`, 0), lapply(data, `[`, 0))
  expect_equal(nrow(rows), 32)
  expect_identical(simulate(fit, seed = 5, threads = 3), rows)
  expect_identical(attr(simulate(fit, rows = 0), "seed"), before)
  expect_error(simulate(fit, rows = 1e9, memory = 1e9), class = "exactmarkov_error_limit")
})

test_that("imputations of a category follow the sum over all DAGs", {
  set.seed(3)
  data <- geared_cars[17:32, ]
  known <- data[-1, ]
  data$cyl[1] <- NA
  cells <- bdeu_predictive(dag_posterior(known, score_bdeu(4)), known, iss = 4)
  wanted <- proportions(joint_chances(cells, "cyl", data[1, -1]))
  fit <- dag_posterior(data, score_bdeu(4), na = "impute", precision = 0.03)
  sets <- unlist(replicate(4, dag_impute(fit, 100), simplify = FALSE), recursive = FALSE)
  expect_within_errors(c(table(vapply(sets, function(x) x$cyl[1], 0L))) / 400, wanted, 0.025)
  expect_equal(as.data.frame(sets[[1]][-1, ]), known, ignore_attr = "row.names")
})

test_that("imputations pool in mice, and undo the bias of the complete rows", {
  skip_if_not_installed("mice")
  set.seed(4)
  data <- data.frame(x = stats::rnorm(600))
  data$y <- replace(data$x + stats::rnorm(600), stats::runif(600) < stats::plogis(2 * data$x), NA)
  for (score in list(score_bge(), score_copula())) {
    fit <- dag_posterior(data, score, na = "impute", precision = 0.1)
    imputed <- mice::as.mids(dag_impute(fit, 20, format = "long"))
    expect_equal(imputed$data, data, ignore_attr = "row.names")
    pooled <- summary(mice::pool(with(imputed, stats::lm(y ~ 1))))
    expect_lt(abs(pooled$estimate), 3 * pooled$std.error)
    expect_lt(mean(data$y, na.rm = TRUE), -4 * pooled$std.error)
  }
  expect_error(dag_impute(dag_posterior(trees, score_bge())), class = "exactmarkov_error_missing")
})

test_that("on real data with gaps and odd shapes, the model's means are near the data's", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("survival")
  withr::local_seed(1)
  largest_gap <- function(data) {
    rows <- do.call(rbind, simulate(suppressMessages(dag_posterior(data)), 100, rows = 50))
    max(abs(colMeans(rows) - colMeans(data)) / vapply(data, sd, 1))
  }
  expect_lt(largest_gap(MASS::Boston[c("crim", "zn", "indus", "rm", "dis", "lstat")]), 0.5)
  expect_lt(largest_gap(survival::veteran[c("time", "age")]), 0.5)
})
