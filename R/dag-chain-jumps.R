# Jumps between distant modes. A sum over all parent sets can be out of reach where a sum over the
# listed ones is not. An exact draw from that sum may replace any graph whose sets are all listed:
# this is a Gibbs step on all the nodes at once.
#
# A sampler's `jumps` are unused draws, as a list of sets for each node. They hold for its present
# lists alone. Its `precision` says how many to make, and is NULL if it can have none.

# The sum's pruning may move a probability by this share of `precision`.
jump_error_share <- 0.01

# Draws cost little beside the sum, so it gives enough for a whole run.
least_jumps <- 40000
most_jumps <- 1e6

# The sum may take this share of the time that is left.
jump_time_share <- 1 / 2

# The sampler with new jumps, or with none if the sum needs too much time or memory.
draw_jumps <- function(sampler) {
  sampler$jumps <- NULL
  if (is.null(sampler$precision) || length(sampler$lists) > max_summed_nodes) {
    return(sampler)
  }
  run <- sampler$run
  seconds <- jump_time_share * seconds_left(sampler)
  settings <- list(
    tolerance = jump_error_share * sampler$precision, memory = run$memory / 2,
    kernel = sampler$plan$kernel, most_seconds = min(most_sum_seconds, seconds)
  )
  count <- min(most_jumps, max(least_jumps, 10 / sampler$precision^2))
  sampler$jumps <- if_affordable(seconds, run_core(cpp_sample_dags,
    lapply(sampler$lists, `[[`, "sets"), lapply(sampler$lists, `[[`, "log_weight"), count,
    draw_seed(), settings,
    threads = run$threads, progress = run$progress, call = run$call
  ))
  sampler$has_modes <- sampler$has_modes & is.null(sampler$jumps)
  sampler
}

# The sampler, with the `dealt` graphs of each chain for a run of so many sweeps.
deal_jumps <- function(sampler, sweeps) {
  chains <- length(sampler$graphs)
  each <- min(sweeps, least_jumps %/% chains)
  if (!is.null(sampler$jumps) && count_sets(sampler$jumps[[1]]) < each * chains) {
    sampler <- draw_jumps(sampler)
  }
  sampler$dealt <- rep(list(no_sets()), chains)
  if (!is.null(sampler$jumps)) {
    places <- split(seq_len(each * chains), seq_len(chains))
    sampler$dealt <- lapply(places, graphs_at, trace = list(parents = sampler$jumps))
    is_left <- seq_len(count_sets(sampler$jumps[[1]])) > each * chains
    sampler$jumps <- lapply(sampler$jumps, sets_at, is_left)
  }
  sampler
}
