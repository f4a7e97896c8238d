#' The results and diagnostics of an exact test
#'
#' @param x,object A result of [fiber_test()].
#' @param ... Must be empty, but for `as.data.frame()`.
#' @returns `tidy()`, `summary()` and `as.data.frame()` return a table with a row for each
#'   statistic:
#' * `measure`, `statistic`: its name and its observed value.
#' * `df`, `p.asymptotic`: the degrees of freedom and the p-value of its chi-squared
#'   approximation, or `NA` when it has none.
#' * `p.value`: the exact p-value.
#' * `p.std.error`, `p.conf.low`, `p.conf.high`: the sampling error of that p-value, which is 0
#'   only for the recursion and for enumeration, and a 95% interval for it.
#' * `p.mid`: the p-value with half of the probability of a tie.
#' * `p.is.bound`: `TRUE` when `p.value` is only an upper bound, as are then `p.mid` and
#'   `p.adjusted`. The bound is `p.conf.high`, which allows for the dependence between draws.
#' * `null.mean`, `null.sd`: the statistic's mean and standard deviation on the fiber.
#' * `z`: (`statistic` - `null.mean`) / `null.sd`, the standardised effect size. For a cell it is
#'   the exact adjusted residual. It is `NA` for a statistic that is constant.
#' * `p.adjusted`: the p-value adjusted over the elements of a vector statistic; otherwise
#'   `p.value`.
#' * `null.std.error`, `p.adjusted.std.error`: the sampling errors of `null.mean` and `p.adjusted`.
#' * `method`: as in `glance()`.
#' * `effect`, `estimate`: the name and the value of the statistic's usual effect size, or `NA` when
#'   it has none. The field `estimate` of the test has them all.
#'
#' `glance()` returns a tibble with one row, in which what does not apply to the method is `NA`:
#' * `method`: `"recursion"`, `"enumerate"`, `"direct"` or `"walk"`.
#' * `fiber_size`: the number of tables or graphs, when the method finds it. [fiber_size()] counts
#'   any fiber.
#' * `draws`, `steps`, `chains`: how much was sampled, after the warm-up.
#' * `ess`, `rhat`: the smallest effective sample size and the largest split R-hat among the
#'   statistics.
#' * `acceptance`: the share of steps that moved.
#' * `mle_exists`: `FALSE` when the fit is the extended maximum likelihood estimate, in which some
#'   fitted values are on the boundary.
#' * `df`: the model's residual degrees of freedom.
#' * `irreducible`: whether the sampler is known to reach the whole fiber. Only supplied `moves`
#'   make it `FALSE`.
#' * `converged`: `FALSE` when the run ended with a warning.
#' @family exact tests
#' @examples
#' test <- fiber_test(mtcars, ~ cyl + gear, c("pearson", "deviance"))
#' tidy(test)
#' glance(test)
#' @export
tidy.fiber_test <- function(x, ...) {
  rlang::check_dots_empty()
  check_format_version(x)$results
}

#' @rdname tidy.fiber_test
#' @export
glance.fiber_test <- function(x, ...) {
  rlang::check_dots_empty()
  check_format_version(x)$summary
}

#' @rdname tidy.fiber_test
#' @export
summary.fiber_test <- function(object, ...) {
  rlang::check_dots_empty()
  tidy(object)
}

#' @rdname tidy.fiber_test
#' @export
as.data.frame.fiber_test <- function(x, ...) {
  as.data.frame(tidy(x), ...)
}

#' The fitted model of an exact test
#'
#' The fit is the maximum likelihood estimate, extended to the boundary when that does not exist.
#' It is the same for every member of the fiber.
#'
#' @param object,x A result of [fiber_test()].
#' @param type A string: the kind of residual.
#' @param ... Must be empty.
#' @returns For a table, `fitted()` and `residuals()` return an array shaped like it, and
#'   `augment()` a tibble with a row per cell: its levels, `.observed`, `.fitted` and `.resid`
#'   (Pearson's). `coef()` returns the log-linear parameters, with each variable's first level as
#'   the baseline as in [glm()], or one for each row of the design matrix when the model is not
#'   given by terms. They describe the cells with a positive fit; those that such cells do not
#'   determine are `NA`. For networks, see [network_statistics].
#' @family exact tests
#' @examples
#' test <- fiber_test(mtcars, ~ cyl + gear)
#' fitted(test)
#' residuals(test)
#' coef(test)
#' augment(test)
#' @importFrom stats coef fitted residuals
#' @export
fitted.fiber_test <- function(object, ...) {
  rlang::check_dots_empty()
  problem_fitted(check_format_version(object)$fit)
}

#' @rdname fitted.fiber_test
#' @export
residuals.fiber_test <- function(object, type = c("pearson", "deviance", "response"), ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  problem_residuals(check_format_version(object)$fit, type)
}

#' @rdname fitted.fiber_test
#' @export
coef.fiber_test <- function(object, ...) {
  rlang::check_dots_empty()
  problem_coef(check_format_version(object)$fit)
}

#' @rdname fitted.fiber_test
#' @export
augment.fiber_test <- function(x, ...) {
  rlang::check_dots_empty()
  problem_augment(check_format_version(x)$fit)
}
