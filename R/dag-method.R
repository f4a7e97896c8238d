# Chooses the engine that fits a plan.

# Under `method = "auto"`, a sum may take this many seconds on one thread, and its exact
# v-structures this many more. The core guesses both from the size of the sum, without a clock.
# Sampling to the default precision seldom takes longer on data that could be summed.
most_sum_seconds <- 100
most_triangle_seconds <- 25

# A sum that is slower than was guessed stops after this share of the time, and leaves the rest to
# sampling.
sum_share <- 2 / 3

# Draws cost little beside the sum that they come from.
least_triangle_draws <- 40000
most_triangle_draws <- 1e6

fit_by_method <- function(plan, prior, method, settings, goal, run) {
  sum_exactly <- function(settings) {
    within_time_limit(exact_posterior(plan, prior, settings, run$threads, run$progress, run$call))
  }
  if (settings$algorithm == "published" && method == "sample") {
    raise_error("argument", "The published {.arg algorithm} sums, and cannot sample.", run$call)
  }
  is_exact <- method == "exact" || settings$algorithm == "published"
  if (has_latent_data(plan)) {
    return(latent_posterior(plan, prior, is_exact, goal, run))
  }
  if (is_exact) {
    return(sum_exactly(settings))
  }
  run$deadline <- elapsed_seconds() + min(goal$time_limit, time_left())
  if (is.null(plan$ready) && is.null(plan$scoring)) {
    plan$scoring <- within_time_limit(scoring_data(plan, run$progress, run$call))
  }
  if (method == "auto") {
    fit <- sum_if_quick(sum_exactly, settings, goal, sum_share * (run$deadline - elapsed_seconds()))
    if (!is.null(fit)) {
      return(fit)
    }
    raise_message("sampling", c(
      "The exact sum over these {length(plan$nodes)} variables is too large, so DAGs are sampled.",
      i = "Each probability comes with its standard error."
    ))
  }
  sampled_posterior(plan, prior, goal, run)
}

# NULL if the sum needs too much memory or time, whether that is foreseen or turns out on the way.
sum_if_quick <- function(sum_exactly, settings, goal, seconds) {
  seconds <- max(seconds, 1e-3)
  local_time_limit(seconds, current_env())
  settings$most_seconds <- min(most_sum_seconds, seconds)
  settings$most_triangle_seconds <- min(most_triangle_seconds, seconds / 2)
  settings$triangle_draws <- ceiling(
    min(most_triangle_draws, max(least_triangle_draws, 1 / goal$precision^2))
  )
  too_large <- function(error) NULL
  tryCatch(
    sum_exactly(settings),
    exactmarkov_error_limit = too_large, exactmarkov_error_memory = too_large
  )
}
