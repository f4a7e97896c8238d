# Runs tempered chains on graphs with hidden causes. src/hidden/ does the work.
#
# A sampler is plain data:
#   target   `scoring`, from scoring_data(), and the `prior` of hidden_prior()
#   betas    the powers of the likelihood, from 1 down
#   states   for each chain, its state at each power: the sets `parents` and `causes`, or NULL
#   run      `threads`, `progress`, `memory` and `call`
#
# A trace has the numbers of `nodes` and `chains`, the `size` of each chain, the sweeps between
# draws in `thin`, and the lists of sets `parents` and `siblings`: those of all nodes in one draw,
# then those in the next, chain by chain. Nothing reads the clock but to stop, so a run that
# converges depends on its seed alone.

# No chain is judged on fewer sweeps.
least_hidden_sweeps <- 2048

# Chains that are still far apart after this many sweeps need a hotter ladder.
first_patience <- 16 * least_hidden_sweeps

# The hottest power at first. Edges are then cheap, so that a chain can pass between explanations.
first_least_beta <- 0.35

# The share of trades that neighbouring powers should refuse (Syed and others 2022).
ladder_refusal <- 0.5

most_hidden_rungs <- 32

# Chains are cooled from a power at which the data count for this many rows, and so decide little.
first_rows <- 20

# More memory for remembered scores makes no chain faster.
most_memo_bytes <- 2^28

# A node's two sets in one draw, with the copies that are made while a trace grows.
bytes_per_hidden_set <- 80

# Runs until every edge, adjacency and hidden cause meets `goal$precision`, or time is up. A run
# whose chains disagree starts again with a hotter ladder, and four times the patience.
run_hidden_chains <- function(target, goal, run) {
  n <- nrow(target$prior$allowed)
  goal$most_draws <- most_hidden_draws(n, goal, run)
  sampler <- warm_up_hidden(target, goal$chains, run)
  patience <- first_patience
  best <- NULL
  repeat {
    epoch <- run_hidden_epoch(sampler, goal, patience)
    is_long <- epoch$trace$size * epoch$trace$thin >= least_hidden_sweeps
    if (is.null(best) || epoch$converged || (is_long && max(epoch$errors) < max(best$errors))) {
      best <- epoch
    }
    if (!epoch$converged) {
      sampler <- fit_hidden_ladder(epoch$sampler, min(epoch$sampler$betas) / 2, patience / 16)
    }
    if (epoch$converged || time_left() <= 0) {
      return(best)
    }
    patience <- 4 * patience
  }
}

# How many draws each chain keeps: enough that thinning them costs little of the precision.
most_hidden_draws <- function(n, goal, run) {
  affordable <- run$memory / 2 / (bytes_per_hidden_set * n * goal$chains)
  if (affordable < least_hidden_sweeps) {
    raise_error("limit", c(
      "These chains need {format_bytes(run$memory * least_hidden_sweeps / affordable)} of memory.",
      x = "{.arg memory} allows {format_bytes(run$memory)}."
    ), run$call)
  }
  wanted <- min(4 / goal$precision^2, 1e8 / n) / goal$chains
  floor(min(affordable, max(least_hidden_sweeps, wanted)))
}

# Chains start apart: each state is cooled on its own. It is cooled as a DAG, since a hot graph has
# large hidden causes, which would freeze in place of the edges of a dense part.
warm_up_hidden <- function(target, chains, run) {
  betas <- first_least_beta^seq(0, 1, length.out = 4)
  sampler <- list(
    target = target, betas = betas, states = rep(list(vector("list", length(betas))), chains),
    run = run
  )
  factor <- min(1, first_rows / sum(target$scoring$counts))
  sampler$target$prior$by_children[] <- -Inf
  sampler <- advance_hidden(sampler, 1, least_hidden_sweeps / 2, first_factor = factor)
  sampler$target <- target
  fit_hidden_ladder(sampler, min(betas), least_hidden_sweeps / 8)
}

# Spaces the powers down to `least_beta` so that all neighbours refuse about as often.
fit_hidden_ladder <- function(sampler, least_beta, sweeps) {
  for (round in 1:2) {
    if (time_left() <= 0) {
      return(sampler)
    }
    sampler <- advance_hidden(sampler, 1, sweeps)
    heat <- -log(sampler$betas)
    # For a normal score, this measure of the distance between two powers adds up along the ladder.
    distance <- function(refusal) stats::qnorm((1 + pmin(pmax(refusal, 0.01), 0.99)) / 2)
    along <- cumsum(c(0, distance(sampler$refusals)))
    last <- length(heat)
    if (-log(least_beta) > 1.01 * heat[last]) {
      along <- c(along, along[last] * -log(least_beta) / heat[last])
      heat <- c(heat, -log(least_beta))
    }
    rungs <- min(1 + ceiling(max(along) / distance(ladder_refusal)), most_hidden_rungs)
    wanted <- stats::approx(along, heat, n = rungs)$y
    nearest <- max.col(-abs(outer(wanted, heat[seq_len(last)], "-")), "first")
    sampler$states <- lapply(sampler$states, `[`, nearest)
    sampler$betas <- exp(-wanted)
  }
  advance_hidden(sampler, 1, sweeps)
}

# Ends on convergence, at the deadline, or after `patience` sweeps if four times as many would not
# make the chains agree.
run_hidden_epoch <- function(sampler, goal, patience) {
  trace <- NULL
  done <- 0
  sweeps <- least_hidden_sweeps
  repeat {
    thin <- 2^max(0, ceiling(log2((done + sweeps) / goal$most_draws)))
    sampler <- advance_hidden(sampler, ceiling(sweeps / thin), thin)
    if (is.null(trace) && sampler$trace$size < batches_per_chain) {
      sampler <- advance_hidden(sampler, batches_per_chain, 1, seconds = Inf)
    }
    trace <- extend_hidden_trace(trace, sampler$trace)
    done <- trace$size * trace$thin
    epoch <- hidden_estimates(trace, sampler$target$prior)
    epoch[c("trace", "sampler")] <- list(trace, sampler)
    disagreement <- rhat_shortfall(max(epoch$rhats))
    shortfall <- max(disagreement, (max(epoch$errors) / goal$precision)^2)
    epoch$converged <- shortfall <= 1 && done >= least_hidden_sweeps
    if (epoch$converged || time_left() <= 0 || (disagreement > 4 && done >= patience)) {
      return(epoch)
    }
    sweeps <- done * (run_growth(shortfall, most = 2) - 1)
  }
}

# Takes `draws` draws from each chain, or fewer if the time runs out. They are in `$trace`.
advance_hidden <- function(sampler, draws, sweeps_per_draw, first_factor = 1,
                           seconds = time_left()) {
  run <- sampler$run
  plan <- list(
    betas = sampler$betas, first_factor = first_factor, draws = draws,
    sweeps_per_draw = sweeps_per_draw, seconds = seconds, seed = draw_seed(),
    memo_bytes = min(most_memo_bytes, run$memory / 2 / run$threads)
  )
  starts <- Map(list, states = sampler$states, stream = seq_along(sampler$states))
  workers <- max(1, min(remote_workers(), length(starts)))
  runs <- unlist(recursive = FALSE, use.names = FALSE, map_jobs(
    split(starts, sort(seq_along(starts) %% workers)), hidden_job, sampler$target, plan,
    run$threads, run$progress && remote_workers() == 0, rlang::frame_call(run$call),
    call = run$call
  ))
  sampler$states <- lapply(runs, `[[`, "states")
  sampler$refusals <- Reduce(`+`, lapply(runs, `[[`, "refusals")) / length(runs)
  n <- nrow(sampler$target$prior$allowed)
  size <- min(vapply(runs, function(chain) count_sets(chain$parents), numeric(1))) / n
  joined <- function(field) {
    join_sets(lapply(runs, function(chain) sets_at(chain[[field]], seq_len(n * size))))
  }
  sampler$trace <- list(
    nodes = n, chains = length(runs), size = size, thin = sweeps_per_draw,
    parents = joined("parents"), siblings = joined("siblings")
  )
  sampler
}

hidden_job <- function(starts, target, plan, threads, progress, call) {
  run_core(cpp_hidden_chains, starts, target, plan,
    threads = threads, progress = progress, call = call
  )
}

# The `parents` and `siblings` of the draws at `places`.
hidden_graphs_at <- function(trace, places) {
  at <- outer(seq_len(trace$nodes), trace$nodes * (places - 1), "+")
  lapply(trace[c("parents", "siblings")], sets_at, at)
}

# The draws of `trace` at the spacing of `more`, and then those of `more`.
extend_hidden_trace <- function(trace, more) {
  if (is.null(trace) || more$size == 0) {
    return(trace %||% more)
  }
  chain <- seq_len(trace$chains) - 1
  kept <- rev(seq(trace$size, 1, by = -more$thin / trace$thin))
  added <- trace$size * trace$chains + outer(seq_len(more$size), more$size * chain, "+")
  fields <- c("parents", "siblings")
  more[fields] <- lapply(fields, function(field) join_sets(list(trace[[field]], more[[field]])))
  more[fields] <- hidden_graphs_at(more, c(rbind(outer(kept, trace$size * chain, "+"), added)))
  more$size <- length(kept) + more$size
  more
}
