#' Compare log-linear models term by term
#'
#' These work on the test of a table whose model is a formula or a list of margins.
#'
#' * `drop1()` tests each term of the model, given the others.
#' * `add1()` tests each term that could be added, given the model.
#' * `update()` tests the fit of a changed model.
#' * `formula()` gives the model, and `logLik()` its Poisson log likelihood, so [AIC()] and [BIC()]
#'   are those of the same model in [glm()].
#'
#' Each row of `drop1()` and `add1()` is the exact test of the smaller model `against` the larger,
#' by their deviance. The table, its structural zeros and its bounds are those of the test. The
#' p-values are not adjusted for their number: use [p.adjust()] for that.
#'
#' A test has no interval, so `confint()` is an error. Use [fiber_estimate()] or [fiber_glm()].
#'
#' @param object,x A result of [fiber_test()].
#' @param scope A formula such as `~ a:b + a:c` or `~ .^2`, or a character vector of terms. By
#'   default `drop1()` takes the terms that are part of no other, and `add1()` the terms whose own
#'   parts are all in the model.
#' @param formula. A formula such as `~ . - a:b`, in which the dot stands for the model.
#' @param ... Arguments of [fiber_test()], such as `method` and `threads`. `update()` keeps the
#'   test's built-in statistics and its `alternative` unless they are given here.
#' @param precision,relative_precision As for [fiber_test()]. The defaults are rougher, since there
#'   are many tests: a p-value that is too small for the draws is only bounded.
#' @param time_limit A number of seconds, or `Inf`, which all the tests share.
#' @returns `drop1()` and `add1()` return a tibble with a row per `term`: `df`, `statistic`,
#'   `p.value`, `p.std.error`, `p.is.bound`, `p.asymptotic`, `method`, `ess` and `converged`, as in
#'   [tidy.fiber_test()]. `update()` returns a test.
#' @family exact tests
#' @examples
#' set.seed(1)
#' test <- fiber_test(mtcars, ~ am * vs + vs * cyl)
#' drop1(test)
#' add1(test)
#' smaller <- update(test, ~ . - am:vs)
#' AIC(test, smaller)
#' @export
drop1.fiber_test <- function(object, scope = NULL, ..., precision = 0.005,
                             relative_precision = NULL, time_limit = 600) {
  call <- current_env()
  local_time_limit(time_limit, call)
  fit <- terms_fit(object, call)
  model <- terms_formula(fit)
  outer <- terms_outer(model)
  terms <- if (is.null(scope)) outer else terms_scope(scope, model, call)
  found <- match(terms_keys(terms), terms_keys(outer))
  if (anyNA(found)) {
    raise_error("terms", c(
      "{.val {terms[is.na(found)]}} cannot be dropped alone.",
      i = "The terms that are in the model, and are part of no other, are {.val {outer}}."
    ), call)
  }
  terms_compare(fit, outer[found], "-", call, ...,
    precision = precision, relative_precision = relative_precision
  )
}

#' @rdname drop1.fiber_test
#' @importFrom stats add1
#' @export
add1.fiber_test <- function(object, scope = NULL, ..., precision = 0.005, relative_precision = NULL,
                            time_limit = 600) {
  call <- current_env()
  local_time_limit(time_limit, call)
  fit <- terms_fit(object, call)
  model <- terms_formula(fit)
  terms <- if (is.null(scope)) terms_next(fit) else terms_scope(scope, model, call)
  terms <- terms[!terms_keys(terms) %in% terms_keys(labels(stats::terms(model)))]
  # As in add1() for other models, a formula's term waits until its parts are in.
  if (!is.character(scope) && length(terms) > 0) {
    terms <- terms[terms_keys(terms) %in% terms_keys(stats::add.scope(
      model, stats::reformulate(c(labels(stats::terms(model)), terms))
    )) | grepl("linear(", terms, fixed = TRUE)]
  }
  terms_compare(fit, terms, "+", call, ...,
    precision = precision, relative_precision = relative_precision
  )
}

#' @rdname drop1.fiber_test
#' @importFrom stats update
#' @export
update.fiber_test <- function(object, formula. = ~., ...) { # nolint: object_name_linter.
  call <- current_env()
  object <- check_format_version(object)
  fit <- terms_fit(object, call)
  if (!rlang::is_formula(formula.)) {
    stop_argument(formula., "a formula such as `~ . - a:b`", "formula.", call)
  }
  options <- terms_kept_options(object, names(list(...)), call)
  options[names(list(...))] <- list(...)
  model <- terms_model(fit, terms_update(terms_formula(fit), formula.), call)
  test <- terms_test(fit, model, options)
  test$data.name <- object$data.name
  test
}

#' @rdname drop1.fiber_test
#' @importFrom stats formula
#' @export
formula.fiber_test <- function(x, ...) {
  rlang::check_dots_empty()
  terms_formula(terms_fit(x, current_env()))
}

#' @rdname drop1.fiber_test
#' @importFrom stats logLik
#' @export
logLik.fiber_test <- function(object, ...) {
  rlang::check_dots_empty()
  object <- check_format_version(object)
  fit <- object$fit
  if (!inherits(fit, "fitted_table") || terms_is_restricted(object)) {
    raise_error("model", c(
      "A likelihood is given only for tables, with no bounds and the usual distribution.",
      i = "To compare two models, test the smaller with the larger as {.arg against}."
    ), current_env())
  }
  structure(sum(stats::dpois(fit$observed, fit$fitted, log = TRUE)),
    df = fit$rank, nobs = length(fit$observed) - length(fit$given$structural_zeros),
    class = "logLik"
  )
}

#' @export
confint.fiber_test <- function(object, parm, level = 0.95, ...) {
  raise_error("model", c(
    "A test has no confidence interval, since it conditions the model's parameters away.",
    i = "For the strength of a statistic, call {.fn fiber_estimate} with the same arguments.",
    i = "For a parameter of the model, use {.fn fiber_glm} with {.code family = poisson()}."
  ), current_env())
}

# The options of fiber_test() that `test` had, apart from those that are `given` anew.
terms_kept_options <- function(test, given, call) {
  statistics <- test$statistics
  names <- statistics$name[!duplicated(statistics$family)]
  # The oldest results record only the labels.
  is_built_in <- test$results$measure %in% names(cpp_table_measures())
  names <- if (anyNA(names) && all(is_built_in)) test$results$measure else names
  lacking <- setdiff(c("statistic"[anyNA(names)], "against"[test$fit$is_nested]), given)
  if (length(lacking) > 0) {
    raise_error("argument", "Pass {.arg {lacking}} again, which the test does not keep.", call)
  }
  if ("statistic" %in% given || (!test$fit$is_nested && "against" %in% given)) {
    return(list())
  }
  alternative <- unique(statistics$alternative)
  # Left out, it gives a statistic of fit its usual tail.
  is_usual <- length(alternative) > 1 || (alternative == "greater" && all(statistics$omnibus))
  c(list(statistic = names, scores = test$fit$given$scores), if (!is_usual) {
    list(alternative = alternative, two_sided = test$two_sided %||% "double")
  })
}

# A row for each of `terms`, which `operator` takes from the model or adds to it.
terms_compare <- function(fit, terms, operator, call, ...) {
  if (length(terms) == 0) {
    raise_error("terms", "There is no term to {if (operator == '-') 'drop' else 'add'}.", call)
  }
  formula <- terms_formula(fit)
  model <- terms_model(fit, formula, call)
  fiber_bind(lapply(seq_along(terms), function(i) {
    change <- stats::as.formula(paste("~ .", operator, terms[i]), rlang::f_env(formula))
    other <- terms_model(fit, terms_update(formula, change), call)
    pair <- if (operator == "-") list(other, model) else list(model, other)
    check_time_limit(call)
    # A test may take twice its share of the time, since most need less than theirs.
    seconds <- time_left() * min(1, 2 / (length(terms) - i + 1))
    test <- terms_test(fit, pair[[1]], list(against = pair[[2]], time_limit = seconds, ...))
    columns <- c("df", "statistic", "p.value", "p.std.error", "p.is.bound", "p.asymptotic")
    fiber_frame(1, c(
      list(term = terms[i]), tidy(test)[1, columns], glance(test)[c("method", "ess", "converged")]
    ))
  }))
}
