# Tempered chains on graphs with hidden causes, for run_until_precise(). src/hidden/ does the work.
#
# A sampler is plain data:
#   target     `scoring`, from scoring_data(), and the `prior` of hidden_prior()
#   plan       `betas`: the powers of the likelihood, from 1 down
#   states     for each chain, its state at each power: the sets `parents` and `causes`, or NULL
#   run        as in R/dag-chain-moves.R

# A sweep is shorter than a DAG chain's, so a ladder has this many times as long to prove itself.
hidden_patience <- 4

# The hottest power at first. Edges are then cheap, so that a chain can pass between explanations.
first_least_beta <- 0.3

# The share of trades that neighbouring powers should refuse (Syed and others 2022).
ladder_refusal <- 0.5

most_hidden_rungs <- 32

# Chains are cooled from a power at which the data count for this many rows, and so decide little.
first_rows <- 20

# More memory for remembered scores makes no chain faster.
most_memo_bytes <- 2^28

# Runs until every edge, adjacency and hidden cause meets `goal$precision`, or time is up. Chains
# that mix poorly start again with a hotter ladder.
run_hidden_chains <- function(target, goal, run) {
  run$deadline <- Inf
  goal$most_draws <- most_draws(2 * nrow(target$prior$allowed), goal, run)
  tune <- function(sampler, epoch) {
    sweeps <- epoch$trace$size * epoch$trace$thin / 16
    fit_hidden_ladder(sampler, min(sampler$plan$betas) / 2, sweeps)
  }
  steps <- list(
    advance = advance_hidden, estimate = hidden_features, review = identity, tune = tune
  )
  sampler <- warm_up_hidden(target, goal$chains, run)
  # Edges and hidden causes give rival explanations of any data.
  run_until_precise(sampler, goal, steps, hidden_patience, has_modes = TRUE)
}

# Chains start apart: each state is cooled on its own. Half of the chains are cooled as DAGs. The
# others may have hidden causes from the start, and so reach explanations that lie far from any DAG.
warm_up_hidden <- function(target, chains, run) {
  betas <- first_least_beta^seq(0, 1, length.out = 4)
  sampler <- list(target = target, plan = list(betas = betas), run = run)
  cool <- function(count, by_children) {
    sampler$target$prior$by_children[] <- by_children
    sampler$states <- rep(list(vector("list", length(betas))), count)
    factor <- min(1, first_rows / sum(target$scoring$counts))
    if (count > 0) advance_hidden(sampler, 1, least_sweeps, first_factor = factor)$states
  }
  # A hot graph has large hidden causes, which would freeze in place of the edges of a dense part.
  only_pairs <- replace(target$prior$by_children, -3, -Inf)
  sampler$states <- c(cool(ceiling(chains / 2), -Inf), cool(chains %/% 2, only_pairs))
  fit_hidden_ladder(sampler, min(betas), least_sweeps / 4)
}

# Spaces the powers down to `least_beta` so that all neighbours refuse about as often.
fit_hidden_ladder <- function(sampler, least_beta, sweeps) {
  for (round in 1:2) {
    if (time_left() <= 0) {
      return(sampler)
    }
    sampler <- advance_hidden(sampler, 1, sweeps)
    heat <- -log(sampler$plan$betas)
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
    sampler$plan$betas <- exp(-wanted)
  }
  advance_hidden(sampler, 1, sweeps)
}

# Takes `draws` draws from each chain, or fewer if the time runs out. They are in `$trace`.
advance_hidden <- function(sampler, draws, sweeps_per_draw, first_factor = 1) {
  run <- sampler$run
  plan <- c(sampler$plan, list(
    first_factor = first_factor, draws = draws, sweeps_per_draw = sweeps_per_draw,
    seconds = time_left(), seed = draw_seed(),
    memo_bytes = min(most_memo_bytes, run$memory / 2 / run$threads)
  ))
  starts <- Map(list, states = sampler$states, stream = seq_along(sampler$states))
  runs <- run_chain_jobs(cpp_hidden_chains, starts, run, sampler$target, plan)
  sampler$states <- lapply(runs, `[[`, "states")
  sampler$refusals <- Reduce(`+`, lapply(runs, `[[`, "refusals")) / length(runs)
  sampler$trace <- new_trace(runs, sweeps_per_draw)
  sampler
}

# As estimate_features(), but with `confounders` and `links` (an edge or a hidden cause) in place of
# v-structures.
hidden_features <- function(trace, sampler) {
  prior <- sampler$target$prior
  n <- nrow(prior$allowed)
  found <- call_core(cpp_hidden_features, trace$parents, trace$siblings, trace$chains)
  by_node <- function(field) largest_by_node(found[names(found) != "links"], field, n)
  errors <- by_node("std.error")
  least <- least_errors(errors, trace)
  is_exposed <- seq_len(n) %in% set_members(prior$exposed)$member
  is_open <- list(edges = open_edges(prior), confounders = outer(is_exposed, is_exposed) > diag(n))
  is_open$adjacencies <- graph_skeleton(is_open$edges)
  is_open$links <- (is_open$adjacencies | is_open$confounders) & !graph_skeleton(prior$required)
  floored <- Map(function(kind, is_open) {
    list(
      probability = matrix(kind$probability, n),
      std.error = pmax(is_open * outer(least, least, pmax), kind$std.error)
    )
  }, found, is_open[names(found)])
  c(floored[c("confounders", "links")], list(
    edges = floored$edges$probability, edge_errors = floored$edges$std.error,
    adjacency_errors = floored$adjacencies$std.error, least_errors = least,
    node_errors = pmax(errors, least), node_rhats = by_node("rhat")
  ))
}
