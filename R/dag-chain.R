# Runs chains of DAGs until their estimates are precise.
#
# Work comes in epochs. Within one the moves are fixed, so its draws are those of a Markov chain.
# If they are mixing badly, the moves are tuned again and the next epoch starts afresh. Nothing here
# reads the clock but to stop, so that a run that converges depends on its seed alone.

# No chain is judged on fewer sweeps, or on four times as many if the posterior has distant modes.
least_sweeps <- 1024

# A node's set in one draw, with the copies that are made while a trace grows.
bytes_per_drawn_set <- 100

# `goal` holds `precision`, `chains` and `v_structures`. `run` is described in R/dag-chain-moves.R.
sampled_posterior <- function(plan, prior, goal, run) {
  goal$most_draws <- most_draws(length(plan$nodes), goal, run)
  sampler <- warm_up(new_sampler(plan, prior, goal$chains, run))
  sampler$precision <- goal$precision
  if (sampler$has_hot_modes) {
    sampler <- draw_jumps(sampler)
  }
  result <- run_until_precise(sampler, goal)
  plan$notes <- c(plan$notes, result$sampler$notes)
  new_sampled_posterior(plan, prior, result, goal, result$sampler$known$best, run)
}

# How many draws each chain keeps: enough that thinning them costs little of the precision.
most_draws <- function(n, goal, run) {
  affordable <- run$memory / 2 / (bytes_per_drawn_set * n * goal$chains)
  if (affordable < least_sweeps) {
    raise_error("limit", c(
      "{goal$chains} chain{?s} on {n} variable{?s} need at least
       {format_bytes(run$memory * least_sweeps / affordable)} of memory.",
      x = "{.arg memory} allows {format_bytes(run$memory)}."
    ), run$call)
  }
  wanted <- min(max(1, min(4, 1000 / n)) / goal$precision^2, 1e8 / n) / goal$chains
  floor(min(affordable, max(2 * least_sweeps, wanted)))
}

# What run_until_precise() asks of a sampler:
#   advance(sampler, draws, sweeps_per_draw)   the sampler, with new draws in `$trace`
#   estimate(trace, sampler)                   its features, with `node_errors` and `node_rhats`
#   review(epoch)                              the epoch, after any further check of convergence
#   tune(sampler, epoch)                       a sampler that should mix better
dag_chain_steps <- function() {
  estimate <- function(trace, sampler) {
    estimate_features(trace, sampler$problem, sampler$run, sampler$has_modes, sampler$hot_edges)
  }
  list(advance = advance_chains, estimate = estimate, review = review_epoch, tune = tune_again)
}

# The best epoch, with its `sampler`, `trace`, `features` and whether it `converged`. The first may
# mix poorly for `patience` times its least length, and each later one for four times as long.
run_until_precise <- function(sampler, goal, steps = dag_chain_steps(), patience = 1,
                              has_modes = any(sampler$has_modes)) {
  best <- NULL
  goal$least_sweeps <- least_sweeps * if (has_modes) 4 else 1
  repeat {
    epoch <- steps$review(run_epoch(sampler, goal, patience * goal$least_sweeps, steps))
    if (is.null(best) || epoch$converged || is_better_epoch(epoch, best)) {
      best <- epoch
    }
    if (epoch$converged || seconds_left(sampler) <= 0) {
      return(best)
    }
    sampler <- steps$tune(epoch$sampler, epoch)
    patience <- 4 * patience
  }
}

# An epoch has not converged if at some node a known graph outscores every chain.
review_epoch <- function(epoch) {
  if (epoch$converged || seconds_left(epoch$sampler) > 0 || !can_search(epoch$sampler)) {
    review <- review_chains(epoch$sampler)
    epoch$sampler <- review$sampler
    epoch$is_outscored <- rowSums(!review$is_outscored) == 0
    epoch$converged <- epoch$converged && !any(epoch$is_outscored)
  }
  epoch
}

is_better_epoch <- function(epoch, other) {
  is_long <- epoch$trace$size * epoch$trace$thin >= least_sweeps
  is_long && (epoch$largest_error < other$largest_error || any(other$is_outscored))
}

# Ends on convergence, at the deadline, or after `patience` sweeps if the mixing is poor: if four
# times as many would not make the chains agree, or would not bring the errors down to 0.02.
run_epoch <- function(sampler, goal, patience, steps = dag_chain_steps()) {
  trace <- NULL
  done <- 0
  sweeps <- goal$least_sweeps
  repeat {
    thin <- 2^max(0, ceiling(log2((done + sweeps) / goal$most_draws)))
    sampler <- steps$advance(sampler, ceiling(sweeps / thin), thin)
    trace <- extend_trace(trace, sampler$trace)
    done <- trace$size * trace$thin
    features <- steps$estimate(trace, sampler)
    error <- max(features$node_errors)
    disagreement <- rhat_shortfall(max(features$node_rhats))
    converged <- disagreement < 1 && error <= goal$precision && done >= goal$least_sweeps
    is_poor <- max(disagreement, (error / max(goal$precision, 0.02))^2) > 4
    if (converged || seconds_left(sampler) <= 0 || (is_poor && done >= patience)) {
      return(list(
        sampler = sampler, trace = trace, features = features, converged = converged,
        largest_error = error
      ))
    }
    growth <- run_growth(max(disagreement, (error / goal$precision)^2), most = 2)
    sweeps <- ceiling(done * (growth - 1))
  }
}
