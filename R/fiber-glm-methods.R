#' Read an exact regression
#'
#' @param x,object A result of [fiber_glm()].
#' @param conf.int `FALSE` to leave out the limits and their errors.
#' @param exponentiate `TRUE` for odds ratios or rate ratios, `FALSE` for their logs.
#' @param parm A character vector of terms or coefficients, or their positions in `coef()`. All
#'   that were inferred, by default.
#' @param level,conf.level A number between 0.5 and 1: the intervals' confidence level. At any but
#'   the fit's own, the work is done again.
#' @param ... These dots must be empty.
#' @inheritParams fiber_glm
#' @returns `tidy()` returns a tibble with a row per coefficient:
#'
#' * `term`, named as by [glm()].
#' * `estimate`, and `estimator`: `"conditional MLE"` or `"median unbiased"`.
#' * `conf.low`, `conf.high` and `p.value`.
#' * `p.std.error`, `estimate.mc.error`, `conf.low.mc.error` and `conf.high.mc.error`: the Monte
#'   Carlo standard errors of those four, which are 0 unless the method is a walk.
#' * `method`: `"recursion"`, `"walk"`, or `"saddlepoint"`, which is approximate.
#' * `ess`: the least effective sample size among a walk's chains at any one coefficient.
#' * `converged`: `FALSE` when the work ended with a warning.
#' * `p.is.bound`: `TRUE` when `p.value` is so small that it is only an upper bound.
#'
#' `glance()` returns one row: `family`, `nobs`, `n_events`, `n_strata`, `n_patterns`, `level`,
#' `mid_p`, `alternative` and `converged`. `coef()` returns a named vector, and `confint()` a
#' matrix.
#' @family exact tests
#' @examples
#' fit <- fiber_glm(case ~ spontaneous + induced, infert, strata = "stratum")
#' tidy(fit, exponentiate = TRUE)
#' confint(fit, "induced", level = 0.99)
#' @export
# nolint start: object_name_linter. These are broom's names.
tidy.fiber_glm <- function(x, conf.int = TRUE, conf.level = x$settings$level, exponentiate = FALSE,
                           ..., time_limit = 600) {
  # nolint end
  rlang::check_dots_empty()
  x <- check_format_version(x)
  rows <- x$coefficients
  limits <- c("conf.low", "conf.high", "conf.low.mc.error", "conf.high.mc.error")
  if (check_flag(conf.int)) {
    again <- glm_at_level(x, rows$term, check_level(conf.level), time_limit, current_env())
    rows[limits] <- again[limits]
    rows$converged <- rows$converged & again$converged
  }
  if (check_flag(exponentiate)) {
    for (name in c("estimate", "conf.low", "conf.high")) {
      rows[[name]] <- exp(rows[[name]])
      error <- paste0(name, ".mc.error")
      rows[[error]] <- ifelse(rows[[error]] == 0, 0, rows[[error]] * rows[[name]])
    }
  }
  rows[conf.int | !names(rows) %in% limits]
}

# The rows of the coefficients `chosen`, with intervals at `level`.
glm_at_level <- function(fit, chosen, level, time_limit, call) {
  rows <- fit$coefficients
  if (level == fit$settings$level && all(chosen %in% rows$term)) {
    return(rows[match(chosen, rows$term), ])
  }
  local_time_limit(time_limit, call)
  control <- glm_control(replace(fit$settings, "level", level), NULL, NULL, interactive(), call)
  glm_coefficients(fit$model, chosen, control)
}

#' @rdname tidy.fiber_glm
#' @export
glance.fiber_glm <- function(x, ...) {
  rlang::check_dots_empty()
  model <- check_format_version(x)$model
  tibble::tibble(
    family = model$family, nobs = model$n, n_events = model$n_events, n_strata = model$n_strata,
    n_patterns = length(model$patterns$events) %/% max(length(model$categories), 1L),
    level = x$settings$level, mid_p = x$settings$mid_p,
    alternative = x$settings$alternative, converged = all(x$coefficients$converged)
  )
}

#' @rdname tidy.fiber_glm
#' @export
coef.fiber_glm <- function(object, ...) {
  rlang::check_dots_empty()
  rows <- tidy(object)
  stats::setNames(rows$estimate, rows$term)
}

#' @rdname tidy.fiber_glm
#' @importFrom stats confint
#' @export
confint.fiber_glm <- function(object, parm = NULL, level = object$settings$level, ...,
                              time_limit = 600) {
  rlang::check_dots_empty()
  call <- current_env()
  object <- check_format_version(object)
  terms <- object$coefficients$term
  if (is.numeric(parm) && all(abs(parm) %in% seq_along(terms))) {
    parm <- terms[parm]
  }
  chosen <- if (is.null(parm)) terms else glm_chosen(parm, object$model, call, "parm")
  rows <- glm_at_level(object, chosen, check_level(level), time_limit, call)
  below <- (1 - level) * c(two.sided = 1 / 2, less = 0, greater = 1)[[object$settings$alternative]]
  matrix(c(rows$conf.low, rows$conf.high),
    ncol = 2, dimnames = list(chosen, paste(signif(100 * (below + c(0, level)), 6), "%"))
  )
}

#' @export
summary.fiber_glm <- function(object, ...) {
  rlang::check_dots_empty()
  check_format_version(object)
}
