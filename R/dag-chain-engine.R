# A fit whose engine holds the draws of chains. R/dag-engine.R describes its methods.

# `result` comes from run_until_precise(), and `best` holds each node's set in the best DAG found.
new_sampled_posterior <- function(plan, prior, result, goal, best, run) {
  features <- result$features
  if (!goal$v_structures) {
    features$v_structures <- NULL
  }
  engine <- structure(class = "chain_engine", list(
    trace = result$trace, best = best, converged = result$converged, precision = goal$precision,
    temperatures = max(1, length(result$sampler$plan$betas)), kernel = resolve_kernel(run$call),
    errors = features$node_errors, least_errors = features$least_errors,
    rhats = features$node_rhats, outscored = which(result$is_outscored %||% FALSE),
    whole_size = result$sampler$known$whole_size
  ))
  fit <- new_posterior(dag_problem(plan), prior, features, engine, memory = run$memory)
  if (!engine$converged) {
    warn_of_unconverged_dags(fit)
  }
  fit
}

# The variables of the features that are not settled, the worst first.
unsettled_nodes <- function(fit) {
  engine <- fit$engine
  is_unsettled <- engine$errors > engine$precision | engine$rhats >= max_rhat
  fit$nodes[union(engine$outscored, intersect(order(-engine$errors), which(is_unsettled)))]
}

warn_of_unconverged_dags <- function(fit) {
  engine <- fit$engine
  nodes <- cli::cli_vec(unsettled_nodes(fit), list("vec-trunc" = 10))
  disagree <- max(engine$rhats) >= max_rhat
  raise_warning("convergence", c(
    "The chains did not converge within {.arg time_limit}: the largest standard error is
     {signif(max(engine$errors), 2)}, and {.arg precision} is {engine$precision}.",
    x = if (length(nodes) > 0) "It concerns {length(nodes)} variable{?s}: {.field {nodes}}.",
    x = if (disagree) "The chains disagree, so errors may be larger than reported, elsewhere too.",
    x = if (length(engine$outscored) > 0) "A search found a far better graph than the chains did.",
    i = "Raise {.arg time_limit}{if (disagree) '' else ', or accept a larger `precision`'}.",
    i = if (disagree) {
      "Fewer variables, {.arg tiers}, or dropping columns that nearly copy others make it easier."
    }
  ))
}

#' @export
engine_parent_sets.chain_engine <- function(fit) {
  trace <- fit$engine$trace
  Map(function(sets, least_error) {
    first <- match_sets(sets)
    seen <- unique(first)
    shares <- call_core(cpp_chain_shares, match(first, seen), length(seen), trace$chains)
    list(
      sets = sets_at(sets, seen), probability = shares$probability,
      std.error = pmax(shares$std.error, least_error)
    )
  }, trace$parents, fit$engine$least_errors * (colSums(open_edges(fit$problem)) > 0))
}

#' @export
engine_ancestors.chain_engine <- function(fit, run) {
  trace <- fit$engine$trace
  paths <- run_core(cpp_chain_ancestors, trace$parents, trace$chains,
    threads = run$threads, progress = run$progress, call = run$call
  )
  least <- outer(fit$engine$least_errors, fit$engine$least_errors, pmax) * open_paths(fit$problem)
  list(
    probability = matrix(paths$probability, nrow(least)), std.error = pmax(least, paths$std.error),
    error_bound = NA_real_
  )
}

#' @export
engine_draws.chain_engine <- function(fit, n, run) {
  trace <- fit$engine$trace
  places <- spread_places(trace, n)
  new_draws(fit$nodes, lapply(trace$parents, sets_at, places), chain_of_places(trace, places))
}

#' @export
engine_best.chain_engine <- function(fit, run) {
  trace <- fit$engine$trace
  n <- length(fit$nodes)
  is_best <- Reduce(`&`, lapply(seq_len(n), function(node) {
    match_sets(join_sets(list(sets_at(fit$engine$best, node), trace$parents[[node]])))[-1] == 1
  }))
  share <- call_core(cpp_chain_shares, 2L - is_best, 2L, trace$chains)
  edges <- set_members(fit$engine$best)
  list(
    adjacency = replace(matrix(FALSE, n, n), cbind(edges$member, edges$set), TRUE),
    is_proven = FALSE, probability = if (any(is_best)) share$probability[1] else NA_real_,
    std.error = if (any(is_best)) share$std.error[1] else NA_real_,
    class_probability = NA_real_, class_size = NA_real_
  )
}

#' @export
engine_summary.chain_engine <- function(fit) {
  list(
    method = "sample", converged = fit$engine$converged, rhat = max(fit$engine$rhats),
    log_normalizer = NA_real_, error_bound = NA_real_, algorithm = NA_character_,
    kernel = fit$engine$kernel, draws = fit$engine$trace$size * fit$engine$trace$chains
  )
}

most_optional_parents <- function(problem) {
  max(pmin(colSums(problem$allowed), problem$max_parents) - colSums(problem$required))
}

#' @export
engine_describe.chain_engine <- function(fit) {
  engine <- fit$engine
  nodes <- unsettled_nodes(fit)
  list(title = "Sampled posterior", accuracy = c(
    cli::pluralize(
      "Sampling: {big_number(engine_summary(fit)$draws)} draws from {engine$trace$chains} chains; ",
      "standard errors at most {signif(max(engine$errors), 2)}; ",
      "R-hat at most {sprintf('%.3f', max(engine$rhats))}"
    ),
    if (isTRUE(engine$whole_size < most_optional_parents(fit$problem))) {
      cli::pluralize(
        "Search: every set of up to {engine$whole_size} parent{?s} was scored, ",
        "and larger ones by adding and removing single parents"
      )
    },
    if (!engine$converged) {
      paste0(
        "NOT CONVERGED", if (length(nodes) > 0) " at ", toString(nodes, width = 120),
        ". Raise time_limit."
      )
    }
  ))
}
