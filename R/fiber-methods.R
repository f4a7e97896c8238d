#' The results and diagnostics of an exact test
#'
#' @param x A result of [fiber_test()].
#' @param ... Ignored.
#' @returns `tidy()` returns a tibble with a row for each statistic:
#' * `measure`, `statistic`: its name and its observed value.
#' * `df`, `p.asymptotic`: the degrees of freedom and the p-value of its chi-squared
#'   approximation, or `NA` when it has none.
#' * `p.value`: the exact p-value.
#' * `p.std.error`, `p.conf.low`, `p.conf.high`: the sampling error of that p-value, which is 0
#'   only when the fiber was enumerated, and a 95% interval for it.
#'
#' `glance()` returns a tibble with one row, in which what does not apply to the method is `NA`:
#' * `method`: `"enumerate"`, `"direct"` or `"walk"`.
#' * `fiber_size`: the number of tables or graphs, when they were enumerated.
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
  check_format_version(x)$results
}

#' @rdname tidy.fiber_test
#' @export
glance.fiber_test <- function(x, ...) {
  check_format_version(x)$summary
}

#' The fitted model of an exact test
#'
#' The fit is the maximum likelihood estimate, extended to the boundary when that does not exist.
#' It is the same for every member of the fiber.
#'
#' @param object,x A result of [fiber_test()].
#' @param type A string: the kind of residual.
#' @param ... Ignored.
#' @returns For a table, `fitted()` and `residuals()` return an array shaped like it, and
#'   `augment()` a tibble with a row per cell: its levels, `.observed`, `.fitted` and `.resid`
#'   (Pearson's). `coef()` returns the log-linear parameters, with each variable's first level as
#'   the baseline as in [glm()], or one for each row of the design matrix when the model is not
#'   given by terms. They describe the cells with a positive fit; those that such cells do not
#'   determine are `NA`. For networks, see [model_p1()].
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
  problem_fitted(check_format_version(object)$problem)
}

#' @rdname fitted.fiber_test
#' @export
residuals.fiber_test <- function(object, type = c("pearson", "deviance", "response"), ...) {
  type <- rlang::arg_match(type)
  problem_residuals(check_format_version(object)$problem, type)
}

#' @rdname fitted.fiber_test
#' @export
coef.fiber_test <- function(object, ...) {
  problem_coef(check_format_version(object)$problem)
}

#' @rdname fitted.fiber_test
#' @export
augment.fiber_test <- function(x, ...) {
  problem_augment(check_format_version(x)$problem)
}

#' @export
print.fiber_test <- function(x, ...) {
  results <- tidy(x)
  say <- function(text) writeLines(strwrap(text, exdent = 2))
  say(c(x$method, paste("Data:", x$data.name)))
  digits <- function(values, count) vapply(values, format, "", digits = count)
  shown <- data.frame(
    statistic = digits(results$statistic, 5), df = results$df, "p-value" = fiber_format_p(x),
    "std. error" = digits(results$p.std.error, 2),
    "chi-squared p" = digits(results$p.asymptotic, 3),
    row.names = results$measure, check.names = FALSE
  )
  has_limit <- !is.na(results$df)
  shown[!has_limit, c(2, 5)] <- ""
  cat("\n")
  print(shown[c(TRUE, any(has_limit), TRUE, x$summary$method != "enumerate", any(has_limit))])
  cat("\n")
  say(c(
    switch(x$alternative,
      less = "Small values of the statistic count as extreme.",
      two.sided = "The p-value is twice the smaller tail."
    ),
    fiber_describe_run(x$summary, x$problem$unit), x$reason,
    if (any(x$unseen) && x$summary$method != "enumerate") {
      "Where no draw was as extreme as the data, the upper end of the 95% interval is shown."
    },
    if (!x$summary$converged) "The run did not converge, so the p-value may be unreliable.",
    x$notes
  ))
  invisible(x)
}

fiber_format_p <- function(test) {
  bound <- pmax(test$results$p.conf.high, 1e-300)
  ifelse(
    test$unseen, paste("<", vapply(bound, format, "", digits = 2)),
    vapply(test$results$p.value, format, "", digits = 4)
  )
}

fiber_describe_run <- function(summary, unit) {
  switch(summary$method,
    enumerate = if (summary$fiber_size > 1) {
      sprintf("Enumerated all %s %ss of the fiber.", fiber_count(summary$fiber_size), unit)
    },
    direct = sprintf("Drew %s independent %ss.", fiber_count(summary$draws), unit),
    walk = paste0(
      sprintf(
        "Walked %s steps in %d chain%s; %s%% moved.", fiber_count(summary$steps), summary$chains,
        if (summary$chains > 1) "s" else "", format(100 * summary$acceptance, digits = 2)
      ),
      if (!is.na(summary$ess)) {
        sprintf(" Effective sample size %s, R-hat %.3f.", fiber_count(summary$ess), summary$rhat)
      }
    )
  )
}
