test_that("the walk agrees with the recursion, within its errors", {
  set.seed(1)
  doses <- data.frame(dose = c(0, 0.5, 2, 5, 7), sex = rep(0:1, each = 5), total = 4)
  doses$y <- c(0, 1, 2, 2, 4, 1, 1, 3, 4, 3)
  rates <- data.frame(a = gl(2, 3), b = 1:3, time = 2^(0:5), y = c(3, 1, 9, 12, 40, 150))
  calls <- list(
    quote(fiber_glm(cbind(y, total - y) ~ dose + sex, doses)),
    quote(fiber_glm(y ~ a + b + offset(log(time)), rates, poisson(), mid_p = TRUE)),
    quote(fiber_glm(am ~ I(gear == 5) + vs, mtcars, terms = "I(gear == 5)")),
    quote(fiber_glm(case ~ spontaneous + induced, infert[infert$stratum < 30, ],
      strata = "stratum", terms = "induced"
    ))
  )
  deviations <- unlist(lapply(calls, function(call) {
    walked <- eval(rlang::call_modify(call, method = "walk", precision = 0.03))
    expect_equal(tidy(walked)$estimator, tidy(eval(call))$estimator)
    glm_deviations(walked, eval(call))
  }))
  expect_lt(max(abs(deviations)), 4.5)
  # Errors that were far too large would pass that too.
  expect_gt(sqrt(mean(deviations^2)), 0.3)
})

test_that("a ladder of tilts reaches tiny p-values", {
  set.seed(2)
  x <- data.frame(exposed = 1:0, yes = c(95, 12), no = c(15, 98))
  row <- tidy(fiber_glm(cbind(yes, no) ~ exposed, x, method = "walk"))
  expect_lt(row$p.value, 1e-30)
  expect_lt(row$p.std.error, 0.1 * row$p.value)
  expect_lt(abs(row$p.value - 2 * phyper(94, 107, 113, 110, FALSE)), 4 * row$p.std.error)
})

test_that("a fiber that only a long move crosses is still crossed", {
  # The sums of 1, x, x^2 and x^3 leave one move, the fourth difference (1, -4, 6, -4, 1).
  set.seed(3)
  x <- data.frame(x = 0:4, y = c(20, 24, 15, 22, 19), first = c(1, 0, 0, 0, 0))
  fit <- function(method) {
    fiber_glm(y ~ first + x + I(x^2) + I(x^3), x, poisson(), terms = "first", method = method)
  }
  expect_lt(max(abs(glm_deviations(fit("walk"), fit("recursion")))), 4)
})

test_that("a walk that cannot move, or runs out of steps, says so", {
  withr::local_options(exactmarkov.max_steps = 1e6)
  set.seed(4)
  x <- data.frame(y = rbinom(40, 1, 0.5), exposed = 0:1, z = rnorm(40))
  unsure <- "exactmarkov_warning_convergence"
  expect_warning(
    fit <- fiber_glm(y ~ exposed + z, x, terms = "exposed", method = "walk"), "should vary",
    class = unsure
  )
  expect_false(glance(fit)$converged)
  expect_output(print(fit), "did not converge")
  expect_warning(
    fiber_glm(am ~ vs, mtcars, method = "walk", precision = 1e-4), "steps",
    class = unsure
  )
})

test_that("a joint p-value that no draw reaches is a bound", {
  set.seed(5)
  x <- data.frame(level = gl(3, 1), yes = c(28, 15, 2))
  fit <- fiber_glm(cbind(yes, 30 - yes) ~ level, x)
  walked <- drop1(fit, method = "walk")
  expect_true(walked$p.is.bound)
  expect_gt(walked$p.value, drop1(fit)$p.value)
  expect_lt(walked$p.value, 1e-4)
})

test_that("a recursion that outgrows its memory gives way to the walk, whatever the threads", {
  fit <- function(...) {
    set.seed(6)
    fiber_glm(am ~ vs + carb, mtcars, terms = "vs", memory = 100, precision = 0.05, ...)
  }
  expect_equal(tidy(fit())$method, "walk")
  expect_identical(fit(threads = 1), fit(threads = 2))
  expect_error(fit(method = "recursion"), "memory", class = "exactmarkov_error_limit")
})

test_that("time_limit returns what has been found with a warning, or stops if that is nothing", {
  stopped <- "exactmarkov_error_time_limit"
  expect_error(fiber_glm(am ~ vs, mtcars, time_limit = 1e-6), class = stopped)
  set.seed(7)
  fit <- fiber_glm(am ~ vs, mtcars)
  control <- glm_control(fit$settings, NULL, 1, FALSE, NULL)
  fiber <- glm_fiber(glm_grid(fit$model$patterns), "vs")
  walker <- glm_walker(fiber, glm_ordinary_fit(fiber, fiber$nuisance), control, FALSE)
  # The time runs out while the first round of the first of two walks is judged.
  judge <- function(gaps) {
    clock$deadline <- -Inf
    list(values = mean(gaps), excess = 2)
  }
  walk <- function(name) tilts_rounds(walker, list(tilts_run_pilot(walker, 0)), judge)
  found <- (function() {
    local_time_limit(600)
    coefficient_map(c("first", "second"), walk, coefficient_unfinished, NULL)
  })()
  expect_equal(found[[1]]$values, 13 * 14 / 32 - 7, tolerance = 0.1)
  late <- "exactmarkov_warning_time_limit"
  expect_warning(
    expect_warning(coefficient_warn(c("first", "second"), found), "first did", class = late),
    "second did", class = late
  )
})
