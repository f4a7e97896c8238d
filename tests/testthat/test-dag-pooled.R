imputations <- function(m = 3) {
  withr::local_seed(1)
  lapply(seq_len(m), function(i) {
    x <- datasets::trees
    x$Height[1:8] <- sample(x$Height, 8)
    cbind(x, big = factor(x$Girth + rnorm(31) > 13))
  })
}

test_that("every table is the mean over the imputations, with their spread as its error", {
  frames <- imputations()
  fits <- lapply(frames, dag_posterior, score_mixed())
  frames[[2]] <- rev(frames[[2]])
  pooled <- dag_posterior(frames, score_mixed())
  for (table in list(tidy, dag_edges, dag_ancestors, dag_parent_sets)) {
    key <- function(rows) do.call(paste, rows[setdiff(names(rows), c("probability", "std.error"))])
    rows <- table(pooled)
    each <- sapply(lapply(fits, table), function(one) one$probability[match(key(rows), key(one))])
    expect_equal(rows$probability, rowMeans(each))
    expect_equal(rows$std.error, apply(each, 1, sd) / sqrt(3))
  }
  expect_output(print(pooled), "3 imputations, whose model it inherits")

  set.seed(2)
  best <- dag_best(pooled)
  drawn <- dag_probability(pooled, function(dag) all(dag == best$adjacency), n = 6000)
  expect_lt(abs(drawn$probability - best$probability), 4 * sqrt(best$probability / 6000))
  expect_equal(count_draws(dag_sample(pooled, 2)), 2)
  effect <- function(fit) dag_effects(fit, "Height", "Volume")$estimate
  expect_equal(effect(pooled), mean(vapply(fits, effect, numeric(1))), tolerance = 0.1)
})

test_that("each imputation chooses its own models under the default score", {
  frames <- imputations(2)
  fits <- lapply(frames, dag_posterior)
  pooled <- dag_posterior(frames)
  expect_equal(as.matrix(pooled), (as.matrix(fits[[1]]) + as.matrix(fits[[2]])) / 2)
  set.seed(4)
  effect <- function(fit) dag_effects(fit, "Girth", "Volume")$estimate
  expect_equal(effect(pooled), mean(vapply(fits, effect, numeric(1))), tolerance = 0.1)
  expect_s3_class(dag_best(pooled), "exactmarkov_best")
})

test_that("sampled fits are pooled too, and a message is given once", {
  frames <- lapply(imputations(2), transform, big = factor(big, c(FALSE, TRUE, "never")))
  set.seed(3)
  said <- capture_messages(
    pooled <- dag_posterior(frames, method = "sample", precision = 0.03, chains = 2)
  )
  expect_length(said, 1)
  expect_lt(max(abs(pooled$edges - suppressMessages(dag_posterior(frames))$edges)), 0.06)
  expect_true(glance(pooled)$converged)
  expect_false(glance(dag_best(pooled))$is_proven)
})

test_that("mice's imputations are read", {
  skip_if_not_installed("mice")
  imputed <- mice::mice(airquality[1:4], m = 2, maxit = 1, printFlag = FALSE, seed = 1)
  frames <- lapply(1:2, mice::complete, data = imputed)
  expect_identical(dag_posterior(imputed), dag_posterior(frames))
})

test_that("lists that are not imputations of one data set are refused", {
  expect_error(dag_posterior(list(trees)), "two or more", class = "exactmarkov_error_argument")
  expect_error(dag_posterior(as.list(trees)), class = "exactmarkov_error_argument")
  others <- list(trees[-1, ], trees[-1], transform(trees, Height = Height > 75))
  for (other in others) {
    frames <- list(trees, other)
    expect_error(dag_posterior(frames), "Imputation 2", class = "exactmarkov_error_data")
  }
})
