# Whatever has names is matched by them, and what may be the wrong thing is pointed out.

p_of <- function(...) fiber_test(...)$p.value

# The same labelled array, with its levels and perhaps its dimensions in another order.
shuffled <- function(x, turn = TRUE) {
  x <- do.call(`[`, c(list(x), lapply(dim(x), sample), drop = FALSE))
  if (turn) aperm(x, sample(length(dim(x)))) else x
}

as_rows <- function(x) {
  frame <- as.data.frame(x, stringsAsFactors = stats::runif(1) < 0.5)
  frame[sample(nrow(frame)), sample(ncol(frame))]
}

test_that("reordering levels, dimensions, rows, columns or names changes no result", {
  withr::local_seed(1)
  levels <- list(a = c("p", "q", "r"), b = c("p", "q", "r"))
  labelled <- function(values) as.table(array(values, c(3, 3), levels))
  read <- function(...) tidy(suppressWarnings(fiber_test(...)))
  for (round in 1:2) {
    zeros <- labelled(1:9 == sample(c(2, 3, 6), 1))
    x <- labelled(random_table(c(3, 3), 16, !zeros))
    upper <- labelled(c(x) + sample(1:3, 9, TRUE))
    weights <- labelled(stats::runif(9, 0.5, 2))
    scores <- c(p = 0, q = 0.5, r = 2)
    a <- design_matrix(x, ~.)
    results <- function(x, mix, ...) {
      by_cell <- mix(as.table(stats::setNames(c(weights), colnames(a))))
      columns <- a[, names(mix(by_cell))]
      s <- c(mix(as.table(scores)))
      models <- list(
        ~ a + b, ~1, ~ a + b + linear(a, s):linear(b, s), model_symmetry(), model_quasi_symmetry(),
        model_quasi_independence(), model_hardy_weinberg(),
        model_design(columns, weights = by_cell), model_design(columns, weights = mix(weights))
      )
      c(lapply(models, function(model) read(x, model, all_statistics, ...)), list(
        read(x, ~ a + b, structural_zeros = mix(zeros), upper = mix(upper), ...),
        read(x, model_symmetry(), structural_zeros = data.frame(which_zeros(zeros)), ...),
        read(x, ~ a + b, "trend", scores = list(b = s, a = 2 * s), ...),
        read(x, ~ a + b, against = model_quasi_independence(), ...)
      ))
    }
    which_zeros <- function(zeros) as.data.frame(zeros)[c(zeros), 2:1]
    want <- results(x, identity)
    expect_equal(results(shuffled(x), shuffled), want)
    expect_equal(results(as_rows(x), shuffled, counts = "Freq"), want)
  }
})

test_that("a table that is square by chance takes the union of its levels", {
  visits <- table(
    before = rep(c("absent", "mild"), c(6, 8)), after = rep(c("absent", "severe"), c(6, 8))
  )
  expect_message(p <- p_of(visits, model_symmetry()), class = "exactmarkov_message_levels")
  expect_equal(p, 2 / 2^8)
  bounded <- suppressMessages(p_of(visits, model_symmetry(), upper = visits * 0 + 8))
  expect_equal(bounded, 2 / 2^8)
  genotypes <- table(rep("A", 25), rep("G", 25))
  expect_equal(suppressMessages(p_of(genotypes, model_hardy_weinberg(), "probability")), 2.6544e-07,
    tolerance = 1e-4
  )
  read <- as.matrix(utils::read.csv(text = ",2,1\n1,9,3\n2,4,1", row.names = 1))
  expect_equal(p_of(read, model_symmetry()), stats::binom.test(9, 10)$p.value)
  foreign <- matrix(c(3, 1, 9, 4), 2, dimnames = list(c("yes", "no"), c("ja", "nein")))
  expect_error(p_of(foreign, model_symmetry()), "unname", class = "exactmarkov_error_labels")
  expect_equal(p_of(unname(foreign), model_symmetry()), stats::binom.test(9, 10)$p.value)
})

test_that("names that do not match are an error", {
  x <- as.table(c(a = 9, b = 1))
  weighted <- function(weights) p_of(x, model_design(matrix(1, 1, 2), weights = weights))
  expect_equal(weighted(c(b = 0.1, a = 0.9)), 1)
  expect_equal(weighted(c("1" = 0.9, "2" = 0.1)), 1)
  expect_error(weighted(c(b = 0.1, c = 0.9)), "\"a\"", class = "exactmarkov_error_labels")
  expect_error(weighted(c(u = 0.9, v = 0.1)), "position", class = "exactmarkov_error_labels")
  y <- as.table(matrix(c(3, 1, 2, 4, 1, 2), 2, dimnames = list(s = c("f", "m"), d = 4:6)))
  bounds <- array(5, 2:3, list(c("f", "x"), 4:6))
  expect_error(fiber_test(y, ~., upper = bounds), class = "exactmarkov_error_labels")
  expect_error(fiber_test(y, ~ s + linear(d, c("4" = 1, "5" = 2, "7" = 3))), "\"6\"")
  withr::local_seed(2)
  moves <- as.matrix(markov_basis(design_matrix(y, ~.)))[6:1, ][c(2, 1, 3:6), ]
  expect_within_error(fiber_test(y, ~., moves = moves, precision = 0.01), p_of(y, ~.))
})

test_that("scores may be the levels themselves, another column, or fractions", {
  x <- data.frame(dose = c(5, 10, 100, 2.5), ill = rep(0:1, each = 4))
  x$n <- c(9, 7, 4, 5, 1, 3, 6, 5)
  x$mg <- 2 * x$dose
  run <- function(term) p_of(x, n ~ dose + ill, against = stats::update(term, ~ dose + ill + ill:.))
  want <- run(~ linear(dose, c(1, 2, 4, 40)))
  expect_equal(run(~ linear(dose, dose)), want)
  expect_equal(run(~ linear(dose, mg / 3)), want)
  expect_message(ranks <- run(~ linear(dose)), class = "exactmarkov_message_ranks")
  expect_gt(abs(ranks - want), 1e-3)
  expect_message(run(~ linear(dose, log(dose))), "rounded")
  expect_error(run(~ linear(dose, nowhere)), class = "exactmarkov_error_model")
  test <- fiber_test(stats::xtabs(n ~ dose, x), ~ linear(dose, dose))
  peer <- stats::glm(n ~ dose, stats::poisson(), stats::aggregate(n ~ dose, x, sum))
  expect_equal(unname(coef(test)), unname(coef(peer)), tolerance = 1e-6)
  expect_output(print(test), "2.5 = 2.5")
})

test_that("~ 1 tests equal shares", {
  x <- c(6, 3, 0, 5)
  fiber <- brute_fiber(x, matrix(1, 1, 4))
  want <- brute_p(x, fiber, rep(3.5, 4))[1]
  expect_equal(p_of(as.table(x), ~1), want)
  expect_equal(p_of(data.frame(side = 1:4, n = x), n ~ 1), want)
  withr::local_seed(3)
  expect_within_error(fiber_test(x, ~1, method = "walk", precision = 0.005), want)
})

test_that("a response, groups or imputations that get pooled are pointed out", {
  expect_error(fiber_size(infert, case ~ induced + spontaneous), "fiber_glm")
  expect_message(fiber_size(mtcars, carb ~ cyl + am), class = "exactmarkov_message_response")
  expect_silent(fiber_size(mtcars, ~ cyl + am, counts = "carb"))
  expect_error(fiber_size(iris, Species ~ Petal.Width), "fiber_glm")
  long <- data.frame(.imp = rep(1:2, each = 32), mtcars[c(1:32, 1:32), ])
  expect_error(fiber_size(long, ~ vs + am), class = "exactmarkov_error_imputations")
  skip_if_not_installed("dplyr")
  expect_warning(fiber_size(dplyr::group_by(mtcars, cyl), ~ vs + am), "fiber_test_by")
  expect_silent(fiber_size(dplyr::group_by(mtcars, vs), ~ vs + am))
})

test_that("gaps are refused or dropped, in every verb", {
  clean <- data.frame(a = c("u", "u", "v", "v"), b = c(1, 2, 1, 2), n = c(3, 1, 1, 3))
  gappy <- rbind(clean, data.frame(a = c("w", " ", "u"), b = c(NA, 1, 1), n = c(2, 1, NA)))
  expect_error(fiber_test(gappy, n ~ .), "na = \"drop\"", class = "exactmarkov_error_missing")
  sample <- function(...) withr::with_seed(1, fiber_sample(..., n = 2))
  for (verb in list(p_of, fiber_enumerate, design_matrix, sample)) {
    expect_message(got <- verb(gappy, n ~ ., na = "drop"), "3 rows")
    expect_equal(got, verb(clean, n ~ .))
    expect_message(expect_equal(verb(rbind(NA, clean), n ~ .), got), "wholly blank")
  }
  x <- stats::xtabs(n ~ ., gappy[1:5, ], addNA = TRUE)
  expect_message(expect_equal(p_of(x, ~., na = "drop"), 34 / 70), "NA")
})

# `must_work` is NA where either is right. `wanted` is evaluated only if the call works.
expect_same_or_refused <- function(got, wanted, must_work) {
  got <- tryCatch(got, exactmarkov_error = function(error) NULL)
  if (!is.na(must_work)) expect_identical(!is.null(got), must_work)
  if (!is.null(got)) expect_equal(got, wanted)
}

test_that("an object of any class gives the plain numbers' result or a classed error", {
  for (package in c("bit64", "haven", "survival", "units")) skip_if_not_installed(package)
  withr::local_seed(4)
  # Recording each refusal's backtrace would take most of the time.
  withr::local_options("rlang:::disable_trace_capture" = TRUE)
  numbers <- list(bit64::as.integer64, I, function(v) haven::labelled(v, label = "x"), stats::ts)
  # Whether these are numbers, labels or neither depends on the argument.
  doubtful <- list(
    function(v) units::set_units(v, "m"), function(v) as.difftime(v, units = "days"), as.list,
    function(v) cbind(v, v), function(v) data.frame(v), function(v) structure(v, class = "Date"),
    function(v) structure(v, class = "mine")
  )
  refused <- list(as.complex, as.raw, function(v) survival::Surv(v, v > 1))
  disguises <- c(numbers, doubtful, refused)
  must_work <- rep(c(TRUE, NA, FALSE), lengths(list(numbers, doubtful, refused)))
  for (i in seq_along(disguises)) {
    disguise <- disguises[[i]]
    frame <- data.frame(a = c(1, 1, 2, 2), b = c(1, 2, 1, 2), n = as.numeric(sample(4)))
    x <- frame$n
    with_column <- function(name, as) replace(frame, name, list(as(frame[[name]])))
    calls <- list(
      function(as) p_of(with_column("a", as), n ~ a + b),
      function(as) p_of(with_column("n", as), n ~ a + b), function(as) p_of(as(x), ~1),
      function(as) p_of(x, ~1, upper = as(x + 1)),
      function(as) p_of(x, model_design(rbind(rep(1, 4)), weights = as(x))),
      function(as) p_of(x, ~ linear(Var1, as(c(1, 2, 3, 5)))),
      function(as) p_of(frame, n ~ ., "trend", scores = list(as(c(1, 3)), 1:2)),
      function(as) fiber_test_by(cbind(with_column("n", as), g = 1), "g", n ~ a + b)$p.value,
      function(as) p_of(x * (x > 1), ~1, structural_zeros = list2DF(list(as(which(x == 1) + 0)), 1))
    )
    # As the data themselves, a matrix is a larger table and a data frame lists cases.
    is_table <- inherits(disguise(x), c("matrix", "data.frame"))
    for (call in calls[seq_along(calls) != 3 * is_table]) {
      expect_same_or_refused(call(disguise), call(identity), must_work[i])
    }
  }
  corner <- function(y) bit64::as.integer64(y[1])
  expect_equal(p_of(matrix(c(3, 1, 1, 3), 2), list(1, 2), corner), 17 / 70)
})
