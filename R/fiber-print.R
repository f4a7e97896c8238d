# The printout of an exact test.

#' @rdname tidy.fiber_test
#' @param n A number: the most statistics to print. Those with the smallest p-values are shown.
#' @param digits A whole number: the significant digits of the p-values.
#' @export
print.fiber_test <- function(x, ..., n = 20, digits = 4) {
  rlang::check_dots_empty()
  check_number(digits, min = 1, max = 22, whole = TRUE)
  test <- check_format_version(x)
  if (!identical(n, Inf)) {
    check_number(n, min = 1, whole = TRUE)
  }
  say <- function(text) writeLines(strwrap(text, exdent = 2))
  say(c(test$method, paste("Data:", test$data.name)))
  shown <- fiber_shown(test$results$p.value, min(n, nrow(test$results)))
  cat("\n")
  print(fiber_print_rows(test, digits)[shown, ])
  cat("\n")
  say(c(
    if (length(shown) < nrow(test$results)) {
      sprintf(
        "These are the %d smallest p-values of %s; tidy() has them all.", length(shown),
        big_number(nrow(test$results))
      )
    },
    fiber_describe_effects(test$estimate),
    fiber_describe_tails(test$statistics, test$results, test$two_sided),
    fiber_describe_run(test$summary, test$unit), test$reason,
    if (!test$summary$converged) "The run did not converge, so the p-value may be unreliable.",
    test$notes
  ))
  invisible(x)
}

fiber_print_rows <- function(test, p_digits) {
  results <- test$results
  digits <- function(values, count) {
    ifelse(is.na(values), "", vapply(values, format, "", digits = count))
  }
  is_vector <- anyDuplicated(test$statistics$family) > 0
  has_limit <- !is.na(results$df)
  expected <- results$null.mean
  expected[which(abs(expected) < 1e-10 * results$null.sd)] <- 0
  shown <- data.frame(
    statistic = digits(results$statistic, 5), df = digits(results$df, 15),
    expected = digits(expected, 4), z = digits(round(results$z, 2), 15),
    "p-value" = fiber_format_p(results, digits = p_digits),
    "std. error" = digits(replace(results$p.std.error, results$p.is.bound, NA), 2),
    adjusted = fiber_format_p(results, "p.adjusted", p_digits),
    "chi-squared p" = digits(results$p.asymptotic, 3),
    row.names = results$measure, check.names = FALSE
  )
  has_sign <- !all(test$statistics$omnibus)
  is_sampled <- !fiber_is_exact(test$summary$method) && !all(results$p.is.bound)
  shown[c(TRUE, any(has_limit), has_sign, has_sign, TRUE, is_sampled, is_vector, any(has_limit))]
}

fiber_format_p <- function(results, column = "p.value", digits = 4) {
  shown <- vapply(results[[column]], format, "", digits = digits)
  paste0(ifelse(results$p.is.bound, "< ", ""), shown)
}

fiber_describe_effects <- function(effects) {
  if (length(effects) > 0) {
    shown <- paste(names(effects), "=", sprintf("%.3f", effects))
    sprintf("Effect size%s: %s.", if (length(shown) > 1) "s" else "", toString(shown))
  }
}

# A one-sided test points to the tail that it ignores when the data's p-value there is below this.
fiber_far_out <- 0.01

fiber_describe_tails <- function(statistics, results, two_sided) {
  tail <- statistics$alternative
  tail[statistics$omnibus & tail == "greater"] <- "omnibus"
  sentences <- c(
    omnibus = "Upper tail%s: any lack of fit makes the statistic large.",
    greater = "Upper tail%s: large values count as extreme.",
    less = "Lower tail%s: small values count as extreme.",
    two.sided = switch(two_sided,
      double = "Two-sided%s: the p-value is twice the smaller tail.",
      distance = "Two-sided%s: values at least as far from the mean count as extreme."
    )
  )
  of <- function(side) {
    if (all(tail == side)) "" else paste(" for", toString(results$measure[tail == side], 60))
  }
  # The two tails share the ties, which are twice the distance from the p-value to the mid-p.
  other <- 1 + results$p.value - 2 * results$p.mid
  is_far <- tail %in% c("greater", "less") & !results$p.is.bound & other < fiber_far_out
  c(
    vapply(unique(tail), function(side) sprintf(sentences[[side]], of(side)), ""),
    if (any(is_far)) {
      sprintf(
        "The data lie far out in the other tail of %s. To test both, pass alternative = %s.",
        toString(results$measure[is_far], 60), dQuote("two.sided", FALSE)
      )
    }
  )
}

fiber_describe_run <- function(summary, unit) {
  switch(summary$method,
    enumerate = if (summary$fiber_size > 1) {
      sprintf("Enumerated all %s %ss of the fiber.", big_number(summary$fiber_size), unit)
    },
    recursion = "Summed over the fiber by recursion, with no sampling error.",
    direct = sprintf("Drew %s independent %ss.", big_number(summary$draws), unit),
    walk = paste0(
      sprintf(
        "Walked %s steps in %d chain%s; %s%% moved.", big_number(summary$steps), summary$chains,
        if (summary$chains > 1) "s" else "", format(100 * summary$acceptance, digits = 2)
      ),
      if (!is.na(summary$ess)) {
        sprintf(" Effective sample size %s, R-hat %.3f.", big_number(summary$ess), summary$rhat)
      }
    )
  )
}
