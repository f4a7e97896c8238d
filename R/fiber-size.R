#' Count the members of a fiber
#'
#' The fiber of `x` is the set of tables, or graphs, with the same sufficient statistics under
#' `model`. `fiber_size()` counts it exactly if that takes a few seconds, and otherwise estimates
#' its size.
#'
#' @details
#' Strata that share no statistic are counted apart. Two-way tables, with counts or under one
#' `upper` bound, and graphs with given degrees are counted by recursion on their margins. Any other
#' fiber is counted cell by cell, which reaches fewer.
#'
#' The estimate is unbiased. It is the mean of 100 independent runs of sequential importance
#' sampling, whose spread gives the standard error. If a few runs carry most of the weight, both
#' would probably be too small, so it stops with an error. `vignette("counting")` has the methods.
#'
#' @inheritParams fiber_test
#' @param method A string. `"exact"` refuses a fiber that it cannot count, and `"estimate"` does not
#'   try to count. `"auto"` estimates, with a message, what it cannot count.
#' @param log `TRUE` or `FALSE`: whether to return the natural logarithm. Sizes past about 1e308
#'   need it.
#' @param relative_precision A number: the standard error that an estimate aims for, over its value.
#' @param effort A number that multiplies the work allowed: about 10 seconds on one thread, for a
#'   count and for an estimate. Work is counted, not timed, so results are the same on any
#'   machine.
#' @param time_limit A number of seconds, or `Inf`. Under `"auto"` the exact count gets half of
#'   them. An estimate that they cut short has a larger standard error, with a warning. If there is
#'   neither a count nor an estimate by then, that is an error.
#' @returns A number. An exact count past 2^53 has the attribute `digits`, a string with all of
#'   them, up to 100,000. An estimate has the attribute `std.error`, on the scale of the number.
#' @references
#' Chen, Diaconis, Holmes and Liu (2005), Sequential Monte Carlo methods for statistical analysis of
#' tables, *Journal of the American Statistical Association* 100.
#'
#' Miller and Harrison (2013), Exact sampling and counting for fixed-margin matrices, *Annals of
#' Statistics* 41.
#' @family exact tests
#' @examples
#' fiber_size(matrix(c(3, 1, 1, 3), 2), list(1, 2))
#'
#' # 0/1 tables of 12 rows and columns with three ones in each
#' fiber_size(outer(1:12, 1:12, "-") %% 12 < 3, model_beta(bipartite = TRUE))
#'
#' set.seed(1)
#' fiber_size(HairEyeColor, ~ .^2, method = "estimate")
#' @export
fiber_size <- function(x, model, ..., counts = NULL, structural_zeros = NULL, upper = NULL,
                       nodes = NULL, simplify = FALSE, progress = interactive(),
                       method = c("auto", "exact", "estimate"), log = FALSE,
                       relative_precision = 0.01, effort = 1, na = c("fail", "drop"),
                       threads = NULL, time_limit = 600) {
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  method <- rlang::arg_match(method)
  na <- rlang::arg_match(na)
  check_flag(log)
  check_number(relative_precision, above = 0, max = 1)
  check_number(effort, above = 0, max = 1e6)
  control <- fiber_control(1, threads, progress, current_env())
  control[c("precision", "effort")] <- list(relative_precision, effort)
  size <- within_time_limit(count_fiber(fiber_prepare(x, model, control), method, control))
  count_as_number(size, log)
}

# The work, in about nanoseconds, of an exact count and of an estimate.
count_work <- c(exact = 5e9, estimate = 1e10)

# A size has its `value` and `log`, and either `digits` or a `relative_error`.
count_fiber <- function(problem, method, control) {
  choices <- problem_choices(problem, control$call)
  if (!is.null(choices)) {
    return(c(count_choices(choices, control), if (method == "estimate") list(relative_error = 0)))
  }
  equations <- problem_equations(problem, control$call)
  if (method == "estimate" && length(equations$point) > 0) {
    return(count_estimate(equations, control))
  }
  size <- if (method == "auto") {
    count_in_half_the_time(count_exactly(problem, equations, control))
  } else {
    count_exactly(problem, equations, control)
  }
  size <- size %||% list(value = 1, log = 0, open = seq_along(equations$point))
  if (length(size$open) == 0) {
    return(size)
  }
  if (method == "exact") {
    raise_error("limit", c(
      "The fiber is too large to count exactly.",
      i = "Use {.code method = \"estimate\"}, or raise {.arg effort}.",
      i = "{.fn fiber_test} and {.fn fiber_sample} do not need its size."
    ), control$call)
  }
  rest <- count_estimate(count_on_cells(equations, sort(size$open)), control)
  raise_message("estimate", "The fiber takes too long to count exactly, so its size is an estimate,
                             with a standard error of {signif(100 * rest$relative_error, 2)}%.")
  rest[c("value", "log")] <- list(size$value * rest$value, size$log + rest$log)
  rest
}

# The size of the parts that could be counted, with the cells of the others in `open`.
count_exactly <- function(problem, equations, control) {
  size <- run_core(
    cpp_count_exact, equations, count_work[["exact"]] * control$effort,
    resolve_memory(NULL, control$call),
    threads = control$threads, progress = control$progress, call = control$call
  )
  listed <- if (length(size$open) > 0 && problem$unit == "graph") count_by_listing(problem, control)
  listed %||% size
}

# NULL if `code` takes longer, which leaves the other half for an estimate.
count_in_half_the_time <- function(code) {
  rlang::local_bindings(deadline = elapsed_seconds() + time_left() / 2, .env = clock)
  until_time_limit(code)
}

count_choices <- function(choices, control) {
  log_size <- sum(lchoose(choices$places, choices$ties))
  if (log_size > count_max_digits * log(10)) {
    return(list(value = Inf, log = log_size))
  }
  run_core(cpp_count_binomials, choices$places, choices$ties, call = control$call)
}

count_max_digits <- 1e5

# The search for graphs prunes by more than their equations, so it reaches some fibers that the
# count does not.
count_by_listing <- function(problem, control) {
  none <- fiber_statistic_rows(character(), numeric())
  plan <- fiber_census_plan(none, max_work = count_work[["exact"]] * control$effort / 10)
  census <- problem_enumerate(problem, plan, 1L, control$progress, control$call)
  if (census$complete) list(value = census$size, log = log(census$size))
}

count_as_number <- function(size, log) {
  number <- if (log) size$log else size$value
  if (is.infinite(number)) {
    raise_warning("overflow", c(
      "The size is about 1e{floor(size$log / base::log(10))}, which is too large for a number.",
      i = "Use {.code log = TRUE}."
    ))
  }
  if (!is.null(size$relative_error)) {
    scale <- if (log || size$relative_error == 0) 1 else number
    return(structure(number, std.error = size$relative_error * scale))
  }
  is_long <- size$value >= 2^53 && isTRUE(nchar(size$digits) <= count_max_digits)
  structure(number, digits = if (is_long) size$digits)
}
