# P-values by sampling: rounds of draws until the stopping rule is met.

# A small standard error is believed only when it is small beside p, or after this many steps.
# Stopping at the first small one would favour runs that have not yet seen the tail.
fiber_patience <- 1e7

fiber_sampled <- function(problem, measures, method, control) {
  state <- fiber_start(problem, method, measures$built_in, control)
  sampler <- state$problem$sampler
  is_walk <- sampler$method == "walk"
  thin <- fiber_thin(state, measures)
  # An independent draw is worth a sweep of steps, and more beside a call to R.
  worth <- if (is_walk) thin else max(sampler$sweep, if (is.null(measures$evaluate)) 10 else 200)
  least <- if (is_walk) 200 * state$memory / thin else 2000
  most <- if (is_walk) max(control$max_steps, 1000 * sampler$sweep) / thin else Inf
  enough <- max(fiber_patience / worth, if (!is_walk) 1e4)
  goal <- control$draws %||% min(max(least, 1000), most)
  record <- list(draws = 0, moved = 0)
  repeat {
    more <- goal - record$draws
    if (is.null(control$draws)) {
      more <- control$chains * ceiling(more / control$chains)
    }
    shares <- fiber_shares(more, control$chains)
    state <- if (is.null(measures$evaluate)) {
      fiber_round(state, shares, thin, measures$built_in)
    } else {
      fiber_own_round(state, shares, thin, measures)
    }
    record <- fiber_append(record, state$legs)
    estimates <- fiber_estimates(record$chains, control$alternative, is_walk)
    needed <- fiber_needed(estimates, record$draws, enough, control$precision)
    is_stuck <- record$moved == 0 && record$draws >= enough
    if (any(!is.null(control$draws), needed <= record$draws, record$draws >= most, is_stuck)) {
      break
    }
    goal <- min(max(1.1 * needed, 1.25 * record$draws), 8 * record$draws, most)
  }
  fiber_outcome(state, record, estimates, thin)
}

fiber_thin <- function(state, measures) {
  sampler <- state$problem$sampler
  if (sampler$method == "direct" || is.null(measures$evaluate)) {
    return(sampler$thin)
  }
  # A call to R costs hundreds of steps, and is wasted on a point much like the last.
  ceiling(max(sampler$thin, 200, min(state$memory, 1e5)))
}

# Adds a round's batches to each chain's.
fiber_append <- function(record, legs) {
  record$chains <- lapply(seq_along(legs), function(i) {
    old <- record$chains[[i]]
    new <- legs[[i]]$batches
    new$trace_at <- new$trace_at + sum(old$size)
    join <- function(name) (if (is.matrix(new[[name]])) cbind else c)(old[[name]], new[[name]])
    sapply(names(new), join, simplify = FALSE)
  })
  record$draws <- sum(vapply(record$chains, function(chain) sum(chain$size), 1))
  record$moved <- record$moved + sum(vapply(legs, `[[`, 1, "moved"))
  record
}

# The number of draws at which the stopping rule is expected to hold.
fiber_needed <- function(estimates, draws, enough, precision) {
  error <- estimates$p.std.error
  relative <- draws * (10 * error / estimates$margin)^2
  needed <- max(draws * (error / precision)^2, pmin(relative, enough))
  if (fiber_disagree(estimates)) max(needed, 2 * draws) else needed
}

fiber_disagree <- function(estimates) {
  any(estimates$rhat > 1.05, na.rm = TRUE)
}

fiber_outcome <- function(state, record, estimates, thin) {
  sampler <- state$problem$sampler
  is_walk <- sampler$method == "walk"
  extreme <- function(pick, x) if (all(is.na(x))) NA_real_ else pick(x, na.rm = TRUE)
  steps <- record$draws * thin
  summary <- fiber_summary(
    state$problem, sampler$method,
    draws = record$draws, steps = if (is_walk) steps else NA_real_,
    chains = length(record$chains), ess = extreme(min, estimates$ess),
    rhat = extreme(max, estimates$rhat),
    acceptance = if (is_walk) record$moved / steps else NA_real_,
    irreducible = sampler$irreducible %||% TRUE
  )
  summary$converged <- fiber_check_run(summary, estimates, state)
  list(
    estimates = estimates, summary = summary, reason = sampler$reason,
    distribution = fiber_traces(record$chains)
  )
}

# Warns about a run that cannot be trusted, and returns whether it can.
fiber_check_run <- function(summary, estimates, state) {
  control <- state$control
  error <- max(estimates$p.std.error)
  faults <- c(
    if (isTRUE(summary$acceptance == 0)) {
      "The walk never moved: the fiber may hold no other {state$problem$unit}."
    },
    if (fiber_disagree(estimates)) "The chains disagree: R-hat is {signif(summary$rhat, 3)}.",
    if (is.null(control$draws) && error > control$precision) {
      "The standard error is {signif(error, 2)}, above the {.arg precision} of {control$precision}."
    }
  )
  if (length(faults)) {
    raise_warning("convergence", c(
      "The p-value may be unreliable after {fiber_count(summary$draws)} draws.",
      rlang::set_names(faults, "x"),
      i = "Ask for more {.arg draws}, or raise the option {.code exactmarkov.max_steps}."
    ))
  }
  length(faults) == 0
}

# About 2,000 evenly spaced draws of each chain, for plots.
fiber_traces <- function(chains) {
  kept <- lapply(chains, function(chain) {
    at <- chain$trace_at
    unique(findInterval(seq(at[1], at[length(at)], length.out = 2000), at))
  })
  count <- sum(lengths(kept))
  list(
    values = do.call(cbind, Map(function(chain, i) chain$trace[, i, drop = FALSE], chains, kept)),
    weight = rep(1 / count, count), chain = rep(seq_along(kept), lengths(kept)),
    draw = unlist(Map(function(chain, i) chain$trace_at[i], chains, kept))
  )
}
