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
  budget <- fiber_budget(method)
  keep_points <- !is.null(measures$evaluate)
  if (keep_points) {
    budget[["size"]] <- min(budget[["size"]], fiber_room(problem), if (method == "auto") 5e4)
  }
  census <- fiber_census(problem, measures$built_in, keep_points, budget, control)
  if (!census$complete) {
    if (method == "enumerate") {
      fiber_stop_too_large(problem, budget, "Use {.code method = \"auto\"}.", control$call)
    }
    return(NULL)
  }
  if (keep_points) {
    census <- fiber_recount(census, measures)
  }
  p <- fiber_tail(census$greater, census$less, control$alternative)
  p <- pmin(1, pmax(p, .Machine$double.xmin))
  list(
    estimates = tibble::tibble(
      p.value = p, p.std.error = 0, p.conf.low = p, p.conf.high = p,
      constant = census$greater >= 1 & census$less >= 1 &
        apply(census$sample >= measures$rows$low & census$sample <= measures$rows$high, 1, all),
      unseen = p < 1e-300
    ),
    summary = fiber_summary(problem, "enumerate", fiber_size = census$size),
    distribution = list(values = census$sample, weight = census$sample_weight)
  )
}

fiber_census <- function(problem, rows, keep_points, budget, control) {
  take <- function(keep_points) {
    plan <- fiber_census_plan(rows, keep_points, budget[["size"]], budget[["work"]])
    problem_enumerate(problem, plan, control$threads, control$progress, control$call)
  }
  # Points are stored only once they are known to fit.
  census <- take(FALSE)
  if (keep_points && census$complete) take(TRUE) else census
}

# The tails of all the statistics, the user's included, from a census that kept its points.
fiber_recount <- function(census, measures) {
  values <- measures$evaluate(census$points, census$values)
  share <- function(hit) apply(hit, 1, function(row) sum(census$probability[row]))
  total <- sum(census$probability)
  census$greater <- share(values >= measures$rows$low) / total
  census$less <- share(values <= measures$rows$high) / total
  census$sample <- values
  census$sample_weight <- census$probability
  census
}

fiber_stop_too_large <- function(problem, budget, advice, call) {
  raise_error("limit", c(
    "The fiber is too large to enumerate.",
    i = "The limit here is {fiber_count(budget[['size']])} {problem$unit}s, or
         {fiber_count(budget[['work']])} steps of search.",
    i = advice
  ), call)
}

fiber_count <- function(x) {
  formatC(round(x), format = "f", digits = 0, big.mark = ",")
}

# The value of glance().
fiber_summary <- function(problem, method, fiber_size = NA_real_, draws = NA_real_,
                          steps = NA_real_, chains = NA_real_, ess = NA_real_, rhat = NA_real_,
                          acceptance = NA_real_, irreducible = NA, converged = TRUE) {
  tibble::tibble(
    method, fiber_size, draws, ess, rhat, acceptance,
    mle_exists = problem$mle_exists, df = as.numeric(problem$df), steps,
    chains = as.numeric(chains), irreducible, converged
  )
}
