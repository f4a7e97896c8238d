#' How sensitive effects are to an unmeasured confounder
#'
#' [dag_effects()] assumes that every common cause was measured. The summary says how strong an
#' unmeasured one would have to be to explain each effect away, given that `from` comes before `to`.
#' Whether so strong a confounder is plausible is for you to judge.
#'
#' For a number it gives the robustness value of Cinelli and Hazlett (2020). A confounder must
#' explain at least that share of the variance that the other variables leave, in the exposure or in
#' the outcome, to bring the estimate to 0. The value is exact for a linear regression, and
#' approximate for a model with curves or products.
#'
#' For a chance it gives the E-value of VanderWeele and Ding (2017). A confounder must be associated
#' with both the exposure and the outcome, and with one of them by at least that risk ratio, to
#' bring the effect's risk ratio to 1. For a slope that is the ratio for one unit of the exposure.
#'
#' @param object,x A result of [dag_effects()] with `method = "adjust"`, and its summary.
#' @param ... Must be empty for `summary()`.
#' @param n A whole number or `Inf`: how many of the first rows to show.
#' @returns A tibble with the columns `from`, `to`, `from_level`, `to_level`, `from_reference` and
#'   `prob_first` of the effects, and:
#' * `estimate`, `conf.low` and `conf.high`, given that `from` comes first;
#' * `robustness_value` for a number and `e_value` for a chance, and otherwise `NA`;
#' * `robustness_value_limit` and `e_value_limit`: the strength that would bring the nearer end of
#'   the interval to no effect. They are 0 and 1 if the interval holds no effect already.
#' @references
#' Cinelli, C. and Hazlett, C. (2020). Making sense of sensitivity: extending omitted variable bias.
#' *Journal of the Royal Statistical Society B*, 82.
#'
#' VanderWeele, T. J. and Ding, P. (2017). Sensitivity analysis in observational research:
#' introducing the E-value. *Annals of Internal Medicine*, 167.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' fit <- dag_posterior(swiss, tiers = list(NULL, "Education", "Fertility", "Infant.Mortality"))
#' summary(dag_effects(fit, "Education", "Fertility"))
summary.exactmarkov_effects <- function(object, ...) {
  rlang::check_dots_empty()
  x <- check_format_version(object)
  about <- attr(x, "about")
  if (!identical(about$method, "adjust") || !identical(names(x), effect_columns("adjust"))) {
    return(summary(tidy(x)))
  }
  values <- vapply(effect_posteriors(x), sensitivity, sensitivity_columns, about)
  rows <- tibble::tibble(
    tidy(x)[c(effect_keys, "from_reference", "prob_first")], tibble::as_tibble(t(values))
  )
  structure(rows,
    about = about, format_version = result_format,
    class = c("exactmarkov_effects_summary", class(rows))
  )
}

sensitivity_columns <- c(
  estimate = 0, conf.low = 0, conf.high = 0, robustness_value = 0, robustness_value_limit = 0,
  e_value = 0, e_value_limit = 0
)

# The bias that reaches the interval's nearer end is a share of that which reaches the estimate.
sensitivity <- function(posterior, about) {
  effect <- without_no_effect(posterior$effect)
  values <- c(mixture_mean(effect), mixture_interval(effect, about$level))
  shares <- c(1, max(0, min(values[-1] / values[1])))
  unused <- rep(NA_real_, 2)
  f <- shares * abs(posterior$strength)
  ratio <- exp(shares * abs(posterior$log_ratio))
  c(
    if (about$scale == "difference") values else exp(values),
    if (posterior$is_chance) unused else 2 * f / (f + sqrt(f^2 + 4)),
    if (posterior$is_chance) ratio + sqrt(ratio * (ratio - 1)) else unused
  )
}

#' @rdname summary.exactmarkov_effects
#' @export
print.exactmarkov_effects_summary <- function(x, ..., n = 15) {
  about <- attr(x, "about")
  if (is.null(about) || !all(c(effect_keys, names(sensitivity_columns)) %in% names(x))) {
    return(NextMethod())
  }
  rows <- utils::head(check_format_version(x), check_row_limit(n))
  is_chance <- !is.na(rows$e_value)
  is_number <- !is.na(rows$robustness_value)
  strength <- function(e_value, share) {
    text <- ifelse(is_chance, sprintf("%.2f", e_value), sprintf("%.1f%%", 100 * share))
    replace(text, !is_chance & !is_number, "")
  }
  table <- c(estimate_columns(rows, about), list(
    "To explain it" = strength(rows$e_value, rows$robustness_value),
    "Its interval" = strength(rows$e_value_limit, rows$robustness_value_limit)
  ))
  notes <- c(
    "The last two columns say how strong an unmeasured confounder must be to bring the estimate, or
     the nearer end of its interval, to no effect.",
    if (any(is_chance)) {
      "A ratio is an E-value: the confounder's risk ratio with both the exposure and the outcome."
    },
    if (any(is_number)) {
      "A percentage is a robustness value: the share of the remaining variance that it explains in
       both the exposure and the outcome."
    }
  )
  writeLines(c(
    sprintf("%s effects, if each exposure comes before its outcome", capitalise(about$type)),
    table_lines(table), more_rows_line(nrow(x) - nrow(rows)), "", wrap_lines(notes)
  ))
  invisible(x)
}
