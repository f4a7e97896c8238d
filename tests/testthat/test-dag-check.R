small_survey <- function(rows = 24) {
  a <- stats::rbinom(rows, 1, 0.5)
  b <- stats::rbinom(rows, 1, 0.2 + 0.6 * a)
  data.frame(a, b, c = stats::rbinom(rows, 1, 0.2 + 0.6 * b), d = stats::rbinom(rows, 1, 0.5))
}

test_that("the independences are the local Markov ones", {
  set.seed(1)
  dag <- text_graph("a->b b->c d")
  text <- function(rows) {
    join <- function(sets) vapply(sets, paste, "", collapse = "")
    paste0(rows$node, ":", join(rows$independent_of), "|", join(rows$given))
  }
  expect_equal(text(dag_check(dag, small_survey())), c("a:d|", "b:d|a", "c:ad|b", "d:abc|"))
  rows <- dag_check(dag, small_survey(), pairwise = TRUE)
  expect_equal(text(rows), c("a:d|", "b:d|a", "c:a|b", "c:d|b", "d:a|", "d:b|", "d:c|"))
  expect_equal(rows$p.value[5], rows$p.value[1])
  expect_equal(rows$p.adjusted[-5], stats::p.adjust(rows$p.value[-5], "holm"))
  complete <- dag_check(text_graph("a->b"), small_survey())
  expect_equal(lapply(complete, class), lapply(rows, class))
  expect_equal(nrow(complete), 0)
})

test_that("the tests are Fisher's and the stratified chi-squared", {
  set.seed(2)
  data <- small_survey(30)
  dag <- text_graph("a->b b->c d")
  rows <- dag_check(dag, data, statistic = "probability")
  expect_equal(rows$p.value[1], stats::fisher.test(data$a, data$d)$p.value)
  expect_equal(rows$p.value[4], stats::fisher.test(data$d, do.call(paste, data[1:3]))$p.value)
  pearson <- vapply(split(data, data$b), function(stratum) {
    summary(table(stratum$c, paste(stratum$a, stratum$d)))$statistic
  }, 0)
  expect_equal(dag_check(dag, data)$statistic[3], sum(pearson))
})

test_that("a missing edge is found, and the true DAG and its class pass", {
  set.seed(3)
  data <- small_survey(400)
  truth <- text_graph("a->b b->c d")
  expect_gt(min(dag_check(truth, data, draws = 2000)$p.adjusted), 0.01)
  expect_gt(min(dag_check(dag_class(truth), data, draws = 2000)$p.adjusted), 0.01)
  wrong <- dag_check(text_graph("a->b a->c"), data, draws = 2000)
  expect_lt(max(wrong$p.adjusted), 0.001)
})

test_that("tables, frequencies and cases give one answer", {
  set.seed(4)
  data <- small_survey()
  check <- function(data, ...) dag_check(text_graph("a->b b->c"), data, ...)
  expect_equal(check(table(data)), check(data))
  expect_equal(check(as.data.frame(table(data)), counts = "Freq"), check(data))
  expect_error(check(rbind(data, NA)), class = "exactmarkov_error_missing")
  expect_equal(suppressMessages(check(rbind(data, NA), na = "drop")), check(data))
  target <- rep(c("c", NA), c(6, 18))
  expect_equal(check(data, interventions = target), check(data[-(1:6), ]))
  expect_error(check(data, interventions = rep("c", 24)), class = "exactmarkov_error_interventions")
})

test_that("a test without power, and unusable input, are named", {
  data <- data.frame(a = c(1, 1, 2, 2), b = c(1, 2, 1, 2), c = c(1, 2, 2, 1))
  expect_warning(dag_check(text_graph("a b c"), data), "pairwise")
  expect_error(dag_check(text_graph("a->z"), data), "\"z\"", class = "exactmarkov_error")
  expect_error(dag_check(text_graph("Girth Height"), trees), "Girth", class = "exactmarkov_error")
  ring <- new_class(c("a", "b"), text_graph("a--b"), NULL, "A conflict.")
  expect_error(dag_check(ring, data), "dag_best", class = "exactmarkov_error_graph")
})

test_that("a class's member has the class's features", {
  set.seed(5)
  for (i in 1:30) {
    class <- dag_class(dag_random(8))
    expect_equal(dag_class(class_member(class$adjacency)), class)
  }
})

test_that("fractions get advice that applies", {
  error <- expect_error(dag_check(data.frame(from = "Girth", to = "Volume"), trees), "cut")
  expect_false(grepl("score", conditionMessage(error)))
  expect_error(local_scores(trees, score_bdeu()), "a score that takes numbers")
})
