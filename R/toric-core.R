# The C++ core's routines, for matrices that are already checked. Moves are the columns of an
# integer matrix.

toric_limits <- function(bytes = resolve_memory(NULL), work = Inf) {
  list(bytes = bytes, work = work)
}

# A basis of the integer kernel of `a`, LLL-reduced with cell i multiplied by `scale[i]` > 0.
toric_kernel <- function(a, scale = NULL, call = caller_env()) {
  scale <- scale %||% rep(1, ncol(a))
  stopifnot(length(scale) == ncol(a), is.finite(scale), scale > 0)
  run_core(cpp_toric_kernel, a, scale, toric_limits(), call = call)
}

# Whole numbers by cell whose product with a table is the same on its whole fiber. They are positive
# where the fibers bound the count, and 0 where it can grow without limit.
toric_grading <- function(a, call = caller_env()) {
  run_core(cpp_toric_grading, a, toric_limits(), call = call)
}

# What `binding` gives for `a` and `...`, within the user's limits.
toric_run <- function(binding, a, ..., time_limit, memory, threads, progress, call = caller_env()) {
  local_time_limit(time_limit, call)
  limits <- toric_limits(resolve_memory(memory, call))
  threads <- resolve_threads(threads, call)
  check_flag(progress, call = call)
  run <- function() {
    run_core(binding, a, ..., limits, threads = threads, progress = progress, call = call)
  }
  toric_with_advice(within_time_limit(run()), limits, call)
}

# A minimal Markov basis, or NULL if it takes more than `effort` (in units of about a nanosecond),
# a gigabyte, or integers that are too large. The outcome depends on `a` and `effort` alone.
toric_try_basis <- function(a, effort, threads = 1L, call = caller_env()) {
  limits <- toric_limits(bytes = 1e9, work = effort)
  found <- tryCatch(
    run_core(cpp_toric_markov, a, limits, threads = threads, call = call),
    exactmarkov_error_limit = function(error) {
      if (inherits(error, "exactmarkov_error_time_limit")) stop(error)
    }
  )
  if (!is.null(found) && 4 * ncol(a) * found$n <= min(effort, 1e9)) {
    toric_dense(found, ncol(a))
  }
}

# Whether `moves`, which lie in the kernel of `a`, are a Markov or Graver basis of that kernel.
# The basis of a larger model lies in it too, but spans fewer dimensions.
toric_is_basis_of <- function(moves, a) {
  inherits(moves, c("markov_basis", "graver_basis")) &&
    (identical(unname(moves$design), unname(a)) ||
      ncol(toric_kernel(moves$design)) == ncol(toric_kernel(a)))
}

toric_dense <- function(entries, n_cells) {
  moves <- matrix(0L, n_cells, entries$n)
  moves[cbind(entries$cell, entries$move)] <- entries$change
  moves
}

toric_entries <- function(moves) {
  at <- which(moves != 0, arr.ind = TRUE, useNames = FALSE)
  list(n = ncol(moves), move = at[, 2], cell = at[, 1], change = moves[at])
}
