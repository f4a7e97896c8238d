# Posteriors over DAGs when some values are latent. The chains of R/dag-chain.R draw the graph and
# the values in turn. Their lists of parent sets are scored on one fixed completion of the data, the
# reference, and each graph's own completion shifts those scores.

latent_posterior <- function(plan, prior, is_exact, goal, run) {
  if (is_exact) {
    raise_error("argument", c(
      "There is no exact sum when values are latent, as missing values and the copula's are.",
      i = "Leave {.arg method} and {.arg algorithm} out, to sample."
    ), run$call)
  }
  run$deadline <- elapsed_seconds() + min(goal$time_limit, time_left())
  goal$most_draws <- most_draws(length(plan$nodes), goal, run)
  rungs <- affordable_rungs(plan, goal$chains, run)
  check_latent_data(plan, run)
  plan$notes <- c(plan$notes, latent_notes(plan))
  plan$data <- copy_rows(plan$data, row_copies(plan))
  sampler <- warm_latent_sampler(plan, prior, goal$chains, rungs, run)
  result <- run_until_precise(sampler, goal)
  plan$notes <- c(plan$notes, result$sampler$notes)
  fit <- new_sampled_posterior(plan, prior, result, goal, commonest_graph(result$trace), run)
  fit$engine$values <- lapply(result$sampler$values, `[[`, 1)
  fit$engine$is_uninformed <- effective_pair_sizes(plan) < least_pair_size
  class(fit$engine) <- c("latent_engine", class(fit$engine))
  fit
}

# A chain takes a few sweeps however late it is, and those take long when many values are latent.
# There is no result before them, so the call stops if they pass its limit by this many seconds.
latent_overrun_seconds <- 4

warm_latent_sampler <- function(plan, prior, chains, rungs, run) {
  rlang::local_bindings(deadline = clock$deadline + latent_overrun_seconds, .env = clock)
  within_time_limit({
    sampler <- new_latent_sampler(plan, prior, chains, run)
    sampler$max_rungs <- rungs
    warm_up(sampler)
  })
}

# Short runs of one chain find a reference and an anchor graph that are typical of the posterior.
# Those only set the speed.
new_latent_sampler <- function(plan, prior, chains, run, pilots = 2) {
  columns <- latent_columns(plan, run$call)
  start <- function(chains, values, anchor) {
    target <- latent_target(plan, columns, values, anchor)
    plan$scoring <- target$scoring
    sampler <- new_sampler(plan, prior, chains, run)
    sampler$target$latent <- target$latent
    sampler$values <- rep(list(list(values)), chains)
    sampler
  }
  values <- first_latent_values(columns, plan$data$counts)
  anchor <- new_sets(integer(), integer(length(columns)))
  for (pilot in seq_len(pilots)) {
    if (elapsed_seconds() > run$deadline) break
    # The run that counts repeats any warning.
    sampler <- suppressWarnings(grow_lists(start(1, values, anchor)), "exactmarkov_warning")
    sampler <- advance_chains(sampler, 64)
    values <- sampler$values[[1]][[1]]
    anchor <- sampler$graphs[[1]]
  }
  start(chains, values, anchor)
}

# A DAG has no weight that can be computed, so this is the one drawn most often. If none was drawn
# ten times, it is the one whose parent sets were.
commonest_graph <- function(trace) {
  firsts <- lapply(trace$parents, match_sets)
  graph <- Reduce(function(a, b) {
    pair <- complex(real = a, imaginary = b)
    match(pair, pair)
  }, firsts)
  times <- function(first) tabulate(first)[first]
  merit <- times(graph)
  if (max(merit) < 10) {
    merit <- Reduce(`+`, lapply(firsts, function(first) log(times(first))))
  }
  graphs_at(trace, which.max(merit))
}

# A fit keeps only each chain's last completion. Others are drawn again, under graphs of that chain.
#' @export
engine_completed.latent_engine <- function(fit, n, run) {
  problem <- fit$problem
  trace <- fit$engine$trace
  cells <- length(fit$nodes) * length(problem$data$counts)
  affordable <- min(max(100, min(1000, 2e7 / cells)), max(run$memory / 64 / cells, trace$chains))
  places <- spread_places(trace, floor(min(n, affordable)))
  chain <- chain_of_places(trace, places)
  starts <- lapply(unique(chain), function(i) {
    list(values = fit$engine$values[i], graphs = graphs_at(trace, places[chain == i]))
  })
  columns <- latent_columns(problem, run$call)
  anchor <- new_sets(integer(), integer(length(columns)))
  target <- latent_target(problem, columns, fit$engine$values[[1]], anchor)
  target$latent$rate <- 1
  values <- run_core(cpp_complete_data, starts, target, updates_to_forget(problem), draw_seed(),
    threads = run$threads, progress = run$progress, call = run$call
  )
  completion <- as.integer(ceiling(seq_len(n) * length(places) / n))
  list(
    draws = new_draws(
      fit$nodes, lapply(trace$parents, sets_at, places[completion]), chain[completion]
    ),
    data = lapply(unlist(values, recursive = FALSE), fill_columns, columns = columns, TRUE),
    completion = completion
  )
}

# An update keeps about as large a share of the last completion as the share of the information that
# is missing. This many leave 2% of it, for the two columns with the most missing values.
updates_to_forget <- function(problem) {
  seen <- vapply(problem$data$columns, function(x) {
    stats::weighted.mean(!is.na(x), problem$data$counts)
  }, numeric(1))
  known <- prod(utils::head(sort(seen), 2)) * if (is_copula(problem$score)) 0.5 else 1
  min(200, max(3, ceiling(log(0.02) / log1p(-known))))
}
