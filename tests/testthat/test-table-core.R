# The bindings' checks, ranks, and the check on stuck walks.

table_problem_of <- function(x, model, ...) {
  fiber_problem(model, x, list(..., progress = FALSE), current_env())
}

test_that("a damaged problem or plan is an error, or gives some result, but never a crash", {
  withr::local_seed(1)
  damages <- list(
    function(x) x[-1], function(x) c(x, x), function(x) x[0], function(x) replace(x, 1, NA),
    function(x) replace(x, length(x), -1), function(x) replace(x, 1, 0), function(x) x + 1e4
  )
  # Damages one numeric leaf of a nested list.
  damage <- function(x) {
    if (!is.list(x)) {
      return(if (is.numeric(x) && length(x) > 0) sample(damages, 1)[[1]](x) else x)
    }
    at <- sample(seq_along(x), min(1, length(x)))
    replace(x, at, lapply(x[at], damage))
  }
  x <- matrix(c(3, 1, 2, 2, 1, 3), 2)
  refused <- 0
  session <- list(threads = 1, report = function(...) NULL)
  failed <- function(binding, ...) {
    is.null(tryCatch(binding(..., session), error = function(e) NULL))
  }
  sampler <- function(method, model = list(1, 2), ...) {
    problem_sampler(table_problem_of(x, model, ...), method, "pearson", NULL)
  }
  problems <- list(
    sampler("direct"), sampler("walk"), sampler("tilt"), sampler("walk", upper = 3),
    sampler("tilt", upper = 3), sampler("walk", ~ . + linear(Var1):linear(Var2))
  )
  for (problem in problems) {
    rows <- problem_statistics(problem, c("pearson", "trend", "cells"), NULL)
    whole <- list(
      problem = unclass(problem)[c("point", "mean", "upper", "sampler")],
      design = table_search_design(problem),
      plan = c(fiber_census_plan(rows, max_size = 100, max_work = 1e4), list(
        seed = 1, thin = 1, traced = 4, watch = list(point = problem$point, is_set = FALSE),
        legs = list(list(start = problem$point, stream = 1, draws = 16))
      ))
    )
    for (round in 1:100) {
      given <- damage(whole)
      refused <- refused + any(
        failed(cpp_table_advance, given$problem, given$plan),
        failed(cpp_table_enumerate, given$problem, given$design, 3, given$plan),
        failed(cpp_table_narrow, given$problem, 2, given$plan),
        failed(cpp_table_independent, given$design)
      )
    }
  }
  expect_gt(refused, 150)
  expect_error(cpp_table_margin_index(1:3, 0, 2), "margin")
  expect_error(cpp_table_margin_index(1:3, c(1, 1), c(1e5, 1e5)), "margin")
  expect_error(cpp_fiber_batches(diag(2), list(low = 0, high = 0)), "ties")
  expect_error(cpp_fiber_tally(diag(2), 1, list(low = 0:1, high = 0:1)), "weights")
})

test_that("independent rows are those that raise the rank", {
  withr::local_seed(2)
  for (round in 1:60) {
    size <- sample(2:14, 2, TRUE)
    a <- matrix(sample(-2:3, prod(size), TRUE) * (stats::runif(prod(size)) < round / 60), size[1])
    a <- rbind(a, a[1, ] - 2 * a[2, ], margin_rows(size[2], list(1))[1, ])[sample(size[1] + 2), ]
    ranks <- vapply(seq_len(nrow(a)), function(k) qr(a[1:k, , drop = FALSE])$rank, 1)
    expect_equal(table_independent(table_sparse(a), NULL), diff(c(0, ranks)) == 1)
  }
})

test_that("a large model is fitted by scaling as glm() fits it, on the boundary too", {
  withr::local_seed(3)
  a <- margin_rows(rep(6, 3), no_three_way)
  for (total in c(500, 90)) {
    x <- random_table(rep(6, 3), total)
    problem <- table_problem_of(x, no_three_way)
    want <- brute_fit(x, a)
    expect_equal(c(table_spread(problem, problem$mean)), want, tolerance = 1e-7)
    expect_equal(problem$df, sum(want > 0) - qr(a[, want > 0])$rank)
  }
})

test_that("a large model's degrees of freedom are those of loglin() and of the design's rank", {
  withr::local_seed(1)
  x <- array(stats::rpois(7 * 6 * 5 * 4, 5) + 1, c(7, 6, 1, 5, 4))
  models <- list(
    list(c(2, 1), c(1, 4), c(4, 2), 3, 5), list(c(1, 2, 3, 4), c(5, 2), c(1, 5, 3)),
    list(c(1, 2, 5), c(2, 4, 5), c(1, 4, 3))
  )
  for (margins in models) {
    df <- table_problem_of(x, margins)$df
    expect_equal(df, stats::loglin(x, margins, print = FALSE)$df)
    expect_equal(df, length(x) - qr(t(design_matrix(x, margins)))$rank)
  }
})

test_that("cells' variances are near those on the fiber, within bounds too", {
  x <- matrix(c(9, 7, 8, 6, 10, 0, 5, 9, 0), 3)
  zeros <- x == 0
  for (upper in c(Inf, 10)) {
    problem <- table_problem_of(x, list(1, 2), structural_zeros = zeros, upper = upper)
    design <- table_search_design(problem)
    design <- table_keep_rows(design, table_independent(design, NULL))
    found <- run_core(cpp_table_variances, problem, design, list(cells = 1:7))
    fiber <- brute_fiber(x, margin_rows(c(3, 3), list(1, 2)), c(ifelse(zeros, 0, upper)))
    exact <- fiber$tables^2 %*% fiber$probability - (fiber$tables %*% fiber$probability)^2
    # The check on stuck walks allows a factor of 25. The third cell is fixed by its row.
    expect_lt(max(abs(log(found / exact[!zeros])[-3])), log(1.5))
    expect_lt(found[3], 1e-9)
  }
})

# A ring of `k` rows and columns, which has two matchings, beside a free 3 x 3 block.
ring_table <- function(k) {
  x <- allowed <- matrix(0, k + 3, k + 3)
  allowed[cbind(1:k, c(2:k, 1))] <- diag(x)[1:k] <- 1
  x[k + 1:3, k + 1:3] <- 2
  list(x = x, zeros = allowed + x == 0)
}

test_that("a walk that leaves a ring frozen is not converged", {
  withr::local_seed(4)
  ring <- ring_table(6)
  block <- function(i, j) {
    replace(0 * ring$x, cbind(6 + i + c(0, 1, 0, 1), 6 + j + c(0, 0, 1, 1)), c(1, -1, -1, 1))
  }
  moves <- mapply(block, c(1, 2, 1, 2), c(1, 1, 2, 2))
  expect_warning(
    test <- fiber_test(ring$x, list(1, 2), structural_zeros = ring$zeros, moves = moves),
    "stuck: cell Var1=1,Var2=1",
    class = "exactmarkov_warning_convergence"
  )
  expect_false(glance(test)$converged)
})

test_that("the walk crosses rings of any length, and is then quiet", {
  withr::local_seed(5)
  for (k in c(6, 45)) {
    ring <- ring_table(k)
    for (upper in list(NULL, 4)) {
      first <- rep(list(c(1, numeric(k + 2))), 2)
      test <- expect_silent(fiber_test(ring$x, list(1, 2), "trend",
        scores = first, structural_zeros = ring$zeros, upper = upper, method = "walk",
        precision = 0.01, alternative = "greater"
      ))
      expect_within_error(test, 0.5)
    }
  }
})

test_that("cells that cannot vary raise no alarm", {
  withr::local_seed(6)
  full <- rbind(1, cbind(1, diag(4)[, -1], diag(4)[, 1]))
  expect_silent(fiber_test(full, list(1, 2), "trend", upper = 1, method = "walk", draws = 2e4))
  # The last three cells have room on the real fiber, and none among whole tables.
  a <- rbind(c(1, 1, 0, 0, 0), c(0, 0, 1, 1, 1), c(0, 0, 0, 2, 3))
  expect_silent(fiber_test(c(5, 5, 1, 1, 0), model_design(a), method = "walk", draws = 2e4))
  expect_silent(fiber_sample(c(5, 5, 1, 1, 0), model_design(a), 3))
})
