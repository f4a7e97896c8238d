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
  joint <- dag_check(dag, small_survey(), pairwise = FALSE)
  expect_equal(text(joint), c("a:d|", "b:d|a", "c:ad|b", "d:abc|"))
  both <- dag_check(dag, small_survey(40), draws = 100)
  expect_equal(text(both)[3:9], c("c:a|b", "c:d|b", "c:ad|b", "d:a|", "d:b|", "d:c|", "d:abc|"))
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
  rows <- dag_check(dag, data, statistic = "probability", pairwise = FALSE)
  expect_equal(rows$p.value[1], stats::fisher.test(data$a, data$d)$p.value)
  expect_equal(rows$p.value[4], stats::fisher.test(data$d, do.call(paste, data[1:3]))$p.value)
  pearson <- vapply(split(data, data$b), function(stratum) {
    summary(table(stratum$c, paste(stratum$a, stratum$d)))$statistic
  }, 0)
  expect_equal(dag_check(dag, data, pairwise = FALSE)$statistic[3], sum(pearson))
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
  gap <- rbind(data, c(NA, NA, NA, 1))
  expect_error(check(gap), class = "exactmarkov_error_missing")
  expect_equal(suppressMessages(check(gap, na = "drop")), check(data))
  expect_equal(suppressMessages(check(rbind(data, NA))), check(data))
  target <- rep(c("c", NA), c(6, 18))
  expect_equal(check(data, interventions = target), check(data[-(1:6), ]))
  expect_error(check(data, interventions = rep("c", 24)), class = "exactmarkov_error_interventions")
})

test_that("a test without power, and unusable input, are named", {
  data <- data.frame(a = c(1, 1, 2, 2), b = c(1, 2, 1, 2), c = c(1, 2, 2, 1))
  expect_warning(dag_check(text_graph("a b c"), data, pairwise = FALSE), "pairwise")
  expect_error(dag_check(text_graph("a->z"), data), "\"z\"", class = "exactmarkov_error")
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
  error <- expect_error(dag_check(text_graph("Girth Volume"), trees, numbers = "categories"), "cut")
  expect_false(grepl("score", conditionMessage(error)))
  expect_error(local_scores(trees, score_bdeu()), "a score that takes numbers")
})

test_that("targets follow the data's columns, whatever the order of the DAG's nodes", {
  set.seed(6)
  data <- small_survey()
  dag <- data.frame(from = c("c", "b"), to = c("b", "a"))
  target <- rep(c("a", "d", NA), c(6, 6, 12))
  wanted <- dag_check(dag, data[-(1:6), ])
  grid <- unname(sapply(names(data), function(name) target %in% name))
  expect_equal(dag_check(dag, data, interventions = grid), wanted)
  expect_equal(dag_check(dag, cbind(data, target), interventions = "target"), wanted)
})

test_that("a numeric node gets the F test of its regression", {
  data <- transform(mtcars, cyl = factor(cyl), am = factor(am), gear = factor(gear))
  dag <- text_graph("wt->mpg cyl->mpg am->mpg hp gear")
  f_test <- function(added, rows = data) {
    null <- stats::lm(mpg ~ wt + cyl * am, rows)
    found <- stats::anova(null, stats::update(null, paste(". ~ . +", added), data = rows))[2, ]
    unname(unlist(found[c("F", "Df", "Res.Df", "Pr(>F)")]))
  }
  found <- function(data, pairwise = FALSE, ...) {
    rows <- suppressWarnings(dag_check(dag, data, pairwise = pairwise, ...))
    rows <- rows[rows$node == "mpg", ]
    expect_equal(unique(rows$test), "F")
    unname(drop(as.matrix(rows[c("statistic", "df", "df.residual", "p.value")])))
  }
  expect_equal(found(data), f_test("hp + gear"))
  expect_equal(found(data, pairwise = TRUE), rbind(f_test("gear"), f_test("hp")))
  expect_equal(found(transform(data, hp = hp + 1e9, wt = wt * 1e-200)), f_test("hp + gear"))
  expect_equal(found(data, counts = "carb"), f_test("hp + gear", data[rep(1:32, data$carb), ]))
  target <- rep(c("mpg", NA), c(4, 28))
  expect_equal(found(data, interventions = target), f_test("hp + gear", data[-(1:4), ]))
})

test_that("a categorical node among numbers gets Rao's test", {
  data <- transform(infert, case = factor(case), induced = factor(induced))
  rows <- dag_check(text_graph("age->case education->case induced parity"), data,
    numbers = "amounts", draws = 200, pairwise = FALSE, linear = TRUE
  )
  null <- stats::glm(case ~ age + education, stats::binomial(), data, epsilon = 1e-14)
  wanted <- stats::anova(null, stats::update(null, ~ . + induced + parity), test = "Rao")[2, ]
  row <- rows[rows$node == "case", ]
  expect_equal(row$test, "score")
  expect_equal(c(row$statistic, row$df, row$p.value), c(wanted$Rao, wanted$Df, wanted$`Pr(>Chi)`),
    tolerance = 1e-6
  )
  # With no parents, the statistic is the rows times the share of variance between the levels.
  rows <- dag_check(text_graph("Sepal.Width Species"), iris, linear = TRUE)
  expect_equal(rows$test, c("F", "score"))
  expect_equal(rows$statistic[2], 150 * summary(stats::lm(Sepal.Width ~ Species, iris))$r.squared)
})

test_that("each pair of a mixed DAG gets the test that suits it", {
  data <- transform(mtcars, vs = factor(vs), am = factor(am))
  rows <- dag_check(text_graph("am mpg vs"), data, pairwise = TRUE)
  expect_equal(rows$test, c("score", "exact", "F", "F", "exact", "score"))
  expect_equal(rows$p.value[3], stats::t.test(mpg ~ am, data, var.equal = TRUE)$p.value)
  expect_equal(rows$p.value[2], rows$p.value[5])
})

test_that("whole numbers with many values are amounts, and too few rows give no p-value", {
  dag <- text_graph("rating raises")
  expect_message(rows <- dag_check(dag, attitude), class = "exactmarkov_message_amounts")
  expect_equal(rows$p.value[1], stats::cor.test(attitude$rating, attitude$raises)$p.value)
  expect_warning(
    rows <- dag_check(text_graph("mpg wt hp drat"), mtcars[2:5, ], pairwise = FALSE),
    class = "exactmarkov_warning_constant"
  )
  expect_equal(rows$p.value, rep(NA_real_, 4))
})
