# Small exact tests, beside fisher.test(). The tables are simulated genotypes of cases and controls.

genotype_tables <- function(count, total) {
  array(stats::rmultinom(count, total, c(1, 1, 2, 2, 1, 1)), c(2, 3, count))
}

bench_groups <- function(paths) {
  set.seed(1)
  by_group <- function(x) fiber_test_by(x, 3, list(1, 2), "probability", progress = FALSE)
  few <- genotype_tables(2000, 400)
  many <- genotype_tables(1e5, 400)
  ours <- seconds(by_group(few), 5)
  theirs <- seconds(apply(few, 3, function(x) stats::fisher.test(x)$p.value), 3)
  large <- seconds(by_group(many))
  x <- genotype_tables(1, 4000)[, , 1]
  one <- seconds(fiber_test(x, list(1, 2), "probability", progress = FALSE), 101)
  peer <- seconds(stats::fisher.test(x), 101)
  rbind(
    figure(
      "2,000 tables of 2 x 3 with 400 cases", theirs / ours, "times a loop of fisher.test()",
      sprintf("%.3f s against %.3f s", ours, theirs),
      at_least = 10
    ),
    figure(
      "100,000 such tables", large / ours / 50, "times the time a table of 2,000",
      sprintf("%.1f s", large),
      at_most = 1.25
    ),
    figure(
      "One 2 x 3 table of 4,000 cases", one / peer, "times fisher.test()'s time",
      sprintf("%.2f ms against %.2f ms", 1000 * one, 1000 * peer),
      at_most = 2
    )
  )
}
