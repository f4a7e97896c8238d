# A coefficient by the double saddlepoint approximation (Skovgaard 1987; Davison 1988), which needs
# only fits of the regression. The tail of the statistic beyond a value t is that of the standard
# normal beyond r* = r + log(u / r) / r. Here r is the signed root of the likelihood ratio for data
# whose statistic is t, and u is their Wald statistic, adjusted for the other coefficients.

# Newton's method stops when a step would gain less log likelihood than this, and gives up on a
# maximum after this many steps.
glm_newton <- list(gain = 1e-14, steps = 60)

# r* is 0 / 0 at the maximum, so within this many standard errors of it, it is interpolated.
glm_saddlepoint_blur <- 0.05

# Beyond this r the tail is below 1e-300, and the fit that u needs may have underflowed.
glm_largest_root <- 40

# The approximation's error grows with the number of coefficients that are maximised out. It is
# not used with fewer observations than this for each.
glm_least_observations_each <- 4

# The tails, as coefficient_tails() describes them; NULL if the approximation does not apply.
glm_saddlepoint <- function(fiber, control) {
  fiber <- glm_approximable_part(fiber)
  if (is.null(fiber)) {
    return(NULL)
  }
  likelihood <- glm_likelihood(fiber, control)
  # Skovgaard's second continuity correction cuts halfway between the values of the statistic.
  cuts <- lapply(c(-1, 1) / 2, glm_normal_deviate, likelihood = likelihood, fiber = fiber)
  has <- !vapply(cuts, is.null, NA)
  if (!any(has)) {
    return(NULL)
  }
  near <- cuts[has][[1]]
  # The log probability of the gaps on one `side` of a cut.
  beyond <- function(cut, b, side) {
    if (!has[cut]) {
      return(if (side == c(1, -1)[cut]) 0 else -Inf)
    }
    stats::pnorm(side * cuts[[cut]]$deviate(b), lower.tail = FALSE, log.p = TRUE)
  }
  list(
    has = has, step = near$error,
    log_tail = function(b, side, share) {
      log_sum_exp(c(
        log(share) + beyond((3 - side) / 2, b, side),
        if (share < 1) log1p(-share) + beyond((3 + side) / 2, b, side)
      ))
    },
    maximum = function(start) glm_adjusted_maximum(likelihood, near)
  )
}

# The part of the fiber that can vary, or NULL if that is too little to approximate.
glm_approximable_part <- function(fiber) {
  fiber <- glm_free_part(fiber)
  observations <- sum(if (all(fiber$trials == Inf)) fiber$events else fiber$trials)
  is_crowded <- observations < glm_least_observations_each * ncol(fiber$nuisance)
  if (ncol(fiber$targets) > 0 && !is_crowded && !glm_is_separated(fiber)) fiber
}

# A function from the coefficients to the list that src/fiber/glm/likelihood.h describes.
glm_likelihood <- function(fiber, control) {
  function(coefficients) {
    check_time_limit(control$call)
    found <- call_core(cpp_glm_likelihood, fiber, coefficients, call = control$call)
    dim(found$information) <- rep(length(coefficients), 2)
    c(found, list(coefficients = coefficients))
  }
}

# Maximises the likelihood over the coefficients `free`, as if the last statistic were `shift`
# larger. It returns the likelihood's list there, with `log_determinant`, that of the information on
# all that was maximised out, and `is_converged`.
glm_maximise <- function(likelihood, start, free, shift = 0) {
  last <- length(start)
  evaluate <- function(coefficients) {
    at <- likelihood(coefficients)
    at$value <- at$value + shift * coefficients[last]
    at$score[last] <- at$score[last] + shift
    at
  }
  at <- evaluate(start)
  for (iteration in seq_len(glm_newton$steps)) {
    solved <- glm_solve(at$information[free, free, drop = FALSE], at$score[free])
    at$log_determinant <- solved$log_determinant + at$log_intercept_information
    gain <- sum(solved$x * at$score[free]) / 2
    at$is_converged <- isTRUE(gain < glm_newton$gain * (1 + abs(at$value)))
    better <- if (!at$is_converged) glm_line_search(evaluate, at, free, solved$x, gain)
    if (is.null(better) || iteration == glm_newton$steps) {
      return(at)
    }
    at <- better
  }
}

# The first of ever shorter steps that raises the likelihood, or NULL. A step that promises a large
# `gain` is shortened at once, since the likelihood is not quadratic so far away.
glm_line_search <- function(evaluate, at, free, step, gain) {
  for (share in min(1, (1 + abs(at$value)) / gain) / 4^(0:20)) {
    if (!all(is.finite(share * step))) break
    tried <- evaluate(replace(at$coefficients, free, at$coefficients[free] + share * step))
    if (isTRUE(tried$value > at$value)) {
      return(tried)
    }
  }
  NULL
}

# The solution `x` of a positive definite system, and the log of its determinant. Columns differ
# in scale by millions, so the matrix is first scaled to a unit diagonal.
glm_solve <- function(matrix, right) {
  if (length(matrix) == 0) {
    return(list(x = numeric(), log_determinant = 0))
  }
  scale <- sqrt(diag(matrix))
  ridged <- matrix / outer(scale, scale) + diag(1e-13, length(scale))
  root <- tryCatch(chol(ridged), error = function(error) NULL)
  if (is.null(root)) {
    return(list(x = right * NA, log_determinant = NA_real_))
  }
  list(
    x = backsolve(root, backsolve(root, right / scale, transpose = TRUE)) / scale,
    log_determinant = 2 * sum(log(diag(root) * scale))
  )
}

# A function from the last coefficient to the fit of the others, which starts from the nearest of
# the fits so far. `whole` is the fit of all.
glm_profile <- function(likelihood, whole, shift) {
  last <- length(whole$coefficients)
  known <- list(whole$coefficients)
  function(b) {
    nearest <- known[[which.min(abs(vapply(known, `[`, 1, last) - b))]]
    fit <- glm_maximise(likelihood, replace(nearest, last, b), seq_len(last - 1), shift)
    if (fit$is_converged) {
      known <<- c(known, list(fit$coefficients))
    }
    fit
  }
}

# For the cut at the gap `shift`: the fit of the `whole` model to data that lay there, its
# `estimate` and standard `error`, and r* as a function of b. NULL if no data lie beyond the cut.
glm_normal_deviate <- function(shift, likelihood, fiber) {
  last <- ncol(fiber$nuisance) + 1
  whole <- glm_maximise(likelihood, numeric(last), seq_len(last), shift)
  if (!whole$is_converged) {
    return(NULL)
  }
  estimate <- whole$coefficients[last]
  error <- sqrt(glm_solve(whole$information, +(seq_len(last) == last))$x[last])
  profile <- glm_profile(likelihood, whole, shift)
  r_star <- function(b) {
    fit <- profile(b)
    r <- sign(estimate - b) * sqrt(2 * max(whole$value - fit$value, 0))
    # The log of 2 sinh(distance / 2), which is the lattice's form of the distance.
    distance <- abs(estimate - b)
    log_u <- distance / 2 + log(-expm1(-distance)) +
      (whole$log_determinant - fit$log_determinant) / 2
    adjustment <- (log_u - log(abs(r))) / r
    if (abs(r) < glm_largest_root && is.finite(adjustment)) r + adjustment else r
  }
  ends <- estimate + c(-1, 1) * glm_saddlepoint_blur * error
  list(whole = whole, estimate = estimate, error = error, deviate = function(b) {
    if (b > ends[1] && b < ends[2]) stats::approx(ends, vapply(ends, r_star, 1), b)$y else r_star(b)
  })
}

# The conditional likelihood is approximated by the profile likelihood times the root of the
# information on the other coefficients. Its maximum is sought within four standard errors.
glm_adjusted_maximum <- function(likelihood, near) {
  profile <- glm_profile(likelihood, near$whole, 0)
  loss <- function(b) {
    fit <- profile(b)
    min(-fit$value - fit$log_determinant / 2, .Machine$double.xmax, na.rm = TRUE)
  }
  stats::optimize(loss, near$estimate + c(-4, 4) * near$error, tol = 1e-6 * near$error)$minimum
}

# The conditional score test of all the targets, with its chi-squared p-value; NULL as above.
glm_score_approximation <- function(fiber, control) {
  fiber <- glm_approximable_part(fiber)
  if (is.null(fiber)) {
    return(NULL)
  }
  start <- numeric(ncol(fiber$nuisance) + ncol(fiber$targets))
  fit <- glm_maximise(glm_likelihood(fiber, control), start, seq_len(ncol(fiber$nuisance)))
  statistic <- sum(fit$score * glm_solve(fit$information, fit$score)$x)
  df <- ncol(fiber$targets)
  list(df = df, statistic = statistic, values = stats::pchisq(statistic, df, lower.tail = FALSE))
}
