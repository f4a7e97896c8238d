# P-values by enumeration.

# How far an enumeration may go: when it is asked for, when "auto" tries it, and when a sampler
# was asked for and only a one-point fiber is of interest.
fiber_budget <- function(method) {
  switch(method,
    enumerate = c(size = 1e9, work = 1e10),
    auto = c(size = 1e6, work = 1e7),
    c(size = 1, work = 1e5)
  )
}

# The most points that may be held at once.
fiber_room <- function(problem, numbers = 1e8) {
  max(1, floor(numbers / (length(problem$point) + 100)))
}

# The outcome of a test, or NULL when the fiber is to be sampled.
fiber_exact <- function(problem, measures, method, control) {
  rows <- measures$rows
  budget <- fiber_budget(method)
  keep_points <- !is.null(measures$evaluate)
  keep_values <- anyDuplicated(rows$family) > 0
  budget[["size"]] <- min(
    budget[["size"]], if (keep_values) (if (method == "auto") 4e6 else 5e7) %/% nrow(rows),
    if (keep_points) c(fiber_room(problem), if (method == "auto") 5e4)
  )
  census <- fiber_census(problem, measures$built_in, keep_points, budget, control, keep_values)
  if (!census$complete) {
    if (method == "enumerate") {
      fiber_stop_too_large(problem, budget, "Use {.code method = \"auto\"}.", control$call)
    }
    return(NULL)
  }
  if (keep_points) {
    census$values <- measures$evaluate(census$points, census$values)
    census[c("tails", "law")] <- cpp_fiber_tally(census$values, census$probability, rows)[
      c("tails", "law")
    ]
  }
  estimates <- fiber_exact_estimates(census$tails, rows$alternative)
  list(
    estimates = fiber_adjust(estimates, rows, census$values, census$probability, control),
    summary = fiber_summary(problem, "enumerate", fiber_size = census$size),
    reason = if (census$pruned) "Those too improbable to change the result were passed over.",
    null = fiber_law(census$law, rows)
  )
}

# `tails` is what wrap_tails() in src/bindings/fiber/fiber.cpp gives.
fiber_exact_estimates <- function(tails, alternative) {
  p <- fiber_tail(tails$greater, tails$less, alternative)
  mid <- fiber_tail(tails$greater - tails$tied / 2, tails$less - tails$tied / 2, alternative)
  is_bound <- p < fiber_least_p
  p <- pmin.int(1, pmax.int(p, fiber_least_p))
  fiber_frame(length(p), list(
    p.value = p, p.std.error = 0, p.conf.low = p * !is_bound, p.conf.high = p,
    p.mid = replace(mid, is_bound, fiber_least_p), p.is.bound = is_bound, null.mean = tails$mean,
    null.sd = tails$sd, null.std.error = 0, p.adjusted = p, p.adjusted.std.error = 0,
    constant = tails$sd %in% 0 & tails$tied >= 1
  ))
}

fiber_least_p <- 1e-300

# `alternative` has one element, or one for each.
fiber_tail <- function(greater, less, alternative) {
  if (all(alternative == "greater")) {
    return(greater)
  }
  p <- greater
  p[alternative == "less"] <- less[alternative == "less"]
  is_both <- alternative == "two.sided"
  replace(p, is_both, pmin(1, 2 * pmin(greater, less))[is_both])
}

fiber_census <- function(problem, rows, keep_points, budget, control, keep_values = FALSE) {
  take <- function(rows, keep_points, keep_values) {
    plan <- fiber_census_plan(rows, keep_points, budget[["size"]], budget[["work"]], keep_values)
    problem_enumerate(problem, plan, control$threads, control$progress, control$call)
  }
  # Points and values are stored only once they are known to fit.
  if (keep_points || keep_values) {
    census <- take(fiber_take(rows, 0), FALSE, FALSE)
    if (!census$complete) {
      return(census)
    }
  }
  take(rows, keep_points, keep_values)
}

fiber_stop_too_large <- function(problem, budget, advice, call) {
  raise_error("limit", c(
    "The fiber is too large to enumerate.",
    i = "The limit here is {big_number(budget[['size']])} {problem$unit}s, or
         {big_number(budget[['work']])} steps of search.",
    i = advice
  ), call)
}

# The value of glance().
fiber_summary <- function(problem, method, fiber_size = NA_real_, draws = NA_real_,
                          steps = NA_real_, chains = NA_real_, ess = NA_real_, rhat = NA_real_,
                          acceptance = NA_real_, irreducible = NA, converged = TRUE) {
  fiber_frame(1, list(
    method = method, fiber_size = fiber_size, draws = draws, ess = ess, rhat = rhat,
    acceptance = acceptance, mle_exists = problem$mle_exists, df = as.numeric(problem$df),
    steps = steps, chains = as.numeric(chains), irreducible = irreducible, converged = converged
  ))
}
