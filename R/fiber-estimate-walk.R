# The fiber of a table or a network as a walker for R/fiber-tilts.R.
#
# Under a tilt alone, a statistic such as the number of triangles can have two peaks with the data
# in the valley between them, where no chain would stay. So each weight is also multiplied by a
# normal curve centred on the data (Challa and Hetherington 1988), which is divided out afterwards.

# The effective sample size of each rung: 8 in each chain. It is a quarter of a regression's, whose
# steps cost a hundredth as much.
estimate_least_ess <- 256

# Reaching the null hypothesis from further away than this would cost more than the interval does.
estimate_least_p <- 1e-12

# The restraint is linear between this many knots on each side of the data. They reach as far as the
# null mean, and then as many of its standard deviations as `reach`.
estimate_knots <- list(count = 1000, reach = 200)

# The pilots that may be spent in finding the tilt at which the data are typical.
estimate_max_centring <- 50

# Chains trade states between tilts after this many steps, and this many more for each number in a
# point. They are rebuilt each time, which then takes about a fifth of the work.
estimate_stint <- list(steps = 2000, per_number = 20)

estimate_by_walk <- function(problem, measures, row, control) {
  state <- list(problem = problem, control = control)
  run <- fiber_tilt_start(state, measures, row, 1, control$max_steps)
  run$state$control$chains <- tilts_chains
  walker <- estimate_walker(run, fiber_take(measures$rows, row), control)
  if (is.null(walker)) {
    return(coefficient_found(NULL, "walk", control))
  }
  tilts_coefficient(walker, estimate_centre(walker))
}

# `run` is as in R/fiber-tiny.R. NULL if the statistic does not vary.
estimate_walker <- function(run, row, control) {
  # The gaps of `draws` draws from each of the `points`, under log weights that are given at knots.
  advance <- function(points, knots, log_weights, depth, draws, thin) {
    run$state[c("points", "traced")] <<- list(points, draws)
    weights <- list(heights = row$observed + knots, depths = log_weights)
    run <<- fiber_tilted_round(run, weights, depth, draws, thin)
    values <- vapply(run$state$legs, function(leg) leg$batches$trace[1, ], numeric(draws))
    estimate_gaps(values, row, control$call)
  }
  # A proposal under no weights is on average a fifth of the way to an independent draw.
  null <- advance(run$state$points, 0, 0, 0, tilts_pilot$draws, 5)
  if (all(null == 0)) {
    return(NULL)
  }
  scale <- estimate_scale(null)
  reach <- abs(mean(null)) + estimate_knots$reach * scale
  knots <- seq(-reach, reach, length.out = 2 * estimate_knots$count + 1)
  restraint <- stats::approxfun(knots, (knots / scale)^2 / 2, rule = 2)
  at_tilt <- function(points, tilt, draws, thin) {
    # The depth of R/fiber-ladder.R, were the statistic normal. It sets the length of proposals.
    depth <- abs(tilt * mean(null)) / 2
    # Deep rungs make shorter proposals, and so more of them: every rung takes as many steps.
    times <- max(1, fiber_strides_in_memory(run$state$memory, depth) / 2)
    log_weights <- tilt * knots - restraint(knots)
    gaps <- advance(points, knots, log_weights, depth, draws, ceiling(thin * times))
    walker$cost <- ceiling(fiber_stride_share * run$state$tilt$stride * times)
    list(points = run$state$points, gaps = gaps)
  }
  move <- function(states, tilts, draws, thin) {
    stint <- estimate_stint$steps + estimate_stint$per_number * length(walker$start)
    stints <- if (length(tilts) > 1) ceiling(draws * thin * walker$cost / stint) else 1
    estimate_move(at_tilt, states, tilts, draws, thin, stints)
  }
  walker <- new_walker(run$state$problem$point, move, 1, scale, control,
    restraint = restraint, stiffness = 1 / scale^2, least_ess = estimate_least_ess,
    least_p = estimate_least_p
  )
  walker
}

# A walker's move(), in about as many `stints` of at_tilt(). A draw that is longer than a stint is
# made in parts.
estimate_move <- function(at_tilt, states, tilts, draws, thin, stints) {
  parts <- min(ceiling(stints / draws), thin)
  made <- seq_len(draws * parts)
  gaps <- array(0, c(length(made), dim(states), 1))
  for (rows in split(made, ceiling(made * stints / length(made)))) {
    for (k in seq_along(tilts)) {
      found <- at_tilt(states[k, ], tilts[k], length(rows), ceiling(thin / parts))
      gaps[rows, k, , 1] <- found$gaps
      states[k, ] <- found$points
    }
    states <- estimate_trade(states, matrix(gaps[max(rows), , , 1], nrow(states)), tilts)
  }
  list(states = states, gaps = gaps[made %% parts == 0, , , , drop = FALSE], is_stuck = FALSE)
}

# Each chain offers to trade the states of neighbouring tilts, by the Metropolis rule. A state that
# is trapped under a strong tilt can then escape under a weaker one.
estimate_trade <- function(states, gaps, tilts) {
  for (k in seq_along(tilts)[-1]) {
    log_chance <- (tilts[k] - tilts[k - 1]) * (gaps[k - 1, ] - gaps[k, ])
    chains <- log(stats::runif(ncol(states))) < log_chance
    states[c(k - 1, k), chains] <- states[c(k, k - 1), chains]
    gaps[c(k - 1, k), chains] <- gaps[c(k, k - 1), chains]
  }
  states
}

# The restraint's standard deviation, from gaps drawn under the `null` hypothesis. It should be
# somewhat more than the statistic's own near the data. The variance of a count grows with its mean,
# so the distance to the data is added, in the units by which the statistic changes.
estimate_scale <- function(null) {
  unit <- stats::median(diff(sort(unique(signif(c(null, 0), 9)))))
  sqrt(2 * stats::var(c(null)) + unit * max(abs(mean(null)), unit))
}

# A tuned pilot whose draws straddle the data. The tilt moves by Newton's method, in which the
# variance is at least a quarter of the restraint's, since a short pilot understates it.
estimate_centre <- function(walker) {
  pilot <- tilts_tune(walker, tilts_run_pilot(walker, 0))
  for (attempt in seq_len(estimate_max_centring)) {
    offset <- mean(pilot$gaps)
    variance <- stats::var(c(pilot$gaps))
    if (offset^2 <= variance) break
    step <- max(abs(offset) / max(variance, walker$scale^2 / 4), tilts_step(walker, pilot) / 2)
    pilot <- tilts_tune(walker, tilts_run_pilot(walker, pilot$tilt - sign(offset) * step))
  }
  pilot
}
