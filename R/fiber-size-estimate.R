# The size of a fiber by importance sampling: how the work is shared out, and when to trust it.

count_runs <- 100L

# With a smaller effective sample size, 95% intervals were found to cover 67% to 89% of the time.
count_least_ess <- 50

count_estimate <- function(equations, control) {
  run <- function(equations, runs, particles) {
    began <- elapsed_seconds()
    found <- run_core(cpp_count_estimate, equations, runs, particles, draw_seed(),
      threads = control$threads, progress = control$progress, call = control$call
    )
    each <- list(cost = found$work, seconds = elapsed_seconds() - began)
    c(count_pool(found$logs), particles = particles, lapply(each, `/`, runs * particles))
  }
  work <- count_work[["estimate"]] * control$effort
  pilot <- count_pilot(equations, run, work / 8)
  most <- min(max(1, floor(work / count_runs / pilot$cost)), 1e6)
  # The runs that size a stage are no part of its estimate, which keeps that unbiased. A stage is
  # repeated only if they proved far too hopeful.
  stage <- pilot
  repeat {
    wanted <- stage$particles * 1.3 * stage$spread / count_runs / min(control$precision, 0.03)^2
    wanted <- min(most, max(pilot$particles, ceiling(wanted)))
    # Half of the time is kept in hand, since a stage that is stopped gives nothing.
    timely <- max(1, floor(time_left() / 2 / count_runs / stage$seconds))
    stage <- run(pilot$equations, count_runs, min(wanted, timely))
    is_precise <- stage$relative_error <= 1.5 * control$precision
    if (is_precise || stage$particles > most / 2 || timely < wanted) {
      break
    }
  }
  is_late <- timely < wanted && !is_precise
  count_check_trust(stage, if (is_late) "time_limit" else "effort", control$call)
  if (is_late) {
    raise_warning("time_limit", "The standard error is {signif(100 * stage$relative_error, 2)}%,
                                 since {.arg time_limit} cut the estimate short.")
  }
  stage
}

# The mean of independent estimates, from their logs. `spread` is about the squared coefficient of
# variation of one: where that is large, the variance of the logs sees more of it.
count_pool <- function(logs) {
  if (all(logs == -Inf)) {
    return(list(value = 0, log = -Inf, relative_error = Inf, spread = Inf, effective = 0))
  }
  weights <- exp(logs - max(logs))
  log_mean <- max(logs) + log(mean(weights))
  variation <- stats::var(weights) / mean(weights)^2
  list(
    value = exp(log_mean), log = log_mean, relative_error = sqrt(variation / length(logs)),
    spread = max(variation, stats::var(logs[logs > -Inf]), na.rm = TRUE),
    effective = sum(weights)^2 / sum(weights^2)
  )
}

# A few runs on the order of the cells whose runs agree best, with the `equations` in that order.
count_pilot <- function(equations, run, work) {
  orders <- count_orders(equations$keys)
  runs <- 20L
  guess <- 150 * length(equations$point) * runs
  particles <- min(100, max(2, floor(work / guess / length(orders))))
  orders <- utils::head(orders, max(1, floor(work / guess / particles)))
  pilots <- lapply(orders, function(order) {
    ordered <- count_on_cells(equations, order)
    c(run(ordered, runs, particles), list(equations = ordered))
  })
  best <- pilots[[which.min(vapply(pilots, `[[`, 0, "spread"))]]
  # Partial tables that die early cost less than those that go on.
  best$cost <- max(best$cost, 50 * length(equations$point))
  best
}

count_orders <- function(keys) {
  by <- function(keys, sign) do.call(order, lapply(keys, `*`, sign))
  given <- seq_along(keys[[1]])
  unique(list(by(keys, -1), by(keys, 1), by(rev(keys), -1), by(rev(keys), 1), given))
}

# `limit` names the argument that held the estimate back. By Markov's inequality, an unbiased
# estimate is 20 times too large at most one time in 20, however heavy its tail.
count_check_trust <- function(stage, limit, call) {
  if (stage$effective >= count_least_ess) {
    return(invisible())
  }
  raise_error(c(if (limit == "time_limit") limit, "estimate", "limit"), c(
    "The size cannot be estimated reliably.",
    if (stage$effective == 0) {
      c(x = "No draw could be completed to a member of the fiber.")
    } else {
      c(
        x = "The weights are heavy-tailed: {count_runs} runs have an effective sample size of
             {round(stage$effective, 1)}.",
        i = "With 95% confidence, the size is at least
             10^{floor(10 * max(0, stage$log / log(10) - log10(20))) / 10}."
      )
    },
    i = "Raise {.arg {limit}}."
  ), call)
}
