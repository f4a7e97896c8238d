# Chooses the engine that fits a plan.

# Under `method = "auto"`, a sum may take this many seconds on one thread, and its exact
# v-structures this many more. The core guesses both from the size of the sum, without a clock.
# Sampling to the default precision seldom takes longer on data that could be summed.
most_sum_seconds <- 100
most_triangle_seconds <- 25

# Scoring a set of parents, sorting it and carrying it through the sum take about this long.
seconds_per_set <- 5e-6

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
    seconds <- sum_share * (run$deadline - elapsed_seconds())
    fit <- sum_if_quick(sum_exactly, plan$n_parent_sets, settings, goal, seconds)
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
sum_if_quick <- function(sum_exactly, n_parent_sets, settings, goal, seconds) {
  settings$most_seconds <- min(most_sum_seconds, seconds) - seconds_per_set * n_parent_sets
  settings$most_triangle_seconds <- min(most_triangle_seconds, seconds / 2)
  settings$triangle_draws <- ceiling(
    min(most_triangle_draws, max(least_triangle_draws, 1 / goal$precision^2))
  )
  if (settings$most_seconds > 0) if_affordable(seconds, sum_exactly(settings))
}

# The value of `code`, or NULL if it needs more than so many seconds, or passes any other limit.
if_affordable <- function(seconds, code) {
  local_time_limit(max(seconds, 1e-3), current_env())
  too_large <- function(error) NULL
  tryCatch(
    within_time_limit(code),
    exactmarkov_error_limit = too_large, exactmarkov_error_memory = too_large
  )
}
