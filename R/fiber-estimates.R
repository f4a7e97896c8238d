# P-values, their errors and the diagnostics of chains, from batches of draws. `chains` is a list
# of what src/fiber/batches.h calls Batches; its matrices have a row per statistic.

# A row for each statistic. Beside the columns of tidy(), `margin` is how far the share of
# exceedances is from 0 and from 1; `sign` is 1 for the upper tail and -1 for the lower; and
# `greater` and `less` are the shares of the tails with their ties.
fiber_estimates <- function(chains, alternative, is_walk) {
  draws <- sum(vapply(chains, function(chain) sum(chain$size), 1))
  total <- function(tail) Reduce(`+`, lapply(chains, function(chain) rowSums(chain[[tail]])))
  greater <- total("greater")
  less <- total("less")
  is_upper <- alternative == "greater" | (alternative == "two.sided" & greater <= less)
  hits <- ifelse(is_upper, greater, less)
  share <- hits / draws
  mixing <- batches_summary(chains)
  if (is_walk) {
    size <- fiber_tail_size(chains, is_upper, share, draws, mixing$ess)
  } else {
    mixing[c("ess", "rhat")] <- list(draws, NA_real_)
    size <- draws
  }
  sides <- 1 + (alternative == "two.sided")
  p <- (hits + 1) / (draws + 1)
  # The data count as one more tie.
  mid <- p - (greater + less - draws + (hits > 0)) / (2 * (draws + 1))
  # Shrinking the share keeps the error positive when no draw, or every draw, is in the tail.
  shrunk <- (share * size + 1) / (size + 2)
  # The interval of Clopper and Pearson (1934), at the effective number of draws.
  low <- stats::qbeta(0.025, share * size, (1 - share) * size + 1)
  high <- stats::qbeta(0.975, share * size + 1, (1 - share) * size)
  constant <- greater == draws & less == draws
  fiber_frame(length(hits), list(
    p.value = pmin(1, sides * p), p.std.error = sides * sqrt(shrunk * (1 - shrunk) / size),
    p.conf.low = pmin(1, sides * low), p.conf.high = pmin(1, sides * pmax(high, p)),
    p.mid = pmin(1, sides * mid), p.is.bound = hits == 0, null.mean = mixing$mean,
    null.sd = ifelse(constant, 0, mixing$sd),
    null.std.error = ifelse(constant, 0, mixing$sd / sqrt(mixing$ess)),
    margin = sides * pmin(share, 1 - share), ess = mixing$ess, rhat = mixing$rhat,
    constant = constant & draws >= 100, sign = ifelse(is_upper, 1, -1),
    greater = greater / draws, less = less / draws
  ))
}

# How many independent draws would estimate each tail's `share` as well as the chains do.
fiber_tail_size <- function(chains, is_upper, share, draws, ess) {
  variance <- batches_sum_variance(chains, function(chain) {
    chain$greater * is_upper + chain$less * (1 - is_upper) - outer(share, chain$size)
  })
  size <- pmin(draws, draws^2 * share * (1 - share) / variance, na.rm = TRUE)
  # A few visits to the tail say little about how long a visit lasts.
  is_rare <- size * pmin(share, 1 - share) < 10
  ifelse(is_rare, pmin(size, ess, na.rm = TRUE), size)
}
