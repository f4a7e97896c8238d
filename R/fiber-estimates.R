# P-values, their errors and the diagnostics of chains, from batches of draws. `chains` is a list
# of what src/fiber/tally.h calls Batches; its matrices have a row per statistic.

# Sums each chain's batches into at most 64 groups of nearly equal size.
fiber_groups <- function(chains) {
  lapply(chains, function(chain) {
    group <- ceiling(64 * (cumsum(chain$size) - chain$size / 2) / sum(chain$size))
    function(values) c(rowsum(values, group, reorder = FALSE))
  })
}

# The variance of the sum of all `residuals`, a list with a series for each chain, by the initial
# positive sequence of Geyer (1992). They are centred on the mean of all chains, so chains that
# disagree raise it.
fiber_sum_variance <- function(residuals) {
  longest <- max(lengths(residuals))
  series <- unlist(lapply(residuals, function(chain) c(chain, numeric(longest))))
  product <- function(lag) sum(series[seq_len(length(series) - lag)] * utils::tail(series, -lag))
  squares <- sum(series^2)
  if (!is.finite(squares)) {
    return(NA_real_)
  }
  variance <- squares + 2 * product(1)
  lag <- 2
  while (lag < longest && (pair <- product(lag) + product(lag + 1)) > 0) {
    variance <- variance + 2 * pair
    lag <- lag + 2
  }
  max(variance, squares)
}

# For each statistic, the effective sample size of its mean and its split R-hat (Gelman and others
# 2013, section 11.4). Both are NA when it is constant or infinite.
fiber_mixing <- function(chains) {
  groups <- fiber_groups(chains)
  size <- unlist(lapply(chains, `[[`, "size"))
  half <- unlist(lapply(seq_along(chains), function(i) {
    2 * i + (cumsum(chains[[i]]$size) > sum(chains[[i]]$size) / 2)
  }))
  found <- vapply(seq_len(nrow(chains[[1]]$mean)), function(row) {
    means <- unlist(lapply(chains, function(chain) chain$mean[row, ]))
    centre <- sum(size * means) / sum(size)
    total <- sum(size * (means - centre)^2, unlist(lapply(chains, function(x) x$squares[row, ])))
    if (!isTRUE(sqrt(total / sum(size)) > 1e-10 * abs(centre) + 1e-12)) {
      return(c(NA_real_, NA_real_))
    }
    residuals <- Map(function(x, group) group(x$size * (x$mean[row, ] - centre)), chains, groups)
    between <- sum(rowsum(size * (means - centre), half)^2 / rowsum(size, half))
    ess <- sum(size) * min(1, total / fiber_sum_variance(residuals))
    c(ess, sqrt(total / max(total - between, 0)))
  }, numeric(2))
  list(ess = found[1, ], rhat = found[2, ])
}

# A row for each statistic. `margin` is how far the share of exceedances is from 0 and from 1.
fiber_estimates <- function(chains, alternative, is_walk) {
  draws <- sum(vapply(chains, function(chain) sum(chain$size), 1))
  total <- function(tail) Reduce(`+`, lapply(chains, function(chain) rowSums(chain[[tail]])))
  greater <- total("greater")
  less <- total("less")
  is_upper <- alternative == "greater" | (alternative == "two.sided" & greater <= less)
  hits <- ifelse(is_upper, greater, less)
  share <- hits / draws
  mixing <- list(ess = rep(draws, length(hits)), rhat = rep(NA_real_, length(hits)))
  size <- mixing$ess
  if (is_walk) {
    mixing <- fiber_mixing(chains)
    size <- fiber_tail_size(chains, ifelse(is_upper, "greater", "less"), share, draws, mixing$ess)
  }
  sides <- if (alternative == "two.sided") 2 else 1
  p <- (hits + 1) / (draws + 1)
  # Shrinking the share keeps the error positive when no draw, or every draw, is in the tail.
  shrunk <- (share * size + 1) / (size + 2)
  # The interval of Clopper and Pearson (1934), at the effective number of draws.
  low <- stats::qbeta(0.025, share * size, (1 - share) * size + 1)
  high <- stats::qbeta(0.975, share * size + 1, (1 - share) * size)
  tibble::new_tibble(list(
    p.value = pmin(1, sides * p), p.std.error = sides * sqrt(shrunk * (1 - shrunk) / size),
    p.conf.low = pmin(1, sides * low), p.conf.high = pmin(1, sides * pmax(high, p)),
    margin = sides * pmin(share, 1 - share), ess = mixing$ess, rhat = mixing$rhat,
    constant = greater == draws & less == draws & draws >= 100, unseen = hits == 0
  ), nrow = length(hits))
}

# How many independent draws would estimate each tail's `share` as well as the chains do.
fiber_tail_size <- function(chains, tails, share, draws, ess) {
  groups <- fiber_groups(chains)
  variance <- vapply(seq_along(share), function(row) {
    residuals <- function(chain, group) group(chain[[tails[row]]][row, ] - share[row] * chain$size)
    fiber_sum_variance(Map(residuals, chains, groups))
  }, 1)
  size <- pmin(draws, draws^2 * share * (1 - share) / variance, na.rm = TRUE)
  # A few visits to the tail say little about how long a visit lasts.
  is_rare <- size * pmin(share, 1 - share) < 10
  ifelse(is_rare, pmin(size, ess, na.rm = TRUE), size)
}
