# Chooses the engine that fits a plan.

fit_by_method <- function(plan, prior, method, settings, goal, run) {
  sum_exactly <- function() {
    exact_posterior(plan, prior, settings, run$threads, run$progress, run$call)
  }
  if (settings$algorithm == "published" && method == "sample") {
    raise_error("argument", "The published {.arg algorithm} sums, and cannot sample.", run$call)
  }
  is_exact <- method == "exact" || settings$algorithm == "published"
  if (has_latent_data(plan)) {
    return(latent_posterior(plan, prior, is_exact, goal, run))
  }
  if (is_exact) {
    return(sum_exactly())
  }
  if (is.null(plan$ready)) {
    plan$scoring <- scoring_data(plan, run$progress, run$call)
  }
  if (method == "auto") {
    too_large <- function(error) NULL
    fit <- tryCatch(
      sum_exactly(),
      exactmarkov_error_limit = too_large, exactmarkov_error_memory = too_large
    )
    if (!is.null(fit)) {
      return(fit)
    }
    raise_message("sampling", c(
      "The exact sum over these {length(plan$nodes)} variables is too large, so DAGs are sampled.",
      i = "Each probability comes with its standard error."
    ))
  }
  run$deadline <- elapsed_seconds() + goal$time_limit
  sampled_posterior(plan, prior, goal, run)
}
