# The methods of the engine in R/dag-pooled.R. R/dag-engine.R describes them.

#' @export
engine_parent_sets.pooled_engine <- function(fit) {
  each <- lapply(fit$engine$fits, function(one) engine_parent_sets(one))
  lapply(seq_along(fit$nodes), function(node) {
    estimates <- lapply(each, `[[`, node)
    sets <- join_sets(lapply(estimates, `[[`, "sets"))
    pooled <- pool_listed(estimates, match_sets(sets))
    c(list(sets = sets_at(sets, pooled$first)), pooled[c("probability", "std.error")])
  })
}

#' @export
engine_ancestors.pooled_engine <- function(fit, run) {
  each <- lapply(fit$engine$fits, function(one) engine_ancestors(one, run))
  c(pool_estimates(each), list(error_bound = NA_real_))
}

# `draw(fit, n)` for each imputation's share of `n` draws, as a list without the empty shares.
draw_shares <- function(fit, n, draw) {
  fits <- fit$engine$fits
  m <- length(fits)
  shares <- n %/% m + (seq_len(m) %in% sample.int(m, n %% m))
  Map(draw, fits[shares > 0], shares[shares > 0])
}

# Each imputation counts as a chain.
join_draws <- function(each) {
  nodes <- each[[1]]$nodes
  parents <- lapply(seq_along(nodes), function(node) {
    join_sets(lapply(each, function(draws) draws$parents[[node]]))
  })
  new_draws(nodes, parents, rep(seq_along(each), vapply(each, count_draws, numeric(1))))
}

#' @export
engine_draws.pooled_engine <- function(fit, n, run) {
  join_draws(draw_shares(fit, n, function(one, share) engine_draws(one, share, run)))
}

#' @export
engine_completed.pooled_engine <- function(fit, n, run) {
  each <- draw_shares(fit, n, function(one, share) engine_completed(one, share, run))
  data <- lapply(each, `[[`, "data")
  before <- cumsum(lengths(data)) - lengths(data)
  list(
    draws = join_draws(lapply(each, `[[`, "draws")),
    data = with_same_levels(unlist(data, recursive = FALSE)),
    completion = unlist(Map(function(one, offset) one$completion + offset, each, before))
  )
}

with_same_levels <- function(completions) {
  for (j in which(vapply(completions[[1]], is.factor, logical(1)))) {
    levels <- unique(unlist(lapply(completions, function(columns) levels(columns[[j]]))))
    for (i in seq_along(completions)) {
      completions[[i]][[j]] <- factor(completions[[i]][[j]], levels)
    }
  }
  completions
}

# The best of the imputations' own best DAGs: the most probable if their sums give that exactly, and
# else the one with the fewest wrong edges to be expected.
#' @export
engine_best.pooled_engine <- function(fit, run) {
  fits <- fit$engine$fits
  dags <- unique(lapply(fits, function(one) engine_best(one, run)$adjacency))
  best <- list(
    is_proven = FALSE, probability = NA_real_, std.error = NA_real_, class_probability = NA_real_,
    class_size = NA_real_
  )
  merit <- vapply(dags, function(dag) sum(fit$edges[dag] - 0.5), numeric(1))
  has_weights <- function(one) !is.na(one$log_normalizer) && !inherits(one$engine, "shared_engine")
  if (all(vapply(fits, has_weights, logical(1)))) {
    pooled <- pool_estimates(lapply(fits, function(one) {
      list(probability = exact_dag_probabilities(one, dags), std.error = 0)
    }))
    merit <- pooled$probability
    best[names(pooled)] <- lapply(pooled, `[`, which.max(merit))
  }
  c(list(adjacency = dags[[which.max(merit)]]), best)
}

exact_dag_probabilities <- function(fit, dags) {
  log_weights <- family_log_weights(fit$scores, fit$prior)
  vapply(dags, function(dag) {
    logs <- vapply(seq_along(fit$nodes), function(node) {
      at <- sets_between(fit$scores$sets[[node]], dag[, node], dag[, node])
      max(-Inf, log_weights[[node]][at])
    }, numeric(1))
    min(1, exp(sum(logs) - (fit$log_normalizer - attr(log_weights, "shift"))))
  }, numeric(1))
}

#' @export
engine_summary.pooled_engine <- function(fit) {
  each <- lapply(fit$engine$fits, function(one) engine_summary(one))
  rhats <- vapply(each, `[[`, numeric(1), "rhat")
  utils::modifyList(each[[1]], list(
    method = "sample", converged = all(vapply(each, `[[`, logical(1), "converged")),
    rhat = if (all(is.na(rhats))) NA_real_ else max(rhats, na.rm = TRUE),
    log_normalizer = NA_real_, error_bound = NA_real_
  ))
}

#' @export
engine_describe.pooled_engine <- function(fit) {
  facts <- glance(fit)
  list(title = "Pooled posterior", accuracy = c(
    sprintf(
      "Standard errors, from the spread between imputations: at most %s. More of them lower it.",
      format(signif(facts$max_std_error, 2))
    ),
    if (!facts$converged) "NOT CONVERGED for some imputations. Raise time_limit."
  ))
}
