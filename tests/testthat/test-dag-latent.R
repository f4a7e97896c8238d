impute <- function(x, ..., precision = 0.05) {
  suppressMessages(formula_fit(x, ..., na = "impute", precision = precision, chains = 2))
}

test_that("complete data give the exact answer", {
  expect_identical(impute(swiss), formula_fit(swiss))
})

test_that("imputing undoes the selection that dropping rows makes, and every verb works", {
  set.seed(1)
  x <- data.frame(a = rnorm(1000), b = rnorm(1000))
  x$c <- ifelse(x$a + x$b > 0.3, NA, 100 + 20 * x$a + 10 * rnorm(1000))
  adjacent <- function(fit) (fit$edges + t(fit$edges))["a", c("b", "c")]
  expect_gt(adjacent(suppressMessages(formula_fit(x, na = "drop")))[["b"]], 0.99)
  fit <- impute(x, tiers = list(NULL, "c"))
  expect_equal(round(adjacent(fit)), c(b = 0, c = 1))
  expect_output(print(fit), "Missing: 1.% of the values.*at\\s+random")
  expect_equal(as.list(glance(fit)[c("n_observations", "method", "converged")]), list(
    n_observations = 1000, method = "sample", converged = TRUE
  ))
  expect_identical(tidy(dag_best(fit)), tibble::tibble(from = "a", to = "c"))
  expect_equal(dag_ancestors(fit)$probability[1], 1)
  expect_equal(dag_probability(fit, function(dag) dag["a", "c"], n = 50)$probability, 1)
  effect <- dag_effects(unserialize(serialize(fit, NULL)), "a", "c", n = 1000)
  regression <- summary(lm(c ~ a, x))$coefficients["a", ]
  expect_lt(abs(effect$estimate - regression[[1]]), regression[[2]] / 2)
  expect_equal(effect$sd, regression[[2]], tolerance = 0.2)
})

test_that("the seed fixes the result, whatever the threads and the increasing transformation", {
  x <- transform(rock[1:3], area = replace(area, 1:5, NA))
  run <- function(x, threads) withr::with_seed(1, impute(x, score_copula(), threads = threads))
  fit <- run(x, 1)
  expect_identical(run(log(x), 2)$edges, fit$edges)
  expect_gt(dag_effects(fit, "area", "peri", n = 200)$prob_positive, 0.1)
})

test_that("a rare level is filled in as often as it occurs, under the mixed score", {
  set.seed(2)
  level <- runif(600) < 0.1
  x <- data.frame(f = factor(replace(level, 1:300, NA)), y = level + rnorm(600))
  fit <- impute(x)
  expect_output(print(fit), "discriminant analysis")
  filled <- engine_completed(fit, 200, engine_run(fit, NULL, 1, FALSE))$data
  share <- mean(vapply(filled, function(columns) mean(columns$f[1:300] == "TRUE"), numeric(1)))
  expect_equal(share, mean(level[-(1:300)]), tolerance = 0.2)
})

test_that("what cannot be imputed or ranked is refused by name", {
  x <- airquality[1:4]
  refused <- function(code, message, kind) {
    expect_error(code, message, class = paste0("exactmarkov_error_", kind))
  }
  refused(dag_posterior(x), "impute", "missing")
  refused(impute(transform(x, Wind = replace(Wind, 1, Inf))), "Wind", "missing")
  refused(impute(x, interventions = ifelse(is.na(x$Ozone), NA, "Ozone")), "Ozone", "missing")
  refused(impute(x, method = "exact"), "no exact sum", "argument")
  refused(impute(cbind(x, hot = x$Temp > 80), score_bic()), "score_mixed", "score")
  refused(impute(cbind(x, n = 1e7), counts = "n"), "420,000,000 rows", "limit")
  sparse <- transform(x, Wind = replace(Wind, -(1:4), NA))
  refused(impute(sparse, score_bic()), "Wind has 4", "missing")
  refused(local_scores(x, na = "impute"), "dag_posterior", "argument")
  refused(local_scores(rock, score_copula()), "dag_posterior", "argument")
  refused(dag_posterior(iris, score_copula()), "Species.*score_mixed", "column")
})

test_that("columns that are never seen together, or a lack of time, draw a warning", {
  set.seed(3)
  x <- transform(trees, Girth = replace(Girth, c(TRUE, FALSE, FALSE), NA))
  expect_warning(impute(x, time_limit = 1e-3), class = "exactmarkov_warning_convergence")
  x$Height[!is.na(x$Girth)] <- NA
  expect_warning(impute(x), "Girth and Height", class = "exactmarkov_warning_unseen_pair")
})

test_that("a score that declares no model for missing values is refused", {
  score <- new_score("bdeu", "Some score", "categorical", iss = 1)
  x <- data.frame(a = c(NA, 1, 2, 2), b = c(1, 1, 2, 2))
  expect_error(impute(x, score), "no model", class = "exactmarkov_error_score")
})

test_that("features that the data can hardly move are marked", {
  set.seed(5)
  x <- data.frame(a = seq_len(200) <= 3, b = seq_len(200) > 197, u = rnorm(200), v = rnorm(200))
  fit <- impute(x, score_copula(), precision = 0.1)
  rows <- tidy(fit)
  rows <- rows[rows$feature == "adjacency", ]
  is_marked <- rlang::set_names(rests_on_prior(fit, rows), paste(rows$node1, rows$node2))
  expect_equal(is_marked[c("a b", "u v")], c("a b" = TRUE, "u v" = FALSE))
  expect_equal(shown_share(c(0, 1), c(1, 1)), 2 / pi)
})
