# The C++ core's routines, for matrices that are already checked. Moves are the columns of an
# integer matrix.

toric_limits <- function(seconds = Inf, bytes = resolve_memory(NULL), work = Inf) {
  list(seconds = seconds, bytes = bytes, work = work)
}

# A basis of the integer kernel of `a`, LLL-reduced with cell i multiplied by `scale[i]` > 0.
toric_kernel <- function(a, scale = NULL, call = caller_env()) {
  scale <- scale %||% rep(1, ncol(a))
  stopifnot(length(scale) == ncol(a), is.finite(scale), scale > 0)
  run_core(cpp_toric_kernel, a, scale, toric_limits(), call = call)
}

# The entries (see `new_moves()`) of a minimal Markov basis. A zero column's move comes first: it
# adds a count to that cell.
toric_markov <- function(a, limits, threads = 1L, progress = FALSE, call = caller_env()) {
  used <- colSums(a != 0) > 0
  free <- unname(which(!used))
  found <- run_core(cpp_toric_markov, a[, used, drop = FALSE], limits,
    threads = threads, progress = progress, call = call
  )
  if (length(free) == 0) {
    return(found)
  }
  list(
    n = length(free) + found$n,
    move = c(seq_along(free), length(free) + found$move),
    cell = c(free, unname(which(used))[found$cell]),
    change = c(rep(1L, length(free)), found$change)
  )
}

# A minimal Markov basis, or NULL if it takes more than `effort` (in units of about a nanosecond),
# a gigabyte, or integers that are too large. The outcome depends on `a` and `effort` alone.
toric_try_basis <- function(a, effort, threads = 1L, call = caller_env()) {
  found <- tryCatch(
    toric_markov(a, toric_limits(bytes = 1e9, work = effort), threads, call = call),
    exactmarkov_error_limit = function(error) NULL
  )
  if (!is.null(found) && 4 * ncol(a) * found$n <= min(effort, 1e9)) {
    toric_dense(found, ncol(a))
  }
}

# Whether `moves`, which lie in the kernel of `a`, are what `markov_basis()` gave for that kernel.
# The basis of a larger model lies in it too, but spans fewer dimensions.
toric_is_basis_of <- function(moves, a) {
  inherits(moves, "markov_basis") &&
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
