# The engine that sums over all DAGs. R/dag-engine.R describes its methods.

# `settings` are those of sum_over_dags().
exact_posterior <- function(plan, prior, settings, threads, progress, call) {
  allowed <- possible_edges(plan, prior, call)
  check_posterior_size(allowed, plan$n_parent_sets, settings, threads, call)
  scores <- compute_scores(plan, threads, progress, call)
  log_weights <- family_log_weights(scores, prior)
  sums <- sum_over_dags(scores$sets, log_weights, settings, threads, progress, call)
  sums$log_normalizer <- sums$log_normalizer + attr(log_weights, "shift")
  warn_of_rounding(sums$error_bound, settings$tolerance)
  if (settings$algorithm != "fast") {
    settings$kernel <- NA_character_
  }
  new_exact_posterior(scores, prior, c(sums, settings[names(settings) != "v_structures"]))
}

new_exact_posterior <- function(scores, prior, sums) {
  kept <- c("algorithm", "kernel", "tolerance", "families")
  features <- list(
    edges = sums$edges, edge_errors = 0, adjacency_errors = 0,
    v_structures = list_v_structures(sums$v_structures, sums$v_structure_errors),
    log_normalizer = sums$log_normalizer,
    error_bound = sums$error_bound
  )
  engine <- structure(sums[kept], class = "exact_engine")
  new_posterior(dag_problem(scores), prior, features, engine, scores, sums$memory)
}

#' @export
from_format_1.exactmarkov_posterior <- function(x) {
  new_exact_posterior(check_format_version(x$scores), check_format_version(x$prior), unclass(x))
}

# Every triple of a parent-by-parent-by-child array.
list_v_structures <- function(p, errors = NULL) {
  if (is.null(p)) {
    return(NULL)
  }
  at <- lapply(1:3, slice.index, x = p)
  cells <- which(at[[1]] < at[[2]] & at[[3]] != at[[1]] & at[[3]] != at[[2]])
  data.frame(
    parent1 = at[[1]][cells], parent2 = at[[2]][cells], child = at[[3]][cells],
    probability = p[cells], std.error = errors[cells] %||% numeric(length(cells))
  )
}

warn_of_rounding <- function(error_bound, tolerance) {
  if (error_bound > max(tolerance, 1e-6)) {
    raise_warning("accuracy", c(
      "Rounding may have moved a probability by as much as {signif(error_bound, 2)}.",
      i = "The sums cancel when many variables are all unrelated given a few others.
           Put those few in an earlier tier, if you can."
    ))
  }
}

# The settings with which to sum over a fit's DAGs again.
refit_settings <- function(fit, run) {
  list(
    algorithm = fit$engine$algorithm, tolerance = fit$engine$tolerance, v_structures = FALSE,
    ancestors = FALSE, memory = run$memory, kernel = resolve_kernel(run$call), in_windows = TRUE
  )
}

#' @export
engine_parent_sets.exact_engine <- function(fit) {
  Map(
    function(sets, p) list(sets = sets, probability = p, std.error = numeric(length(p))),
    fit$scores$sets, fit$engine$families
  )
}

#' @export
engine_draws.exact_engine <- function(fit, n, run) {
  parents <- tryCatch(
    run_core(
      cpp_sample_dags, fit$scores$sets, family_log_weights(fit$scores, fit$prior), n, draw_seed(),
      refit_settings(fit, run),
      threads = run$threads, progress = run$progress, call = run$call
    ),
    # The core's advice is about the arguments of dag_posterior().
    exactmarkov_error_limit = function(error) {
      check_time_limit(run$call)
      raise_error("limit", c(
        "{strsplit(conditionMessage(error), '[[:space:]]Raise')[[1]][1]}",
        i = "Drawing sums over the DAGs again. Raise {.arg memory}: the fit was allowed
             {format_bytes(fit$memory)}."
      ), run$call)
    }
  )
  new_draws(fit$nodes, parents)
}

#' @export
engine_best.exact_engine <- function(fit, run) {
  sets <- fit$scores$sets
  log_weights <- family_log_weights(fit$scores, fit$prior)
  best <- search_best_dag(sets, log_weights, run$memory,
    threads = run$threads, progress = run$progress, call = run$call
  )
  class <- sum_over_class(best$adjacency, known_directions(fit), sets, log_weights, run$call)
  log_total <- fit$log_normalizer - attr(log_weights, "shift")
  probability <- function(log_weight) min(1, exp(log_weight - log_total))
  list(
    adjacency = best$adjacency, is_proven = TRUE, probability = probability(best$log_weight),
    std.error = 0, class_probability = probability(class$log_weight), class_size = class$size
  )
}

#' @export
engine_summary.exact_engine <- function(fit) {
  list(
    method = "exact", converged = TRUE, rhat = NA_real_, log_normalizer = fit$log_normalizer,
    error_bound = fit$error_bound, algorithm = fit$engine$algorithm, kernel = fit$engine$kernel
  )
}

#' @export
engine_describe.exact_engine <- function(fit) {
  engine <- fit$engine
  largest_error <- max(0, fit$v_structures$std.error)
  list(title = "Exact posterior", accuracy = c(
    sprintf(
      "Arithmetic: each probability is computed to within %s (%s)",
      format(signif(fit$error_bound, 2)),
      if (engine$algorithm == "fast") paste(engine$kernel, "kernel") else "published algorithm"
    ),
    if (largest_error > 0) {
      paste(
        "Sampling: v-structures are in part from independent draws; standard errors at most",
        signif(largest_error, 2)
      )
    }
  ))
}
