stored <- function(name, format = 1) test_path("fixtures", paste0("format-", format), name)

saved_results <- function(format = 1) {
  names <- setdiff(sub("[.]rds$", "", dir(stored("", format), "[.]rds$")), "readings")
  sapply(names, function(name) readRDS(stored(paste0(name, ".rds"), format)), simplify = FALSE)
}

expect_same_readings <- function(now, then) {
  for (name in names(then)) {
    found <- if (is.data.frame(then[[name]])) now[[name]][names(then[[name]])] else now[[name]]
    expect_equal(found, then[[name]], label = name, ignore_attr = "error_bound")
  }
}

test_that("results saved in format 1 give what they gave then", {
  expect_same_readings(read_results(saved_results()), readRDS(stored("readings.rds")))
})

test_that("results saved in format 2 give what they gave then, and print", {
  results <- saved_results(2)
  now <- c(read_results(results), read_later_results(results))
  expect_same_readings(now, readRDS(stored("readings.rds", 2)))
  for (result in results) expect_output(print(result))
})

test_that("results saved in format 3 give what they gave then, and print", {
  results <- saved_results(3)
  expect_same_readings(read_format_3_results(results), readRDS(stored("readings.rds", 3)))
  for (result in results) expect_output(print(result))
})

test_that("a fit from format 1 works with the verbs that came later", {
  set.seed(1)
  results <- saved_results()
  old <- results$posterior
  new <- dag_posterior(swiss[old$nodes], score_bge())
  effects <- function(fit, ...) withr::with_seed(1, dag_effects(fit, n = 100, ...))$estimate
  expect_equal(effects(old, data = swiss[old$nodes]), effects(new))
  expect_equal(tidy(dag_consensus(old)), tidy(dag_consensus(new)))
  blanket <- function(fit) withr::with_seed(1, dag_blanket(fit, "Fertility"))
  expect_equal(blanket(old), blanket(new))
  expect_lt(max(abs(dag_compare(old, new)$difference)), 1e-9)
  expect_equal(as.matrix(old), as.matrix(new))
  expect_output(print(summary(old)), "Fertility")
  for (test in results[c("table_test", "network_test")]) {
    expect_equal(sum(fiber_null(test)$probability), 1)
  }
})

test_that("they still print, plot and feed new work", {
  results <- saved_results()
  for (result in results) expect_output(print(result))
  for (result in results[c("posterior", "class", "best", "table_test", "network_test")]) {
    expect_s3_class(plot(result), "ggplot")
  }
  fit <- results$posterior
  expect_equal(dag_posterior(results$local_scores)$edges, fit$edges)
  expect_equal(dag_posterior(swiss[fit$nodes], results$score)$edges, fit$edges)
  expect_equal(
    dag_posterior(results$local_scores, prior = results$prior)$edges,
    dag_posterior(results$local_scores, prior = example_results()$prior)$edges
  )
  expect_equal(glance(dag_best(fit)), glance(results$best))
  counts <- matrix(c(3, 1, 2, 2, 4, 1, 0, 2, 5), 3)
  expect_equal(fiber_size(counts, results$table_model), fiber_size(counts, model_quasi_symmetry()))
  expect_equal(fiber_size(diag(3)[c(2, 3, 1), ], results$network_model), 2)
})

test_that("a score file and a basis file from format 1 open whole", {
  results <- saved_results()
  expect_equal(tidy(read_local_scores(stored("scores.txt"))), tidy(results$local_scores))
  expect_equal(
    unname(as.matrix(read_4ti2(stored("basis.mar"), "basis"))),
    unname(as.matrix(results$markov_basis))
  )
})

test_that("every result carries its format, and a later format is refused", {
  results <- example_results()
  for (name in names(results)) {
    expect_identical(attr(results[[name]], "format_version"), 3L, label = name)
  }
  for (result in results[c("local_scores", "posterior", "best", "draws", "table_test")]) {
    expect_error(tidy(structure(result, format_version = 4L)), class = "exactmarkov_error_format")
  }
})
