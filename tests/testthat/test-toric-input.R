doses <- rbind(1, c(a = 0, b = 1, c = 2, d = 3))

test_that("no order of the named cells changes a verdict", {
  set.seed(1)
  moves <- as.matrix(markov_basis(doses))
  for (case in 1:10) {
    expect_true(is_markov_basis(moves[sample(4), ], doses[2:1, sample(4)]))
    expect_false(c(is_markov_basis(moves[sample(4), -1], doses[, sample(4)])))
  }
})

test_that("names that disagree are never passed over", {
  moves <- as.matrix(markov_basis(doses))
  named <- function(...) `rownames<-`(moves, c(...))
  input <- "exactmarkov_error_input"
  expect_error(is_markov_basis(named("d", "b", "c", "x"), doses), "\"x\"", class = input)
  expect_error(is_markov_basis(named("a", "a", "c", "d"), doses), "repeated", class = input)
  expect_true(is_markov_basis(named(1:4), doses))
  expect_error(is_markov_basis(named("w", "x", "y", "z"), doses), "unname", class = input)
  expect_error(is_markov_basis(t(cbind(moves, 0)), doses), "t\\(moves\\)", class = input)
})

test_that("a class is read by its values, or refused by name", {
  for (package in c("bit64", "haven", "survival", "units")) skip_if_not_installed(package)
  wanted <- as.matrix(markov_basis(doses))
  long <- structure(bit64::as.integer64(doses), dim = dim(doses), dimnames = dimnames(doses))
  expect_identical(as.matrix(markov_basis(long)), wanted)
  with_column <- function(column) `$<-`(as.data.frame(doses), "d", column)
  for (column in list(bit64::as.integer64(c(1, 3)), haven::labelled(c(1, 3)), I(c(1, 3)))) {
    expect_identical(as.matrix(markov_basis(with_column(column))), wanted)
  }
  odd <- list(
    Surv = survival::Surv(c(1, 3), c(1, 0)), difftime = as.difftime(c(1, 3), units = "days"),
    units = units::set_units(c(1, 3), "m"), factor = factor(c(1, 3)), list = list(1, 3)
  )
  readers <- list(
    markov_basis, graver_basis, lattice_basis, function(x) is_markov_basis(x, diag(2)),
    function(x) write_4ti2(x, tempfile())
  )
  for (read in readers) {
    for (name in names(odd)) {
      expect_error(read(with_column(odd[[name]])), name, class = "exactmarkov_error_input")
    }
    expect_error(read(odd$Surv), "Surv", class = "exactmarkov_error_argument")
  }
})

test_that("the wrong object gets a word on what was meant", {
  design <- "exactmarkov_error_design"
  expect_error(markov_basis(model.matrix(~dose, list(dose = 0:3))), "t\\(A\\)", class = design)
  expect_error(lattice_basis(UCBAdmissions[, , 1] |> as.table()), "design_matrix", class = design)
  expect_length(markov_basis(t(model.matrix(~dose, list(dose = 0:3)))), 3)
  expect_error(is_markov_basis(tidy(markov_basis(doses)), doses), "tidy")
  expect_error(markov_basis(c(4, 7, 9)), "rbind")
})

test_that("damaged moves are refused by the core", {
  basis <- markov_basis(unname(doses))
  damage <- list(
    list(n = -1L), list(n = 1L), list(cell = 1L), list(change = 1L), list(move = rep(1L, 10)),
    list(cell = rep(5L, 10)), list(change = rep(NA_integer_, 10)), list(move = rep(0L, 10))
  )
  for (fields in damage) {
    broken <- basis
    broken$entries[names(fields)] <- fields
    expect_error(is_markov_basis(broken, doses), "damaged", class = "exactmarkov_error_input")
  }
})
