test_that("the bounds are the ranges over the whole fiber", {
  set.seed(1)
  for (kind in rep(count_kinds, 5)) {
    case <- count_case(kind)
    bounds <- count_call(fiber_bounds, case)
    expect_equal(bounds$observed, c(case$arguments$x))
    expect_equal(rbind(bounds$lower, bounds$upper), apply(case$fiber, 1, range), label = kind)
  }
})

test_that("they are sharp where the bounds over real tables are not", {
  # A real table with these margins has 5/3 in the first cell, and 1/3 in ten others.
  x <- array(1 * (1:16 %in% c(2, 3, 5, 9, 16)), rep(2, 4))
  margins <- combn(4, 2, simplify = FALSE)
  a <- toric_margins(rep(2, 4), margins)
  expect_equal(lpSolve::lp("max", 1:16 == 1, a, "=", a %*% c(x))$objval, 5 / 3)
  upper <- fiber_bounds(x, margins)$upper
  expect_equal(upper[1], 0)
  expect_equal(upper, apply(count_solutions(a, x), 1, max))
})

test_that("they are the ranges over the fibers of sparse five-way tables", {
  set.seed(2)
  margins <- combn(5, 2, simplify = FALSE)
  a <- toric_margins(rep(2, 5), margins)
  for (case in 1:8) {
    x <- array(rmultinom(1, 6, rep(1, 32)), rep(2, 5))
    expect_equal(fiber_bounds(x, margins)$upper, apply(count_solutions(a, x), 1, max))
  }
})

test_that("the search confirms the formula on large counts, at any number of threads", {
  set.seed(3)
  x <- array(rpois(60, 1e6) * rbinom(60, 1, 0.5), c(3, 5, 4))
  x[1] <- 2e8
  margins <- list(1:2, 2:3)
  for (model in list(margins, list(1, 2, 3))) {
    formula <- fiber_bounds(x, model)
    expect_gt(formula$lower[1], 0)
    for (threads in 1:2) {
      searched <- fiber_bounds(x, model_design(toric_margins(dim(x), model)), threads = threads)
      expect_identical(searched, formula)
    }
  }
})

test_that("the rows name the cells, and the printout those that are disclosed", {
  bounds <- fiber_bounds(Titanic, ~ .^3)
  expect_named(bounds, c(names(dimnames(Titanic)), "observed", "lower", "upper", "hidden"))
  expect_equal(as.data.frame(bounds[1:5]), as.data.frame(Titanic, responseName = "observed"))
  expect_output(print(bounds), "pins down 32 of these 32 hidden cells, 24 of")
  expect_output(print(bounds), "Class=1st, Sex=Female, Age=Child, Survived=Yes: 1")
  expect_output(print(fiber_bounds(UCBAdmissions, ~ .^2)), "none of these")
  expect_output(print(bounds[1:2]), "Class")
  clash <- fiber_bounds(table(lower = mtcars$am, upper = mtcars$vs), ~.)
  expect_named(clash, c("lower.1", "upper.1", "observed", "lower", "upper", "hidden"))
})

test_that("limits and networks get errors with advice", {
  set.seed(4)
  x <- array(rpois(512, 1), c(8, 8, 8))
  limit <- "exactmarkov_error_limit"
  expect_error(fiber_bounds(x, ~ .^2, time_limit = 1e-6), "time_limit", class = limit)
  expect_error(fiber_bounds(diag(3), model_beta()), "upper = 1", class = "exactmarkov_error_model")
})
