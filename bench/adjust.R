# The coverage, width and time of dag_effects()'s default intervals, and its estimates on real
# experiments. `--runs` is the number of data sets for each scenario.

bench_adjust <- function(paths) {
  set.seed(1)
  runs <- as.numeric(paths$runs %||% 25)
  rbind(
    do.call(rbind, Map(adjusted_coverage, names(effect_scenarios), effect_scenarios, runs)),
    adjustment_times(),
    if_present(paths, "AER", class_sizes()),
    if_present(paths, "causaldata", job_training())
  )
}

# `formula` is that of the right regression, whose last coefficient is the `truth`; or NULL.
scenario <- function(truth, formula, make, ..., tiers = list(NULL, "x", "y"), effect = list()) {
  list(
    truth = truth, formula = formula, make = make, effect = effect,
    fit = list(tiers = tiers, v_structures = FALSE, ...)
  )
}

confounded_rows <- function(k, on_x, on_y, effect = 0, rows = 500, idle = 0) {
  function() {
    z <- matrix(stats::rnorm(rows * (k + idle)), rows)
    total <- rowSums(z[, seq_len(k)])
    x <- on_x * total + stats::rnorm(rows)
    data.frame(z, x, y = effect * x + on_y * total + stats::rnorm(rows))
  }
}

trial_rows <- function(risks) {
  function() {
    x <- stats::runif(2000) < 0.5
    data.frame(age = stats::rnorm(2000), x, y = stats::runif(2000) < risks[x + 1])
  }
}

cluster_rows <- function(sites) {
  function() {
    site <- rep(seq_len(sites), rep_len(c(10, 10, 40, 40), sites))
    x <- site %% 2 == 0
    data.frame(site, x, y = 0.3 * x + 0.7 * stats::rnorm(sites)[site] + stats::rnorm(length(x)))
  }
}

# The wide scenarios name a quick score. Where tiers fix the order, it has no part in the effect.
effect_scenarios <- list(
  "weak on the outcome" = scenario(0, y ~ ., confounded_rows(10, 0.4, 0.1), score = score_bge()),
  "weak on both" = scenario(0.2, y ~ ., confounded_rows(10, 0.12, 0.12, 0.2), score = score_bge()),
  "many confounders" = scenario(0, y ~ ., confounded_rows(13, 0.3, 0.3),
    score = score_bge(), exogenous = paste0("X", 1:13), max_parents = 3
  ),
  "small effect" = scenario(0.04, y ~ x, trial_rows(c(0.3, 0.34))),
  "risk ratio" = scenario(2, NULL, trial_rows(c(0.1, 0.2)), effect = list(scale = "ratio")),
  "odds ratio" = scenario(2.25, NULL, trial_rows(c(0.1, 0.2)), effect = list(scale = "odds_ratio")),
  "curved confounder" = scenario(0, y ~ I(z^2) + x, function() {
    z <- stats::runif(1000, -30, 30) / 17
    data.frame(z, x = z^2 + stats::rnorm(1000), y = z^2 + stats::rnorm(1000))
  }),
  "rare outcomes" = scenario(0, NULL, function() {
    z <- stats::rnorm(2000)
    happens <- function() stats::runif(2000) < stats::plogis(3 * z - 3)
    data.frame(z, x = happens(), y = happens())
  }),
  "precise data" = scenario(1, y ~ z + x, function() {
    z <- stats::rnorm(200)
    x <- z + 0.05 * stats::rnorm(200)
    data.frame(z, x, y = x + 0.05 * stats::rnorm(200))
  }),
  "dose and response" = scenario(4, y ~ I(x^2 / 4), effect = list(at = c(0, 2)), \() {
    x <- stats::runif(500, -3, 3)
    data.frame(x, y = x^2 + stats::rnorm(500))
  }),
  "skewed outcome" = scenario(0.5 * exp(0.625), y ~ z + x, function() {
    data <- data.frame(z = stats::rnorm(300), x = stats::runif(300) < 0.3)
    transform(data, y = (1 + 0.5 * data$x) * exp(0.5 * data$z + stats::rnorm(300)))
  }),
  "no tiers" = scenario(0.3, y ~ ., confounded_rows(4, 0.5, 0.5, 0.3), tiers = NULL),
  "no tiers, weak confounders" = scenario(0.2, y ~ ., confounded_rows(6, 0.12, 0.12, 0.2),
    tiers = NULL, score = score_bge()
  ),
  "50 covariates, 45 rows" = scenario(0.3, y ~ X1 + X2 + X3 + X4 + x,
    confounded_rows(4, 0.6, 0.6, 0.3, 45, 46),
    score = score_bge(), exogenous = paste0("X", 1:50), max_parents = 1, method = "exact"
  ),
  "20 clusters" = scenario(0.3, NULL, cluster_rows(20), cluster = "site"),
  "40 clusters" = scenario(0.3, NULL, cluster_rows(40), cluster = "site"),
  "uneven censoring" = scenario(exp(-0.3) - exp(-0.6), NULL, effect = list(horizon = 1), \() {
    x <- stats::runif(600) < 0.5
    death <- stats::rexp(600, 0.6 - 0.3 * x)
    end <- stats::runif(600, 0, 4 - 2.5 * x)
    data.frame(x, y = survival::Surv(pmin(death, end), death < end))
  })
)

quiet_fit <- function(data, ...) suppressMessages(suppressWarnings(dag_posterior(data, ...)))

adjusted_coverage <- function(name, case, runs) {
  results <- replicate(runs, {
    data <- case$make()
    fit <- do.call(quiet_fit, c(list(data), case$fit))
    row <- do.call(dag_effects, c(list(fit, "x", "y", n = 500), case$effect))
    right <- NA
    if (!is.null(case$formula)) {
      right <- diff(c(utils::tail(stats::confint(stats::lm(case$formula, data)), 1)))
    }
    holds <- row$conf.low <= case$truth && case$truth <= row$conf.high
    c(holds, row$conf.high - row$conf.low, right)
  })
  rbind(
    figure(
      paste("Coverage:", name), mean(results[1, ]), "share",
      sprintf("%d runs; the effect is %.3g", runs, case$truth),
      at_least = if (runs >= 400) 0.92 else NA
    ),
    if (!is.null(case$formula)) {
      figure(
        paste("Width over the right regression's:", name), mean(results[2, ]) / mean(results[3, ]),
        "times", at_most = 1.3
      )
    }
  )
}

adjustment_times <- function() {
  data <- dag_simulate(dag_random(20, density = 4 / 19), 5000)
  fit <- quiet_fit(data, score_bge(), max_parents = 4, v_structures = FALSE)
  ranked <- dag_ancestors(fit)
  one <- seconds(dag_effects(fit, ranked$from[1], ranked$to[1]))
  draws <- sprintf("of which the draws take %.2f s", seconds(dag_sample(fit, 4000)))
  rbind(
    figure("One pair, 20 columns and 5,000 rows", one, "s", draws, at_most = 1),
    figure("All pairs of the same", seconds(dag_effects(fit)), "s", at_most = 10)
  )
}

# How far an effect is from the difference of a trial's means, in that difference's standard errors.
beside_trial <- function(name, row, test, at_most = NA) {
  difference <- diff(test$estimate)
  figure(
    name, abs(row$estimate - difference) / test$stderr, "standard errors",
    sprintf(
      "%.1f [%.1f, %.1f] against %.1f [%.1f, %.1f]; extrapolated for %.0f%% of the rows",
      row$estimate, row$conf.low, row$conf.high, difference, -test$conf.int[2], -test$conf.int[1],
      100 * row$extrapolated
    ),
    at_most = at_most
  )
}

# Pupils were randomised within schools.
class_sizes <- function() {
  star <- get(utils::data("STAR", package = "AER", envir = environment()))
  star <- star[star$stark %in% c("regular", "small"), ]
  pupils <- droplevels(stats::na.omit(data.frame(
    star[c("gender", "lunchk", "schoolidk")], x = star$stark, y = star$readk + star$mathk
  )))
  fit <- quiet_fit(pupils, exogenous = c("gender", "lunchk", "schoolidk", "x"))
  beside_trial("STAR: small classes", dag_effects(fit, "x", "y"), stats::t.test(y ~ x, pupils), 2)
}

# The trial, and its trained men with controls from a survey in place of their own.
job_training <- function() {
  read <- function(x) data.frame(x[setdiff(names(x), c("data_id", "treat"))], x = x$treat == 1)
  trial <- read(causaldata::nsw_mixtape)
  effect <- function(data) {
    tiers <- list(NULL, "x", "re78")
    earlier <- setdiff(names(data), tiers[-1])
    dag_effects(quiet_fit(data, score_mixed(), exogenous = earlier, tiers = tiers), "x", "re78")
  }
  test <- stats::t.test(re78 ~ x, trial)
  survey <- rbind(trial[trial$x, ], read(causaldata::cps_mixtape))
  rbind(
    beside_trial("Job training: the trial", effect(trial), test, 2),
    beside_trial("Job training: controls from a survey", effect(survey), test)
  )
}
