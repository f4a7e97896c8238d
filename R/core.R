# Calls `binding(..., session)`, a C++ function that passes `session` on to run_watched().
# Draws the progress bar, and stops the work as within_time_limit() asks.
run_core <- function(binding, ..., threads = 1L, progress = FALSE, call = caller_env()) {
  if (progress) {
    bar <- cli::cli_progress_bar(
      format = "{cli::pb_status} {cli::pb_bar} {cli::pb_percent} {cli::pb_elapsed}",
      total = 1000, auto_terminate = FALSE
    )
  }
  report <- function(stage, fraction) {
    if (clock$is_strict) {
      check_time_limit(call)
    }
    if (progress) {
      cli::cli_progress_update(set = floor(1000 * fraction), status = stage, id = bar)
    }
  }
  call_core(binding, ..., session = list(threads = threads, report = report), call = call)
}

# Calls `binding(...)`, and gives its exceptions the package's classes.
call_core <- function(binding, ..., call = NULL) {
  relay <- function(kind) function(error) raise_error(kind, "{conditionMessage(error)}", call)
  tryCatch(
    binding(...),
    "exactmarkov::InputError" = relay("input"),
    "exactmarkov::LimitError" = relay("limit"),
    "std::bad_alloc" = function(error) {
      advice <- "Free some memory, or see {.help exactmarkov_limits} for ways to need less."
      raise_error("memory", c("The machine ran out of memory.", i = advice), call)
    }
  )
}

# A seed for the core's random streams, from R's generator: a whole double below 2^51.
draw_seed <- function() {
  sample.int(2^51, 1) - 1
}

# Only an object that was edited or damaged can fail this.
require_intact <- function(is_intact) {
  if (!isTRUE(is_intact)) {
    raise_error("input", "The object is damaged: its parts do not fit each other.", NULL)
  }
}

# Evaluates `code` on a random stream of its own, and leaves the user's as it was.
with_fixed_seed <- function(code) {
  state <- globalenv()$.Random.seed
  on.exit(
    if (is.null(state)) rm(".Random.seed", envir = globalenv()) else restore_seed(state)
  )
  set.seed(1, "Mersenne-Twister", "Inversion", "Rejection")
  code
}

restore_seed <- function(state) {
  env <- globalenv()
  env$.Random.seed <- state
}
