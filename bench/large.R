# Large tables. All but vegan's BCI are simulated Poisson counts.

poisson_table <- function(dim, mean) array(stats::rpois(prod(dim), mean), dim)

# The whole calls, for as many effective draws of one statistic.
presence_figure <- function() {
  found <- new.env()
  utils::data("BCI", package = "vegan", envir = found)
  x <- 1 * (as.matrix(found$BCI) > 0)
  ours <- seconds(fiber_sample(x, list(1, 2), 200, upper = 1, progress = FALSE), 11)
  network <- seconds(fiber_sample(x, model_beta(bipartite = TRUE), 200, progress = FALSE), 11)
  figure(
    "200 draws of BCI as 0/1 with upper = 1", ours / network, "times the two-mode network's time",
    sprintf("%.2f s against %.2f s", ours, network),
    at_most = 2
  )
}

# Nanoseconds for a step, from runs that differ only in their thinning. One seed gives them the same
# warm-up.
step_time <- function(x, model) {
  force(x)
  run <- function(thin) {
    set.seed(1)
    fiber_sample(x, model, 1, method = "walk", thin = thin, chains = 1, progress = FALSE)
  }
  (seconds(run(1e8), 3) - seconds(run(1), 3)) / 1e8 * 1e9
}

growth_figure <- function(work, size, model) {
  sizes <- c(round(size / sqrt(10)), size)
  times <- vapply(sizes, function(n) step_time(poisson_table(c(n, n), 3), model), 1)
  figure(
    work, times[2] / times[1], "times a step's cost at a tenth of the cells",
    sprintf("%.0f ns against %.0f ns", times[2], times[1])
  )
}

test_growth_figure <- function() {
  times <- vapply(c(95, 300), function(n) {
    x <- poisson_table(c(n, n), 3)
    seconds(fiber_test(x, list(1, 2), method = "walk", precision = 0.02, progress = FALSE), 5)
  }, 1)
  figure(
    "A walk's test of 300 x 300, to a standard error of 0.02", times[2] / times[1],
    "times the time at a tenth of the cells", sprintf("%.1f s against %.1f s", times[2], times[1])
  )
}

# Our time includes reading the table and the exact degrees of freedom, which loglin() lacks.
fit_figure <- function() {
  x <- poisson_table(rep(30, 3), 0.3)
  margins <- list(1:2, c(1, 3), 2:3)
  prepare <- asNamespace("exactmarkov")$fiber_problem
  ours <- seconds(problem <- prepare(margins, x, list(progress = FALSE), environment()), 11)
  theirs <- seconds(
    fit <- stats::loglin(x, margins, fit = TRUE, eps = 1e-12, iter = 1000, print = FALSE)$fit, 11
  )
  figure(
    "The fit of a sparse 30 x 30 x 30 table", ours / theirs, "times loglin()'s time",
    sprintf(
      "%.3f s against %.3f s; the fits differ by %.0e", ours, theirs,
      max(abs(fit[problem$cells] - problem$mean))
    ),
    at_most = 2
  )
}

bench_large <- function(paths) {
  set.seed(1)
  x <- poisson_table(c(100, 100), 3)
  quasi <- seconds(fiber_sample(x, model_quasi_independence(), 20, progress = FALSE), 5)
  rbind(
    if_present(paths, "vegan", presence_figure()),
    figure("20 draws under quasi-independence, 100 x 100", quasi, "s"),
    growth_figure("Quasi-independence, 100 x 100", 100, model_quasi_independence()),
    growth_figure("Independence, 300 x 300", 300, list(1, 2)), test_growth_figure(), fit_figure()
  )
}
