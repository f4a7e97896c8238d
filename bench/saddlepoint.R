# fiber_glm() where exact inference is costly: the saddlepoint's error beside the recursion, its
# coverage, and the time that "auto" takes. `--runs=N` sets the number of simulations.

bench_saddlepoint <- function(paths) {
  runs <- as.integer(c(paths$runs, 200)[1])
  rbind(saddlepoint_figures(runs), choice_figures())
}

# A data set with no information counts as covered: its interval is the whole line. Errors are
# shares of the exact limit's distance from the estimate.
saddlepoint_figure <- function(work, runs, truth, simulate, ..., has_exact = TRUE) {
  set.seed(1)
  data <- replicate(runs, simulate(), simplify = FALSE)
  options <- list(..., terms = "x")
  fit <- function(method) {
    suppressWarnings(classes = "exactmarkov_warning_no_information", do.call(rbind, lapply(
      data, function(x) tidy(do.call(fiber_glm, c(options, list(data = x, method = method))))
    )))
  }
  near <- fit("saddlepoint")
  missed <- (truth < near$conf.low | truth > near$conf.high) %in% TRUE
  detail <- sprintf(
    "%d data sets; %d separated, %d with no answer",
    runs, sum(near$estimator %in% "median unbiased"), sum(is.na(near$estimate))
  )
  rbind(
    figure(paste("Coverage:", work), 100 * mean(!missed), "% of 95% intervals", detail, 93),
    if (has_exact) saddlepoint_error_figure(work, near, fit("recursion"))
  )
}

saddlepoint_error_figure <- function(work, near, exact) {
  limits <- function(rows) c(rows$conf.low, rows$conf.high)
  errors <- abs(limits(near) - limits(exact)) / abs(limits(exact) - exact$estimate)
  is_finite <- is.finite(limits(near)) & is.finite(limits(exact))
  errors <- errors[is_finite]
  figure(paste("Median error of a limit:", work), 100 * stats::median(errors), "%", sprintf(
    "95%% are within %.2g%%, and all within %.2g%%; %d of %d limits are finite by one method only",
    100 * stats::quantile(errors, 0.95), 100 * max(errors),
    sum(is.finite(limits(near)) != is.finite(limits(exact))), length(is_finite)
  ))
}

saddlepoint_figures <- function(runs) {
  logistic <- function(n, exposed, covariate) {
    function() {
      data <- data.frame(x = +(seq_len(n) <= exposed), z = covariate(n), w = covariate(n))
      cbind(data, y = stats::rbinom(n, 1, stats::plogis(1.5 * data$x + 0.5 * data$z - 1)))
    }
  }
  coarse <- function(n) sample(0:2, n, TRUE)
  sets <- function() {
    data <- data.frame(x = sample(0:1, 60, TRUE), z = coarse(60), set = gl(20, 3))
    odds <- matrix(exp(1.5 * data$x + 0.5 * data$z), 3)
    cbind(data, y = c(apply(odds, 2, stats::rmultinom, n = 1, size = 1)))
  }
  figure_of <- function(work, ...) saddlepoint_figure(work, runs, 1.5, ...)
  rbind(
    figure_of("30 people", logistic(30, 15, coarse), formula = y ~ x + z + w),
    figure_of("20 matched sets", sets, formula = y ~ x + z, strata = "set"),
    figure_of("60 people, 6 exposed, two continuous covariates", logistic(60, 6, stats::rnorm),
      formula = y ~ x + z + w, has_exact = FALSE
    )
  )
}

choice_figures <- function() {
  timed <- function(work, ...) {
    taken <- seconds(rows <- tidy(fiber_glm(..., threads = 1)))
    methods <- table(rows$method)
    figure(work, taken, "s", toString(paste(methods, "by", names(methods))))
  }
  set.seed(1)
  large <- data.frame(a = 0:1, z = rep(0:2, each = 2), y = stats::rbinom(6, 16667, 0.3))
  weights <- low ~ smoke + ht + ui + factor(race) + lwt + age
  rbind(
    timed("birthwt with age and weight", weights, MASS::birthwt),
    timed("100,000 rows in six patterns", cbind(y, 16667 - y) ~ a + z, large)
  )
}
