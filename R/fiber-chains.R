# Chains, advanced in rounds. Each chain of each round has its own random stream, so the draws
# do not depend on where it runs.

# Chains that are ready to draw. For a walk, `memory` is the number of steps to an effective draw,
# judged by the built-in statistics `rows`; `wait` is the number to one that moves; and `warm` says
# whether the chains came to agree, and `is_late` whether `time_limit` cut that short.
fiber_start <- function(problem, method, rows, control) {
  problem <- problem_sampler(problem, method, rows$code, control$call)
  state <- list(
    problem = problem, control = control, seed = draw_seed(), round = 0,
    points = rep(list(problem$point), control$chains), memory = 1, warm = TRUE
  )
  if (problem$sampler$method == "direct") {
    return(state)
  }
  if (nrow(rows) == 0 || nrow(rows) > 100) {
    rows <- problem_statistics(problem, problem$default_statistic %||% "pearson", control$call)
  }
  fiber_warm_up(state, rows)
}

# Discards rounds of doubling length until the chains agree within one.
fiber_warm_up <- function(state, rows) {
  sampler <- state$problem$sampler
  chains <- state$control$chains
  steps <- max(2000, 20 * sampler$sweep)
  began <- elapsed_seconds()
  repeat {
    thin <- max(sampler$thin, floor(steps / 4096))
    draws <- max(64, ceiling(steps / thin))
    state <- fiber_round(state, rep(draws, chains), thin, rows)
    mixing <- batches_summary(lapply(state$legs, `[[`, "batches"))
    steps <- draws * thin
    moved <- sum(vapply(state$legs, `[[`, 1, "moved"))
    ess <- min(mixing$ess, draws * chains, moved, na.rm = TRUE)
    state$warm <- ess >= 100 && !chains_disagree(mixing$rhat)
    if (state$warm || steps * chains > state$control$max_steps / 100) {
      break
    }
    # The next round takes as long as all so far, and as much again is kept for the draws.
    state$is_late <- time_left() < 2 * (elapsed_seconds() - began)
    if (state$is_late) {
      break
    }
    steps <- 2 * steps
  }
  # Chains that never moved give no scale.
  state$memory <- if (moved > 0) steps * chains / max(ess, 1) else sampler$sweep
  state$wait <- if (moved > 0) steps * chains / moved else 1
  state
}

# Makes `draws[i]` draws on chain i. The results are in `legs`. The state's `traced`, `watch` and
# `tilt`, where it has them, are those of src/fiber/round.h.
fiber_round <- function(state, draws, thin, rows, keep_points = FALSE) {
  control <- state$control
  if (clock$is_strict) {
    check_time_limit(control$call)
  }
  legs <- lapply(seq_along(draws), function(i) {
    list(start = state$points[[i]], stream = state$round * control$chains + i, draws = draws[i])
  })
  plan <- c(fiber_plan(rows), list(
    seed = state$seed, thin = thin, keep_points = keep_points, traced = state$traced %||% 2048,
    watch = state$watch, tilt = state$tilt
  ))
  if (!is.null(state$tilt)) {
    plan[c("low", "high")] <- state$tilt[c("low", "high")]
  }
  is_local <- !is.null(state$tilt$statistic)
  workers <- if (is_local) 0 else min(remote_workers(), length(legs))
  jobs <- split(legs, ceiling(seq_along(legs) * workers / length(legs)))
  blame <- rlang::frame_call(control$call)
  done <- if (workers == 0) {
    list(fiber_job(legs, state$problem, plan, control$threads, control$progress, blame))
  } else {
    map_jobs(
      unname(jobs), fiber_job,
      problem = state$problem, plan = plan, threads = control$threads, progress = FALSE,
      blame = blame, seconds = if (clock$is_strict) max(time_left(), 1e-3), call = control$call
    )
  }
  state$legs <- do.call(c, done)
  state$points[seq_along(draws)] <- lapply(state$legs, `[[`, "end")
  state$round <- state$round + 1
  state
}

# A worker has a clock of its own, so it is told how many `seconds` are left.
fiber_job <- function(legs, problem, plan, threads, progress, blame, seconds = NULL) {
  plan$legs <- legs
  advance <- function() problem_advance(problem, plan, threads, progress, blame)
  if (is.null(seconds)) {
    return(advance())
  }
  local_time_limit(seconds)
  within_time_limit(advance())
}

# As fiber_round(), for statistics of which some are the user's. Those run in this process, on
# as many points at a time as fit in a few megabytes.
fiber_own_round <- function(state, draws, thin, measures) {
  chunk <- ceiling(fiber_room(state$problem, 4e6) / length(draws))
  values <- rep(list(list()), length(draws))
  moved <- numeric(length(draws))
  variation <- vector("list", length(draws))
  if (state$control$progress) {
    cli::cli_progress_bar("Computing the statistic", total = sum(draws))
  }
  while (any(draws > 0)) {
    now <- pmin(draws, chunk)[draws > 0]
    state <- fiber_round(state, now, thin, measures$built_in, keep_points = TRUE)
    for (i in seq_along(now)) {
      leg <- state$legs[[i]]
      values[[i]] <- c(values[[i]], list(measures$evaluate(leg$points, leg$values)))
      moved[i] <- moved[i] + leg$moved
      variation[[i]] <- fiber_add_variation(variation[[i]], leg$variation)
    }
    draws <- pmax(draws - chunk, 0)
    if (state$control$progress) {
      cli::cli_progress_update(sum(now))
    }
  }
  state$legs <- lapply(seq_along(values), function(i) {
    batches <- cpp_fiber_batches(do.call(cbind, values[[i]]), measures$rows, state$traced)
    list(moved = moved[i], variation = variation[[i]], batches = batches)
  })
  state
}

# `total` draws over at most `chains` chains, the larger shares first.
fiber_shares <- function(total, chains) {
  chains <- min(chains, total)
  total %/% chains + (seq_len(chains) <= total %% chains)
}
