# A sampler of DAGs, as plain data, and the two things that it can do: grow its lists of likely
# parent sets, and advance its chains. src/dag/chain/ does the work.
#
#   target    the posterior. Its `scoring` is NULL when the lists hold every set
#   lists     for each node, its likely sets
#   graphs    for each chain, the sets of its graph at each temperature; empty at first
#   values    the same for its latent values, if the target has any: see R/dag-latent.R
#   known     what searches have found: see R/dag-chain-search.R
#   jumps     exact draws among the listed sets: see R/dag-chain-jumps.R
#   is_hard    whether the first tuning has proved too little. probe_modes() sets `has_modes`,
#             `has_hot_modes` and `hot_edges`
#   plan      how a sweep goes: see src/dag/chain/chain.h and guide.h
#   run       `threads`, `progress`, `memory`, `call`, and the `deadline` on elapsed_seconds()

# What a listed set takes at the peak, in R and in the core.
bytes_per_listed_set <- 250

# Temperatures of a wide graph trade most of their parts freely, so work at any of them serves the
# coldest too. Past this many nodes, they therefore share the steps of this many temperatures.
narrow_nodes <- 128
wide_rungs <- 1.5

new_sampler <- function(plan, prior, chains, run) {
  n <- length(plan$nodes)
  terms <- prior_terms(prior, plan$nodes, run$call)
  target <- list(
    required = plan$required, optional = possible_edges(plan, prior, run$call) & !plan$required,
    max_parents = plan$max_parents, by_size = terms$by_size, log_odds = as.double(terms$log_odds),
    scoring = if (is.null(plan$ready)) plan$scoring
  )
  list(
    problem = plan, target = target, run = run, has_modes = FALSE, hot_edges = NA,
    is_hard = FALSE,
    lists = if (is.null(plan$ready)) list() else scores_as_lists(plan$ready, prior, run$call),
    graphs = rep(list(no_sets()), chains),
    plan = list(
      betas = 1, first_factor = 1, block_size = 8, blocks = ceiling(n / 8),
      edges = if (is.null(plan$ready)) 4 * n else 0,
      listed_chance = 0.04, replace_chance = 0.2, reverse_chance = 0.2,
      least_importance = 0.015, focus = rep(1, n), kernel = resolve_kernel(run$call)
    )
  )
}

no_sets <- function() {
  new_sets(integer(), integer())
}

scores_as_lists <- function(scores, prior, call) {
  Map(function(sets, log_weights) {
    kept <- which(log_weights > -Inf)
    if (any(log_weights[kept] < -1e12)) {
      raise_error("limit", "The scores of a variable differ by more than 1e12.", call)
    }
    list(
      sets = sets_at(sets, kept), log_weight = log_weights[kept], log_core = log_weights[kept],
      importance = numeric(length(kept)), is_expanded = logical(length(kept))
    )
  }, scores$sets, family_log_weights(scores, prior, call))
}

seconds_left <- function(sampler) {
  min(sampler$run$deadline - elapsed_seconds(), time_left())
}

# The `max_sets` of each list, and the scoring `effort` of one growth in the core's guessed seconds.
# Until the chains prove to need more, both are cut where the search found many parents a node. Its
# sets then serve well, and full lists would take longer to build than the chains to run.
growth_limits <- function(sampler) {
  n <- length(sampler$problem$nodes)
  mean_parents <- sum(set_sizes(sampler$known$starts[[1]] %||% no_sets())) / n
  cut <- if (sampler$is_hard) 1 else max(1, mean_parents^2 / 2)
  sets <- min(20000, min(4e6, sampler$run$memory / 2 / bytes_per_listed_set) / n)
  effort <- min(n / 8, if (sampler$is_hard) 60 else 20) / cut
  list(max_sets = max(50, floor(sets / cut)), effort = min(effort, seconds_left(sampler) / 8))
}

# `trace` holds the draws so far, if there are any. After the first tuning, only the least settled
# nodes of a wide graph get new lists.
grow_lists <- function(sampler, trace = NULL) {
  run <- sampler$run
  known <- sampler$known
  is_first <- is.null(trace)
  options <- list(
    cold_graphs = if (is_first) join_graphs(known$starts) else trace_graphs(trace, 64),
    hot_graphs = if (is_first) join_graphs(known$starts) else hot_graphs(sampler),
    hot_beta = min(if (is_first) first_ladder else sampler$plan$betas),
    known = Map(function(...) join_sets(list(...)), known$sets, known$found_sets),
    seconds = seconds_left(sampler) / 2, seed = draw_seed(),
    is_grown = !sampler$is_hard | rank(-sampler$plan$focus, ties.method = "min") <= narrow_nodes
  )
  options <- c(options, growth_limits(sampler))
  grown <- run_core(cpp_grow_lists, sampler$target, sampler$lists, options,
    threads = run$threads, progress = run$progress, call = run$call
  )
  sampler$lists <- grown$lists
  sampler$jumps <- NULL
  check_grown_lists(sampler, grown$exact_fits)
}

# The graphs of all chains, from the hottest down.
hot_graphs <- function(sampler) {
  n <- length(sampler$problem$nodes)
  rungs <- rev(seq_along(sampler$plan$betas))
  join_sets(unlist(recursive = FALSE, lapply(rungs, function(rung) {
    lapply(sampler$graphs, sets_at, n * (rung - 1) + seq_len(n))
  })))
}

check_grown_lists <- function(sampler, exact_fits) {
  problem <- sampler$problem
  counts <- vapply(exact_fits, count_sets, numeric(1))
  if (sum(counts) > 0 && is.null(sampler$notes)) {
    found <- list(sets = exact_fits, log_scores = lapply(counts, rep, x = Inf))
    sampler$notes <- report_exact_fits(found, counts, problem, sampler$run$call, is_whole = FALSE)
  }
  advice <- "Its required parents have prior odds of 0, or are too many for the rows."
  weights <- lapply(sampler$lists, `[[`, "log_weight")
  check_nodes_possible(weights, problem$nodes, advice, sampler$run$call)
  sampler
}

# Takes `draws` draws from each chain, or fewer if the time runs out. They are in `$trace`.
# `...` overrides the plan.
advance_chains <- function(sampler, draws, sweeps_per_draw = 1, ..., seconds = NULL) {
  run <- sampler$run
  plan <- utils::modifyList(sampler$plan, list(
    draws = draws, sweeps_per_draw = sweeps_per_draw, seed = draw_seed(), ...
  ))
  sampler <- deal_jumps(sampler, draws * sweeps_per_draw)
  starts <- lapply(seq_along(sampler$graphs), function(i) {
    list(
      graphs = sampler$graphs[[i]], values = sampler$values[[i]], jumps = sampler$dealt[[i]],
      stream = i
    )
  })
  share <- min(1, max(wide_rungs / length(plan$betas), narrow_nodes / length(sampler$lists)))
  plan[c("blocks", "edges")] <- list(ceiling(share * plan$blocks), ceiling(share * plan$edges))
  plan$listed_chance <- rep_len(plan$listed_chance, length(sampler$lists))
  plan$seconds <- seconds %||% seconds_left(sampler)
  runs <- run_chain_jobs(cpp_run_chains, starts, run, sampler$target, sampler$lists, plan)
  sampler$graphs <- lapply(runs, `[[`, "graphs")
  sampler$values <- lapply(runs, `[[`, "values")
  sampler$refusals <- Reduce(`+`, lapply(runs, `[[`, "refusals")) / length(runs)
  sampler$unlisted <- Reduce(`+`, lapply(runs, `[[`, "unlisted")) / length(runs)
  sampler$log_weights <- lapply(runs, `[[`, "log_weights")
  sampler$trace <- new_trace(runs, sweeps_per_draw)
  sampler
}

# Each chain's result of `binding(starts, ...)`, with the chains shared among any workers.
run_chain_jobs <- function(binding, starts, run, ...) {
  jobs <- split(starts, sort(seq_along(starts) %% max(1, min(remote_workers(), length(starts)))))
  unlist(recursive = FALSE, use.names = FALSE, map_jobs(
    jobs, run_chains, binding, run$threads, run$progress && remote_workers() == 0,
    rlang::frame_call(run$call), ...,
    call = run$call
  ))
}

run_chains <- function(starts, binding, threads, progress, call, ...) {
  run_core(binding, starts, ..., threads = threads, progress = progress, call = call)
}
