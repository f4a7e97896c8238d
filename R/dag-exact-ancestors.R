# Directed paths under the exact engine, split by the constraints.
#
# No cycle leaves a part, which is a strongly connected set of the possible edges, so the parts
# choose their parents independently. A path from one part to another stays among the nodes that lie
# between the two, and one sum over those alone gives its probability.

# When the whole graph is too large for one sum, sums may still cover this many nodes, or one more
# than the largest part. Paths that need more are estimated from this many independent draws.
cheap_path_nodes <- 16
path_draws <- 40000

#' @export
engine_ancestors.exact_engine <- function(fit, run) {
  n <- length(fit$nodes)
  settings <- refit_settings(fit, run)
  settings$ancestors <- TRUE
  reach <- reachable(possible_edges(fit$problem, fit$prior, run$call))
  log_weights <- family_log_weights(fit$scores, fit$prior)
  paths <- list(probability = matrix(0, n, n), std.error = matrix(0, n, n), error_bound = 0)
  open <- reach & diag(n) == 0
  for (span in path_spans(reach, settings, run$threads)) {
    sums <- if (any(open[span, span])) sum_paths(fit, log_weights, span, settings, run)
    if (!is.null(sums)) {
      paths$probability[span, span] <- sums$ancestors * reach[span, span]
      paths$error_bound <- max(paths$error_bound, sums$error_bound)
      open[span, span] <- FALSE
    }
  }
  warn_of_rounding(paths$error_bound, settings$tolerance)
  if (any(open)) {
    raise_message("sampled_paths", c(
      "{sum(open)} pair{?s} of variables would take too large a sum.",
      i = "{cli::qty(sum(open))}{?Its path is/Their paths are} estimated from
           {big_number(path_draws)} independent draws: see {.field std.error}."
    ))
    draws <- engine_draws(fit, path_draws, run)$parents
    share <- run_core(cpp_chain_ancestors, draws, 1, call = run$call)$probability[open]
    paths$probability[open] <- share
    paths$std.error[open] <- sqrt(share * (1 - share) / path_draws)
  }
  paths
}

# The sets of nodes that are worth a sum, as logical vectors, largest first: all that a part
# reaches, and all that lie between two parts.
path_spans <- function(reach, settings, threads) {
  together <- reach & t(reach)
  parts <- which(!duplicated(together))
  spans <- unique(unlist(recursive = FALSE, lapply(parts, function(from) {
    between <- lapply(parts[reach[from, parts]], function(to) reach[from, ] & reach[, to])
    c(list(reach[from, ]), between)
  })))
  sizes <- vapply(spans, sum, numeric(1))
  fits <- function(size) {
    need <- posterior_bytes(matrix(TRUE, size, size), settings, threads)
    size <= need$max_size && need$bytes <= settings$memory
  }
  largest <- if (fits(nrow(reach))) Inf else max(cheap_path_nodes, rowSums(together) + 1)
  kept <- which(sizes <= largest)
  kept <- kept[vapply(sizes[kept], fits, logical(1))]
  spans[kept[order(-sizes[kept])]]
}

# NULL if the sum outgrows the memory.
sum_paths <- function(fit, log_weights, span, settings, run) {
  sets <- fit$scores$sets
  if (!all(span)) {
    seen <- Map(
      function(...) call_core(cpp_project_weights, ..., span), sets[span], log_weights[span]
    )
    sets <- lapply(seen, `[[`, "sets")
    log_weights <- lapply(seen, `[[`, "log_weights")
  }
  tryCatch(
    sum_over_dags(sets, log_weights, settings, run$threads, run$progress, run$call),
    exactmarkov_error_limit = function(error) check_time_limit(run$call)
  )
}
