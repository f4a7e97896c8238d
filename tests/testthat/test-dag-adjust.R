# The default effects, against regressions and sandwiches that are computed here in plain R.

ordered_fit <- function(data, ...) {
  dag_posterior(data, plain_score(vapply(data, is.numeric, NA)),
    tiers = list(NULL, "x", "y"), v_structures = FALSE, ...
  )
}

effect_of_x <- function(fit, ...) dag_effects(fit, "x", "y", n = 50, ...)

interval_of <- function(rows) c(rows$conf.low, rows$conf.high)

hc2_error <- function(model, term) {
  x <- stats::model.matrix(model)
  weights <- (x %*% solve(crossprod(x)))[, term]
  sqrt(sum((weights * stats::resid(model))^2 / (1 - stats::hatvalues(model))))
}

test_that("a balanced experiment gets the classical t interval, at any level", {
  fit <- dag_posterior(npk, exogenous = c("block", "N", "P", "K"))
  row <- dag_effects(fit, "N", "yield", n = 10)
  model <- stats::lm(yield ~ ., npk)
  expect_equal(interval_of(row), c(stats::confint(model, "N1")), tolerance = 1e-6)
  expect_equal(
    interval_of(tidy(row, conf.level = 0.8)), c(stats::confint(model, "N1", 0.8)), tolerance = 1e-6
  )
  expect_equal(row$std.error, sqrt(stats::vcov(model)["N1", "N1"] * 15 / 13), tolerance = 1e-6)
  expect_equal(c(row$mean_reference, row$mean), unname(c(tapply(npk$yield, npk$N, mean))))
  expect_equal(row$mc.error, 0)
  expect_false("conf.low" %in% names(tidy(row, conf.int = FALSE)))
  expect_output(print(row), "Adjusted for block, P, K")
})

test_that("weak confounders all stay, and uneven spread gets a sandwich", {
  set.seed(1)
  z <- data.frame(matrix(stats::rnorm(1200), 300))
  data <- data.frame(z, x = 0.1 * rowSums(z) + shapeless(stats::rnorm(300), z))
  data$y <- 0.1 * rowSums(z) + 0.02 * data$x + shapeless(stats::rnorm(300), data)
  fit <- ordered_fit(data)
  row <- effect_of_x(fit)
  model <- stats::lm(y ~ ., data)
  expect_equal(row$estimate, stats::coef(model)[["x"]], tolerance = 1e-6)
  expect_equal(effect_posteriors(row)[[1]]$effect$scale, hc2_error(model, "x"), tolerance = 1e-6)
  expect_lt(row$prob_path, 0.5)
  expect_equal(dag_adjustment(fit, "x", "y", n = 50)$probability, rep(1, 4))
  expect_equal(interval_of(dag_effects(fit, "y", "x", n = 50)), c(0, 0))

  arms <- data.frame(x = 1:60 <= 10, y = stats::rnorm(60, sd = rep(c(5, 1), c(10, 50))))
  posterior <- effect_posteriors(effect_of_x(ordered_fit(arms)))[[1]]$effect
  expect_equal(posterior$scale, stats::t.test(y ~ x, arms)$stderr, tolerance = 1e-6)
  expect_equal(posterior$df, (1 / 10 + 1 / 50)^2 / (1 / 900 + 1 / 2500 / 49), tolerance = 1e-6)
})

test_that("a trial's risks are compared on each scale as in its two-by-two table", {
  data <- data.frame(x = c(FALSE, TRUE), y = rep(c(FALSE, TRUE), each = 2))
  data <- data[withr::with_seed(1, sample(rep(1:4, c(900, 800, 100, 200)))), ]
  fit <- ordered_fit(data)
  wald <- function(estimate, variance) estimate + c(0, -1.96, 1.96) * sqrt(variance)
  wanted <- list(
    difference = wald(0.1, 0.25 / 1000), ratio = exp(wald(log(2), 0.9 / 100 + 0.8 / 200)),
    odds_ratio = exp(wald(log(2.25), sum(1 / table(data))))
  )
  for (scale in names(wanted)) {
    row <- effect_of_x(fit, scale = scale)
    expect_equal(c(row$estimate, interval_of(row)), wanted[[scale]], tolerance = 0.003)
  }
  expect_equal(row$to_level, "TRUE")
  ratios <- wanted$ratio[1:2]
  strengths <- summary(effect_of_x(fit, scale = "ratio"))
  expect_equal(
    c(strengths$e_value, strengths$e_value_limit), ratios + sqrt(ratios * (ratios - 1)),
    tolerance = 0.003
  )
  expect_output(print(strengths), "E-value")
})

test_that("risks and the chances of ordered levels are averaged over the rows", {
  set.seed(2)
  data <- data.frame(z = stats::rnorm(1500))
  data$x <- stats::runif(1500) < stats::plogis(data$z)
  latent <- data$z + data$x + stats::rlogis(1500)
  standardised <- function(model, type) {
    mean_at <- function(x) {
      colMeans(cbind(stats::predict(model, replace(data, "x", x), type = type)))
    }
    unname(mean_at(TRUE) - mean_at(FALSE))
  }
  data$y <- latent > 1
  wanted <- standardised(stats::glm(y ~ z + x, stats::binomial, data), "response")
  expect_equal(effect_of_x(ordered_fit(data))$estimate, wanted, tolerance = 0.005)
  skip_if_not_installed("MASS")
  data$y <- cut(latent, c(-Inf, -1, 1, Inf), ordered_result = TRUE)
  wanted <- standardised(MASS::polr(y ~ z + x, data), "probs")
  expect_equal(effect_of_x(ordered_fit(data))$estimate, wanted, tolerance = 0.005)
})

test_that("curves, products and a log link remove the bias that lines would leave", {
  set.seed(3)
  z <- stats::runif(3000, -2, 2)
  x <- z^2 + stats::rnorm(3000)
  expect_near <- function(row, truth, most_error) {
    expect_lt(max(abs(row$estimate - truth) / row$std.error), 3.5)
    expect_lt(max(row$std.error), most_error)
  }
  fit_with <- function(y) ordered_fit(data.frame(z, x, y))
  expect_near(effect_of_x(fit_with(z^2 + stats::rnorm(3000))), 0, 0.03)
  curved <- fit_with(x^2 + z + stats::rnorm(3000))
  expect_near(effect_of_x(curved), 2 * mean(x), 0.08)
  expect_near(effect_of_x(curved, at = c(0, 1, 3)), c(1, 9), 0.15)
  counts <- fit_with(stats::rpois(3000, exp(z + 0.2 * x)))
  expect_near(effect_of_x(counts, scale = "ratio"), exp(0.2), 0.015)
  x <- stats::runif(3000) < stats::plogis(z - 1)
  expect_near(effect_of_x(fit_with(x * (1 + 2 * z) + stats::rnorm(3000))), 1, 0.08)
})

test_that("a mediator is adjusted for only in the direct effect, however weak its edge", {
  set.seed(4)
  data <- data.frame(x = stats::rnorm(200))
  data$m <- 0.05 * data$x + stats::rnorm(200)
  data$y <- data$x + data$m + stats::rnorm(200)
  fit <- dag_posterior(data, score_bge(), tiers = list("x", "m", "y"))
  slope <- function(formula) stats::coef(stats::lm(formula, data))[["x"]]
  expect_equal(effect_of_x(fit)$estimate, slope(y ~ x), tolerance = 1e-6)
  expect_equal(effect_of_x(fit, type = "direct")$estimate, slope(y ~ x + m), tolerance = 1e-6)
  expect_equal(dag_adjustment(fit, "x", "y")$probability, 0)
  expect_equal(dag_adjustment(fit, "x", "y", type = "direct")$probability, 1)
})

test_that("without tiers, the order and the adjustment are sums over all DAGs", {
  set.seed(5)
  fit <- formula_fit(swiss[1:25, c("Fertility", "Agriculture", "Education", "Catholic")])
  posterior <- weighted_dags(fit)
  first_and_adjusted <- over_dags(posterior, function(dag) {
    leads <- path_sums(dag + 0) > 0.5
    first <- if (leads[1, 3]) 0 else if (leads[3, 1]) 1 else 0.5
    first * c(1, !leads[3, c(2, 4)] & !leads[1, c(2, 4)])
  })
  row <- dag_effects(fit, "Education", "Fertility", n = 20000)
  expect_within_errors(row$prob_first, first_and_adjusted[1], 0.0035)
  expect_equal(row$estimate, row$prob_first * row$estimate_if_first)
  expect_equal(row$prob_positive + row$prob_negative, row$prob_first)
  used <- dag_adjustment(fit, "Education", "Fertility", n = 20000)
  expect_within_errors(
    used$probability[order(used$node)], first_and_adjusted[-1] / first_and_adjusted[1], 0.006
  )
})

test_that("a mixture's quantiles, signs and deviation are those of its draws", {
  set.seed(6)
  mixture <- list(
    weight = c(0.5, 0.2, 0.3), centre = c(2, -1, 0), scale = c(1, 0.5, 0), df = c(10, 30, Inf)
  )
  part <- sample(3, 2e5, TRUE, mixture$weight)
  draws <- mixture$centre[part] + mixture$scale[part] * stats::rt(2e5, mixture$df[part])
  shares <- c(0.025, 0.15, 0.4, 0.7, 0.975)
  found <- vapply(shares, mixture_quantile, 0, x = mixture)
  expect_equal(found, unname(stats::quantile(draws, shares)), tolerance = 0.01)
  expect_identical(found[3], 0)
  expect_equal(mixture_signs(mixture), c(mean(draws > 0), mean(draws < 0)), tolerance = 0.01)
  expect_equal(mixture_sd(mixture), stats::sd(draws), tolerance = 0.01)
})

test_that("sampling the rarer regressions stays within the Monte Carlo error", {
  fit <- formula_fit(swiss)
  effects <- function(...) {
    withr::with_seed(1, tidy(dag_effects(fit, to = "Fertility", n = 500, ...)))
  }
  whole <- effects(threads = 1)
  expect_identical(effects(threads = 3), whole)
  withr::local_options(exactmarkov.effect_fits = 4)
  sampled <- effects()
  expect_gt(max(abs(sampled$estimate - whole$estimate)), 0)
  expect_within_errors(sampled$estimate, whole$estimate, sampled$mc.error)
})

test_that("rows that target the outcome or a mediator are left out, and counts stand for rows", {
  set.seed(7)
  target <- rep_len(c(NA, "x", "m", "y"), 400)
  x <- stats::rnorm(400)
  m <- ifelse(target %in% "m", 0, x) + stats::rnorm(400)
  data <- data.frame(x, m, y = ifelse(target %in% "y", 0, m) + stats::rnorm(400))
  fit <- dag_posterior(data, score_bge(), tiers = list("x", "m", "y"), interventions = target)
  kept <- data[!target %in% c("m", "y"), ]
  wanted <- stats::coef(stats::lm(y ~ x, kept))[[2]]
  expect_equal(effect_of_x(fit)$estimate, wanted, tolerance = 1e-6)

  times <- rep_len(1:3, 400)
  counted <- dag_posterior(
    cbind(data, times), score_bge(), tiers = list(NULL, "x", "y"), counts = "times"
  )
  repeated <- suppressMessages(ordered_fit(data[rep(1:400, times), ]))
  expect_equal(interval_of(effect_of_x(counted)), interval_of(effect_of_x(repeated)))
})

test_that("with more covariates than the rows can bear, those that predict are chosen", {
  set.seed(8)
  z <- matrix(stats::rnorm(60 * 40), 60)
  data <- data.frame(z, x = z[, 1] + z[, 2] + stats::rnorm(60))
  data$y <- 2 * z[, 2] + 2 * z[, 3] + stats::rnorm(60)
  fit <- suppressWarnings(
    ordered_fit(data, exogenous = names(data)[1:40], max_parents = 2),
    "exactmarkov_warning_max_parents"
  )
  used <- dag_adjustment(fit, "x", "y", n = 200)
  expect_equal(used$probability[match(c("X1", "X2", "X3"), used$node)], rep(1, 3))
  expect_lt(sum(used$probability), 12)
  expect_output(print(effect_of_x(fit)), "cannot bear all 40")
})

test_that("an extrapolation is marked, and what the rows cannot determine is NA", {
  set.seed(9)
  data <- data.frame(z = stats::rnorm(1000), y = stats::rnorm(1000))
  data$x <- stats::runif(1000) < stats::plogis(6 * data$z)
  chance <- stats::fitted(stats::glm(x ~ z, stats::binomial, data))
  row <- effect_of_x(ordered_fit(data))
  expect_equal(row$extrapolated, mean(chance > 0.975), tolerance = 0.15)
  expect_output(print(row), "extrapolation")
  data$x <- stats::runif(1000) < 0.02
  expect_equal(effect_of_x(ordered_fit(data))$extrapolated, 0)

  nested <- data.frame(site = gl(4, 1, 100), x = gl(2, 1, 100), y = stats::rnorm(100))
  fit <- dag_posterior(nested, exogenous = c("site", "x"))
  expect_warning(row <- effect_of_x(fit), class = "exactmarkov_warning_unidentified")
  expect_true(is.na(row$estimate))

  # No child was in the crew, so the product of class and age has an empty cell.
  ship <- formula_fit(Titanic, tiers = list(c("Sex", "Age"), "Class", "Survived"))
  expect_false(anyNA(dag_effects(ship, "Class", "Survived", n = 50)$estimate))
})

test_that("a confounder as strong as the robustness value explains the effect away", {
  data <- stats::setNames(npk[c("block", "N", "yield")], c("block", "x", "y"))
  model <- stats::lm(y ~ block + x, data)
  share <- summary(effect_of_x(dag_posterior(data, exogenous = c("block", "x"))))$robustness_value
  bias <- sqrt(stats::vcov(model)["x1", "x1"] * model$df.residual * share^2 / (1 - share))
  expect_equal(bias, stats::coef(model)[["x1"]], tolerance = 1e-6)
})

test_that("the curve's band is the interval of each mean, and ratios plot as logs", {
  fit <- formula_fit(ToothGrowth[order(1:60 %% 7), c("dose", "len")], exogenous = "dose")
  curve <- plot(dag_effects(fit, "dose", "len", at = c(1, 0.5, 2), n = 10))
  points <- curve$data[order(curve$data$at), ]
  wanted <- sapply(split(ToothGrowth$len, ToothGrowth$dose), function(x) stats::t.test(x)$conf.int)
  expect_equal(rbind(points$low, points$high), unname(wanted), tolerance = 1e-6)
  ratio <- dag_effects(formula_fit(swiss[1:3]), to = "Fertility", scale = "ratio", n = 200)
  bars <- plot(ratio)$layers[[2]]$data
  expect_equal(unname(c(tapply(bars$mass, bars$panel, sum))), ratio$prob_first)
  withr::local_pdf(NULL)
  expect_silent(print(curve))
  expect_silent(print(plot(ratio)))
})

test_that("requests that have no answer are refused by name", {
  fit <- formula_fit(transform(mtcars[c("mpg", "wt", "am")], am = factor(am), wt = wt - 3))
  refused <- function(pattern, ...) {
    expect_error(dag_effects(fit, ...), pattern, class = "exactmarkov_error_argument")
  }
  refused("wt.*negative", "am", "wt", scale = "ratio")
  refused("mpg.*number", "am", "mpg", scale = "odds_ratio")
  refused("40.*outside", "mpg", "wt", at = c(20, 40))
  refused("one numeric", "am", "wt", at = 1:2)
  refused("one numeric", at = 1:2)
  for (at in list(20, c(20, 20), c(20, NA), c("20", "30"))) refused("two or more", "mpg", at = at)
  refused("censored", horizon = 1)
  refused("scale", "wt", "am", scale = "ratio", method = "graph")
  expect_error(dag_adjustment(fit, "wt", c("am", "mpg")), class = "exactmarkov_error_argument")
  expect_error(dag_effects(fit, time_limit = 1e-9), class = "exactmarkov_error_time_limit")
  expect_error(tidy(graph_method(fit, n = 10), conf.level = 0.8), "conf.level")
  expect_equal(nrow(dag_effects(formula_fit(swiss[1]))), 0)
})

test_that("effects stored in format 2 get broom's columns", {
  stored <- readRDS(test_path("fixtures", "format-2", "effects.rds"))
  rows <- tidy(stored)
  expect_identical(rows$std.error, stored$sd)
  expect_identical(rows$mc.error, stored$std.error)
  expect_output(print(stored), "Monte Carlo")
  expect_s3_class(plot(stored), "ggplot")
})

test_that("an effect over few imputations follows Rubin's rules", {
  withr::local_seed(20)
  whole <- data.frame(x = rnorm(400), y = rnorm(400))
  imputed <- lapply(c(-0.3, 0, 0.4), function(slope) {
    transform(whole, y = x + y + (seq_along(x) > 200) * slope * x)
  })
  row <- dag_effects(dag_posterior(imputed, tiers = list("x", "y")), "x", "y", n = 300)
  each <- vapply(imputed, function(data) coef(summary(lm(y ~ x, data)))["x", 1:2], numeric(2))
  between <- (1 + 1 / 3) * var(each[1, ])
  total <- mean(each[2, ]^2) + between
  ends <- mean(each[1, ]) + qt(c(0.025, 0.975), 2 * (total / between)^2) * sqrt(total)
  expect_equal(c(row$conf.low, row$conf.high), ends, tolerance = 0.02)
})

test_that("no curve swings between observed values, and no log link explodes", {
  skip_if_not_installed("MASS")
  withr::local_seed(21)
  standardised <- function(data, from, to) {
    fit <- suppressMessages(dag_posterior(data, tiers = list(NULL, from, to)))
    dag_effects(fit, from, to, n = 50)$estimate * sd(data[[from]]) / sd(data[[to]])
  }
  # Most towns have no large lots, and no town has between 0 and 12.5%.
  expect_lt(abs(standardised(MASS::Boston[c(1:6, 8, 13)], "zn", "lstat")), 1)
  expect_lt(abs(standardised(MASS::birthwt[-1], "ftv", "ptl")), 1)
})
