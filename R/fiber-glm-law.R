# The exact law of a coefficient's statistic, by recursion, and whether that is worth its cost.
# Work is counted in about nanoseconds, so the choice is the same on every machine.

# "auto" always tries a recursion that is this `quick`. It allows a longer one the `most` work, or
# the `least` if there are so few patterns that a walk takes under a second, whatever the counts.
glm_recursion_work <- list(quick = 1e8, least = 1e9, most = 7e9)
glm_few_patterns <- 16

# The work for one state of the recursion. It lists the unlikely sums too, which have outnumbered
# the likely ones by at least this `excess` in real data.
glm_state <- list(work = 400, excess = 25)

# Each of these two is NULL if it is for another method to find.
glm_exact_coefficient <- function(fiber, control) {
  law <- glm_exact_law(fiber, control)
  if (!is.null(law)) {
    law$gap <- glm_merge_ties(law$gap, fiber)
    coefficient_found(coefficient_tails(law), "recursion", control)
  }
}

glm_exact_law <- function(fiber, control) {
  if (control$method == "recursion") {
    return(glm_try_law(fiber, Inf, control) %||% glm_refuse(control))
  }
  if (control$method != "auto") {
    return(NULL)
  }
  glm_try_law(fiber, glm_recursion_work$quick, control) %||% {
    work <- glm_recursion_work[[if (length(fiber$events) > glm_few_patterns) "most" else "least"]]
    # At most half of the time goes to an attempt that may fail.
    work <- min(work, 1e9 * time_left() / 2)
    if (glm_forecast_work(fiber) <= work) glm_try_law(fiber, work, control)
  }
}

# NULL if it needs more than `work`, or more than `memory`.
glm_try_law <- function(fiber, work, control) {
  tryCatch(
    run_core(cpp_glm_law, fiber, work, control$memory,
      progress = control$progress, call = control$call
    ),
    exactmarkov_error_limit = function(error) {
      check_time_limit(control$call)
      NULL
    }
  )
}

# A low forecast of the recursion's work. Its states halfway through the patterns are the sums that
# the first half can make. Those within three standard deviations are counted, unless the first
# half has fewer likely responses than that, and about a quarter of the patterns have as many.
glm_forecast_work <- function(fiber) {
  fit <- glm_ordinary_fit(fiber, fiber$nuisance)
  is_first <- seq_along(fiber$events) <= length(fiber$events) / 2
  deviations <- svd(fit$residuals(cbind(fiber$nuisance, 1) * is_first), 0, 0)$d
  log_values <- function(variances) sum(log1p(6^2 * variances)) / 2
  log_states <- min(
    log_values(deviations^2) + log(glm_state$excess), log_values(fit$variance[is_first] / 3)
  )
  exp(log_states) * glm_state$work * length(fiber$events) / 4
}

glm_refuse <- function(control) {
  raise_error("limit", c(
    "The recursion is too large for the {format_bytes(control$memory)} that {.arg memory} allows.",
    i = "Use {.code method = \"auto\"}, or round the covariates that have many values."
  ), control$call)
}

glm_merge_ties <- function(gaps, fiber) {
  replace(gaps, abs(gaps) <= fiber$slack, 0)
}
