# Tunes a sampler: its lists, its ladder of temperatures, and where its blocks start.

# The chance that neighbouring temperatures should trade their largest part.
ladder_acceptance <- 0.4

# Chains with a standard error above this get a hotter ladder, as do those with distant modes.
stuck_error <- 0.1
added_rungs <- 3

# Fresh chains that differ by more than this R-hat, over so many sweeps, are in different modes.
modes_rhat <- 1.3
mode_sweeps <- 256

# The steps on single edges that a node gets in a sweep, by whether its set is listed.
listed_steps <- 0.2
unlisted_steps <- 12

least_beta <- 0.01
max_rungs <- 24

first_ladder <- 0.8^(0:2)

# A search for each chain, within these bounds.
least_searches <- 4
most_searches <- 16

# The shares of the time that is left which the first searches may take, and then the tuning.
search_share <- 0.8
tuning_share <- 2 / 3

# Finds starts for the chains, fits the moves, and probes for distant modes. If time cuts that
# short, every node counts as having them.
warm_up <- function(sampler) {
  sampler <- scan_small_sets(sampler)
  problem <- sampler$problem
  found <- if (!is.null(problem$found)) list(sets_at(problem$found, seq_along(problem$nodes)))
  fresh <- min(most_searches, max(least_searches, length(sampler$graphs))) - length(found)
  sampler <- search_graphs(sampler, found, fresh, search_share * seconds_left(sampler))
  deadline <- sampler$run$deadline
  sampler$run$deadline <- elapsed_seconds() + tuning_share * seconds_left(sampler)
  pool <- pool_starts(grow_lists(sampler))
  sampler <- set_ladder(restart_chains(pool$sampler, pool$mended), first_ladder)
  if (seconds_left(sampler) > 0) {
    sampler <- settle(advance_chains(sampler, 16, 2), 128, growths = 1)
  }
  sampler <- probe_modes(sampler, pool$mended)
  if (any(sampler$has_modes) && seconds_left(sampler) > 0) {
    sampler$is_hard <- TRUE
    sampler <- settle(add_rungs(sampler, added_rungs), 256)
  }
  sampler$run$deadline <- deadline
  sampler
}

# Graphs from the searches in turn with graphs of chains that were each cooled from a temperature
# that forgets the data, as compare_graphs() mends them. They differ where the posterior has modes.
pool_starts <- function(sampler) {
  graphs <- sampler$known$starts
  if (seconds_left(sampler) > 0 || length(graphs) == 0) {
    fresh <- side_chains(sampler, rep(list(no_sets()), max(8, length(sampler$graphs))), 1)
    cooled <- climb(sampler, advance_chains(fresh, 16, 8, first_factor = least_beta)$graphs)$graphs
    graphs <- c(graphs, cooled)[order(c(seq_along(graphs), seq_along(cooled)))]
  }
  compare_graphs(sampler, graphs)
}

# A node `has_modes` if chains from `graphs` stay apart there at the hottest temperature, unless
# they all agree at the posterior's own. A short run looks best when it has missed a mode.
probe_modes <- function(sampler, graphs) {
  hot <- probe_features(sampler, graphs[1:8], min(sampler$plan$betas))
  sampler$hot_edges <- hot$edges %||% NA
  sampler$has_modes <- (hot$node_rhats %||% Inf) > modes_rhat
  # Chains that agree at the posterior's temperature may still all have missed a lighter mode.
  sampler$has_hot_modes <- any(sampler$has_modes)
  if (sampler$has_hot_modes) {
    cold <- probe_features(sampler, graphs, 1)
    sampler$has_modes <- sampler$has_modes & any((cold$node_rhats %||% Inf) > modes_rhat)
    if (!is.null(cold)) sampler <- focus_on_errors(sampler, cold$node_errors)
  }
  sampler
}

# NULL if the time runs out.
probe_features <- function(sampler, graphs, beta) {
  burn_in <- 32
  if (seconds_left(sampler) > 0) {
    trace <- advance_chains(side_chains(sampler, graphs, beta), burn_in + mode_sweeps / 2, 2)$trace
  }
  if (seconds_left(sampler) > 0) {
    estimate_features(drop_draws(trace, burn_in), sampler$problem, sampler$run)
  }
}

add_rungs <- function(sampler, added) {
  respace_ladder(sampler, min(max_rungs, sampler$max_rungs, length(sampler$plan$betas) + added))
}

# Half of the blocks start at any node, and half by the variance of its estimates.
focus_on_errors <- function(sampler, errors) {
  sampler$plan$focus <- errors^2 + mean(errors^2)
  sampler
}

tune_again <- function(sampler, epoch) {
  sampler <- focus_on_errors(sampler, epoch$features$node_errors)
  sampler$trace <- epoch$trace
  sampler$is_hard <- TRUE
  is_stuck <- epoch$largest_error > stuck_error || any(sampler$has_modes)
  sampler <- add_rungs(rescue_chains(sampler), is_stuck * added_rungs)
  draw_jumps(settle(sampler, epoch$trace$size * epoch$trace$thin / 4))
}

# Fits the lists and the ladder to each other, and lets the chains get used to them.
settle <- function(sampler, sweeps, growths = 2) {
  for (round in 1:2) {
    if (seconds_left(sampler) <= 0) break
    if (round > 2 - growths) sampler <- grow_lists(sampler, sampler$trace)
    sampler <- advance_chains(sampler, 32, ceiling(sweeps / 32))
    sampler <- respace_ladder(sampler, length(sampler$plan$betas))
    sampler <- pace_edge_steps(sampler)
  }
  if (seconds_left(sampler) > 0) advance_chains(sampler, 16, ceiling(sweeps / 32)) else sampler
}

# Only steps on single edges move a node whose set is not listed, so it gets many in each sweep.
# A node that is often in that state gets more of them when it is not, to go back and forth.
pace_edge_steps <- function(sampler) {
  if (sampler$plan$edges > 0) {
    sampler$plan$edges <- unlisted_steps * length(sampler$lists)
    sampler$plan$listed_chance <- pmin(1, listed_steps / unlisted_steps + sampler$unlisted)
  }
  sampler
}

# A ladder of at most `rungs` with about the same refusals between all neighbours. For Gaussian log
# weights the `distance` that a chance of refusal implies adds up along the ladder.
respace_ladder <- function(sampler, rungs) {
  heat <- -log(sampler$plan$betas)
  if (length(heat) == 1) {
    return(sampler)
  }
  distance <- function(refusal) stats::qnorm((1 + refusal) / 2)
  steps <- distance(pmin(pmax(sampler$refusals, 0.4), 0.99))
  along <- cumsum(c(0, steps))
  wanted <- distance(1 - ladder_acceptance) * (seq_len(rungs) - 1)
  beyond <- pmax(wanted - max(along), 0) * utils::tail(diff(heat) / steps, 1)
  heat <- stats::approx(along, heat, wanted, rule = 2)$y + beyond
  set_ladder(sampler, unique(pmax(exp(-heat), least_beta)))
}

# Each new temperature takes the graph of the nearest old one.
set_ladder <- function(sampler, betas) {
  n <- length(sampler$problem$nodes)
  nearest <- max.col(-abs(outer(log(betas), log(sampler$plan$betas), "-")), "first")
  sampler$graphs <- lapply(sampler$graphs, sets_at, c(outer(seq_len(n), n * (nearest - 1), "+")))
  sampler$values <- if (length(sampler$values) > 0) lapply(sampler$values, `[`, nearest)
  sampler$plan$betas <- betas
  sampler
}
