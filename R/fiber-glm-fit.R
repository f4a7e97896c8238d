# The ordinary fit of a regression, and what it shows of separation.

# A response whose fitted variance is below this is determined: the fit has separated it.
glm_separated_variance <- 1e-8

# Newton's method makes at most this many steps, and each moves a log odds by at most `stride`.
glm_fit_steps <- list(count = 100, stride = 3)

# The ordinary fit of the strata and the columns of `design`, taken towards its limit if it has no
# maximum. It depends on the responses only through their sums. `residuals()` gives what a weighted
# regression on the model leaves of further columns.
glm_ordinary_fit <- function(fiber, design) {
  stratum <- match(fiber$stratum, unique(fiber$stratum))
  by_stratum <- function(x) rowsum(x, stratum)[stratum, , drop = !is.matrix(x)]
  is_poisson <- fiber$trials[1] == Inf
  size <- if (is_poisson) exp(fiber$offset) else fiber$trials
  rate <- (by_stratum(fiber$events) + 1e-12) / by_stratum(size)
  eta <- fiber$offset + if (is_poisson) log(rate) else stats::qlogis(pmin(rate, 1 - 1e-12))
  coefficients <- numeric(ncol(design))
  for (iteration in seq_len(glm_fit_steps$count)) {
    mean <- if (is_poisson) exp(eta) else size * stats::plogis(eta)
    variance <- pmax(if (is_poisson) mean else mean * stats::plogis(-eta), 1e-12)
    centre <- function(x) sqrt(variance) * (x - by_stratum(variance * x) / by_stratum(variance))
    decomposition <- qr(centre(design))
    working <- (fiber$events - mean) / variance
    step <- working - qr.resid(decomposition, centre(working)) / sqrt(variance)
    is_open <- variance > 1e-11
    if (max(abs(step) * sqrt(variance) * is_open) < 1e-10) break
    if (clock$is_strict) check_time_limit(NULL)
    # Responses that are separated already may run further off as fast as they like.
    is_damped <- variance > glm_separated_variance | step * eta < 0
    damping <- min(1, glm_fit_steps$stride / max(abs(step[is_damped]), 0))
    eta <- eta + damping * step
    coefficients <- coefficients + damping * qr.coef(decomposition, centre(working))
  }
  basis <- qr.Q(decomposition)[, seq_len(decomposition$rank), drop = FALSE]
  list(
    mean = mean, variance = variance, coefficients = coefficients,
    leverage = rowSums(basis^2) + variance / by_stratum(variance),
    residuals = function(x) qr.resid(decomposition, centre(x))
  )
}

# The columns of `design` that the strata and the columns before them determine.
glm_aliased <- function(design, stratum) {
  within <- design - design[match(stratum, stratum), , drop = FALSE]
  decomposition <- qr(within, tol = 1e-6)
  decomposition$pivot[seq_len(ncol(design)) > decomposition$rank]
}

# The fiber without the responses that the nuisance terms separate, which are the same in all its
# members, and without the columns that are then redundant.
glm_free_part <- function(fiber) {
  is_free <- glm_ordinary_fit(fiber, fiber$nuisance)$variance > glm_separated_variance
  vectors <- c("stratum", "events", "trials", "offset", "most")
  fiber[vectors] <- lapply(fiber[vectors], `[`, is_free)
  fiber$most <- pmin(fiber$most, sum(fiber$events))
  design <- cbind(fiber$nuisance, fiber$targets)[is_free, , drop = FALSE]
  columns <- if (any(is_free)) setdiff(seq_len(ncol(design)), glm_aliased(design, fiber$stratum))
  is_target <- columns > ncol(fiber$nuisance)
  fiber$nuisance <- design[, columns[!is_target], drop = FALSE]
  fiber$targets <- design[, columns[is_target], drop = FALSE]
  fiber
}

# Whether all the terms together predict every response.
glm_is_separated <- function(fiber) {
  fit <- glm_ordinary_fit(fiber, cbind(fiber$nuisance, fiber$targets))
  free <- fiber$stratum[fit$variance > glm_separated_variance]
  # A Poisson count that is alone in its stratum is fixed by the total.
  if (fiber$trials[1] == Inf) !anyDuplicated(free) else length(free) == 0
}
