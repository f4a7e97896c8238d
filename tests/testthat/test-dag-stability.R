# The mean and the standard error of tidy()'s probabilities over the halves that a seed gives.
by_hand <- function(fit, counts, n, fit_half) {
  key <- function(rows) paste(rows$node1, rows$node2, rows$child)
  p <- replicate(n, {
    rows <- tidy(fit_half(stats::rbinom(length(counts), counts, 0.5)))
    rows$probability[match(key(tidy(fit)), key(rows))]
  })
  list(stability = rowMeans(p), stability.std.error = apply(p, 1, stats::sd) / sqrt(n))
}

test_that("stability is the mean over halves, under the fit's prior, constraints and targets", {
  target <- rep(c("Education", NA), c(12, 35))
  fit_rows <- function(kept) {
    dag_posterior(swiss[kept > 0, 1:4], score_bge(), prior_uniform(),
      tiers = list(NULL, "Fertility"), interventions = target[kept > 0]
    )
  }
  fit <- fit_rows(rep(1, 47))
  rows <- withr::with_seed(1, dag_stability(fit, n = 5))
  expect_equal(rows[names(tidy(fit))], tidy(fit))
  wanted <- withr::with_seed(1, by_hand(fit, rep(1, 47), 5, fit_rows))
  expect_equal(as.list(rows[names(wanted)]), wanted, tolerance = 1e-4)
  expect_identical(withr::with_seed(1, dag_stability(fit, n = 5, threads = 3)), rows)
})

test_that("frequencies are halved by observation, and the default score chooses afresh", {
  cells <- as.data.frame(HairEyeColor)
  fit_cells <- function(counts) dag_posterior(replace(cells, "Freq", counts), counts = "Freq")
  fit <- fit_cells(cells$Freq)
  rows <- withr::with_seed(2, dag_stability(fit, n = 4))
  wanted <- withr::with_seed(2, by_hand(fit, cells$Freq, 4, fit_cells))
  expect_equal(rows$stability, wanted$stability, tolerance = 1e-4)
})

test_that("an edge that rests on one row is sure but not stable", {
  set.seed(3)
  x <- dag_simulate(text_graph("a->b c d"), 200, coefficients = 1)
  x[1, c("c", "d")] <- 20
  rows <- dag_stability(dag_posterior(x, score_bge()), n = 30)[1:2, ]
  expect_gt(min(rows$probability), 0.99)
  expect_gt(rows$stability[rows$node1 == "a"], 0.99)
  expect_lt(rows$stability[rows$node1 == "c"], 0.8)
})

test_that("sampled, latent and pooled fits are stable on a clear graph", {
  set.seed(4)
  x <- dag_simulate(text_graph("a->c b->c"), 300, coefficients = 1)
  filled <- function(value) transform(x, a = replace(a, 1:10, value))
  fits <- list(
    dag_posterior(x, score_bge(), method = "sample", precision = 0.05),
    dag_posterior(filled(NA), na = "impute", precision = 0.05),
    dag_posterior(list(x, filled(0)), score_bge(), v_structures = FALSE)
  )
  for (fit in fits) {
    rows <- dag_stability(fit, n = 2)
    expect_gt(min(rows$stability[rows$node2 == "c" & is.na(rows$child)]), 0.95)
    expect_lt(sum(rows$stability[rows$probability < 0.01]), 0.1)
  }
})

test_that("a rare value stays in each half, and what cannot be fitted is named", {
  set.seed(5)
  rare <- cbind(trees[1:2], flag = seq_len(31) == 7)
  expect_false(anyNA(expect_silent(dag_stability(dag_posterior(rare), n = 6))$stability))
  few <- dag_posterior(cbind(trees[1], nearly = trees$Girth + 1:31 %in% 1), score_bic())
  expect_condition(dag_stability(few, n = 20), "could not be fitted")
  path <- withr::local_tempfile()
  write_local_scores(local_scores(trees, score_bge()), path)
  expect_error(dag_stability(dag_posterior(read_local_scores(path))), "no rows")
  fit <- dag_posterior(trees, score_bge())
  expect_warning(dag_stability(fit, n = 1e5, time_limit = 1), "Only", class = "exactmarkov_warning")
  expect_error(dag_stability(fit, time_limit = 1e-9), class = "exactmarkov_error_time_limit")
})
