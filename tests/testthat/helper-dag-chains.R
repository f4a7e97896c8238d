# The steps of a chain, taken one kind at a time on a problem small enough to list every DAG.

# A sampler on `data`, whose lists keep only the sets for which `keep(size, rank)` is true, with the
# probability of each DAG in `$truth`.
small_sampler <- function(data, ..., prior = prior_fair(), keep = function(size, rank) TRUE) {
  plan <- plan_scores(data, score_bge(), ...)
  plan$scoring <- scoring_data(plan, FALSE, current_env())
  run <- list(memory = 1e9, threads = 1L, progress = FALSE, call = current_env(), deadline = Inf)
  sampler <- grow_lists(new_sampler(plan, prior, 2, run))
  sampler$lists <- lapply(sampler$lists, function(list) {
    kept <- keep(set_sizes(list$sets), seq_along(list$importance)) |
      set_sizes(list$sets) == min(set_sizes(list$sets))
    c(list(sets = sets_at(list$sets, kept)), lapply(list[-1], `[`, kept))
  })
  scores <- compute_scores(plan)
  sampler$truth <- weigh_all_dags(scores$sets, family_log_weights(scores, prior))
  sampler
}

# Each draw's row of all_dags().
dag_numbers <- function(parents) {
  key <- function(sets) c(sets %*% 32^(seq_len(ncol(sets)) - 1))
  match(key(do.call(cbind, parents)), key(all_dags(length(parents))))
}

# The p-value of Pearson's test that independent draws have the given probabilities.
law_p_value <- function(drawn, probability) {
  expected <- length(drawn) * probability
  class <- ifelse(expected >= 10, seq_along(expected), 0)
  observed <- rowsum(tabulate(drawn, length(expected)), class)
  expected <- rowsum(as.vector(expected), class)
  used <- observed + expected > 0
  stats::pchisq(sum(((observed - expected)^2 / expected)[used]), sum(used) - 1, lower.tail = FALSE)
}

# Starts many chains at exact draws, and expects their law to outlast some sweeps that move them.
expect_keeps_posterior <- function(sampler, ..., chains = 5000, sweeps = 8) {
  dags <- all_dags(length(sampler$lists))
  before <- sample.int(nrow(dags), chains, TRUE, sampler$truth)
  sampler$graphs <- before
  jumps <- deal_jumps(sampler, 1)$dealt
  starts <- lapply(seq_len(chains), function(i) {
    list(graphs = 1 * dags[before[i], ], jumps = jumps[[i]], stream = i)
  })
  plan <- utils::modifyList(sampler$plan, list(
    draws = 1, sweeps_per_draw = sweeps, seconds = Inf, seed = draw_seed(), ...
  ))
  plan$listed_chance <- rep_len(plan$listed_chance, ncol(dags))
  runs <- run_core(cpp_run_chains, starts, sampler$target, sampler$lists, plan)
  after <- dag_numbers(asplit(t(vapply(runs, `[[`, numeric(ncol(dags)), "graphs")), 2))
  expect_false(anyNA(after))
  expect_gt(mean(after != before), 0.3)
  expect_gt(law_p_value(after, sampler$truth), 1e-4)
}

# Expects a sampled fit to lie within its own errors of an exact one.
expect_like_exact <- function(sampled, exact, verb = dag_edges) {
  keyed <- function(rows) {
    labels <- lapply(rows[!names(rows) %in% c("probability", "std.error")], as.character)
    data.frame(key = do.call(paste, labels), p = rows$probability, error = rows$std.error)
  }
  both <- merge(keyed(verb(sampled)), keyed(verb(exact)), "key", all = TRUE)
  expect_false(anyNA(both$p.y))
  expect_lt(max(both$p.y[is.na(both$p.x)], 0), 0.005)
  expect_true(all(abs(both$p.x - both$p.y) <= 4.5 * both$error.x + 1e-9, na.rm = TRUE))
}
