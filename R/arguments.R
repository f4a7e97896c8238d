# Checks of scalar arguments. Each returns its argument.

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) {
    stop_argument(x, "`TRUE` or `FALSE`", arg, call)
  }
  x
}

check_string <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_string(x)) {
    stop_argument(x, "one string", arg, call)
  }
  x
}

# A finite number from `min` to `max`; `above` is a lower limit that is itself refused.
check_number <- function(x, min = -Inf, max = Inf, above = -Inf, whole = FALSE,
                         arg = caller_arg(x), call = caller_env()) {
  is_number <- is.numeric(x) && !is.object(x) && length(x) == 1 && is.finite(x)
  if (!is_number || !all(x >= min, x <= max, x > above, !whole || x == round(x))) {
    limits <- c("above" = above, "at least" = min, "at most" = max)
    limits <- limits[is.finite(limits)]
    range <- paste(names(limits), vapply(limits, format, "", big.mark = ","), collapse = " and ")
    wanted <- c(if (whole) "a whole number" else "a finite number", range[nzchar(range)])
    stop_argument(x, paste(wanted, collapse = ", "), arg, call)
  }
  x
}

# `wanted` says where such an object comes from, as in "a result of `dag_posterior()`".
check_class <- function(x, class, wanted, arg = caller_arg(x), call = caller_env()) {
  if (!inherits(x, class)) {
    stop_argument(x, wanted, arg, call)
  }
  check_format_version(x, call)
}

stop_argument <- function(x, wanted, arg, call) {
  is_scalar <- is.atomic(x) && length(x) == 1 && !is.object(x)
  found <- if (is_scalar) "{.val {x}}" else "{.obj_type_friendly {x}}"
  raise_error("argument", paste0("{.arg {arg}} must be {wanted}, not ", found, "."), call)
}

resolve_threads <- function(threads, call = caller_env()) {
  threads <- threads %||% getOption("exactmarkov.threads") %||% getOption("Ncpus") %||% 2L
  as.integer(check_number(threads, min = 1, max = 1024, whole = TRUE, call = call))
}

# The memory that one call may use, in bytes.
resolve_memory <- function(memory, call = caller_env()) {
  memory <- memory %||% getOption("exactmarkov.memory") %||% default_memory()
  check_number(memory, above = 0, call = call)
}

# A quarter of the machine is left for R itself and for other programs.
default_memory <- function(machine = cpp_machine_memory()) {
  min(16e9, 0.75 * machine)
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "SI")
}

# Counts for a message, rounded and with commas.
big_number <- function(x) {
  formatC(round(unname(x)), format = "f", digits = 0, big.mark = ",")
}
