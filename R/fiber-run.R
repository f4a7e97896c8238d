# P-values by sampling: rounds of draws until the stopping rule is met.

# A small standard error is believed only when it is small beside p, or after this many steps.
# Stopping at the first small one would favour runs that have not yet seen the tail.
fiber_patience <- 1e7

# The mass that a run can miss falls as one over its length. So a `precision` that is rougher than
# this needs less patience, in proportion, down to a tenth.
fiber_patient_precision <- 0.002

# A round is no longer than this many steps, some tenths of a second, or than all the rounds before
# it. The one that `time_limit` cuts short is lost, so that is at most half of the draws.
fiber_round_steps <- 4e6

fiber_sampled <- function(problem, measures, method, control) {
  state <- within_time_limit(fiber_start(problem, method, measures$built_in, control))
  rows <- measures$rows
  is_walk <- state$problem$sampler$method == "walk"
  watch <- if (is_walk) fiber_watch(state$problem)
  state$watch <- watch$plan
  # The traced draws of a vector statistic serve to adjust its p-values.
  most_traced <- if (anyDuplicated(rows$family)) 65536 else 2048 * control$chains
  state$traced <- ceiling(max(64, min(most_traced, 8e6 / nrow(rows))) / control$chains)
  pace <- fiber_pace(state, measures)
  goal <- control$draws %||% min(max(pace$least, 1000), pace$most)
  run <- list(state = state, record = list(draws = 0, moved = 0))
  repeat {
    run <- fiber_draw_until(run, goal, pace, measures)
    record <- run$record
    estimates <- fiber_estimates(record$chains, rows$alternative, is_walk)
    frozen <- fiber_frozen(watch, record, state, pace$thin)
    needed <- fiber_needed(estimates, record$draws, pace$enough, control)
    if (length(frozen) > 0) {
      needed <- max(needed, min(4 * record$draws, pace$enough))
    }
    is_still <- record$moved == 0 && record$draws >= pace$enough
    is_over <- any(!is.null(control$draws), record$draws < goal, record$draws >= pace$most)
    if (any(is_over, needed <= record$draws, is_still)) {
      break
    }
    goal <- min(record$draws * run_growth(needed / record$draws, 8), pace$most)
  }
  run$state$is_late <- isTRUE(state$is_late) || record$draws < goal
  fiber_outcome(run$state, measures, record, estimates, pace$thin, frozen)
}

# Adds rounds to the `state` and `record` of a run until it has `goal` draws, or the time is up.
fiber_draw_until <- function(run, goal, pace, measures) {
  while (run$record$draws < goal) {
    more <- min(goal - run$record$draws, max(pace$round, run$record$draws))
    state <- until_time_limit(fiber_next_round(run$state, more, pace$thin, measures))
    if (is.null(state)) {
      if (run$record$draws == 0) check_time_limit(run$state$control$call)
      break
    }
    run <- list(state = state, record = fiber_append(run$record, state))
  }
  run
}

# About the nanoseconds of a slow step.
fiber_step_work <- 100

# The draws of a first round, when each takes `steps`. Under a short time limit it is shorter, since
# a run with no round has no result.
fiber_first_round <- function(steps, chains) {
  affordable <- fiber_affordable(fiber_round_steps * fiber_step_work) / fiber_step_work
  chains * ceiling(max(16, affordable / steps / chains))
}

# The steps between draws; the `least` and `most` draws to make; how many are `enough` for a small
# standard error to be believed; and the most in the first `round`.
fiber_pace <- function(state, measures) {
  sampler <- state$problem$sampler
  calls_r <- !is.null(measures$evaluate)
  patience <- fiber_patience * min(max(fiber_patient_precision / state$control$precision, 0.1), 1)
  first_round <- function(steps) {
    # A user's statistic may take any time.
    min(fiber_first_round(steps, state$control$chains), if (calls_r) 500)
  }
  if (sampler$method == "direct") {
    # An independent draw is worth a sweep of steps, and more beside a call to R.
    worth <- max(sampler$sweep, if (calls_r) 200 else 10)
    return(list(
      thin = 1, least = 2000, most = Inf, enough = max(patience / worth, 1e4),
      round = first_round(worth)
    ))
  }
  # A call to R costs hundreds of steps, and is wasted on a point much like the last.
  thin <- ceiling(max(sampler$thin, if (calls_r) c(200, min(state$memory, 1e5))))
  list(
    thin = thin, least = 200 * state$memory / thin, enough = patience / thin,
    most = max(state$control$max_steps, 1000 * sampler$sweep) / thin, round = first_round(thin)
  )
}

fiber_next_round <- function(state, more, thin, measures) {
  control <- state$control
  if (!is.null(measures$evaluate)) {
    more <- min(more, ceiling(2e7 / nrow(measures$rows)))
  }
  if (is.null(control$draws)) {
    more <- control$chains * ceiling(more / control$chains)
  }
  shares <- fiber_shares(more, control$chains)
  if (is.null(measures$evaluate)) {
    fiber_round(state, shares, thin, measures$built_in)
  } else {
    fiber_own_round(state, shares, thin, measures)
  }
}

# Adds the state's last round to each chain's batches.
fiber_append <- function(record, state) {
  legs <- state$legs
  record$chains[seq_along(legs)] <- lapply(seq_along(legs), function(i) {
    old <- record$chains[[i]]
    new <- legs[[i]]$batches
    new$trace_at <- new$trace_at + sum(old$size)
    join <- function(name) (if (is.matrix(new[[name]])) cbind else c)(old[[name]], new[[name]])
    fiber_thin_trace(sapply(names(new), join, simplify = FALSE), state$traced %||% 2048)
  })
  record$draws <- sum(vapply(record$chains, function(chain) sum(chain$size), 1))
  record$moved <- record$moved + sum(vapply(legs, `[[`, 1, "moved"))
  variation <- lapply(legs, `[[`, "variation")
  record$variation <- Reduce(fiber_add_variation, variation, record$variation)
  record
}

# Keeps at most `count` evenly spaced draws of a chain's trace.
fiber_thin_trace <- function(chain, count) {
  at <- chain$trace_at
  if (length(at) > count) {
    kept <- unique(findInterval(seq(at[1], at[length(at)], length.out = count), at))
    chain$trace_at <- at[kept]
    chain$trace <- chain$trace[, kept, drop = FALSE]
  }
  chain
}

# The number of draws at which the stopping rule is expected to hold.
fiber_needed <- function(estimates, draws, enough, control) {
  error <- estimates$p.std.error
  # A tail that is rarer than this is left to the tilted walk.
  is_common <- estimates$p.value > 0.01
  beside_p <- (error / estimates$p.value)[is_common] / (control$relative_precision %||% Inf)
  needed <- max(
    draws * c(error / control$precision, beside_p)^2,
    pmin(draws * (10 * error / estimates$margin)^2, enough)
  )
  if (chains_disagree(estimates$rhat)) max(needed, 2 * draws) else needed
}

fiber_outcome <- function(state, measures, record, estimates, thin, frozen) {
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
  summary$converged <- fiber_check_run(summary, estimates, state, frozen)
  values <- do.call(cbind, lapply(record$chains, `[[`, "trace"))
  null <- fiber_sampled_law(values, measures$rows, estimates)
  tiny <- fiber_far_tails(estimates, measures, values, state, summary$converged)
  estimates <- fiber_adjust(tiny$estimates, measures$rows, values, NULL, state$control)
  list(
    estimates = estimates, summary = summary, null = null,
    reason = c(sampler$reason, tiny$reason), traces = fiber_traces(record$chains, estimates)
  )
}

# fiber_tiny(), with a bound for each p-value that it has no time, or no leave, to measure. The
# bound is the upper confidence limit from the effective sample size.
fiber_far_tails <- function(estimates, measures, values, state, is_trusted) {
  if (!is.null(state$control$draws)) {
    at <- estimates$p.is.bound
    estimates$p.value[at] <- estimates$p.mid[at] <- estimates$p.conf.high[at]
    return(list(estimates = estimates, reason = if (any(at)) {
      "A p-value shown with < is an upper bound, at 97.5% confidence: no draw was as extreme."
    }))
  }
  tiny <- until_time_limit(fiber_tiny(estimates, measures, values, state, is_trusted))
  if (is.null(tiny)) {
    tiny <- fiber_tiny(estimates, measures, values, state, FALSE)
    if (is_trusted && any(tiny$estimates$p.is.bound)) {
      raise_warning("time_limit", c(
        "{.arg time_limit} passed before the far tail was measured, so the p-value is a bound.",
        i = "Raise {.arg time_limit}, or pass {.code Inf} for none."
      ))
    }
  }
  tiny
}

# Warns about a run that cannot be trusted, and returns whether it can.
fiber_check_run <- function(summary, estimates, state, frozen) {
  control <- state$control
  error <- max(estimates$p.std.error)
  is_still <- isTRUE(summary$acceptance == 0)
  is_late <- isTRUE(state$is_late)
  faults <- c(
    if (is_late) "Sampling was cut short by {.arg time_limit}.",
    if (is_still) "The walk never moved: the fiber may hold no other {state$problem$unit}.",
    if (length(frozen) > 0 && !is_still) fiber_frozen_fault,
    if (chains_disagree(estimates$rhat)) "The chains disagree: R-hat is {signif(summary$rhat, 3)}.",
    if (is.null(control$draws) && error > control$precision) {
      "The standard error is {signif(error, 2)}, above the {.arg precision} of {control$precision}."
    }
  )
  if (length(faults)) {
    raise_warning(c(if (is_late) "time_limit", "convergence"), c(
      "The p-value may be unreliable after {big_number(summary$draws)} draws.",
      rlang::set_names(faults, "x"),
      i = if (is_late) {
        "Raise {.arg time_limit}, or pass {.code Inf} for none."
      } else {
        "Ask for more {.arg draws}, or raise the option {.code exactmarkov.max_steps}."
      }
    ))
  }
  length(faults) == 0
}

# For plots: about 2,000 draws of each chain, for the statistics that are shown. `row` is the
# statistic's place in the results.
fiber_traces <- function(chains, estimates) {
  chains <- lapply(chains, fiber_thin_trace, 2000)
  at <- lapply(chains, `[[`, "trace_at")
  shown <- fiber_shown(estimates$p.value, 12)
  list(
    row = shown, chain = rep(seq_along(at), lengths(at)), draw = unlist(at),
    values = do.call(cbind, lapply(chains, function(chain) chain$trace[shown, , drop = FALSE]))
  )
}

# The places, in order, of the `count` smallest p-values.
fiber_shown <- function(p, count) {
  sort(utils::head(order(p), count))
}
