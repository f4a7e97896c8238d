# Runs the chains of a ladder of tilts until they are precise enough. R/fiber-tilts.R has the terms.

# Errors come from the spread between chains, which needs this many to be trusted.
tilts_chains <- 32

# The effective sample size of each rung: 16 in each half of a chain, or an R-hat of 1.03.
tilts_least_ess <- 1024

# A round replaces the last, so it is not worth making unless it is `least` times as long. Its
# length is a forecast from the last, which is not trusted beyond `most` times.
tilts_growth <- list(least = 1.2, most = 16)

# R takes about two seconds to judge a round of this many draws.
tilts_max_stored <- 4e6

# Responses that stay put may never move, so they get only this share of the allowance.
tilts_stuck_share <- 0.1

# Runs ever longer rounds from the pilots' ends, each of which is the warm-up of the next.
# `judge(gaps)` returns a list with `excess`, the largest ratio of an error to what `precision`
# allows. The last round's list is returned, with its `ess` and any `trouble`. A walker that
# `has_fallback` gives up as soon as it is not expected to succeed.
tilts_rounds <- function(walker, pilots, judge) {
  tilts <- vapply(pilots, `[[`, 1, "tilt")
  ends <- do.call(rbind, lapply(pilots, `[[`, "states"))
  states <- ends[, rep_len(seq_len(ncol(ends)), tilts_chains), drop = FALSE]
  draws <- 4 * walker$least_ess / tilts_chains
  run <- tilts_move(walker, tilts_move(walker, states, tilts, 16)$states, tilts, draws)
  repeat {
    found <- judge(run$gaps)
    ess <- apply(run$gaps, c(2, 4), halves_ess)
    found$ess <- if (all(is.na(ess))) NA_real_ else min(ess, na.rm = TRUE)
    wanted <- max(found$excess^2, walker$least_ess / found$ess, na.rm = TRUE)
    found$trouble <- if (run$is_stuck) "stuck" else if (wanted > 1) "steps"
    growth <- tilts_next_growth(walker, wanted, draws * length(states))
    if (is.null(found$trouble) || is.null(growth)) {
      return(found)
    }
    more <- tilts_more_draws(draws, growth, found$ess, length(run$gaps))
    walker$thin <- ceiling(walker$thin * growth * draws / more)
    draws <- more
    run <- until_time_limit(tilts_move(walker, run$states, tilts, draws))
    if (is.null(run)) {
      return(replace(found, "trouble", "time"))
    }
  }
}

# How many times longer the next round is than the last, which made `made` draws in all; or NULL if
# the allowance leaves no room for one.
tilts_next_growth <- function(walker, wanted, made) {
  allowed <- walker$allowance * if (wanted > 1) 1 else tilts_stuck_share
  affordable <- (allowed - walker$spent) / (made * walker$thin * walker$cost)
  if (affordable >= max(tilts_growth$least, if (isTRUE(walker$has_fallback)) wanted)) {
    run_growth(wanted, min(tilts_growth$most, affordable), restarts = TRUE)
  }
}

# Draws that are much alike are spaced further apart, rather than made more numerous.
tilts_more_draws <- function(draws, growth, ess, stored) {
  independence <- min(1, 3 * ess / (draws * tilts_chains), na.rm = TRUE)
  2 * ceiling(draws * max(1, min(growth * independence, tilts_max_stored / stored)) / 2)
}
