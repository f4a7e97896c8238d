# Shares each DAG's probability over its equivalence class, for scores that are not equivalent. This
# engine wraps another: adjacencies and v-structures stay as that one gave them, and everything with
# a direction comes from its draws, each moved evenly over its class.

# This many independent draws give a standard error of at most 0.005.
shared_draws <- 10000

# Independent draws are cut into this many runs, where the core asks for chains.
independent_runs <- 4

# `ready` are the scores of a file, if that is what was fitted.
shares_directions <- function(problem, ready) {
  if (is.null(problem$score)) {
    return(identical(ready$directions, "class"))
  }
  !score_traits(problem$score)$is_equivalent && problem$score$parameters$directions == "class"
}

with_shared_directions <- function(fit, run) {
  class(fit$engine) <- c("shared_engine", class(fit$engine))
  draws <- with_fixed_seed(engine_draws(fit, count_shared_draws(fit), run))
  fit$engine$shared <- draws
  n <- length(fit$nodes)
  edges <- draws_edges(draws)
  forward <- matrix(tabulate(edges$from + n * (edges$to - 1), n^2), n)
  seen <- forward + t(forward)
  adjacent <- engine_adjacencies(fit)
  # A pair that no draw joined has almost no probability to share.
  is_known <- known_directions(fit) & adjacent$probability > 0
  share <- ifelse(seen > 0, forward / seen, ifelse(is_known, fit$edges / adjacent$probability, 0.5))
  is_open <- fit$problem$allowed & t(fit$problem$allowed) & !graph_skeleton(fit$problem$required)
  cautious <- (forward + 1) / (seen + 2)
  errors <- is_open * adjacent$probability * sqrt(cautious * (1 - cautious) / (seen + 1))
  fit$edges[] <- adjacent$probability * share
  fit$edge_errors[] <- pmax(fit$edge_errors, errors)
  fit
}

# A whole number for each chain.
count_shared_draws <- function(fit) {
  chains <- count_chains(fit)
  chains * (min(engine_summary(fit)$draws %||% Inf, shared_draws) %/% chains)
}

count_chains <- function(fit) {
  fit$engine[["trace"]]$chains %||% independent_runs
}

#' @export
engine_draws.shared_engine <- function(fit, n, run) {
  draws <- NextMethod()
  log_odds <- prior_terms(fit$prior, fit$nodes, run$call)$log_odds %||% 0
  draws$parents <- run_core(cpp_share_over_classes,
    draws$parents, ifelse(known_directions(fit), -Inf, log_odds), draw_seed(),
    threads = run$threads, progress = run$progress, call = run$call
  )
  draws
}

#' @export
engine_parent_sets.shared_engine <- function(fit) {
  draws <- fit$engine$shared
  lapply(draws$parents, function(sets) {
    first <- match_sets(sets)
    seen <- unique(first)
    shares <- call_core(cpp_chain_shares, match(first, seen), length(seen), count_chains(fit))
    list(sets = sets_at(sets, seen), probability = shares$probability, std.error = shares$std.error)
  })
}

#' @export
engine_ancestors.shared_engine <- function(fit, run) {
  draws <- fit$engine$shared
  paths <- run_core(cpp_chain_ancestors, draws$parents, count_chains(fit),
    threads = run$threads, progress = run$progress, call = run$call
  )
  n <- length(fit$nodes)
  list(
    probability = matrix(paths$probability, n), error_bound = NA_real_,
    std.error = pmax(matrix(paths$std.error, n), open_paths(fit$problem) / count_draws(draws))
  )
}

# The class is that of the DAG which fits best, and need not be the most probable one.
#' @export
engine_best.shared_engine <- function(fit, run) {
  best <- NextMethod()
  is_even <- fit$prior$type != "edges"
  best$probability <- if (is_even) best$class_probability / best$class_size else NA_real_
  best$std.error <- 0 * best$probability
  best$is_proven <- FALSE
  best
}

#' @export
engine_describe.shared_engine <- function(fit) {
  about <- NextMethod()
  about$accuracy <- c(about$accuracy, sprintf(
    "Directions: shared over equivalence classes by %s draws; standard errors at most %s",
    big_number(count_draws(fit$engine$shared)), format(signif(max(fit$edge_errors), 2))
  ))
  about
}
