# P-values by recursion, which sums over a fiber without visiting its members. src/fiber/sum/ has
# the methods. The whole null law costs more than the tails do, so it waits until it is asked for.

# Work that sampling can do without, such as a recursion or the search for a Markov basis, gets at
# most this share of the time that is left. That binds only under a `time_limit` of some seconds.
fiber_optional_share <- 0.05

# `work` is in about nanoseconds.
fiber_affordable <- function(work) {
  min(work, max(1e6, 1e9 * fiber_optional_share * time_left()))
}

# The work that a recursion may foresee, and its memory. Under "auto" they do not depend on the
# machine, and so neither does the choice between summing and sampling.
fiber_sum_limits <- function(method, call) {
  if (method == "auto") {
    list(max_work = fiber_affordable(1e9), max_bytes = 1e9)
  } else {
    list(max_work = 1e12, max_bytes = resolve_memory(NULL, call))
  }
}

# Whether a `method` of glance() has no sampling error.
fiber_is_exact <- function(method) {
  method %in% c("enumerate", "recursion")
}

# The outcome of a test, or NULL when the fiber is to be enumerated or sampled.
fiber_summed <- function(problem, measures, method, control) {
  rows <- measures$rows
  if (!method %in% c("auto", "recursion")) {
    return(NULL)
  }
  is_plain <- is.null(measures$evaluate) && !anyDuplicated(rows$family)
  plan <- c(fiber_plan(rows), fiber_sum_limits(method, control$call))
  found <- if (is_plain) problem_sum(problem, plan, control$progress, control$call)
  if (length(found) == 0) {
    return(if (method == "recursion") fiber_refuse_sum(problem, measures, is.null(found), control))
  }
  outcome <- fiber_sum_outcome(problem, rows, found)
  if (!isTRUE(control$defers_null)) {
    outcome$null <- fiber_summed_law(outcome$deferred, control)
  }
  outcome
}

fiber_sum_outcome <- function(problem, rows, found) {
  list(
    estimates = fiber_exact_estimates(found$tails, rows$alternative),
    summary = fiber_summary(problem, "recursion", fiber_size = found$size),
    deferred = list(problem = problem, rows = rows, tails = found$tails)
  )
}

# A fiber that holds the data alone needs no recursion.
fiber_refuse_sum <- function(problem, measures, has_none, control) {
  fiber_exact(problem, measures, "walk", control) %||% if (has_none) {
    raise_error("method", c(
      "This test has no recursion.",
      i = "There is one for independence, within any strata, for a common odds ratio in 2 x 2
           strata, and for two alleles. The statistics must be built in, and not {.val cells}.",
      i = "Use {.code method = \"auto\"}."
    ), control$call)
  } else {
    raise_error("limit", c(
      "The recursion would take too long or too much memory, or the scores have too many digits.",
      i = "Use {.code method = \"auto\"}, which samples instead."
    ), control$call)
  }
}

# The draws behind a null law that is too large to sum.
fiber_law_draws <- 20000

# The value of fiber_null(), from the `deferred` of an outcome.
fiber_summed_law <- function(deferred, control) {
  problem <- deferred$problem
  rows <- deferred$rows
  plan <- c(fiber_plan(rows), fiber_sum_limits("auto"), list(wants_laws = TRUE))
  census <- problem_sum(problem, plan, control$progress, control$call)
  if (census$complete) {
    return(fiber_law(census$law, rows))
  }
  state <- fiber_start(problem, "auto", rows, control)
  sampler <- state$problem$sampler
  thin <- if (sampler$method == "direct") 1 else ceiling(max(sampler$thin, state$memory))
  state$traced <- fiber_law_draws
  state <- fiber_round(state, fiber_shares(fiber_law_draws, control$chains), thin, rows)
  batches <- lapply(state$legs, `[[`, "batches")
  # The data stand for the ties, which the draws may have missed.
  values <- do.call(cbind, c(lapply(batches, `[[`, "trace"), list(rows$observed)))
  fiber_sampled_law(values, rows, c(deferred$tails, batches_summary(batches)["ess"]))
}
