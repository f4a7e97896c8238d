# From the distribution of a statistic on a fiber to the estimate, interval and p-value of its
# coefficient. fiber_glm() and fiber_estimate() both end here.
#
# A *gap* is a value of the statistic less the observed one. A *law* lists each `gap` with its
# `log_weight` when the coefficient is 0. When the coefficient is b, that weight is multiplied by
# exp(b * gap). A *side* is -1 for the gaps below 0, and 1 for those above.

# The user's choices, checked.
coefficient_settings <- function(level, mid_p, alternative, method, precision, call) {
  list(
    level = check_level(level, call = call), mid_p = check_flag(mid_p, call = call),
    alternative = alternative, method = method,
    precision = check_number(precision, above = 0, max = 0.5, call = call)
  )
}

# The options that every method reads. `tail` is the probability that each limit leaves out.
coefficient_control <- function(settings, threads, progress, call) {
  control <- fiber_control(tilts_chains, threads, progress, call)
  tail <- (1 - settings$level) / (1 + (settings$alternative == "two.sided"))
  c(settings, control, list(tail = tail))
}

check_level <- function(level, arg = caller_arg(level), call = caller_env()) {
  check_number(level, min = 0.5, max = 1 - 1e-9, arg = arg, call = call)
}

log_sum_exp <- function(logs) {
  top <- max(logs, -Inf)
  if (top == -Inf) top else top + log(sum(exp(logs - top)))
}

# A search that has doubled its step this often has passed any coefficient that data could give.
coefficient_max_doublings <- 100

# The root of an increasing function, searched for from `start` in steps that double.
coefficient_root <- function(f, start, step) {
  near <- f(start)
  if (near == 0) {
    return(start)
  }
  step <- -sign(near) * step
  for (doubling in seq_len(coefficient_max_doublings)) {
    far <- f(start + step)
    if (sign(far) != sign(near)) {
      values <- sort(c(near, far))
      return(stats::uniroot(f, sort(c(start, start + step)),
        f.lower = values[1], f.upper = values[2], tol = 1e-12 * abs(step)
      )$root)
    }
    start <- start + step
    near <- far
    step <- 2 * step
  }
  sign(step) * Inf
}

# The *tails* of a law, which are all that inference needs; NULL if the law has no information.
#   has        whether there are gaps below 0, and whether there are gaps above
#   log_tail   a function of b, a side and a share: the log probability of the gaps on that side,
#              with that share of the probability of the gap 0
#   maximum    a function from a starting value to the b that maximises the likelihood
#   step       a small change in b
coefficient_tails <- function(law) {
  parts <- lapply(c(-1, 0, 1), function(side) lapply(law, `[`, sign(law$gap) == side))
  has <- vapply(parts, function(part) length(part$gap) > 0, NA)
  if (sum(has) < 2) {
    return(NULL)
  }
  step <- 1 / max(abs(law$gap))
  log_moment <- function(x, b) log_sum_exp(x$log_weight + b * x$gap + log(abs(x$gap)))
  list(
    has = has[-2], step = step,
    log_tail = function(b, side, share) {
      logs <- vapply(parts, function(x) log_sum_exp(x$log_weight + b * x$gap), 1)
      log_sum_exp(c(logs[2 + side], logs[2] + log(share))) - log_sum_exp(logs)
    },
    # At the maximum the mean gap is 0, so the two sides balance.
    maximum = function(start) {
      balance <- function(b) log_moment(parts[[3]], b) - log_moment(parts[[1]], b)
      coefficient_root(balance, start, step)
    }
  )
}

# The estimate, the two limits and the p-value. `start` may hold values near the first three.
coefficient_values <- function(tails, control, start = numeric(3)) {
  if (is.null(tails)) {
    return(structure(rep(NA_real_, 4), estimator = NA_character_))
  }
  start[!is.finite(start)] <- 0
  share <- 1 - control$mid_p / 2
  solve_tail <- function(side, share, probability, start) {
    excess <- function(b) side * (tails$log_tail(b, side, share) - log(probability))
    coefficient_root(excess, start, tails$step)
  }
  # The lower limit comes from the upper tail, and is infinite if no gap lies below 0.
  limit <- function(side, is_open, start) {
    if (is_open) -side * Inf else solve_tail(side, share, control$tail, start)
  }
  low <- limit(1, !tails$has[1] || control$alternative == "less", start[2])
  high <- limit(-1, !tails$has[2] || control$alternative == "greater", start[3])
  is_inside <- all(tails$has)
  estimate <- if (is_inside) {
    tails$maximum(start[1])
  } else {
    solve_tail(if (tails$has[1]) 1 else -1, 1, 1 / 2, start[1])
  }
  p <- exp(c(tails$log_tail(0, 1, share), tails$log_tail(0, -1, share)))
  structure(
    c(estimate, low, high, min(fiber_tail(p[1], p[2], control$alternative), 1)),
    estimator = if (is_inside) "conditional MLE" else "median unbiased"
  )
}

# What a method *found*: the four `values`, their Monte Carlo `errors`, and the `method`. A walk
# adds its `ess`, `is_bound`, and its `trouble` if it had any.
coefficient_found <- function(tails, method, control) {
  list(values = coefficient_values(tails, control), errors = numeric(4), method = method)
}

# A row of results. `unit` is the size, on the user's scale, of a gap of 1.
coefficient_row <- function(term, found, unit = found$unit %||% 1) {
  values <- unname(found$values / c(unit, unit, unit, 1))
  errors <- unname(replace(found$errors / c(unit, unit, unit, 1), is.na(values), NA))
  fiber_frame(1, list(
    term = term, estimate = values[1], estimator = attr(found$values, "estimator"),
    conf.low = values[2], conf.high = values[3], p.value = max(values[4], fiber_least_p),
    p.std.error = errors[4], estimate.mc.error = errors[1], conf.low.mc.error = errors[2],
    conf.high.mc.error = errors[3], method = found$method, ess = found$ess %||% NA_real_,
    converged = is.null(found$trouble),
    p.is.bound = isTRUE(found$is_bound) || isTRUE(values[4] < fiber_least_p)
  ))
}

# Applies `find` to each of `items`. Those that `time_limit` leaves no time for get `unfinished`,
# unless that is all of them.
coefficient_map <- function(items, find, unfinished, call) {
  found <- lapply(items, function(item) until_time_limit(find(item)))
  is_missing <- vapply(found, is.null, NA)
  if (all(is_missing)) {
    check_time_limit(call)
  }
  replace(found, is_missing, list(unfinished))
}

coefficient_unfinished <- list(
  values = structure(rep(NA_real_, 4), estimator = NA_character_), errors = rep(NA_real_, 4),
  method = NA_character_, trouble = "unfinished"
)

# One warning for each kind of trouble in the list `found`.
coefficient_warn <- function(terms, found) {
  trouble <- vapply(found, function(one) one$trouble %||% NA_character_, "")
  for (kind in unique(trouble[!is.na(trouble)])) {
    raise_warning(c(if (kind %in% c("time", "unfinished")) "time_limit", "convergence"), c(
      "The work on {.field {terms[trouble %in% kind]}} did not converge.",
      coefficient_troubles[[kind]]
    ))
  }
}

coefficient_troubles <- local({
  advice <- "Try {.code method = \"saddlepoint\"}, or group the covariates that have many values."
  list(
    steps = c(
      x = "The walk ran out of steps before its chains agreed and reached {.arg precision}.",
      i = "Raise {.arg precision} or the option {.code exactmarkov.max_steps}."
    ),
    time = c(
      x = "{.arg time_limit} passed before the chains agreed and reached {.arg precision}.",
      i = "Raise one of the two."
    ),
    unfinished = c(x = "{.arg time_limit} passed first, so the result is {.code NA}."),
    stuck = c(
      x = "Responses that should vary did not, so the data may hold more than the walk found.",
      i = advice
    ),
    extreme = c(
      x = "The walk found no data set beyond the observed one, and cannot show that there is none.",
      i = advice
    )
  )
})
