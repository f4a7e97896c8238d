# The sums over DAGs: from parent sets and their log weights to arrays of probabilities.

# `settings` holds `algorithm`, `tolerance`, `v_structures`, `ancestors`, `memory` and `kernel`.
# With `in_windows`, a sum that would not fit holds only part of its weights at a time.
# R/dag-method.R may add limits on time, which src/dag/sum/solve.h describes.
sum_over_dags <- function(sets, log_weights, settings, threads, progress, call) {
  n <- length(sets)
  is_shared <- settings$algorithm == "fast" && settings$v_structures
  settings$shares <- if (is_shared) max(1, min(remote_workers(), n)) else 1
  run <- if (settings$shares > 1) function(...) map_jobs(..., call = call) else lapply
  shares <- run(
    seq_len(settings$shares) - 1, sum_share_of_dags, sets, log_weights, settings, threads,
    progress && settings$shares == 1, rlang::frame_call(call)
  )
  sums <- shares[[1]]
  errors <- vapply(shares, function(share) share$pruning_error + share$rounding_error, numeric(1))
  families <- lapply(seq_len(n), function(node) {
    replace(numeric(length(log_weights[[node]])), log_weights[[node]] > -Inf, sums$families[[node]])
  })
  result <- list(
    log_normalizer = sums$log_normalizer, error_bound = min(max(errors), 1),
    families = lapply(families, as_probability), edges = matrix(as_probability(sums$edges), n, n)
  )
  if (settings$v_structures) {
    shielded <- array(Reduce(`+`, lapply(shares, `[[`, "shielded")), c(n, n, n))
    result$v_structures <- as_probability(sums$coparents - (shielded + aperm(shielded, c(2, 1, 3))))
    result$v_structure_errors <- if (any(sums$shielded_errors > 0)) sums$shielded_errors
  }
  if (settings$ancestors) {
    result$ancestors <- matrix(as_probability(sums$ancestors), n, n)
  }
  result
}

# Every share holds the same sums, but for its own part of the v-structures.
sum_share_of_dags <- function(share, sets, log_weights, settings, threads, progress, call) {
  binding <- switch(settings$algorithm,
    fast = cpp_fast_posterior,
    published = cpp_published_posterior
  )
  run_core(binding, sets, log_weights, c(settings, share = share),
    threads = threads, progress = progress, call = call
  )
}

# The vector instructions to use: the best at hand, unless an option names others.
resolve_kernel <- function(call = caller_env()) {
  kernel <- getOption("exactmarkov.kernel", cpp_kernels()[1])
  rlang::arg_match0(kernel, cpp_kernels(), "exactmarkov.kernel", error_call = call)
}
