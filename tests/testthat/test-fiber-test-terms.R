counts <- as.table(array(c(3, 1, 0, 2, 1, 2, 2, 0, 1, 3, 2, 1), c(2, 3, 2),
  list(a = c("x", "y"), `b b` = c("low", "mid", "top"), c = c("p", "q"))
))

# The exact p-value of the deviance between two models, from every table of the smaller's fiber.
by_listing <- function(smaller, larger, ...) {
  tables <- fiber_enumerate(counts, smaller, ...)
  deviance <- function(y, model) loglin(y, model, print = FALSE, iter = 1e3, eps = 1e-9)$lrt
  gain <- function(y) deviance(y, smaller) - deviance(y, larger)
  weights <- proportions(vapply(tables, function(y) 1 / prod(factorial(y)), 1))
  sum(weights[vapply(tables, gain, 1) > gain(counts) - 1e-6])
}

test_that("drop1() and add1() give each term's exact test", {
  test <- fiber_test(counts, ~ a * `b b` + `b b` * c)
  rows <- drop1(test)
  expect_equal(rows$term, c("a:`b b`", "`b b`:c"))
  expect_equal(rows$p.value, c(
    by_listing(list(1, 2:3), list(1:2, 2:3)), by_listing(list(1:2, 3), list(1:2, 2:3))
  ))
  cells <- as.data.frame(counts)
  ordinary <- glm(Freq ~ a * b.b + b.b * c, poisson, cells)
  expect_equal(rows$statistic, drop1(ordinary, test = "LRT")$LRT[-1], tolerance = 1e-6)
  expect_equal(c(AIC(test), BIC(test)), c(AIC(ordinary), BIC(ordinary)), tolerance = 1e-6)
  expect_equal(drop1(test, "c:`b b`"), rows[2, ])
  smaller <- update(test, ~ . - a:`b b`)
  expect_equal(tidy(smaller), tidy(fiber_test(counts, list(1, 2:3))))
  expect_setequal(add1(smaller)$term, c("a:`b b`", "a:c"))
  expect_equal(add1(smaller, ~ .^2)$p.value[1], rows$p.value[1])
  expect_equal(add1(test)$term, "a:c")
})

test_that("a variable that loses its last term has equally likely levels", {
  x <- replace(counts, 1, 9)
  for (model in list(~ a + `b b` * c, ~ a + `b b` + c)) {
    test <- fiber_test(x, model)
    for (method in c("enumerate", "walk")) {
      row <- withr::with_seed(1, drop1(test, ~a, method = method))
      expect_equal(row$statistic, 2 * sum(c(15, 9) * log(c(15, 9) / 12)))
      expect_lt(abs(row$p.value - binom.test(15, 24)$p.value), 4 * row$p.std.error + 1e-9)
    }
  }
  smaller <- update(fiber_test(x, ~ a + `b b` * c), ~ . - a)
  ordinary <- glm(Freq ~ b.b * c, poisson, as.data.frame(x))
  expect_equal(c(fitted(smaller)), unname(fitted(ordinary)), tolerance = 1e-6)
  expect_equal(tidy(smaller)$df, df.residual(ordinary))
})

test_that("they keep the test's zeros, bounds, scores and statistics", {
  zeros <- array(seq_len(12) == 3, dim(counts))
  run <- function(model, ...) fiber_test(counts, model, ..., structural_zeros = zeros, upper = 3)
  scored <- ~ a + `b b` * c + a:linear(`b b`, c(0, 0.5, 2))
  test <- run(scored, c("deviance", "pearson"), alternative = "two.sided")
  want <- run(~ a + `b b` * c, against = scored)
  expect_equal(drop1(test, "a:linear(`b b`)")$p.value, want$p.value)
  expect_equal(tidy(update(test)), tidy(test))
  trend <- fiber_test(counts[, , 1], list(1, 2), "trend",
    scores = list(0:1, c(0, 1, 5)), alternative = "less"
  )
  expect_equal(tidy(update(trend, method = "enumerate"))$p.value, trend$p.value)
  expect_error(AIC(test), "bounds", class = "exactmarkov_error_model")
})

test_that("what they cannot do is an error that says what to call", {
  test <- fiber_test(counts, ~ a * c + `b b`, function(y) y[1])
  expect_error(drop1(test, "a"), "a:c", class = "exactmarkov_error_terms")
  expect_error(add1(test, "a:c"), "no term", class = "exactmarkov_error_terms")
  expect_error(update(test, ~ . - a:c), "statistic", class = "exactmarkov_error_argument")
  expect_error(drop1(test, test = "Chisq"), class = "rlib_error_dots_nonempty")
  expect_error(confint(test), "fiber_estimate", class = "exactmarkov_error_model")
  square <- fiber_test(diag(3) + 1, model_symmetry())
  expect_error(drop1(square), "against", class = "exactmarkov_error_model")
})

test_that("they work on tests that were saved in earlier formats", {
  stored <- function(format, name) readRDS(test_path("fixtures", format, paste0(name, ".rds")))
  new <- fiber_test(HairEyeColor, ~ (Hair + Eye + Sex)^2, draws = 2000)
  seeded <- function(code) withr::with_seed(1, code)
  for (format in c("format-1", "format-2")) {
    old <- stored(format, "table_test")
    expect_equal(AIC(old), AIC(new))
    expect_equal(seeded(drop1(old, draws = 100)), seeded(drop1(new, draws = 100)))
    expect_equal(tidy(update(old, ~ . - Eye:Sex, draws = 100))$df, 12)
    expect_error(drop1(stored(format, "network_test")), class = "exactmarkov_error_model")
  }
})
