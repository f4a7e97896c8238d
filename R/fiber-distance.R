# Two-sided p-values by distance from the mean, as in SAS and coin: the data's own tail, and the
# tail past their mirror image. Each is a one-sided test, so every method serves.

# As problem_test().
fiber_test_by_distance <- function(problem, measures, method, control) {
  rows <- measures$rows
  at <- which(rows$alternative == "two.sided")
  centres <- fiber_centres(fiber_take(rows, at), control$call)
  is_high <- rows$observed[at] >= centres$centre
  # The errors of the two tails add in squares.
  control$precision <- control$precision / sqrt(2)
  measures$rows <- fiber_set(rows, at, list(alternative = ifelse(is_high, "greater", "less")))
  outcome <- problem_test(problem, measures, method, control)

  reflect <- function(values) 2 * centres$centre - values[at]
  mirror <- fiber_set(fiber_take(rows, at), TRUE, list(
    observed = reflect(rows$observed), low = reflect(rows$high) - centres$rounding,
    high = reflect(rows$low) + centres$rounding, alternative = ifelse(is_high, "less", "greater")
  ))
  mirrored <- list(rows = mirror, built_in = mirror, own = function(row) NULL)
  other <- problem_test(problem, mirrored, method, replace(control, "defers_null", TRUE))
  is_central <- abs(rows$observed[at] - centres$centre) <= centres$rounding
  both <- fiber_add_tails(fiber_take(outcome$estimates, at), other$estimates, is_central)
  outcome$estimates <- fiber_set(outcome$estimates, at, both)
  converged <- outcome$summary$converged && other$summary$converged
  if (fiber_is_exact(outcome$summary$method) && !fiber_is_exact(other$summary$method)) {
    outcome$summary <- other$summary
  }
  outcome$summary <- fiber_set(outcome$summary, 1, list(converged = converged))
  outcome
}

# The exact mean of each row's statistic, and how far rounding may have moved it.
fiber_centres <- function(rows, call) {
  is_known <- vapply(rows$about, function(about) !is.null(about$centre), TRUE)
  if (!all(is_known) || length(is_known) == 0) {
    raise_error("argument", c(
      "{.code two_sided = \"distance\"} needs a two-sided test of a statistic whose mean is known.",
      x = if (!all(is_known)) "That of {.val {rows$measure[!is_known][1]}} is not.",
      i = "It applies to {.val trend}, {.val concordance} and the kappas under independence, within
           any strata, and to {.val heterozygotes}."
    ), call)
  }
  list(
    centre = vapply(rows$about, `[[`, 1, "centre"),
    rounding = vapply(rows$about, function(about) 1e-13 * (about$scale %||% 0), 1)
  )
}

# The columns of the estimates for the sum of two tails. At the mean itself the tails are the whole
# law, and share its ties.
fiber_add_tails <- function(own, other, is_central) {
  is_nil <- other$p.is.bound & other$p.value <= fiber_least_p
  part <- function(name) own[[name]] + other[[name]] * !is_nil
  error <- sqrt(own$p.std.error^2 + other$p.std.error^2)
  # A bound that is small beside the error of the other tail hardly matters.
  is_bound <- own$p.is.bound | (other$p.is.bound & !is_nil & other$p.value > own$p.std.error)
  high <- pmin(1, part("p.conf.high"))
  p <- ifelse(is_central, 1, ifelse(is_bound, high, pmin(1, part("p.value"))))
  mid <- ifelse(is_central, 1 - (own$p.value - own$p.mid), ifelse(is_bound, p, part("p.mid")))
  list(
    p.value = p, p.std.error = error, p.conf.low = pmin(p, part("p.conf.low")),
    p.conf.high = pmax(p, high), p.mid = pmin(p, mid), p.is.bound = is_bound, p.adjusted = p,
    p.adjusted.std.error = error
  )
}
