# bench/regression.R measures the error and the coverage on many data sets.

# The greatest distance of the estimate and finite limits from the exact ones, as a share of the
# larger of 1 and the estimate's distance from those limits; and that of the log p-value.
saddlepoint_errors <- function(...) {
  near <- glm_values(fiber_glm(..., method = "saddlepoint"))
  exact <- glm_values(fiber_glm(..., method = "recursion"))
  expect_equal(is.finite(near), is.finite(exact))
  at <- which(is.finite(exact[1:3]))
  c(max(abs(near - exact)[at]) / max(abs(exact[at] - exact[1])), abs(log(near[4] / exact[4])))
}

test_that("the saddlepoint is close to the recursion", {
  rates <- data.frame(a = gl(2, 3), b = 1:3, time = 2^(0:5), y = c(3, 1, 9, 12, 40, 150))
  cells <- as.data.frame(UCBAdmissions)
  errors <- rbind(
    saddlepoint_errors(case ~ spontaneous + induced, infert, strata = "stratum"),
    saddlepoint_errors(Admit ~ Gender, cells, strata = "Dept", counts = "Freq", mid_p = TRUE),
    saddlepoint_errors(y ~ a + b + offset(log(time)), rates, poisson(), alternative = "less"),
    saddlepoint_errors(am ~ vs + I(gear == 5), mtcars, terms = "vs"),
    saddlepoint_errors(gear ~ vs, mtcars, "adjacent")
  )
  expect_lt(max(errors), 0.02)
})

test_that("it gives one limit where the term separates part of the response", {
  expect_lt(max(saddlepoint_errors(am ~ I(gear == 5) + vs, mtcars)), 0.1)
  expect_lt(max(saddlepoint_errors(am ~ I(gear != 5) + vs, mtcars, mid_p = TRUE)), 0.1)
})

test_that("the likelihood is that of conditional logistic regression", {
  skip_if_not_installed("survival")
  strata <- survival::strata
  x <- transform(infert, set = pooled.stratum)
  formula <- survival::Surv(rep(1, 248), case) ~ induced + spontaneous + strata(set)
  want <- survival::coxph(formula, x, method = "exact")
  model <- fiber_glm(case ~ induced + spontaneous, x, strata = "set")$model
  fiber <- glm_fiber(glm_grid(model$patterns), "spontaneous")
  fit <- glm_maximise(glm_likelihood(fiber, list()), c(0, 0), 1:2)
  expect_equal(fit$coefficients, unname(coef(want)), tolerance = 1e-6)
  expect_equal(fit$value, want$loglik[2])
  expect_equal(solve(fit$information), unname(vcov(want)), tolerance = 1e-6)
})

test_that("fine covariates get the approximation by default, and are called approximate", {
  set.seed(1)
  x <- data.frame(exposed = 0:1, a = rnorm(400), b = rnorm(400))
  x$y <- rbinom(400, 1, plogis(x$exposed + x$a - 1))
  fit <- fiber_glm(y ~ exposed + a + b, x, terms = "exposed")
  ordinary <- glm(y ~ exposed + a + b, binomial, x)
  expect_equal(tidy(fit)$method, "saddlepoint")
  expect_equal(coef(fit), coef(ordinary)["exposed"], tolerance = 0.02)
  expect_output(print(fit), "Approximate logistic")
  expect_match(plot(fit)$labels$x, "Approximate")
  joint <- drop1(fit)
  expect_equal(joint$method, "asymptotic")
  expect_equal(joint$statistic, drop1(ordinary, test = "Rao")[2, "Rao score"], tolerance = 1e-3)
  # Here the recursion is quick, and finds the data alone on their fiber.
  expect_equal(tidy(fiber_glm(y ~ exposed + a, x[1:16, ], terms = "exposed"))$method, "saddlepoint")
})

test_that("large counts in few patterns are walked", {
  set.seed(2)
  x <- data.frame(a = 0:1, z = rep(0:2, each = 2), y = rbinom(6, 2e4, 0.3))
  row <- tidy(fiber_glm(cbind(y, 2e4 - y) ~ a + z, x, terms = "a", precision = 0.05))
  expect_equal(row$method, "walk")
  want <- coef(glm(cbind(y, 2e4 - y) ~ a + z, binomial, x))[["a"]]
  expect_lt(abs(row$estimate - want), 4 * row$estimate.mc.error)
})
