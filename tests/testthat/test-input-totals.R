tea <- as.table(matrix(c(3, 1, 1, 3), 2, dimnames = list(milk = c("a", "b"), guess = c("a", "b"))))
p_value <- function(x, ...) fiber_test(x, ...)$p.value
without_totals <- function(code) {
  suppressMessages(expect_message(value <- code, class = "exactmarkov_message_totals"))
  value
}

test_that("totals are dropped from tables and from frequencies", {
  margins <- stats::addmargins(tea)
  forms <- list(
    margins, stats::addmargins(tea, 2), unname(unclass(margins)), stats::ftable(margins),
    as.data.frame(margins), as.data.frame(margins)[-(7:8), ],
    rbind(as.data.frame(tea), data.frame(milk = " Total", guess = "", Freq = 8), NA)
  )
  for (x in forms) {
    expect_equal(without_totals(p_value(x, ~.)), stats::fisher.test(tea)$p.value)
  }
  expect_equal(without_totals(p_value(c(a = 3, b = 1, Total = 4), ~1)), 10 / 16)
})

test_that("totals over a variable that the model leaves out, or over the groups, are dropped", {
  cells <- as.data.frame(stats::addmargins(UCBAdmissions))
  wanted <- p_value(marginSums(UCBAdmissions, 1:2), ~.)
  expect_equal(log(without_totals(p_value(cells, Freq ~ Admit + Gender))), log(wanted))
  wanted <- fiber_test_by(UCBAdmissions, "Dept", ~.)$p.value
  expect_equal(without_totals(fiber_test_by(cells, "Dept", Freq ~ .))$p.value, wanted)
  margins <- stats::addmargins(UCBAdmissions)
  expect_equal(without_totals(fiber_test_by(margins, "Dept", ~.))$p.value, wanted)
})

test_that("totals are dropped from the data of a graph, and from a network", {
  scores <- function(x) local_scores(x, score_bdeu())
  for (x in list(stats::addmargins(Titanic), as.data.frame(stats::addmargins(Titanic)))) {
    expect_same_scores(without_totals(scores(x)), scores(Titanic))
  }
  summed <- rbind(trees, Total = colSums(trees), NA)
  expect_same_scores(without_totals(local_scores(summed)), local_scores(trees))
  ties <- net_friends()
  size <- function(x) fiber_size(x, model_p1("zero"))
  expect_equal(without_totals(size(stats::addmargins(as.table(ties)))), size(ties))
})

test_that("a category with a total's name stays, and a total that does not add up is an error", {
  knees <- cbind(none = c(4, 1), partial = c(2, 5), total = c(3, 7))
  expect_equal(expect_silent(p_value(knees, ~.)), p_value(unname(knees), ~.))
  expect_silent(p_value(cbind(partial = c(2, 5), total = c(2, 5)), ~.))
  expect_silent(p_value(c(none = 2, some = 3, all = 5), ~1))
  expect_silent(p_value(rbind(0, c(0, 1, 1), c(0, 1, 1)), ~.))
  wrong <- replace(stats::addmargins(tea), 3, 5)
  for (x in list(wrong, as.data.frame(wrong))) {
    expect_error(suppressMessages(p_value(x, ~.)), "Sum", class = "exactmarkov_error_totals")
  }
})
