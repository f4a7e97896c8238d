# Monte Carlo error, effective sample size, R-hat and stopping, for every sampler in the package.
#
# Draws come in one of two forms. *Values* are a matrix with a row per draw and a column per
# quantity. *Batches* summarise a run that is too long to keep: a list with an element per chain,
# which has the `size` of each batch of consecutive draws, and the matrices `mean` and `squares`
# with a row per quantity and a column per batch. src/fiber/batches.h makes them.

# Chains agree when every split R-hat is below this, which is the usual limit.
max_rhat <- 1.05

# Few enough that a batch outlasts the memory of a chain that has converged.
batches_per_chain <- 8

# Lags are counted in this many stretches of a chain, which bounds the work on a long run.
stretches_per_chain <- 64

chains_disagree <- function(rhat) {
  any(rhat > max_rhat, na.rm = TRUE)
}

# How many times as long a run must be for its chains to agree.
rhat_shortfall <- function(rhat) {
  (rhat^2 - 1) / (max_rhat^2 - 1)
}

# The factor by which to lengthen a run that seems `shortfall` times too short. The estimate is
# noisy, so it is padded, and capped at `most`. Falling short again costs more when the run
# `restarts` than when it goes on.
run_growth <- function(shortfall, most, restarts = FALSE) {
  min(if (restarts) max(1.3 * shortfall, 2) else max(1.1 * shortfall, 1.25), most)
}

# The standard error of each mean of `values`, from the spread between the totals of each `group`.
grouped_std_error <- function(values, group) {
  totals <- rowsum(centre_columns(values), group)
  sqrt(colSums(totals^2) * nrow(totals) / max(nrow(totals) - 1, 1)) / NROW(values)
}

centre_columns <- function(values) {
  values <- as.matrix(values)
  values - rep(colMeans(values), each = nrow(values))
}

# The standard error of each mean of `values`: the largest of those from single draws, from batches
# and from whole chains. `chain` gives each draw's chain, and is NULL for independent draws.
draws_std_error <- function(values, chain = NULL) {
  independent <- sqrt(colSums(centre_columns(values)^2)) / NROW(values)
  Reduce(pmax, lapply(draws_groupings(chain), grouped_std_error, values = values), independent)
}

# Each draw's chain and its batch, numbered from 1; nothing for independent draws.
draws_groupings <- function(chain) {
  if (is.null(chain)) {
    return(list())
  }
  sizes <- rle(chain)$lengths
  chain <- rep(seq_along(sizes), sizes)
  within <- (batches_per_chain * (sequence(sizes) - 1)) %/% rep(sizes, sizes)
  batch <- within + batches_per_chain * chain
  list(chain, match(batch, unique(batch)))
}

# The effective sample size of one quantity, from the spread between half chains, which suits many
# short chains. `draws` has an even number of rows and a column per chain. NA if it is constant.
halves_ess <- function(draws) {
  spread <- stats::var(c(draws))
  half <- ceiling(seq_along(draws) / (nrow(draws) / 2))
  if (spread == 0) NA else min(length(draws), spread / grouped_std_error(c(draws), half)^2)
}

# The variance of the sum of each row of `residuals(chain)` over all chains, by the initial
# positive sequence of Geyer (1992) on stretches of each chain. The residuals are centred
# on the mean of all chains, so chains that disagree raise it.
batches_sum_variance <- function(chains, residuals) {
  parts <- lapply(chains, function(chain) {
    group <- ceiling(stretches_per_chain * (cumsum(chain$size) - chain$size / 2) / sum(chain$size))
    rowsum(t(residuals(chain)), group, reorder = FALSE)
  })
  product <- function(lag, columns) {
    Reduce(`+`, lapply(parts, function(part) {
      at <- seq_len(max(0, nrow(part) - lag))
      colSums(part[at, columns, drop = FALSE] * part[at + lag, columns, drop = FALSE])
    }))
  }
  squares <- product(0, TRUE)
  variance <- squares + 2 * product(1, TRUE)
  open <- which(is.finite(squares))
  lag <- 2
  while (length(open) > 0) {
    pair <- product(lag, open) + product(lag + 1, open)
    open <- open[pair > 0]
    variance[open] <- variance[open] + 2 * pair[pair > 0]
    lag <- lag + 2
  }
  unname(ifelse(is.finite(squares), pmax(variance, squares), NA_real_))
}

# For each quantity, its `mean` and `sd`, the effective sample size of the mean, and its split
# R-hat (Gelman and others 2013, section 11.4). The last two are NA when it is constant or infinite.
batches_summary <- function(chains) {
  field <- function(name) do.call(cbind, lapply(chains, `[[`, name))
  size <- unlist(lapply(chains, `[[`, "size"))
  half <- unlist(lapply(seq_along(chains), function(i) {
    2 * i + (cumsum(chains[[i]]$size) > sum(chains[[i]]$size) / 2)
  }))
  draws <- sum(size)
  centre <- colSums(t(field("mean")) * size) / draws
  offsets <- t(field("mean") - centre)
  total <- colSums(size * offsets^2) + rowSums(field("squares"))
  between <- colSums(rowsum(size * offsets, half)^2 / c(rowsum(size, half)))
  halves <- length(unique(half))
  unbiased <- between * halves / max(halves - 1, 1)
  variance <- batches_sum_variance(chains, function(chain) {
    (chain$mean - centre) * rep(chain$size, each = length(centre))
  })
  sd <- sqrt(total / draws)
  varies <- (sd > 1e-13 * abs(centre) + 1e-12) %in% TRUE
  list(
    mean = centre, sd = sd, ess = ifelse(varies, draws * pmin(1, total / variance), NA_real_),
    rhat = ifelse(varies, sqrt(1 + unbiased / pmax(total - between, 0)), NA_real_)
  )
}
