# A coefficient by Markov chains, for fiber_glm() and fiber_estimate().
#
# A chain at the *tilt* b draws from the fiber with each weight multiplied by exp(b * gap), so it
# sees the gaps that matter when the coefficient is near b. The *ladder* is a sequence of tilts, its
# *rungs*, whose draws overlap and reach from the null hypothesis to beyond both limits. This file
# builds the ladder from short pilot runs, R/fiber-tilts-rounds.R runs it, and R/fiber-tilts-join.R
# joins all its draws into one law.
#
# A *walker* is an environment that stands for one fiber and statistic:
#   start        the state of a chain at the data
#   move         a function of `states` (a list matrix, tilts by chains), `tilts`, `draws` and
#                `thin`. It returns the new `states`, the `gaps` as [draw, tilt, chain, statistic],
#                and `is_stuck`
#   thin, cost   the steps from one draw to the next, and the work of one step
#   scale        a large change in the statistic; one over it is always a safe change of tilt
#   restraint    a function of the gap that `move` subtracts from every log weight, to hold the
#                chains near the data; and `stiffness`, its second derivative. Both may be 0
#   is_extreme   a function of a side: whether it is proved that no gap lies there
#   least_ess    the effective sample size that every rung needs
#   least_p      a p-value that is below this is only bounded
#   allowance    the work that it may do, of which it has `spent` some
#   control      from coefficient_control()

new_walker <- function(start, move, thin, scale, control, ...) {
  defaults <- list(
    start = start, move = move, thin = thin, scale = scale, control = control, cost = 1,
    restraint = function(gaps) 0, stiffness = 0, is_extreme = function(side) FALSE,
    least_ess = tilts_least_ess, least_p = fiber_least_p, allowance = control$max_steps, spent = 0
  )
  list2env(utils::modifyList(defaults, list(...)))
}

# A pilot has this many chains, each of which keeps `draws` draws after its `warm_up`.
tilts_pilot <- list(chains = 4, warm_up = 32, draws = 64)

# The rungs on each side of the data. They are enough for a p-value of 1e-300.
tilts_max_rungs <- 100

# About how many rungs a ladder has, for forecasts.
tilts_typical_rungs <- 8

# Rungs stand this many standard deviations apart, so that half of their draws overlap.
tilts_spacing <- 1.3

# Draws are spaced until the correlation of neighbours is below this.
tilts_max_correlation <- 0.7

# The pilots spent in search of a gap that has been neither seen nor ruled out.
tilts_max_searches <- 5

# The outer edge of a rung's draws is where this share of them lies further out.
tilts_edge_share <- 0.1

tilts_move <- function(walker, states, tilts, draws) {
  check_time_limit(walker$control$call)
  walker$spent <- walker$spent + draws * length(states) * walker$thin * walker$cost
  walker$move(states, tilts, draws, walker$thin)
}

# A short run at one tilt, from the data or from the end of the pilot `last`.
tilts_run_pilot <- function(walker, tilt, last = NULL) {
  states <- last$states %||% matrix(list(walker$start), 1, tilts_pilot$chains)
  run <- tilts_move(walker, states, tilt, tilts_pilot$warm_up + tilts_pilot$draws)
  list(tilt = tilt, states = run$states, gaps = run$gaps[-seq_len(tilts_pilot$warm_up), 1, , 1])
}

# The work that a whole ladder is expected to take, at about three draws to an effective one.
tilts_forecast <- function(thin, precision, least_ess = tilts_least_ess) {
  tilts_typical_rungs * 3 * max(1 / precision^2, least_ess) * thin
}

tilts_is_affordable <- function(walker) {
  work <- tilts_forecast(walker$thin * walker$cost, walker$control$precision, walker$least_ess)
  work <= walker$allowance
}

# Spaces the draws out until neighbours are not much alike, and returns the last pilot.
tilts_tune <- function(walker, pilot) {
  is_sticky <- function(gaps) {
    mean(diff(gaps)^2) <= 2 * (1 - tilts_max_correlation) * stats::var(c(gaps))
  }
  still <- 0
  while (is_sticky(pilot$gaps) && tilts_is_affordable(walker)) {
    still <- still + all(pilot$gaps == pilot$gaps[1])
    if (still > tilts_max_searches) break
    walker$thin <- 2 * walker$thin
    pilot <- tilts_run_pilot(walker, pilot$tilt, pilot)
  }
  pilot
}

# What the walk found, as coefficient_found() describes it. `first` is a tuned pilot near the data.
# `is_unproven` says that a limit is infinite only because no gap was seen on its side.
tilts_coefficient <- function(walker, first) {
  below <- tilts_climb(walker, -1, list(first))
  above <- tilts_climb(walker, 1, below$pilots)
  ends <- c(below$end, above$end)
  tilts <- vapply(above$pilots, `[[`, 1, "tilt")
  found <- tilts_rounds(walker, above$pilots, function(gaps) {
    tilts_judge(gaps, tilts, walker, is_cut = ends == "bound")
  })
  is_proved <- function(side) found$has[(3 + side) / 2] || walker$is_extreme(side)
  found$is_unproven <- !is_proved(-1) || !is_proved(1)
  found$trouble <- found$trouble %||% if (any(ends == "short")) "steps"
  c(found, list(method = "walk"))
}

# Adds rungs on one side of `pilots`, which are in order of tilt, until they have passed that side's
# limit and the null hypothesis. The `end` is then "whole". It is "bound" if the null hypothesis is
# too far away to be worth reaching, and "short" if the rungs ran out.
tilts_climb <- function(walker, side, pilots) {
  pilot <- pilots[[if (side < 0) 1 else length(pilots)]]
  # Minus the log of the probability, under the null hypothesis, of the way climbed so far.
  depth <- 0
  searches <- 0
  for (rung in seq_len(tilts_max_rungs)) {
    gaps <- side * c(pilot$gaps)
    is_pinned <- all(gaps <= 0, mean(gaps == 0) > 1 - 2 * tilts_edge_share)
    searches <- (searches + 1) * is_pinned
    edge <- side * stats::quantile(gaps, 1 - tilts_edge_share, names = FALSE, type = 1)
    is_past_null <- side * (pilot$tilt - walker$stiffness * edge) >= 0
    if (is_past_null || depth > tilts_depth_margin - log(walker$least_p)) {
      is_last <- if (is_pinned) {
        searches > tilts_max_searches || walker$is_extreme(side)
      } else {
        tilts_is_past_limit(walker, side, pilots, gaps, edge)
      }
      if (is_last) {
        return(list(pilots = pilots, end = if (is_past_null) "whole" else "bound"))
      }
    }
    pilot <- tilts_run_pilot(walker, pilot$tilt + side * tilts_step(walker, pilot), pilot)
    slope <- pilot$tilt - walker$stiffness * mean(pilot$gaps)
    depth <- depth - side * slope * (max(side * mean(pilot$gaps), 0) - max(mean(gaps), 0))
    pilots <- if (side < 0) c(list(pilot), pilots) else c(pilots, list(pilot))
  }
  list(pilots = pilots, end = "short")
}

# Pilots judge a depth roughly, so a ladder goes this much deeper than `least_p` asks.
tilts_depth_margin <- 3

# Whether the outer rung lies past the limit on its side: its `gaps` (times the side) are nearly all
# beyond the data, and the law at that limit has no more mass beyond the rung's `edge` than the rung
# has. The second condition keeps a ladder going through the valley between two peaks.
tilts_is_past_limit <- function(walker, side, pilots, gaps, edge) {
  control <- replace(walker$control, "alternative", "two.sided")
  is_beyond <- mean(gaps > 0) > 1 - tilts_edge_share / 3 &&
    mean(gaps) > stats::qnorm(1 - control$tail) * stats::sd(gaps)
  if (!is_beyond || walker$stiffness == 0) {
    return(is_beyond)
  }
  law <- tilts_pilot_law(pilots, walker)
  limit <- coefficient_values(coefficient_tails(law), control)[(5 + side) / 2]
  logs <- law$log_weight + limit * law$gap
  !is.finite(limit) ||
    log_sum_exp(logs[side * law$gap > side * edge]) - log_sum_exp(logs) <= log(tilts_edge_share)
}

# The change of tilt from a pilot to the next rung. The spread is weighted by the size of the
# deviations, since rare jumps are what a long step misses. Draws that do not vary give no spread,
# and the tilt then grows by half at each rung.
tilts_step <- function(walker, pilot) {
  deviations <- abs(pilot$gaps - mean(pilot$gaps))
  spread <- sum(deviations^2) / sum(deviations)
  min(tilts_spacing / spread, 1 / walker$scale + abs(pilot$tilt) / 2, na.rm = TRUE)
}
