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
