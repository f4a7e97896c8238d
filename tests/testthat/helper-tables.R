# Oracles for tables that share no code with the package.

# The indicator rows of `margins`, for an array of dimensions `dim`.
margin_rows <- function(dim, margins) {
  grid <- expand.grid(lapply(dim, seq_len))
  do.call(rbind, lapply(margins, function(margin) {
    key <- do.call(paste, grid[margin])
    1 * outer(unique(key), key, `==`)
  }))
}

# Every table v with a v = a x and v <= upper, as the columns of `tables`, with its probability.
# No entry of `a` is negative.
brute_fiber <- function(x, a, upper = Inf, weights = 1) {
  upper <- rep_len(upper, length(x))
  tables <- matrix(0, 0, 1)
  left <- a %*% c(x)
  for (cell in seq_along(x)) {
    counts <- 0:min(upper[cell], sum(x))
    from <- rep(seq_len(ncol(tables)), each = length(counts))
    counts <- rep_len(counts, length(from))
    left <- left[, from, drop = FALSE] - outer(a[, cell], counts)
    is_done <- rowSums(a[, -seq_len(cell), drop = FALSE]) == 0
    keep <- colSums(left < 0 | (is_done & left != 0)) == 0
    tables <- rbind(tables[, from[keep], drop = FALSE], counts[keep])
    left <- left[, keep, drop = FALSE]
  }
  log_weight <- colSums(tables * log(weights) - lfactorial(tables))
  weight <- exp(log_weight - max(log_weight))
  list(tables = tables, probability = weight / sum(weight))
}

two_way_fiber <- function(x) brute_fiber(x, margin_rows(dim(x), list(1, 2)))

# The Poisson fit, whose boundary cells come out below 1e-9.
brute_fit <- function(x, a, allowed = TRUE, weights = 1) {
  allowed <- rep_len(allowed, length(x))
  design <- t(a)[allowed, , drop = FALSE]
  basis <- qr(design)
  fit <- suppressWarnings(stats::glm.fit(
    design[, basis$pivot[seq_len(basis$rank)], drop = FALSE], c(x)[allowed],
    offset = log(rep_len(weights, length(x)))[allowed], family = stats::poisson(),
    control = list(epsilon = 1e-13, maxit = 60)
  ))
  replace(numeric(length(x)), allowed, ifelse(fit$fitted.values < 1e-9, 0, fit$fitted.values))
}

brute_deviance <- function(x, fit) {
  2 * sum((x * log(x / fit))[x > 0])
}

# The p-values of Pearson's statistic, the deviance and the probability.
brute_p <- function(x, fiber, fit) {
  is_data <- colSums(fiber$tables != c(x)) == 0
  values <- list(
    colSums(((fiber$tables - fit)^2 / fit)[fit > 0, , drop = FALSE]),
    apply(fiber$tables, 2, brute_deviance, fit), -log(fiber$probability)
  )
  vapply(values, function(value) sum(fiber$probability[value >= value[is_data] - 1e-7]), 1)
}

all_statistics <- c("pearson", "deviance", "probability")
no_three_way <- list(1:2, c(1, 3), 2:3)

random_table <- function(dim, total, allowed = TRUE) {
  array(stats::rmultinom(1, total, stats::runif(prod(dim), 0.3) * allowed), dim)
}

table_keys <- function(tables) {
  vapply(tables, paste, "", collapse = " ")
}

# Nearly independent draws must all lie in the fiber, and pass a chi-squared test that a correct
# sampler fails once in 100,000 times.
expect_fiber_frequencies <- function(draws, fiber) {
  found <- match(table_keys(draws), table_keys(asplit(fiber$tables, 2)))
  expect_false(anyNA(found))
  expected <- length(draws) * fiber$probability
  group <- ifelse(expected < 5, which.max(expected), seq_along(expected))
  observed <- rowsum(tabulate(found, length(expected)), group)
  expected <- rowsum(expected, group)
  expect_gt(length(expected), 1)
  limit <- stats::qchisq(1e-5, length(expected) - 1, lower.tail = FALSE)
  expect_lt(sum((observed - expected)^2 / expected), limit)
}

expect_within_error <- function(test, truth) {
  rows <- tidy(test)
  expect_lt(max(abs(rows$p.value - truth) / rows$p.std.error), 4.5)
}

# Moves on 2 x 2 x 2 subtables cannot leave this table.
stuck_table <- function() {
  counts <- c(1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 2, 0, 2, 0, 1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 0, 1)
  array(counts, rep(3, 3))
}

job_table <- function() {
  matrix(c(1, 2, 1, 0, 3, 3, 6, 1, 10, 10, 14, 9, 6, 7, 12, 11), 4)
}
