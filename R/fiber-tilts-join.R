# Joins the draws of a ladder of tilts into one law. R/fiber-tilts.R has the terms.

# A bin then spans so little of a rung's spread that the tilt hardly varies within it.
tilts_bins_per_rung <- 40

# A sampled p-value's error is at most this share of it.
tilts_relative_precision <- 0.1

# The values that a round's draws give, with their errors by the jackknife over chains. `is_cut`
# says, for each side, whether the ladder stops short of the null hypothesis there.
tilts_judge <- function(gaps, tilts, walker, is_cut) {
  control <- walker$control
  means <- apply(gaps, 2, mean)
  bins <- tilts_bins(gaps, length(tilts), tilts_chains)
  join <- tilts_joiner(bins, tilts, means, walker$restraint)
  # Leaving out the gaps beyond the outer rung's mean can only raise the p-value.
  ends <- ifelse(is_cut, range(means), c(-Inf, Inf))
  infer <- function(counts, start = numeric(3)) {
    law <- join(counts)
    values <- coefficient_values(coefficient_tails(law), control, start)
    if (any(is_cut)) {
      inner <- lapply(law, `[`, law$gap >= ends[1] & law$gap <= ends[2])
      values[4] <- coefficient_values(coefficient_tails(inner), control, values)[4]
    }
    values
  }
  counts <- rowSums(bins$counts)
  values <- infer(counts)
  has <- c(any(bins$gap < 0), any(bins$gap > 0))
  if (anyNA(values)) {
    return(list(values = values, errors = values, excess = 0, has = has))
  }
  without <- apply(bins$counts, 2, function(own) infer(counts - own, values))
  errors <- apply(without, 1, tilts_jackknife)
  spread <- stats::sd(gaps[, which.min(abs(means)), , ])
  excess <- errors / tilts_allowed_errors(values[4], spread, walker)
  is_bound <- any(is_cut) && values[4] < 1 / 2
  if (is_bound) {
    relative_error <- errors[4] / max(values[4], fiber_least_p)
    values[4] <- min(1, values[4] * exp(stats::qt(0.975, tilts_chains - 1) * relative_error))
    errors[4] <- excess[4] <- NA
  }
  list(
    values = values, errors = errors, excess = max(excess, na.rm = TRUE), has = has,
    is_bound = is_bound
  )
}

# The standard error from the values that leave out one chain each. They are scaled first, since
# the squares of a tiny p-value would underflow.
tilts_jackknife <- function(values) {
  if (isTRUE(all(values == values[1]))) {
    return(0)
  }
  size <- max(abs(values))
  error <- stats::sd(values / size) * size * (tilts_chains - 1) / sqrt(tilts_chains)
  if (is.na(error)) Inf else error
}

# The estimate's variance is one over that of the gaps near the data, less what the restraint adds.
# Where that is less than the restraint's own share it is not known well, and that share stands in.
tilts_allowed_errors <- function(p, spread, walker) {
  precision <- walker$control$precision
  variance <- 1 / max(spread^2, (1e-3 / walker$scale)^2)
  c(
    rep(precision * sqrt(max(variance - walker$stiffness, variance / 4)), 3),
    min(precision / 2, max(p, fiber_least_p) * tilts_relative_precision)
  )
}

tilts_pilot_law <- function(pilots, walker) {
  gaps <- lapply(pilots, `[[`, "gaps")
  bins <- tilts_bins(unlist(gaps), length(pilots), 1)
  tilts <- vapply(pilots, `[[`, 1, "tilt")
  tilts_joiner(bins, tilts, vapply(gaps, mean, 1), walker$restraint)(c(bins$counts))
}

# Each bin's mean `gap`, and its `counts` in a column for each of the `chains`. No bin mixes signs.
# Each distinct gap has a bin if there are few, and otherwise the bins hold about equal counts.
tilts_bins <- function(gaps, rungs, chains) {
  most <- tilts_bins_per_rung * rungs
  distinct <- sort(unique(c(gaps)))
  place <- match(gaps, distinct)
  sizes <- tabulate(place)
  bin <- if (length(sizes) <= most) seq_along(sizes) else ceiling(cumsum(sizes) / sum(sizes) * most)
  bin <- cumsum(c(TRUE, diff(bin) != 0 | diff(sign(distinct)) != 0))
  chain <- rep(seq_len(chains), each = length(gaps) / chains)
  list(
    gap = c(rowsum(sizes * distinct, bin) / rowsum(sizes, bin)),
    counts = matrix(tabulate(bin[place] + max(bin) * (chain - 1), max(bin) * chains), max(bin))
  )
}

# A function from the bins' counts to their law. With equally many draws at each tilt, a bin's
# weight is its count over the sum of exp(tilt * gap) / Z(tilt), and each Z is in turn a sum of
# those weights (Geyer 1994). Newton's method solves for the logs of Z. It starts from the last
# solution, and at first from the integral of the rungs' `means`, which are the slopes of log Z.
tilts_joiner <- function(bins, tilts, means, restraint) {
  rungs <- length(tilts)
  exponents <- outer(bins$gap, tilts)
  restrained <- restraint(bins$gap)
  log_z <- cumsum(c(0, diff(tilts) * (means[-1] + means[-rungs]) / 2))
  function(counts) {
    for (iteration in 1:200) {
      logs <- exponents - rep(log_z, each = length(counts))
      top <- logs[cbind(seq_along(counts), max.col(logs, "first"))]
      shares <- exp(logs - top)
      totals <- rowSums(shares)
      shares <- shares / totals
      expected <- colSums(counts * shares)
      # The ridge fixes the constant that all the logs could share.
      curvature <- diag(expected + 1e-8 * sum(counts), rungs) - crossprod(sqrt(counts) * shares)
      step <- solve(curvature, expected - sum(counts) / rungs)
      if (max(abs(step)) < 1e-6) break
      log_z <<- log_z + step / max(1, abs(step))
    }
    seen <- counts > 0
    list(gap = bins$gap[seen], log_weight = (log(counts / totals) - top + restrained)[seen])
  }
}
