# The one meaning of `time_limit`. When it has passed, a call returns what it has with a warning, or
# stops if it has nothing. The deadline belongs to the user's call, and all its parts share it.

clock <- list2env(list(deadline = Inf, is_strict = FALSE))

elapsed_seconds <- function() {
  proc.time()[["elapsed"]]
}

# Checks `time_limit`, and keeps it until the function that owns `call` returns. An earlier deadline
# stays in force.
local_time_limit <- function(time_limit, call = caller_env()) {
  if (!identical(time_limit, Inf)) {
    check_number(time_limit, above = 0, call = call)
  }
  rlang::local_bindings(
    deadline = min(clock$deadline, elapsed_seconds() + time_limit), .env = clock, .frame = call
  )
  invisible(time_limit)
}

# In seconds. Work that can stop early with a partial result reads this.
time_left <- function() {
  clock$deadline - elapsed_seconds()
}

# Evaluates `code`, which has no partial result. The deadline stops any run_core() within it.
within_time_limit <- function(code) {
  rlang::local_bindings(is_strict = TRUE, .env = clock)
  code
}

# The value of `code`, or NULL if `time_limit` passes first.
until_time_limit <- function(code) {
  if (time_left() > 0) {
    tryCatch(within_time_limit(code), exactmarkov_error_time_limit = function(error) NULL)
  }
}

check_time_limit <- function(call = caller_env()) {
  if (time_left() <= 0) {
    raise_error(c("time_limit", "limit"), c(
      "The computation did not finish within {.arg time_limit}.",
      i = "Raise {.arg time_limit}, or pass {.code Inf} for none."
    ), call)
  }
}
