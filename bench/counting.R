# fiber_size(), fiber_bounds() and fiber_table(). The peer is lpSolve, which the package imports.
bench_counting <- function(paths) {
  rbind(
    counting_exact(), counting_bounds(), counting_suppressed(), counting_tables(),
    counting_coverage()
  )
}

# The margins of Darwin's finches (Chen, Diaconis, Holmes and Liu 2005).
counting_finches <- function() {
  fiber_table(upper = 1, list(
    c(14, 13, 14, 10, 12, 2, 10, 1, 10, 11, 6, 2, 17),
    c(4, 4, 11, 10, 10, 8, 9, 10, 8, 9, 3, 10, 4, 7, 9, 3, 3)
  ))
}

counting_exact <- function() {
  karate <- rep(c(17, 16, 12, 10, 9, 6:1), c(1, 1, 1, 1, 1, 2, 3, 6, 6, 11, 1))
  cases <- list(
    "hair and eye colour" = list(margin.table(HairEyeColor, 1:2), ~.),
    "Darwin's finches" = list(counting_finches(), ~., upper = 1),
    "the karate club's degrees" = list(fiber_table(degrees = karate), model_beta())
  )
  rows <- Map(function(name, case) {
    time <- seconds(size <- do.call(fiber_size, c(case, method = "exact")))
    digits <- if (size < 2^53) sprintf("%.0f", size) else attr(size, "digits")
    figure(paste("Exact count,", name), time, "s", digits, at_most = 10)
  }, names(cases), cases)
  refusal <- seconds(try(fiber_size(occupationalStatus, ~., method = "exact"), silent = TRUE))
  rbind(do.call(rbind, unname(rows)), figure("Refusal to count 8 x 8", refusal, "s", at_most = 10))
}

counting_bounds <- function() {
  set.seed(1)
  x <- array(stats::rpois(216, 3), c(6, 6, 6))
  figure("Bounds, 6 x 6 x 6 given its two-way margins", seconds(fiber_bounds(x, ~ .^2)), "s")
}

# The bounds of a two-way table are those of linear programs, two for each cell.
counting_suppressed <- function() {
  set.seed(1)
  x <- matrix(stats::rpois(900, 3), 30)
  hidden <- sort(sample(900, 200))
  margins <- list(rowSums(x), colSums(x))
  ours <- seconds(rows <- fiber_bounds(replace(x, hidden, NA), list(1, 2), margins = margins))
  a <- design_matrix(x, list(1, 2))[, hidden]
  solve <- function(side, k) lpSolve::lp(side, hidden == k, a, "=", a %*% x[hidden])$objval
  theirs <- seconds(wanted <- mapply(solve, rep(c("min", "max"), each = 200), hidden))
  stopifnot(max(abs(c(rows$lower[hidden], rows$upper[hidden]) - wanted)) < 1e-6)
  detail <- sprintf("lpSolve takes %.1f times as long, for the same bounds", theirs / ours)
  figure("Bounds, 200 suppressed cells of 30 x 30", ours, "s", detail, at_most = 1)
}

counting_tables <- function() {
  set.seed(1)
  x <- array(stats::rpois(1000, 1), rep(10, 3), list(a = 1:10, b = 1:10, c = 1:10))
  margins <- lapply(list(1:2, c(1, 3), 2:3), marginSums, x = x)
  y <- matrix(stats::rbinom(1e6, 1, 0.1), 1000)
  figure(
    c("A table, 10 x 10 x 10 from its two-way margins", "A 0/1 table, 1,000 x 1,000"),
    c(seconds(fiber_table(margins)), seconds(fiber_table(list(rowSums(y), colSums(y)), upper = 1))),
    "s"
  )
}

counting_coverage <- function(runs = 20) {
  set.seed(1)
  random <- function(mean, ...) array(stats::rpois(prod(...), mean), c(...))
  cases <- list(
    list(stats::r2dtable(1, c(10, 62, 13, 11, 39), c(65, 25, 45))[[1]], ~.),
    list(random(0.5, 7, 7), ~.),
    list(counting_finches(), ~., upper = 1),
    list(UCBAdmissions, ~ .^2),
    list(random(3, 3, 3, 3), ~ .^2),
    list(random(1, 3, 4, 4), ~ .^2),
    list(random(1, 2, 3, 4), ~.),
    list(random(4, 10), model_design(rbind(1, 1:10))),
    list(fiber_table(degrees = rep(6:2, c(2, 2, 3, 4, 3))), model_beta()),
    list((random(0.5, 8, 8) > 0) * (1 - diag(8)), model_p1("constant"))
  )
  covered <- vapply(cases, function(case) {
    size <- function(...) do.call(fiber_size, c(case, ...))
    exact <- size(method = "exact")
    hits <- replicate(runs, {
      estimate <- tryCatch(
        size(method = "estimate", relative_precision = 0.03, effort = 0.05),
        exactmarkov_error_estimate = function(error) structure(NA, std.error = NA)
      )
      abs(estimate - exact) <= 1.96 * attr(estimate, "std.error")
    })
    c(sum(hits, na.rm = TRUE), sum(!is.na(hits)))
  }, numeric(2))
  detail <- paste("on ten fibers:", toString(paste0(covered[1, ], "/", covered[2, ])))
  share <- 100 * sum(covered[1, ]) / sum(covered[2, ])
  figure("Estimates' 95% intervals that cover", share, "%", detail, at_least = 90)
}
