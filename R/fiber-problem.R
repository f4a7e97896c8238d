# The seam between the exact tests and the models that they serve. fiber_test() and its family
# know tables and graphs only through the generics below. To add a kind of model, give it a class
# and a fiber_problem() method, and give its problem a method for each other generic; register
# them with `@export`, which exports nothing. src/r_fiber.h is the C++ side of the seam.
#
# A *point* is one table or graph of the fiber, as an integer vector in the problem's own coding.
#
# A *problem* is a classed list of plain data, which is sent to workers and saved in results. Its
# methods may read any field. The driver reads:
#   point        the observed point
#   unit         "table" or "graph"
#   description  the model in a few words, to follow "Exact test of"
#   df           degrees of freedom, or NA
#   mle_exists   FALSE when the fit is the extended MLE
#   notes        sentences for the printout, or NULL
#
# A *plan* is passed on unchanged to the binding; `plan$statistics` names the built-in statistics
# to compute, and may be empty. `call` is the user's call, to blame in errors.

# Checks the data, fits the model and returns the problem. `options` has the user's `counts`,
# `structural_zeros`, `upper`, `nodes`, `moves`, `against`, `simplify`, `threads` and `progress`;
# fiber_refuse_options() rejects those that the model has no use for.
fiber_problem <- function(model, x, options, call) {
  UseMethod("fiber_problem")
}

# A row for each of the built-in statistics `names`, made by fiber_statistic_rows(). Refuses
# names that the model does not have; one name may stand for several rows. Every model has
# "pearson", by which the driver judges how fast a walk mixes when it has no other built-in
# statistic to go by.
problem_statistics <- function(problem, names, call) {
  UseMethod("problem_statistics")
}

# Runs a binding that returns take_census(), through run_core().
problem_enumerate <- function(problem, plan, threads, progress, call) {
  UseMethod("problem_enumerate")
}

# The number of points, or NA when counting would pass `max_work`. The default enumerates.
problem_size <- function(problem, max_work, progress, call) {
  UseMethod("problem_size")
}

# Prepares to sample by `method` ("auto", "direct" or "walk"), or refuses. Returns the problem
# with a field `sampler`, a list with at least:
#   method   "direct" for independent draws, or "walk"
#   reason   a sentence that says why the sampler reaches the whole fiber
#   thin     steps between recorded draws: enough that `statistics` cost less than the steps
#   sweep    a rough number of steps that changes most of a point, which scales the warm-up
# and `irreducible = FALSE` when it may miss part of the fiber.
problem_sampler <- function(problem, method, statistics, call) {
  UseMethod("problem_sampler")
}

# Runs a binding that returns advance_chains(), through run_core(). It may run on a worker.
problem_advance <- function(problem, plan, threads, progress, call) {
  UseMethod("problem_advance")
}

# A function from a point to what the user sees. `purpose` is "statistic" for the argument of
# their statistic, or "sample" for the value of fiber_sample() and fiber_enumerate().
problem_decoder <- function(problem, purpose) {
  UseMethod("problem_decoder")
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
# the named arguments of the user's plot() call.
problem_plot <- function(problem, type, ..., call) {
  UseMethod("problem_plot")
}

#' @export
problem_size.default <- function(problem, max_work, progress, call) {
  plan <- fiber_census_plan(fiber_statistic_rows(character(), numeric()), max_work = max_work)
  census <- problem_enumerate(problem, plan, 1L, progress, call)
  if (census$complete) census$size else NA_real_
}

# Values within `tolerance` of `observed` tie with it. `df` is that of the statistic's
# chi-squared limit, or NA when it has none.
fiber_statistic_rows <- function(measure, observed, df = NA_real_,
                                 tolerance = fiber_tolerance(observed)) {
  tibble::tibble(
    measure = measure, observed = observed, df = as.numeric(df),
    low = observed - tolerance, high = observed + tolerance
  )
}

fiber_tolerance <- function(observed) {
  ifelse(is.finite(observed), pmax(1e-7 * abs(observed), 1e-10), 0)
}

# `what` completes "`upper` does not apply to", as in "network models".
fiber_refuse_options <- function(options, names, what, call) {
  for (name in names) {
    if (!is.null(options[[name]]) && !isFALSE(options[[name]])) {
      raise_error("argument", "{.arg {name}} does not apply to {what}.", call)
    }
  }
}

fiber_census_plan <- function(rows, keep_points = FALSE, max_size = Inf, max_work = Inf) {
  list(
    statistics = rows$measure, low = rows$low, high = rows$high,
    keep_points = keep_points, max_size = max_size, max_work = max_work
  )
}
