quietly <- function(code) suppressWarnings(code, classes = "exactmarkov_warning_no_information")

small_study <- function(is_poisson, has_offset) {
  x <- data.frame(
    a = c(0, 0, 1, 1, 0, 1), b = c(0, 1, 0, 1, 1, 0) == 1, dose = sample(c(0, 0.1, 0.2, 0.5, 1, 2)),
    level = sample(rep(c("u", "v", "w"), 2)), rank = ordered(c(1, 2, 3, 1, 3, 2)),
    s = rep(c("p", "q"), each = 3), total = sample(2:3, 6, TRUE), shift = rnorm(6) * has_offset
  )
  cbind(x, y = if (is_poisson) c(rmultinom(1, 4, 1:6)) else rbinom(6, x$total, 0.5))
}

test_that("each coefficient matches the list of all responses", {
  set.seed(1)
  formulas <- list(~ a * b, ~ dose + a, ~ level, ~ log(dose + 1) + b, ~ rank + a, ~ s + dose + b)
  informative <- 0
  for (case in 1:36) {
    is_poisson <- case > 24
    x <- small_study(is_poisson, has_offset = case %% 4 == 0)
    right <- formulas[[case %% 6 + 1]]
    design <- model.matrix(right, x)
    if (qr(design)$rank < ncol(design)) next
    strata <- if ("s" %in% all.vars(right)) "s"
    terms <- c(setdiff(labels(terms(right)), "s"), "offset(shift)")
    fit <- quietly(fiber_glm(
      reformulate(terms, if (is_poisson) "y" else quote(cbind(y, total - y))), x,
      c("binomial", "poisson")[1 + is_poisson],
      strata = strata, mid_p = case %% 5 == 0, method = "recursion"
    ))
    expect_equal(tidy(fit)$term, setdiff(colnames(design), c("(Intercept)", "sq")))
    for (term in tidy(fit)$term) {
      want <- glm_by_listing(design, x$y, if (!is_poisson) x$total, term, x$shift, case %% 5 == 0)
      expect_equal(glm_values(fit, term), want, tolerance = 1e-5, label = paste(case, term))
      informative <- informative + !anyNA(want)
    }
  }
  expect_gt(informative, 40)
})

test_that("it agrees with R's own exact tests, on each side and at other levels", {
  cells <- as.data.frame(UCBAdmissions)
  for (side in c("two.sided", "less", "greater")) {
    want <- mantelhaen.test(UCBAdmissions, exact = TRUE, alternative = side, conf.level = 0.9)
    fit <- fiber_glm(Admit ~ Gender, cells,
      strata = "Dept", counts = "Freq", alternative = side, level = 0.9
    )
    ratios <- unname(c(want$estimate, want$conf.int))
    expect_equal(exp(glm_values(fit)[1:3]), ratios, tolerance = 1e-3)
    if (side != "two.sided") expect_equal(tidy(fit)$p.value, want$p.value)
  }
  rates <- data.frame(exposed = 1:0, cases = c(11, 23), years = c(800, 3011))
  fit <- fiber_glm(cases ~ exposed + offset(log(years)), rates, "poisson")
  want <- poisson.test(rates$cases, rates$years, conf.level = 0.99)$conf.int
  expect_equal(c(exp(confint(fit, level = 0.99))), c(want))
  expect_equal(dimnames(confint(fit)), list("exposed", c("2.5 %", "97.5 %")))
})

test_that("matched sets give the estimate of conditional logistic regression", {
  skip_if_not_installed("survival")
  strata <- survival::strata
  want <- survival::coxph(survival::Surv(rep(1, 248), case) ~ induced + strata(stratum), infert)
  expect_equal(coef(fiber_glm(case ~ induced, infert, strata = "stratum")), coef(want))
})

test_that("tails keep their digits far below the smallest weights' ratio", {
  x <- data.frame(exposed = 1:0, yes = c(700, 150), no = c(200, 750))
  want <- phyper(699, 850, 950, 900, lower.tail = FALSE, log.p = TRUE) + log(2)
  expect_equal(log(tidy(fiber_glm(cbind(yes, no) ~ exposed, x))$p.value), want)
  x[2:3] <- 100 * x[2:3]
  fit <- fiber_glm(cbind(yes, no) ~ exposed, x)
  expect_equal(unname(coef(fit)), log(700 * 750 / 200 / 150), tolerance = 1e-4)
  expect_output(print(fit), "< 1e-300")
})

test_that("joint tests use Rao's statistic, with its exact tail", {
  x <- data.frame(
    level = c("u", "v", "w"), z = rep(0:1, each = 3), total = 4, y = c(0, 2, 3, 1, 1, 4)
  )
  rao <- function(y) {
    null <- glm(cbind(y, 4 - y) ~ x$z, binomial, control = list(epsilon = 1e-12))
    design <- model.matrix(~ level + z, x)
    score <- crossprod(design, y - 4 * fitted(null))
    sum(score * solve(crossprod(design * sqrt(4 * fitted(null) * (1 - fitted(null)))), score))
  }
  members <- glm_members(cbind(1, x$z), x$y, x$total, 1:2)
  is_extreme <- apply(members$responses, 1, rao) > rao(x$y) - 1e-7
  fit <- fiber_glm(cbind(y, total - y) ~ level + z, x)
  expect_equal(drop1(fit)$term, c("level", "z"))
  row <- drop1(fit, ~level)
  expect_equal(c(row$df, row$statistic), c(2, rao(x$y)))
  expect_equal(row$p.value, sum(members$weight[is_extreme]))
  set.seed(1)
  walked <- drop1(fit, "level", method = "walk")
  expect_lt(abs(walked$p.value - row$p.value), 4 * walked$p.std.error)
  expect_equal(drop1(quietly(fiber_glm(cbind(y, total - y) ~ level * z, x)))$term, "level:z")
})

test_that("terms that the others leave no information on are NA, with a warning", {
  x <- data.frame(y = c(0, 1, 0, 0, 1, 1, 0, 1), exposed = rep(0:1, each = 4), z = 2^(0:7))
  none <- "exactmarkov_warning_no_information"
  expect_warning(
    fit <- fiber_glm(y ~ exposed + z, x, terms = "exposed", method = "recursion"), "exposed",
    class = none
  )
  expect_equal(glm_values(fit), rep(NA_real_, 4))
  expect_warning(expect_true(is.na(drop1(fit)$p.value)), class = none)
  expect_output(print(fit), "no information")
  expect_no_error(ggplot2::ggplot_build(plot(fit)))
  for (method in c("auto", "walk")) {
    for (value in 0:1) {
      x$y <- value
      expect_warning(fiber_glm(y ~ exposed, x, method = method), "does not vary", class = none)
    }
  }
})

test_that("results print, plot and survive saving", {
  fit <- fiber_glm(am ~ I(gear == 5) + vs, mtcars)
  expect_snapshot(fit)
  expect_equal(tidy(fit, exponentiate = TRUE)$estimate, unname(exp(coef(fit))))
  expect_equal(tidy(fit)$estimator, c("median unbiased", "conditional MLE"))
  expect_equal(unlist(glance(fit)[2:5]), c(nobs = 32, n_events = 13, n_strata = 1, n_patterns = 4))
  points <- ggplot2::layer_data(plot(fit), 4)
  expect_equal(points$x, unname(coef(fit)))
  expect_equal(points$fill == "white", c(TRUE, FALSE))
  expect_identical(drop1(unserialize(serialize(fit, NULL))), drop1(fit))
})
