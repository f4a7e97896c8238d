# Every sampler's frequencies against the probabilities of the whole fiber.

decomposable_cases <- list(
  list(c(3, 3), list(1, 2), 9), list(c(2, 2, 2), list(1, 2, 3), 7),
  list(c(2, 3, 3), list(c(1, 3), 2:3), 12), list(rep(2, 4), list(3:4, 1:2, 2:3), 8),
  list(rep(2, 4), list(1:2, c(1, 3), c(1, 4)), 8),
  list(c(2, 2), list(1, 2), 900), list(c(2, 3), list(1, 2), 30), list(c(2, 3), list(1, 2), 120)
)

# Draws by a sampler that the package would not choose for so small a table.
forced_sample <- function(x, model, n, thin, change, ...) {
  problem <- fiber_problem(model, x, list(..., progress = FALSE), current_env())
  control <- fiber_control(4, 1, FALSE, current_env())
  none <- fiber_statistic_rows(character(), numeric())
  state <- fiber_start(problem, "walk", none, control)
  state$problem$sampler <- change(state$problem$sampler, problem)
  legs <- fiber_round(state, rep(n / 4, 4), thin, none, keep_points = TRUE)$legs
  lapply(do.call(c, lapply(legs, `[[`, "points")), problem_decoder(problem, "sample"))
}

with_excursions <- function(most) {
  function(sampler, problem) {
    list(kind = "moves", moves = table_lattice_moves(problem, NULL, most), excursions = TRUE)
  }
}

test_that("independent draws and Dobra's walks have the fiber's law", {
  withr::local_seed(1)
  for (case in decomposable_cases) {
    repeat {
      x <- random_table(case[[1]], case[[3]])
      fiber <- brute_fiber(x, margin_rows(case[[1]], case[[2]]))
      if (ncol(fiber$tables) >= 10) break
    }
    expect_fiber_frequencies(fiber_sample(x, case[[2]], 4000, method = "direct"), fiber)
    expect_fiber_frequencies(fiber_sample(x, case[[2]], 4000, method = "walk"), fiber)
    minors <- function(sampler, problem) replace(sampler, "kind", "minors")
    expect_fiber_frequencies(forced_sample(x, case[[2]], 4000, 200, minors), fiber)
  }
})

test_that("hypergeometric draws have their law at every size", {
  withr::local_seed(2)
  tables <- list(c(40, 50, 45, 60), c(300, 200, 500, 900), c(2, 3e4, 4e4, 5e8), c(5, 4, 3, 6) * 1e8)
  for (x in lapply(tables, matrix, 2)) {
    law <- function(f, at) f(at, sum(x[1, ]), sum(x[2, ]), sum(x[, 1]))
    mean <- sum(x[1, ]) * sum(x[, 1]) / sum(x)
    spread <- sqrt(mean * sum(x[2, ]) * sum(x[, 2])) / sum(x)
    cuts <- unique(pmax(0, round(mean + seq(-2, 2, 0.25) * spread)))
    first <- vapply(fiber_sample(x, list(1, 2), 10000), `[`, 1, 1)
    seen <- tabulate(findInterval(first, cuts, left.open = TRUE) + 1, length(cuts) + 1)
    expect_gt(stats::chisq.test(seen, p = diff(c(0, law(stats::phyper, cuts), 1)))$p.value, 1e-5)
  }
})

test_that("the walk with a Markov basis has the fiber's law, on sparse and on large counts", {
  withr::local_seed(3)
  fiber <- brute_fiber(stuck_table(), margin_rows(rep(3, 3), no_three_way))
  expect_fiber_frequencies(fiber_sample(stuck_table(), no_three_way, 4000), fiber)
  for (total in c(6, 9, 12, 60)) {
    cells <- if (total > 20) 4 else 8
    a <- rbind(1, sample(0:(cells + 1), cells))
    weights <- stats::runif(cells, 0.3, 3)
    x <- c(random_table(cells, total))
    draws <- fiber_sample(x, model_design(a, weights = weights), 4000)
    expect_fiber_frequencies(draws, brute_fiber(x, a, weights = weights))
  }
})

test_that("excursions have the fiber's law, with and without ghost cells", {
  withr::local_seed(4)
  fiber <- brute_fiber(stuck_table(), margin_rows(rep(3, 3), no_three_way))
  draws <- forced_sample(stuck_table(), no_three_way, 3000, 200, with_excursions(Inf))
  expect_fiber_frequencies(draws, fiber)

  # Its only move has six cells, so every basic move passes through the diagonal.
  x <- matrix(c(0, 3, 1, 1, 0, 4, 2, 1, 0), 3)
  fiber <- brute_fiber(x, margin_rows(c(3, 3), list(1, 2)), c(ifelse(diag(3), 0, Inf)))
  for (most in c(0, Inf)) {
    change <- with_excursions(most)
    draws <- forced_sample(x, list(1, 2), 3000, 200, change, structural_zeros = diag(3) == 1)
    expect_fiber_frequencies(draws, fiber)
    draws <- forced_sample(x + diag(3), model_quasi_independence(), 3000, 200, change)
    expect_fiber_frequencies(lapply(draws, `-`, diag(3)), fiber)
  }
})

test_that("bounded tables have the fiber's law", {
  withr::local_seed(5)
  cases <- list(
    list(1 * (outer(1:4, 1:4, `-`) %% 4 < 2), 1), list(matrix(c(2, 1, 0, 0, 2, 2, 1, 2, 1), 3), 2),
    list(matrix(c(12, 8, 11, 9, 6, 12), 2), 12)
  )
  for (case in cases) {
    fiber <- brute_fiber(case[[1]], margin_rows(dim(case[[1]]), list(1, 2)), case[[2]])
    expect_fiber_frequencies(fiber_sample(case[[1]], list(1, 2), 4000, upper = case[[2]]), fiber)
    change <- with_excursions(Inf)
    draws <- forced_sample(case[[1]], list(1, 2), 3000, 200, change, upper = case[[2]])
    expect_fiber_frequencies(draws, fiber)
  }
})

test_that("both walks along cycles have the fiber's law, under any zeros and bounds", {
  withr::local_seed(11)
  ring <- diag(5)[, c(2:5, 1)] + diag(5) + (1:25 == 3)
  cases <- list(
    list(diag(c(2, 3, 2, 2, 3)), 9 * ring), list(diag(5)[, c(2:5, 1)], ring),
    list(matrix(c(0, 3, 1, 1, 0, 4, 2, 1, 0), 3), 9 - 9 * diag(3)),
    list(matrix(c(2, 1, 0, 0, 2, 2, 1, 2, 1, 1, 0, 1), 3), c(2, 3, 0, 1, 2, 2, 3, 2, 1, 1, 4, 2))
  )
  for (case in cases) {
    x <- case[[1]]
    upper <- array(case[[2]], dim(x))
    fiber <- brute_fiber(x, margin_rows(dim(x), list(1, 2)), c(upper))
    for (kind in c("seats", "cycles")) {
      change <- function(sampler, problem) {
        problem$is_bounded <- TRUE
        replace(table_cycle_sampler(problem, "walk"), "kind", kind)
      }
      draws <- forced_sample(x, list(1, 2), 6000, 300, change, upper = upper)
      expect_fiber_frequencies(draws, fiber)
    }
  }
})

test_that("the walk reaches all 576 Latin squares of order 4, equally often", {
  withr::local_seed(6)
  x <- array(0, rep(4, 3))
  x[cbind(c(row(diag(4))), c(col(diag(4))), c(row(diag(4)) + col(diag(4))) %% 4 + 1)] <- 1
  draws <- fiber_sample(x, no_three_way, 7000, thin = 150)
  seen <- table(table_keys(draws))
  expect_length(seen, 576)
  expect_gt(stats::chisq.test(seen)$p.value, 1e-5)
})

test_that("basic moves span the lattice, even when only a sample of them is kept", {
  for (margins in list(no_three_way, list(1:2, 3), list(1, 2, 3))) {
    moves <- t(table_dense(table_basic_moves(margins, c(2L, 3L, 4L), 1:24)))
    a <- margin_rows(c(2, 3, 4), margins)
    expect_true(all(a %*% moves == 0))
    expect_equal(qr(moves)$rank, 24 - qr(a)$rank)
  }
  withr::local_seed(7)
  moves <- table_basic_moves(list(1, 2), c(60L, 60L), 1:3600)
  corners <- matrix(moves$cell, ncol = 4)
  is_adjacent <- corners[, 2] - corners[, 1] == 1 & corners[, 3] - corners[, 1] == 60
  expect_lt(moves$rows, choose(60, 2)^2)
  expect_length(unique(corners[is_adjacent, 1]), 59^2)
})

test_that("a lattice basis misses part of a fiber that the default walk reaches, and says so", {
  withr::local_seed(8)
  x <- matrix(c(1, 0, 0, 0, 0, 1, 0, 1, 0), 3)
  adjacent <- kronecker(t(diff(diag(3))), t(diff(diag(3))))
  expect_warning(
    draws <- fiber_sample(x, list(1, 2), 500, moves = adjacent),
    class = "exactmarkov_warning_moves"
  )
  expect_lt(length(unique(draws)), 6)
  expect_length(unique(fiber_sample(x, list(1, 2), 500, method = "walk")), 6)
  test <- fiber_test(job_table()[1:3, 2:4], list(1, 2), moves = adjacent, draws = 4000)
  expect_false(glance(test)$irreducible)
  expect_output(print(test), "not known to connect")
})

test_that("supplied moves are checked, and a Markov basis of the model is trusted", {
  withr::local_seed(9)
  x <- array(c(3, 1, 2, 4, 2, 3, 1, 2, 4, 1, 2, 3), c(2, 3, 2))
  run <- function(model, moves, ...) fiber_test(x, model, moves = moves, precision = 0.01, ...)
  basis <- markov_basis(design_matrix(x, list(1:2, 3)))
  test <- run(list(1:2, 3), basis)
  expect_true(glance(test)$irreducible)
  expect_within_error(test, fiber_test(x, list(1:2, 3))$p.value)
  expect_false(glance(run(list(1, 2, 3), basis))$irreducible)
  expect_false(glance(run(list(1:2, 3), basis, upper = 4))$irreducible)
  expect_error(run(no_three_way, basis), "Move \\d+ changes")
  expect_error(run(list(1:2, 3), t(as.matrix(basis))), class = "exactmarkov_error_moves")
  expect_error(run(list(1:2, 3), basis, method = "direct"), class = "exactmarkov_error_argument")

  a <- design_matrix(c(c = 2, b = 3, a = 2), ~ a * b + c)
  model <- model_design(a, cell_order = "last_fastest")
  expect_equal(unname(design_matrix(x, model)), unname(a))
  expect_within_error(run(model, markov_basis(a)), fiber_test(x, list(1:2, 3))$p.value)
})

test_that("large counts are walked in large steps", {
  withr::local_seed(10)
  x <- array(c(52000, 48000, 47600, 51800, 30400, 29500, 29800, 33700), rep(2, 3))
  truth <- fiber_test(x, no_three_way, method = "enumerate")$p.value
  test <- fiber_test(x, no_three_way, method = "walk")
  expect_within_error(test, truth)
  expect_gt(glance(test)$ess / glance(test)$steps, 0.1)
})

test_that("on a sparse table of many factors, reduced moves go further than basic ones", {
  withr::local_seed(1)
  trait <- stats::rnorm(600)
  x <- table(as.data.frame(matrix(stats::rnorm(600 * 8) + trait > 1.5, 600)))
  change_per_draw <- function(most) {
    draws <- forced_sample(x, ~ .^2, 100, 200, with_excursions(most))
    mean(abs(diff(do.call(rbind, lapply(draws, c))))[-(25 * 1:3), ])
  }
  expect_gt(change_per_draw(Inf), 1.25 * change_per_draw(0))
})
