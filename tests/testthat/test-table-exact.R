# Enumerated fibers, fits and p-values against brute force.

expect_enumeration <- function(x, model, a, most = Inf, weights = 1, ...) {
  fiber <- brute_fiber(x, a, most, weights)
  fit <- brute_fit(x, a, most > 0, weights)
  test <- withCallingHandlers(
    fiber_test(x, model, all_statistics, method = "enumerate", ...),
    exactmarkov_warning_constant = function(warning) invokeRestart("muffleWarning")
  )
  expect_equal(c(fitted(test)), fit, tolerance = 1e-7, ignore_attr = TRUE)
  expect_equal(tidy(test)$p.value, brute_p(x, fiber, fit), tolerance = 1e-9)
  expect_equal(glance(test)$df, sum(fit > 0) - qr(a[, fit > 0])$rank)
  expect_equal(c(glance(test)$fiber_size, fiber_size(x, model, ...)), rep(ncol(fiber$tables), 2))
}

test_that("hierarchical models match brute force on random tables", {
  withr::local_seed(1)
  cases <- list(
    list(c(3, 4), list(1, 2), 11), list(c(2, 2, 3), list(1, 2, 3), 8),
    list(c(2, 3, 3), list(c(1, 3), 2:3), 14), list(c(3, 3, 2), no_three_way, 22),
    list(rep(2, 4), list(1:2, 2:3, 3:4), 10), list(rep(2, 4), list(1:2, 2:3, 3:4, c(4, 1)), 12)
  )
  for (case in rep(cases, 3)) {
    x <- random_table(case[[1]], case[[3]])
    expect_enumeration(x, case[[2]], margin_rows(case[[1]], case[[2]]))
  }
})

test_that("designs with weights, and with negative entries, match brute force", {
  withr::local_seed(2)
  for (i in 1:8) {
    a <- rbind(1, matrix(sample(0:4, 14, TRUE), 2))
    weights <- stats::runif(7, 0.5, 3)
    shifted <- rbind(a[2, ] - 2, a[3, ] - a[2, ], a[2, ] + 1)
    x <- c(random_table(7, 9))
    expect_enumeration(x, model_design(shifted, weights = weights), a, weights = weights)
  }
})

test_that("structural zeros and bounds match brute force", {
  withr::local_seed(3)
  a <- margin_rows(c(4, 4), list(1, 2))
  for (i in 1:4) {
    zeros <- matrix(seq_len(16) %in% sample(16, 4), 4)
    x <- random_table(c(4, 4), 12, !zeros)
    expect_enumeration(x, list(1, 2), a, ifelse(zeros, 0, Inf), structural_zeros = zeros)
    bounds <- x + stats::rbinom(16, 1, 0.7)
    expect_enumeration(x, list(1, 2), a, c(bounds), upper = bounds)
  }
})

test_that("0/1 tables are counted, and their constant statistics warn", {
  x <- 1 * (outer(1:4, 1:4, `-`) %% 4 < 2)
  expect_equal(fiber_size(x, list(1, 2), upper = 1), 90)
  expect_warning(
    test <- fiber_test(x, list(1, 2), "deviance", upper = 1),
    class = "exactmarkov_warning_constant"
  )
  expect_identical(tidy(test)$p.asymptotic, NA_real_)
  expect_equal(glance(fiber_test(job_table(), list(1, 2), upper = 50))$method, "recursion")
})

test_that("the named models match brute force", {
  withr::local_seed(4)
  sums <- margin_rows(c(4, 4), list(1, 2))
  i <- c(row(diag(4)))
  j <- c(col(diag(4)))
  pair <- paste(pmin(i, j), pmax(i, j))
  pairs <- 1 * outer(unique(pair), pair, `==`)
  for (repeats in 1:2) {
    x <- random_table(c(4, 4), 17)
    expect_enumeration(x, model_symmetry(), pairs)
    expect_enumeration(x, model_quasi_symmetry(), rbind(sums, pairs))
    expect_enumeration(x, model_quasi_independence(), rbind(sums, diag(16)[i == j, ]))
    expect_enumeration(
      random_table(c(4, 4), 12, i >= j), model_hardy_weinberg(), sums[1:4, ] + sums[5:8, ],
      most = ifelse(i >= j, Inf, 0), weights = ifelse(i == j, 1, 2)
    )
  }
})

test_that("scores match brute force", {
  withr::local_seed(5)
  x <- random_table(c(3, 4), 16)
  sums <- margin_rows(c(3, 4), list(1, 2))
  expect_enumeration(x, ~ Var1 + Var2 + linear(Var1):linear(Var2), rbind(sums, c(row(x) * col(x))))
  expect_enumeration(
    x, ~ Var2 + Var1 * linear(Var2, c(-1, 0, 1, 4)),
    rbind(sums, t(t(sums[1:3, ]) * c(0, 1, 2, 5)[col(x)]))
  )
})

test_that("nested tests match a refit of every table", {
  withr::local_seed(6)
  x <- random_table(c(2, 2, 3), 13)
  small <- margin_rows(dim(x), list(c(1, 3), 2:3))
  fiber <- brute_fiber(x, small)
  fit <- brute_fit(x, small)
  contrast <- function(y) {
    larger <- brute_fit(y, margin_rows(dim(x), no_three_way))
    c(brute_deviance(y, fit) - brute_deviance(y, larger), sum(((larger - fit)^2 / fit)[fit > 0]))
  }
  truth <- c((apply(fiber$tables, 2, contrast) >= contrast(x) - 1e-6) %*% fiber$probability)
  run <- function(...) fiber_test(x, list(c(1, 3), 2:3), ..., against = no_three_way)
  rows <- tidy(run(c("deviance", "pearson")))
  expect_equal(rows$statistic, contrast(x), tolerance = 1e-7)
  expect_equal(rows$p.value, truth, tolerance = 1e-9)
  expect_equal(rows$df, c(1, 1))
  expect_equal(tidy(run())$measure, "deviance")
  expect_within_error(run(method = "direct"), truth[1])
  expect_within_error(run(method = "walk"), truth[1])
  expect_error(run("probability"), class = "exactmarkov_error_statistic")
  expect_error(fiber_test(x, no_three_way, against = list(1:2, 3)), "does not contain")
  expect_equal(
    tidy(fiber_test(x, list(1:2, 3), against = list(1:3))),
    tidy(fiber_test(x, list(1:2, 3), "deviance"))
  )
})

test_that("p-values match fisher.test(), in either tail and far out", {
  p <- function(x, ...) fiber_test(x, list(1, 2), ...)$p.value
  tables <- list(
    rbind(c(345, 455), c(260, 345)), rbind(c(22, 0), c(0, 102)), rbind(c(21, 16), c(2, 2)),
    rbind(c(3, 1), c(1, 3)), rbind(c(2, 3, 4), c(0, 3, 4), c(0, 0, 1))
  )
  for (x in tables) {
    expect_equal(p(x, "probability") / stats::fisher.test(x)$p.value, 1, tolerance = 1e-9)
    expect_lte(p(x, "probability"), 1)
  }
  x <- rbind(c(7, 2), c(3, 6))
  tails <- vapply(c("greater", "less"), function(side) {
    expect_equal(
      p(x, function(y) y[1, 1], alternative = side),
      stats::fisher.test(x, alternative = side)$p.value
    )
  }, 1)
  expect_equal(p(x, function(y) y[1, 1], alternative = "two.sided"), 2 * min(tails))
  expect_gt(p(diag(2) * 5000), 0)
})

test_that("mirror images tie at counts in the hundreds of millions", {
  x <- matrix(1e8 + c(1, -1, -1, 1) * 6000, 2)
  test <- fiber_test(x, list(1, 2), "probability", method = "direct")
  expect_within_error(test, 2 * stats::phyper(x[2], 2e8, 2e8, 2e8))
  run <- function(y) tidy(fiber_test(y, list(1, 2), all_statistics, draws = 1))
  rows <- lapply(list(x, x[2:1, ]), run)
  expect_equal(rows[[1]]$statistic, rows[[2]]$statistic, tolerance = 1e-10)
  expect_equal(rows[[1]]$statistic[1:2], c(1.44, 1.44), tolerance = 1e-8)
})

test_that("the extended estimate is found when no margin is 0", {
  haberman <- fiber_test(array(c(0, 2, 1, 4, 2, 2, 3, 0), rep(2, 3)), no_three_way)
  expect_equal(c(fitted(haberman)), c(0, 2, 1, 4, 2, 2, 3, 0))
  expect_equal(glance(haberman)[c("mle_exists", "df")], tibble::tibble(mle_exists = FALSE, df = 0))
  titanic <- fiber_test(Titanic, ~ .^2, draws = 4000)
  expect_equal(tidy(titanic)$statistic, 109.6462, tolerance = 1e-6)
  expect_equal(tidy(titanic)$df, 10)
  expect_output(print(titanic), "4 cells are fitted")
})

test_that("Newton's method and the linear program find the same facial set", {
  withr::local_seed(7)
  a <- margin_rows(rep(4, 3), no_three_way)
  hidden <- 0
  for (i in 1:25) {
    x <- random_table(rep(4, 3), 24)
    problem <- fiber_problem(no_three_way, x, list(progress = FALSE), current_env())
    expect_equal(problem$cells, which(table_facial_set(table_sparse(a), c(x), current_env())))
    hidden <- hidden + (length(problem$cells) < sum(colSums(a * c(a %*% c(x) == 0)) == 0))
  }
  expect_gt(hidden, 5)
})

test_that("fibers are listed with their probabilities, and counted far past listing", {
  fiber <- brute_fiber(stuck_table(), margin_rows(rep(3, 3), no_three_way))
  tables <- fiber_enumerate(stuck_table(), no_three_way)
  at <- match(table_keys(tables), table_keys(asplit(fiber$tables, 2)))
  expect_equal(sort(at), 1:18)
  expect_equal(attr(tables, "probability"), fiber$probability[at])
  expect_equal(fiber_size(job_table(), list(1, 2)), 90208550)
  expect_equal(fiber_size(UCBAdmissions, no_three_way), 3857371856)
  expect_error(fiber_enumerate(HairEyeColor, ~.), class = "exactmarkov_error_limit")
  expect_error(fiber_test(HairEyeColor, ~., method = "enumerate"), "too large to enumerate")
})
