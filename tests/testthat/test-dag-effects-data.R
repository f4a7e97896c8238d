seeded_effects <- function(fit, ...) withr::with_seed(1, tidy(graph_method(fit, ..., n = 100)))

through_file <- function(scores, ...) {
  file <- withr::local_tempfile()
  write_local_scores(scores, file)
  formula_fit(read_local_scores(file), ...)
}

test_that("a fit from a score file takes the data, and checks them", {
  other <- "exactmarkov_error_data"
  fit <- through_file(local_scores(swiss, score_bge()))
  expect_error(graph_method(fit), "from a file", class = other)
  expect_equal(seeded_effects(fit, data = swiss[47:1, 6:1]), seeded_effects(formula_fit(swiss)))
  expect_error(graph_method(fit, data = swiss[-1, ]), "does not give", class = other)
  expect_error(
    graph_method(fit, data = transform(swiss, Catholic = rev(Catholic))), "Catholic", class = other
  )
  expect_error(
    graph_method(fit, data = swiss[-1]), "Fertility", class = "exactmarkov_error_unknown_node"
  )

  fit <- through_file(local_scores(Titanic, score_bdeu(10)))
  expect_error(graph_method(fit, data = Titanic), "another score", class = other)
  expect_equal(
    seeded_effects(fit, data = as.data.frame(Titanic), counts = "Freq", score = score_bdeu(10)),
    seeded_effects(formula_fit(Titanic, score_bdeu(10)))
  )
  expect_warning(
    seeded_effects(fit, data = Titanic, score = score_bdeu(2)), class = "exactmarkov_warning_data"
  )
})

test_that("a file of the default score takes the data too", {
  path <- withr::local_tempfile()
  write_local_scores(local_scores(iris), path)
  fit <- dag_posterior(read_local_scores(path), score_auto())
  predicted <- function(fit, ...) withr::with_seed(1, predict(fit, iris[1:3, ], "Sepal.Width", ...))
  expect_equal(predicted(fit, data = iris), predicted(dag_posterior(iris)))
  expect_error(predicted(fit, data = iris[-(1:20), ]), "not give", class = "exactmarkov_error_data")
})

test_that("a file may be rounded, and hold a prior on the number of parents", {
  scores <- local_scores(swiss, score_bge())
  scores$log_scores <- lapply(family_log_weights(scores, prior_fair()), round, 4)
  fit <- through_file(scores, prior = prior_uniform())
  expect_equal(
    seeded_effects(fit, data = swiss)[1:8, ], seeded_effects(formula_fit(swiss))[1:8, ]
  )
})

test_that("a fit saved in format 1 takes the data, and checks them", {
  old <- readRDS(test_path("fixtures", "format-1", "posterior.rds"))
  expect_error(graph_method(old), "no data", class = "exactmarkov_error_data")
  expect_equal(seeded_effects(old, data = swiss), seeded_effects(formula_fit(swiss[old$nodes])))
  expect_error(
    graph_method(old, data = swiss[1:40, ]), "40 complete rows", class = "exactmarkov_error_data"
  )
  expect_equal(nrow(dag_blanket(old, "Fertility", n = 10)), 3)
  expect_s3_class(dag_consensus(old), "exactmarkov_consensus")
  expect_true(all(is.na(tidy(summary(old))$sign)))
})

test_that("the interventions and unused levels of a fit without data are found again", {
  data <- transform(
    mtcars[c("am", "vs", "gear")], gear = factor(gear, 2:5), am = am > 0, vs = vs > 0
  )
  target <- rep(c("vs", NA), c(8, 24))
  for (keep in c(TRUE, FALSE)) {
    fit <- bare <- suppressMessages(formula_fit(data, interventions = target, keep_levels = keep))
    bare$problem["data"] <- list(NULL)
    expect_equal(seeded_effects(bare, data = data, interventions = target), seeded_effects(fit))
    expect_error(graph_method(bare, data = data), "vs", class = "exactmarkov_error_data")
  }
})

test_that("a fit that holds its data accepts them again, and no others", {
  fit <- formula_fit(iris)
  expect_identical(seeded_effects(fit, data = iris[150:1, ]), seeded_effects(fit))
  expect_error(graph_method(fit, data = iris[-1, ]), "differs", class = "exactmarkov_error_data")
  expect_error(graph_method(fit, score = score_bic()), class = "exactmarkov_error_argument")
  expect_error(graph_method(fit, counts = "n"), class = "exactmarkov_error_argument")
  series <- cbind(iris[1:50, 1:2], day = 1:50)
  fit <- formula_fit(series, time = "day")
  expect_identical(seeded_effects(fit, data = series), seeded_effects(fit))
})
