# The result of an exact test. Beside the fields of an `htest`, it has:
#   results, summary, null   the values of tidy(), glance() and fiber_null()
#   deferred     in place of `null` after a recursion: what fiber_summed_law() needs
#   two_sided    the argument of fiber_test()
#   statistics   by row of `results`: its built-in `name` or NA, `family`, `alternative`, `omnibus`
#   traces       from fiber_traces(), or NULL when the fiber was enumerated
#   unit, description, reason, notes   words for the printout
#   fit          from problem_keep()

# `outcome` comes from problem_test().
new_fiber_test <- function(problem, measures, outcome, data_name, two_sided = "double") {
  # Reading a tibble's column costs more than the rest of these lines.
  rows <- unclass(measures$rows)
  summary <- unclass(outcome$summary)
  effects <- lapply(rows$about, `[[`, "effects")
  results <- fiber_results(rows, outcome$estimates, summary$method, fiber_effects(effects))
  alone <- summary$fiber_size %in% 1
  if (!alone && !summary$acceptance %in% 0) {
    fiber_warn_constant(rows, .subset2(outcome$estimates, "constant"), problem$unit)
  }
  notes <- unique(unlist(lapply(rows$about, `[[`, "notes")))
  notes <- c(notes, problem$notes, if (any(lengths(effects) == 0)) problem$fit_notes, if (alone) {
    paste("No other", problem$unit, "shares these statistics, so the test has no information.")
  })
  statistics <- fiber_frame(length(rows$measure), list(
    name = measures$names, family = rows$family, alternative = rows$alternative,
    omnibus = rows$sides == "omnibus"
  ))
  kind <- if (isTRUE(problem$approximate)) "Approximate" else "Exact"
  new_result(c(list(
    statistic = `names<-`(rows$observed[1], rows$measure[1]),
    parameter = c(df = rows$df[1]), p.value = .subset2(results, "p.value")[1],
    alternative = rows$alternative[1],
    method = paste(kind, "test of", problem$description),
    data.name = data_name, results = results, summary = outcome$summary, null = outcome$null,
    statistics = statistics, traces = outcome$traces, unit = problem$unit,
    description = problem$description, reason = outcome$reason, notes = notes,
    fit = problem_keep(problem), deferred = outcome$deferred, two_sided = two_sided,
    estimate = unlist(effects)
  ), problem$extra), c("fiber_test", "htest"))
}

# The first effect size of each statistic, and its name.
fiber_effects <- function(effects) {
  if (all(lengths(effects) == 0)) {
    return(list(effect = NA_character_, estimate = NA_real_))
  }
  first <- unlist(lapply(effects, function(own) if (is.null(own)) NA_real_ else own[1]))
  list(effect = replace(rlang::names2(first), lengths(effects) == 0, NA), estimate = first)
}

# The value of tidy().
fiber_results <- function(rows, estimates, method, effects = fiber_effects(list(NULL))) {
  limit <- stats::pchisq(rows$observed, rows$df, lower.tail = FALSE)
  if (any(rows$alternative != "greater" & !is.na(limit))) {
    limit <- fiber_tail(limit, stats::pchisq(rows$observed, rows$df), rows$alternative)
  }
  estimates <- unclass(estimates)
  z <- (rows$observed - estimates$null.mean) / estimates$null.sd
  fiber_frame(length(limit), c(
    list(measure = rows$measure, statistic = rows$observed, df = rows$df),
    estimates[c("p.value", "p.std.error", "p.conf.low", "p.conf.high")],
    list(p.asymptotic = replace(limit, rows$df %in% 0, 1)),
    estimates[c("p.mid", "p.is.bound", "null.mean", "null.sd")],
    list(z = replace(z, !is.finite(z), NA)),
    estimates[c("p.adjusted", "null.std.error", "p.adjusted.std.error")],
    list(
      method = method, effect = effects$effect,
      estimate = replace(effects$estimate, !is.finite(effects$estimate), NA)
    )
  ))
}

# Some elements of a vector statistic may well be constant.
fiber_warn_constant <- function(rows, is_constant, unit) {
  constant <- if (any(is_constant)) rows$measure[!rows$family %in% rows$family[!is_constant]]
  if (length(constant) > 0) {
    raise_warning("constant", c(
      "{.val {constant}} took the same value on every {unit}, so {?it tests/they test} nothing.",
      i = "Choose a {.arg statistic} that the model does not hold fixed."
    ))
  }
}

# Format 1 kept the whole problem, and a weighted sample of the statistics from which the newer
# columns are estimated. The sample was the whole of an enumerated fiber of up to 8,192 points.
#' @export
from_format_1.fiber_test <- function(x) {
  old <- x$results
  sample <- x$distribution
  rows <- fiber_statistic_rows(old$measure, old$statistic, old$df)
  rows$alternative <- x$alternative
  tally <- cpp_fiber_tally(sample$values, sample$weight, rows)
  size <- 1 / sum(sample$weight^2)
  size <- if (isTRUE(x$summary$fiber_size <= 8192)) Inf else min(size, x$summary$ess, na.rm = TRUE)
  estimates <- fiber_exact_estimates(tally$tails, x$alternative)
  kept <- c("p.value", "p.std.error", "p.conf.low", "p.conf.high")
  estimates$p.mid <- old$p.value * estimates$p.mid / estimates$p.value
  estimates[c(kept, "p.adjusted", "p.adjusted.std.error")] <- old[c(kept, kept[1:2])]
  estimates$p.is.bound <- x$unseen
  estimates$null.std.error <- estimates$null.sd / sqrt(size)
  shown <- fiber_shown(old$p.value, 12)
  new <- list(
    results = fiber_results(rows, estimates, x$summary$method),
    null = fiber_law(tally$law, rows, size),
    statistics = fiber_frame(nrow(old), list(
      name = NA_character_, family = seq_len(nrow(old)), alternative = x$alternative,
      omnibus = rows$sides == "omnibus"
    )),
    traces = if (!is.null(sample$chain)) {
      values <- sample$values[shown, , drop = FALSE]
      list(row = shown, chain = sample$chain, draw = sample$draw, values = values)
    },
    unit = x$problem$unit, description = x$problem$description,
    fit = problem_from_format_1(x$problem)
  )
  x[c("unseen", "distribution", "problem")] <- NULL
  x[names(new)] <- new
  x
}

# Format 2 had no effect sizes, and gave the method only in glance().
#' @export
from_format_2.fiber_test <- function(x) {
  x$results[c("method", "effect", "estimate")] <- list(x$summary$method, NA_character_, NA_real_)
  x$two_sided <- "double"
  x
}
