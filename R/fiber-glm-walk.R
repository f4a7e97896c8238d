# A regression's fiber as a walker for R/fiber-tilts.R.

# The steps, some three seconds of them, that "auto" gives a walk if an approximation is at hand.
glm_auto_steps <- 3e7

# A response is expected to vary on the fiber if the ordinary fit gives it this much variance.
glm_least_variance <- 0.05

# An ordinary estimate that changes the log odds by more than this has run off to infinity.
glm_largest_effect <- 20

# The linear program takes seconds at this many patterns.
glm_max_proof_patterns <- 3000

# The first spacing of draws, which changes most responses.
glm_thin <- function(fiber) {
  max(8, length(fiber$events) %/% 2)
}

glm_allowance <- function(control, has_fallback) {
  min(control$max_steps, if (has_fallback) glm_auto_steps)
}

# `fit` is an ordinary fit, whose variances set the lengths of steps.
glm_walker <- function(fiber, fit, control, has_fallback) {
  core <- function(binding, ...) {
    run_core(binding, ...,
      threads = control$threads, progress = control$progress, call = control$call
    )
  }
  pointer <- core(cpp_glm_walker, fiber, fit$variance)
  should_vary <- fit$variance * (1 - fit$leverage) > glm_least_variance
  move <- function(states, tilts, draws, thin) {
    run <- core(cpp_glm_walk, pointer, unlist(states), tilts, draws, thin, draw_seed())
    states[] <- asplit(matrix(run$responses, ncol = length(states)), 2)
    gaps <- array(glm_merge_ties(run$gaps, fiber), c(draws, dim(states), ncol(fiber$targets)))
    is_stuck <- any(should_vary & run$has_varied < ncol(states) / 2)
    list(states = states, gaps = gaps, is_stuck = is_stuck)
  }
  proofs <- c(NA, NA)
  is_extreme <- function(side) {
    if (is.na(proofs[(3 + side) / 2])) {
      proofs[(3 + side) / 2] <<- glm_is_extreme(fiber, side)
    }
    proofs[(3 + side) / 2]
  }
  new_walker(fiber$events, move, glm_thin(fiber), max(fiber$targets), control,
    is_extreme = is_extreme, has_fallback = has_fallback,
    allowance = glm_allowance(control, has_fallback)
  )
}

# Whether a walk is worth setting up. One that has no fallback always is.
glm_may_walk <- function(fiber, control, has_fallback) {
  !has_fallback ||
    tilts_forecast(glm_thin(fiber), control$precision) <= glm_allowance(control, has_fallback)
}

# Whether the statistic takes one value over the whole fiber.
glm_is_fixed <- function(walker) {
  all(tilts_run_pilot(walker, 0)$gaps == 0) && walker$is_extreme(-1) && walker$is_extreme(1)
}

# NULL if it `has_fallback` and is not expected to succeed.
glm_walk_coefficient <- function(fiber, control, has_fallback) {
  if (!glm_may_walk(fiber, control, has_fallback)) {
    return(NULL)
  }
  fit <- glm_ordinary_fit(fiber, cbind(fiber$nuisance, fiber$targets))
  walker <- glm_walker(fiber, fit, control, has_fallback)
  if (glm_is_fixed(walker)) {
    return(coefficient_found(NULL, "walk", control))
  }
  # The data are typical of the walk at the ordinary estimate.
  start <- unname(utils::tail(fit$coefficients, 1))
  start <- if (isTRUE(abs(start) * walker$scale < glm_largest_effect)) start else 0
  first <- tilts_tune(walker, tilts_run_pilot(walker, start))
  if (has_fallback && !tilts_is_affordable(walker)) {
    return(NULL)
  }
  found <- tilts_coefficient(walker, first)
  found$trouble <- found$trouble %||% if (found$is_unproven) "extreme"
  found
}

# Whether the real relaxation of the fiber shows that no gap has the sign `side`.
glm_is_extreme <- function(fiber, side) {
  size <- length(fiber$events)
  if (size > glm_max_proof_patterns) {
    return(FALSE)
  }
  sums <- sweep(fiber$nuisance, 2, pmax(apply(fiber$nuisance, 2, max), 1), "/")
  stratum <- match(fiber$stratum, unique(fiber$stratum))
  rows <- seq_len(size)
  entries <- rbind(
    cbind(rows, rows, 1), cbind(size + stratum, rows, 1),
    cbind(size + max(stratum) + c(col(sums)), c(row(sums)), c(sums))
  )
  totals <- c(fiber$most, rowsum(fiber$events, stratum), fiber$events %*% sums)
  span <- max(fiber$targets)
  target <- side * fiber$targets[, 1] / span
  best <- lpSolve::lp("max", target,
    const.dir = ifelse(seq_along(totals) <= size, "<=", "="), const.rhs = totals,
    dense.const = entries, timeout = as.integer(ceiling(min(max(time_left(), 1), 1e6)))
  )
  best$status == 0 && (best$objval - sum(target * fiber$events)) * span < fiber$slack + 0.999
}
