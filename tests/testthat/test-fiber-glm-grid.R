test_that("sums of logs that are equal stay equal", {
  x <- data.frame(
    dose = c(1, 2, 4, 5, 10, 20), arm = rep(0:1, each = 6),
    ill = c(0, 1, 0, 1, 2, 2, 1, 1, 2, 3, 2, 3)
  )
  # The exponents of 2 and 5 in each dose are conditioned on, exactly.
  x <- cbind(x, twos = c(0, 1, 2, 0, 1, 2), fives = c(0, 0, 0, 1, 1, 1))
  fit <- function(...) {
    glm_values(fiber_glm(reformulate(c("arm", ...), quote(cbind(ill, 3 - ill))), x, terms = "arm"))
  }
  want <- fit("twos", "fives")
  expect_equal(want[4], 0.0649201, tolerance = 1e-6)
  for (term in c("log(dose)", "log10(dose / 7)", "scale(log(dose))")) expect_equal(fit(term), want)
  expect_equal(fit("poly(dose, 2)"), fit("dose", "I(dose^2)"))
})

test_that("rounding keeps every tie between sums, and makes none", {
  columns <- list(
    log(c(1, 2, 3, 32, 81, 72)), sqrt(c(0, 1, 2, 4, 8, 9, 18)), log1p(0:11), exp(1:6 / 7),
    log(c(0.1, 0.3, 1, 3, 10, 30, 100))
  )
  for (x in columns) {
    column <- glm_grid_column(x)
    expect_equal(column$steps * column$unit, x - min(x), tolerance = 1e-6)
    choices <- as.matrix(expand.grid(rep(list(seq_along(x)), 4)))
    exact <- round(rowSums(array(x[choices], dim(choices))), 9)
    steps <- rowSums(array(column$steps[choices], dim(choices)))
    expect_equal(match(steps, steps), match(exact, exact))
  }
})
