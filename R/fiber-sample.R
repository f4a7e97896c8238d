#' Draw or list the members of a fiber
#'
#' The fiber of `x` is the set of tables, or graphs, with the same sufficient statistics under
#' `model`. `fiber_sample()` draws from it with the probabilities that [fiber_test()] uses, and
#' `fiber_enumerate()` lists it. [fiber_size()] counts it.
#'
#' @inheritParams fiber_test
#' @param n A whole number: how many draws to make.
#' @param method A string. `"direct"` makes independent draws, where [fiber_test()] can, and
#'   `"walk"` runs Markov chains. `"auto"` takes the first that applies.
#' @param thin A whole number of steps between the draws of a walk. `NULL` takes at least five times
#'   the number that the warm-up needed for an effective draw, so draws are nearly independent.
#' @param time_limit A number of seconds, or `Inf`. When it has passed, `fiber_sample()` returns the
#'   draws so far with a warning, and `fiber_enumerate()` stops with an error.
#' @returns `fiber_sample()` and `fiber_enumerate()` return a list of tables or graphs in the form
#'   of `x`; the latter's attribute `probability` has the probability of each.
#' @family exact tests
#' @examples
#' tea <- matrix(c(3, 1, 1, 3), 2)
#' fiber_enumerate(tea, list(1, 2))
#'
#' set.seed(1)
#' fiber_sample(UCBAdmissions, ~ Admit * Dept + Gender * Dept, 1)
#' @export
fiber_sample <- function(x, model, n, ..., method = c("auto", "direct", "walk"), counts = NULL,
                         structural_zeros = NULL, upper = NULL, nodes = NULL, moves = NULL,
                         simplify = FALSE, thin = NULL, chains = 4, threads = NULL,
                         progress = interactive(), na = c("fail", "drop"),
                         distribution = c("hypergeometric", "uniform"), time_limit = 600) {
  rlang::check_dots_empty()
  call <- current_env()
  local_time_limit(time_limit)
  check_number(n, min = 0, whole = TRUE)
  if (!is.null(thin)) {
    check_number(thin, min = 1, max = 1e9, whole = TRUE)
  }
  method <- rlang::arg_match(method)
  method <- fiber_method(method, moves, call)
  control <- fiber_control(chains, threads, progress, call)
  problem <- fiber_distribute(fiber_prepare(x, model, control, moves = moves), distribution, call)
  if (n > fiber_room(problem)) {
    raise_error("limit", c(
      "At most {big_number(fiber_room(problem))} {problem$unit}s of this size can be returned.",
      i = "Draw them in several calls, or pass a function to {.fn fiber_test} as its statistic."
    ), call)
  }
  none <- fiber_statistic_rows(character(), numeric())
  if (n == 0 || fiber_census(problem, none, FALSE, fiber_budget("walk"), control)$complete) {
    return(rep(list(problem_decoder(problem, "sample")(problem$point)), n))
  }
  state <- within_time_limit(fiber_start(problem, method, none, control))
  sampler <- state$problem$sampler
  # The statistic that `memory` goes by may be constant, or forget sooner than the counts do.
  spacing <- max(5 * state$memory, sampler$sweep * max(1, state$wait / 4))
  thin <- if (sampler$method == "direct") 1 else thin %||% spacing
  drawn <- fiber_draw_points(state, n, ceiling(thin))
  if (length(drawn$members) < n) {
    raise_warning("time_limit", c(
      "Only {big_number(length(drawn$members))} of the {big_number(n)} draws were made within
       {.arg time_limit}.",
      i = "Raise {.arg time_limit}, or pass {.code Inf} for none."
    ))
  }
  fiber_check_sampler(drawn$state)
  drawn$members
}

# The last `state`, and `n` `members` of the fiber, or those that were drawn in time.
fiber_draw_points <- function(state, n, thin) {
  control <- state$control
  sampler <- state$problem$sampler
  none <- fiber_statistic_rows(character(), numeric())
  steps <- if (sampler$method == "direct") sampler$sweep else thin
  first <- min(fiber_first_round(steps, control$chains), 1000)
  members <- list()
  while (length(members) < n) {
    shares <- fiber_shares(min(n - length(members), max(first, length(members))), control$chains)
    more <- until_time_limit({
      state <- fiber_round(state, shares, thin, none, keep_points = TRUE)
      fiber_decode(do.call(c, lapply(state$legs, `[[`, "points")), state$problem, control$call)
    })
    if (is.null(more)) {
      if (length(members) == 0) check_time_limit(control$call)
      break
    }
    members <- c(members, more)
  }
  list(state = state, members = members)
}

fiber_decode <- function(points, problem, call) {
  decode <- problem_decoder(problem, "sample")
  fiber_in_slices(points, function(slice) lapply(slice, decode), call)
}

#' @rdname fiber_sample
#' @export
fiber_enumerate <- function(x, model, ..., counts = NULL, structural_zeros = NULL, upper = NULL,
                            nodes = NULL, simplify = FALSE, progress = interactive(),
                            na = c("fail", "drop"), time_limit = 600) {
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  control <- fiber_control(1, NULL, progress, current_env())
  problem <- fiber_prepare(x, model, control)
  budget <- c(size = fiber_room(problem), work = fiber_budget("enumerate")[["work"]])
  none <- fiber_statistic_rows(character(), numeric())
  census <- within_time_limit(fiber_census(problem, none, TRUE, budget, control))
  if (!census$complete) {
    fiber_stop_too_large(problem, budget, "Draw from it with {.fn fiber_sample}.", control$call)
  }
  structure(fiber_decode(census$points, problem, control$call), probability = census$probability)
}

# The problem, with the options that these three functions share read from the one that calls.
fiber_prepare <- function(x, model, control, ...) {
  options <- mget(c("counts", "structural_zeros", "upper", "nodes", "simplify"), control$call)
  na <- get0("na", control$call, inherits = FALSE, ifnotfound = "fail")
  options$na <- rlang::arg_match0(na, c("fail", "drop"), "na", control$call)
  check_flag(options$simplify, "simplify", control$call)
  options <- c(options, list(...), control[c("threads", "progress")])
  within_time_limit(fiber_problem(model, x, options, control$call))
}

# A list of draws has no printout to carry these doubts.
fiber_check_sampler <- function(state) {
  is_known <- !isFALSE(state$problem$sampler$irreducible)
  frozen <- if (is_known && state$problem$sampler$method == "walk") {
    until_time_limit(fiber_probe(state))
  }
  if (length(frozen) > 0) {
    raise_warning("convergence", c(
      "The draws are unrepresentative.",
      x = fiber_frozen_fault, i = "A much larger {.arg thin} may help."
    ))
  }
  if (!is_known) {
    raise_warning("moves", "{state$problem$sampler$reason}")
  }
  if (!state$warm) {
    raise_warning("convergence", c(
      "The chains had not mixed by the end of the warm-up, so the draws may be unrepresentative.",
      i = "Raise the option {.code exactmarkov.max_steps}."
    ))
  }
}
