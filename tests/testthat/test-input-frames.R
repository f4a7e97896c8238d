test_that("the cells of a table are never taken for variables", {
  cells <- "exactmarkov_error_counts"
  by_row <- data.frame(id = 1:2, a = c(20, 5), b = c(2, 5), c = c(3, 5), d = c(25, 5))
  expect_error(fiber_test_by(by_row, "id", ~ a + b + c + d), "one row", class = cells)
  by_arm <- data.frame(id = c(1, 1, 2, 2), yes = c(20, 3, 5, 6), no = c(2, 25, 7, 4))
  expect_error(fiber_test_by(by_arm, "id", ~ yes + no), "cells of a table", class = cells)
  wide <- as.data.frame.matrix(marginSums(HairEyeColor, 1:2))
  for (x in list(wide, by_arm[1:2, -1], tibble::rownames_to_column(wide))) {
    expect_error(fiber_test(x, ~.), "cells of a table", class = cells)
  }
  expect_equal(fiber_size(by_arm[1:2, -1], ~., counts = FALSE), 2, ignore_attr = TRUE)
  expect_silent(fiber_test(mtcars[c("cyl", "gear")], ~.))
})

test_that("each group takes the frequencies that the whole frame has", {
  cells <- as.data.frame(UCBAdmissions, responseName = "n")
  wanted <- apply(UCBAdmissions, 3, function(x) stats::fisher.test(x)$p.value)
  expect_message(rows <- fiber_test_by(cells, "Dept", ~., "probability"), "frequency")
  expect_equal(log(rows$p.value), log(unname(wanted)))
})

test_that("dates and times tell groups and strata apart", {
  wanted <- fiber_test_by(mtcars, "gear", ~ am + vs)
  stratified <- fiber_test(mtcars, ~ (am + vs) * gear)$p.value
  days <- as.Date("2020-01-01") + mtcars$gear
  for (day in list(days, .POSIXct(mtcars$gear / 10, "UTC"), days - days[1])) {
    x <- cbind(mtcars, day)
    rows <- fiber_test_by(x, "day", ~ am + vs)
    expect_equal(rows$day, sort(day[!duplicated(day)]))
    expect_equal(rows$p.value, wanted$p.value)
    expect_equal(fiber_test(x, ~ (am + vs) * day)$p.value, stratified)
  }
})

test_that("groups, and the two sides of a square table, merge their untidy labels", {
  x <- transform(mtcars, gear = replace(paste(gear), 1:3, " 4 "))
  expect_message(rows <- fiber_test_by(x, "gear", ~ am + vs), "Merged")
  expect_equal(rows$p.value, fiber_test_by(mtcars, "gear", ~ am + vs)$p.value)
  pairs <- data.frame(first = c("a", "b"), second = c(" b", " a"), n = c(9, 1))
  expect_message(test <- fiber_test(pairs, model_symmetry(), counts = "n"), "Merged")
  expect_equal(test$p.value, stats::binom.test(9, 10)$p.value)
})

test_that("a column may be named ..1", {
  cars <- stats::setNames(mtcars[c("am", "vs", "gear")], c("..1", "vs", "gear"))
  wanted <- fiber_test(mtcars, ~ am + vs)$p.value
  for (model in list(~ ..1 + vs, list("..1", "vs"))) {
    expect_equal(fiber_test(cars, model)$p.value, wanted)
  }
  expect_equal(fiber_test(cars[1:2], ~.)$p.value, wanted)
  wanted <- fiber_test_by(mtcars, "am", ~ vs + gear)$p.value
  expect_equal(suppressMessages(fiber_test_by(cars, "..1", ~ vs + gear))$p.value, wanted)
  fit <- dag_posterior(stats::setNames(trees, c("..1", "b", "c")), score_bge())
  expect_equal(c(as.matrix(fit)), c(as.matrix(dag_posterior(trees, score_bge()))))
})

test_that("stacked imputations are pooled", {
  set.seed(1)
  sets <- replicate(3, transform(trees, Height = Height + stats::rnorm(31)), simplify = FALSE)
  observed <- transform(trees, Height = NA)
  stacked <- cbind(.imp = rep(0:3, each = 31), .id = 1:31, do.call(rbind, c(list(observed), sets)))
  expect_message(fit <- dag_posterior(stacked, score_bge()), "3 imputations")
  each <- lapply(sets, function(x) as.matrix(dag_posterior(x, score_bge())))
  expect_equal(as.matrix(fit), Reduce(`+`, each) / 3)
  expect_error(dag_posterior(stacked[-40, ]), class = "exactmarkov_error_imputations")
})

test_that("plausible values, which differ in every row, give the mean of their effects", {
  set.seed(2)
  sets <- replicate(3, transform(faithful, score = waiting + stats::rnorm(272)), simplify = FALSE)
  effect <- function(data) {
    fit <- dag_posterior(data, score_bge(), tiers = list("waiting", NULL))
    dag_effects(fit, "waiting", "score", n = 1500)$estimate
  }
  expect_equal(effect(sets), mean(vapply(sets, effect, 1)), tolerance = 0.002)
})
