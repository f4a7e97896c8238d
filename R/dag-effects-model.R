# What src/effects/ needs of a fit, and what is said about its results.

# Sums of more than `max_terms` terms are simulated.
effect_model <- function(problem, call) {
  list(
    is_latent = is_copula(problem$score),
    is_approximate = score_traits(problem$score)$has_indicators &&
      any(problem$types == "categorical"),
    max_terms = getOption("exactmarkov.effect_terms", 65536)
  )
}

effect_source <- function(completions, problem, model) {
  mixture_source(completions, problem)
}

# `simulated` is the share of the draws in which some effect was.
effect_notes <- function(fit, model, simulated) {
  c(
    if (model$is_latent) "Effects are in standard deviations of the latent variables.",
    if (model$is_approximate) "An effect on or through a category is a linear approximation.",
    if (simulated > 0) {
      sprintf("In %s%% of the draws some effects were simulated.", signif(100 * simulated, 2))
    },
    unconverged_note(fit)
  )
}

unconverged_note <- function(fit) {
  if (isFALSE(engine_summary(fit)$converged)) {
    "The fit has not converged, so these numbers and their errors may be far off."
  }
}
