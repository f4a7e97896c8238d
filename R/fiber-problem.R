# The seam between the exact tests and the models that they serve. fiber_test() and its family
# know tables and graphs only through the generics below. To add a kind of model, give it a class
# and a fiber_problem() method, and give its problem a method for each other generic; register
# them with `@export`, which exports nothing. src/bindings/fiber/fiber.h is the C++ side.
#
# A *point* is one table or graph of the fiber, as an integer vector in the problem's own coding.
#
# A *problem* is a classed list of plain data, which is sent to workers. Its
# methods may read any field. The driver reads:
#   point        the observed point
#   unit         "table" or "graph"
#   description  the model in a few words, to follow "Exact test of"
#   df           degrees of freedom, or NA
#   mle_exists   FALSE when the fit is the extended MLE
#   notes        sentences for the printout, or NULL
#   fit_notes    more of them, which do not concern a statistic that has an effect size
#   default_statistic   one that varies where "pearson" does not, or NULL
#   approximate  TRUE when the test is not exact, or NULL
#   extra        a named list of further fields for the result, or NULL
# The driver adds the user's `alternative`, if they gave one.
#
# A *plan* is passed on unchanged to the binding; `plan$statistics` has the codes of the built-in
# statistics to compute, and may be empty. `call` is the user's call, to blame in errors.

# Checks the data, fits the model and returns the problem. `options` has the user's `counts`,
# `structural_zeros`, `upper`, `nodes`, `moves`, `against`, `scores`, `na`, `simplify`, `threads`
# and `progress`; fiber_refuse_options() rejects those that the model has no use for.
fiber_problem <- function(model, x, options, call) {
  UseMethod("fiber_problem")
}

# A row for each of the built-in statistics `names`, made by fiber_statistic_rows(). Refuses
# names that the model does not have; one name may stand for several rows, whose p-values are then
# adjusted together. Every model has "pearson", by which the driver judges how fast a walk mixes
# when it has no other built-in statistic to go by.
problem_statistics <- function(problem, names, call) {
  UseMethod("problem_statistics")
}

# Runs a binding that returns take_census(), through run_core().
problem_enumerate <- function(problem, plan, threads, progress, call) {
  UseMethod("problem_enumerate")
}

# The `tails` of the plan's statistics and the fiber's `size` or NA, by a recursion that keeps to
# the plan's `max_work` and `max_bytes`; an empty list if it cannot; or NULL if the model has none.
# If the plan `wants_laws`, a census instead.
problem_sum <- function(problem, plan, progress, call) {
  UseMethod("problem_sum")
}

# R/fiber-size-equations.R has two more generics, for counting.

# Prepares to sample by `method` ("auto", "direct", "walk", or "tilt" for a walk that is to be
# tilted), or refuses. Returns the problem with a field `sampler`, a list with at least:
#   method   "direct" for independent draws, or "walk"
#   reason   a sentence that says why the sampler reaches the whole fiber
#   thin     steps between recorded draws: enough that `statistics` cost less than the steps
#   sweep    a rough number of steps that changes most of a point, which scales the warm-up
# It has `irreducible = FALSE` when it may miss part of the fiber, and `undoes = TRUE` when its
# walker has undo(). `cost` is what `statistics` cost in steps, if that is not about `thin`.
problem_sampler <- function(problem, method, statistics, call) {
  UseMethod("problem_sampler")
}

# Runs a binding that returns advance_chains(), through run_core(). It may run on a worker.
problem_advance <- function(problem, plan, threads, progress, call) {
  UseMethod("problem_advance")
}

# What shows up a walk that is stuck, or NULL when its sampler cannot be. A list of
#   places     when a point is a set of places, those to watch; NULL to watch each of its counts
#   variance   the variance on the fiber that the fit gives each, or an upper bound
#   refine     NULL, or a function that gives sharper variances for the indices of suspects
#   label      a function that names those at some indices, as in "cell a=1,b=2"
problem_watch <- function(problem) {
  UseMethod("problem_watch")
}

# The outcome of the test, as fiber_summed(), fiber_exact() and fiber_sampled() give it.
problem_test <- function(problem, measures, method, control) {
  UseMethod("problem_test")
}

# A function from a point to what the user sees. `purpose` is "statistic" for the argument of
# their statistic, or "sample" for the value of fiber_sample() and fiber_enumerate().
problem_decoder <- function(problem, purpose) {
  UseMethod("problem_decoder")
}

# The *fit* that a result keeps: what the generics below need, in the user's terms. They are called
# on that object, and not on the problem.
problem_keep <- function(problem) {
  UseMethod("problem_keep")
}

# The fit, from the problem that a result of format 1 holds.
problem_from_format_1 <- function(problem) {
  UseMethod("problem_from_format_1")
}

# The values of fitted(), residuals(), coef() and augment(). `type` is "pearson", "deviance" or
# "response".
problem_fitted <- function(problem) {
  UseMethod("problem_fitted")
}

problem_residuals <- function(problem, type) {
  UseMethod("problem_residuals")
}

problem_coef <- function(problem) {
  UseMethod("problem_coef")
}

problem_augment <- function(problem) {
  UseMethod("problem_augment")
}

# The ggplot for any `type` but "histogram" and "trace". Every model has "residuals". `...` holds
# the named arguments of the user's plot() call. The fit has gained `adjusted`, a list with the
# adjusted p-values of each built-in statistic.
problem_plot <- function(problem, type, ..., call) {
  UseMethod("problem_plot")
}

#' @export
problem_watch.default <- function(problem) {
  NULL
}

#' @export
problem_test.default <- function(problem, measures, method, control) {
  exact <- within_time_limit(
    fiber_summed(problem, measures, method, control) %||%
      fiber_exact(problem, measures, method, control)
  )
  exact %||% fiber_sampled(problem, measures, method, control)
}

#' @export
problem_sum.default <- function(problem, plan, progress, call) {
  NULL
}

#' @export
problem_keep.default <- function(problem) {
  problem
}

#' @export
problem_from_format_1.default <- function(problem) {
  problem_keep(problem)
}

# `what` completes "`upper` does not apply to", as in "network models".
fiber_refuse_options <- function(options, names, what, call) {
  for (name in names) {
    if (!is.null(options[[name]]) && !isFALSE(options[[name]])) {
      raise_error("argument", "{.arg {name}} does not apply to {what}.", call)
    }
  }
}
