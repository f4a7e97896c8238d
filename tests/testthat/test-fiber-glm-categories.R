trial <- expand.grid(dose = 0:1, centre = c("a", "b"), state = ordered(c("ill", "same", "well")))
trial$n <- c(2, 0, 1, 1, 1, 1, 1, 0, 0, 2, 0, 1)
trial <- transform(trial,
  step = dose * as.integer(state), same = dose * (state == "same"), well = dose * (state == "well")
)

# A coefficient of the log-linear model that the family stands for, from every table of counts.
by_listing <- function(model, term) {
  design <- model.matrix(update(model, ~ factor(dose) * centre + .), trial)
  patterns <- split(seq_len(12), trial[c("dose", "centre")])
  choices <- lapply(patterns, function(rows) {
    all <- as.matrix(expand.grid(0:3, 0:3, 0:3))
    all[rowSums(all) == sum(trial$n[rows]), ]
  })
  picks <- expand.grid(lapply(choices, function(all) seq_len(nrow(all))))
  tables <- do.call(cbind, Map(function(all, pick) all[pick, ], choices, picks))
  gaps <- sweep(tables[, order(unlist(patterns))], 2, trial$n) %*% design
  is_member <- rowSums(abs(gaps[, colnames(design) != term])) == 0
  law_values(gaps[is_member, term], 1 / apply(factorial(tables[is_member, ]), 1, prod))
}

test_that("both families match the list of all tables", {
  fit <- function(family) fiber_glm(state ~ dose, trial, family, strata = "centre", counts = "n")
  expect_equal(glm_values(fit("adjacent")), by_listing(~ state * centre + step, "step"))
  unordered <- fit("multinomial")
  expect_named(coef(unordered), c("same:dose", "well:dose"))
  for (level in c("same", "well")) {
    want <- by_listing(~ state * centre + same + well, level)
    expect_equal(glm_values(unordered, paste0(level, ":dose")), want)
  }
  expect_equal(drop1(unordered)$df, 2)
  expect_equal(unlist(glance(unordered)[c("nobs", "n_patterns")]), c(nobs = 10, n_patterns = 4))
  expect_output(print(unordered), "against ill")
  expect_output(print(fit("adjacent")), "below it: ill < same")
})

test_that("with two categories both are logistic regression", {
  want <- tidy(fiber_glm(am ~ vs + carb, mtcars))[-1]
  for (family in c("adjacent", "multinomial")) {
    expect_equal(tidy(fiber_glm(am ~ vs + carb, mtcars, family))[-1], want)
  }
})

test_that("an ordered outcome may be numbers or columns of counts, and keeps its empty steps", {
  fit <- function(formula, data = mtcars) glm_values(fiber_glm(formula, data, "adjacent"))
  want <- fit(ordered(gear) ~ vs)
  expect_equal(fit(gear ~ vs), want)
  expect_equal(fit(cbind(gear == 3, gear == 4, gear == 5) ~ vs), want)
  expect_equal(fit(ordered(2 * gear, 6:10) ~ vs), want / c(2, 2, 2, 1))
  refused <- "exactmarkov_error_response"
  expect_error(fit(c("low", "medium", "high")[gear - 2] ~ vs), "alphabet", class = refused)
  expect_error(fit(wt ~ vs), "whole numbers", class = refused)
  expect_error(fit(gear ~ vs + offset(wt)), class = "exactmarkov_error_offset")
})

test_that("the arthritis trial gives its stratified trend's odds ratio", {
  x <- expand.grid(treated = 0:1, improved = 0:2, sex = c("f", "m"))
  x$n <- c(19, 6, 7, 5, 6, 16, 10, 7, 0, 2, 1, 5)
  fit <- function(...) {
    fiber_glm(improved ~ treated, x, "adjacent", strata = "sex", counts = "n", ...)
  }
  expect_equal(exp(glm_values(fit())[1:3]), c(2.88, 1.60, 5.54), tolerance = 0.002)
  set.seed(1)
  expect_lt(max(abs(glm_deviations(fit(method = "walk", precision = 0.05), fit()))), 4)
})
