# Hardy-Weinberg equilibrium, against Levene's (1949) formula and whole fibers.

hardy_weinberg <- function(x, ...) fiber_test(x, model_hardy_weinberg(), ...)

# The p-values by probability and of too few heterozygotes, for counts of AA, AB and BB.
levene_p <- function(counts) {
  alleles <- counts[2] + 2 * counts[c(1, 3)]
  mixed <- seq(min(alleles) %% 2, min(alleles), 2)
  log_weight <- mixed * log(2) - lfactorial(mixed) -
    lfactorial((alleles[1] - mixed) / 2) - lfactorial((alleles[2] - mixed) / 2)
  chance <- proportions(exp(log_weight - max(log_weight)))
  c(sum(chance[chance <= chance[mixed == counts[2]] * (1 + 1e-9)]), sum(chance[mixed <= counts[2]]))
}

test_that("two alleles are summed exactly, however many people there are", {
  markers <- list(c(68, 28, 4), c(1, 0, 1), c(0, 9, 0), c(900, 400, 700), c(49e3, 42e3, 9100))
  for (counts in markers) {
    x <- stats::setNames(counts, c("AA", "AB", "BB"))
    p <- c(
      hardy_weinberg(x, "probability")$p.value,
      hardy_weinberg(x, "heterozygotes", alternative = "less")$p.value
    )
    expect_equal(log(p), log(levene_p(counts)), tolerance = 1e-8)
  }
  test <- hardy_weinberg(c(AA = 68, AB = 28, BB = 4), "heterozygotes")
  expect_equal(test$estimate, c(inbreeding = 1 - 28 / (200 * 0.82 * 0.18)))
  expect_equal(sum(fiber_null(test)$probability > 0), 19)
  expect_equal(hardy_weinberg(c(AA = 9, AB = 0, BB = 0))$p.value, 1)
})

test_that("genotypes may be counts or calls, spelt in any usual way", {
  counts <- c(10, 3, 4, 5)
  want <- levene_p(c(10, 7, 5))[1]
  spellings <- list(
    c("CC", "CT", "TC", "TT"), c("0/0", "0|1", "1|0", "1/1"), c("A1A1", "A1A2", "A2A1", "A2A2"),
    c("120/120", "120/98", "98/120", "98/98"), c("MM", "MN", "NM", "NN"), c("0", "1", "1", "2")
  )
  for (labels in spellings) {
    calls <- rep(labels, counts)
    inputs <- list(
      stats::setNames(counts, labels), calls, factor(calls), table(calls), data.frame(calls)
    )
    for (x in inputs) expect_equal(hardy_weinberg(x, "probability")$p.value, want)
    x <- data.frame(labels, n = counts)
    expect_equal(hardy_weinberg(x, "probability", counts = "n")$p.value, want)
  }
  calls <- c(rep(c("CC", "CT", "TT"), c(10, 7, 5)), NA)
  expect_message(test <- hardy_weinberg(calls, "probability"), "Dropped 1")
  expect_equal(test$p.value, want)
  for (mark in c("00", "./.", "NN", "CTT")) {
    calls[23] <- mark
    expect_error(hardy_weinberg(calls), mark, class = "exactmarkov_error_genotypes")
  }
  expect_error(hardy_weinberg(c(10, 7, 5)), "names")
  expect_error(hardy_weinberg(c(AA = 1, AB = -1, BB = 2)), "AB")
})

test_that("a scan of markers equals their own tests, in every layout", {
  counts <- rbind(c(68, 28, 4), c(5, 0, 0), c(30, 5, 20), c(0, 1, 7))
  colnames(counts) <- c("AA", "AB", "BB")
  statistics <- c(all_statistics, "heterozygotes")
  columns <- c("statistic", "df", "p.value", "p.mid", "null.mean", "null.sd", "estimate")
  want <- do.call(rbind, lapply(1:4, function(i) tidy(hardy_weinberg(counts[i, ], statistics))))
  long <- data.frame(id = c(row(counts)), call = colnames(counts)[col(counts)], n = c(counts))
  scans <- list(
    list(counts, 1), list(t(counts), 2), list(data.frame(id = 1:4, counts)[4:1, ], "id"),
    list(long, "id", counts = "n")
  )
  for (scan in scans) {
    rows <- do.call(fiber_test_by, c(scan, list(model_hardy_weinberg(), statistics)))
    expect_equal(rows[columns], want[columns])
  }
  faulty <- data.frame(id = 1:4, replace(counts, 2, NA))
  expect_warning(rows <- fiber_test_by(faulty, "id", model_hardy_weinberg()), "could not be tested")
  expect_equal(is.na(rows$p.value), 1:4 == 2)
})

test_that("draws of many alleles have the law of the fiber", {
  withr::local_seed(1)
  check <- function(x, method) {
    fiber <- fiber_enumerate(x, model_hardy_weinberg())
    draws <- fiber_sample(x, model_hardy_weinberg(), 2000, method = method)
    tables <- vapply(fiber, c, c(fiber[[1]]))
    expect_fiber_frequencies(draws, list(tables = tables, probability = attr(fiber, "probability")))
  }
  check(c(AA = 2, AB = 1, BC = 3, CC = 1, AD = 2), "direct")
  check(c(AA = 200, AB = 3, BB = 1, AC = 2, BC = 1, CC = 1), "direct")
  check(c(AA = 1, BC = 1, DE = 1, FG = 1, AB = 1), "walk")
})
