# The samplers for tables, beside algstat's walk and chisq.test(). All run on one thread.
#   paths$reference  a folder with tables.json; without it, the birthday table and the 4 x 4 table
#                    are drawn at random with the same size and total
#   paths$algstat    an R library that holds algstat; only its compiled walk is called

stand_in_tables <- function() {
  drawn <- function(size, total) matrix(stats::rmultinom(1, total, rep(1, size^2)), size)
  job <- matrix(c(1, 2, 1, 0, 3, 3, 6, 1, 10, 10, 14, 9, 6, 7, 12, 11), 4)
  tables <- list(birthday = drawn(12, 82), job_satisfaction = job, large_counts_4x4 = drawn(4, 5e5))
  c(
    lapply(tables, function(x) list(x = x, model = list(1, 2))),
    list(haireye_no3way = list(x = HairEyeColor, model = ~ .^2))
  )
}

reference_tables <- function(paths) {
  if (is.null(paths$reference)) {
    return(stand_in_tables())
  }
  cases <- jsonlite::fromJSON(
    file.path(paths$reference, "tables.json"),
    simplifyDataFrame = FALSE, simplifyMatrix = FALSE
  )
  cases <- Filter(function(case) !is.null(case$model$margins), cases)
  names(cases) <- vapply(cases, `[[`, "", "name")
  lapply(cases, function(case) {
    list(x = array(case$counts, case$dim), model = as.list(case$model$margins))
  })
}

# The effective size of one series of Pearson's statistic, by the package's own estimator.
effective_size <- function(values) {
  internal <- asNamespace("exactmarkov")
  quarters <- split(values, cut(seq_along(values), 4))
  batch <- function(part) internal$cpp_fiber_batches(rbind(part), list(low = 0, high = 0))
  internal$batches_summary(lapply(quarters, batch))$ess
}

# The peer is timed without its Markov basis, burn-in or statistics, and thins so that storing
# tables costs it little. Our time is that of the whole call.
walk_figure <- function(name, case, walk, at_least) {
  moves <- as.matrix(markov_basis(design_matrix(case$x, case$model)))
  ours <- seconds(
    test <- fiber_test(case$x, case$model, method = "walk", draws = 2e6, threads = 1),
    times = 3
  )
  theirs <- seconds(steps <- walk(as.integer(case$x), cbind(moves, -moves), 1e5L, 0L, 50L)$steps)
  fit <- c(fitted(test))
  rates <- c(glance(test)$ess / ours, effective_size(colSums((steps - fit)^2 / fit)) / theirs)
  figure(
    paste("Walk on", name), rates[1] / rates[2], "times algstat's effective samples a second",
    sprintf("%.0f against %.0f a second", rates[1], rates[2]),
    at_least = at_least
  )
}

direct_figure <- function(name, x, draws) {
  ours <- seconds(fiber_test(x, list(1, 2), method = "direct", draws = draws, threads = 1), 3)
  theirs <- seconds(stats::chisq.test(x, simulate.p.value = TRUE, B = draws), 3)
  figure(
    paste("Independent draws on", name), theirs / ours, "times chisq.test()'s tables a second",
    sprintf("%.0f against %.0f a second", draws / ours, draws / theirs),
    at_least = 1
  )
}

no_basis_figures <- function(name, size, mean) {
  run <- in_fresh_process(function(size, mean) {
    set.seed(1)
    x <- array(stats::rpois(size^3, mean), rep(size, 3))
    tidy(fiber_test(x, ~ .^2, method = "walk", precision = 0.005, threads = 1))
  }, size, mean)
  work <- paste(name, "without three-way interaction")
  detail <- sprintf("p = %.3f in %.1f s", run$value$p.value, run$seconds)
  rbind(
    figure(work, run$value$p.std.error, "standard error", detail, at_most = 0.005),
    figure(work, run$bytes / 1e9, "GB", at_most = 1)
  )
}

bench_tables <- function(paths) {
  set.seed(1)
  cases <- reference_tables(paths)
  rbind(
    if_present(paths, "--algstat", {
      walk <- loadNamespace("algstat", lib.loc = paths$algstat)$metropolis_hypergeometric_cpp
      rbind(
        walk_figure("the birthday table", cases$birthday, walk, 50),
        walk_figure("HairEyeColor", cases$haireye_no3way, walk, 50),
        walk_figure("job satisfaction", cases$job_satisfaction, walk, 30)
      )
    }),
    direct_figure("the birthday table", cases$birthday$x, 3e5),
    direct_figure("job satisfaction", cases$job_satisfaction$x, 2e6),
    direct_figure("hair by eye colour", marginSums(HairEyeColor, 1:2), 1e6),
    direct_figure("a 4 x 4 table of 500,000", cases$large_counts_4x4$x, 2e5),
    no_basis_figures("A sparse 4 x 4 x 4 table", 4, 1),
    no_basis_figures("A dense 5 x 5 x 5 table", 5, 10)
  )
}
