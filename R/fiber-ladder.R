# Builds the weights under which a walk reaches a far tail; R/fiber-tiny.R then measures the tail.
#
# A point's *height* is its statistic, with the sign that makes the tail an upper one. Its *depth*
# is minus the log of the probability of a height at least its own. A walk that weights a point by
# exp(depth) spends about as long at every depth, so it travels between the bulk and the tail.
#
# Depths are not known in advance. A *ladder* lists rising `heights`, its *rungs*, with rough
# estimates of their `depths`, and grows upwards in stages: the chains are held near its top, and
# how often they rise above it gives the depths of the next rungs. A *crossing* is one passage of a
# chain between two rungs.
#
# The ladder of R/fiber-tilts.R serves the other case, where chains start at the data and need not
# return to the bulk. It cannot take infinite statistics, or tails with several branches.

fiber_ladder <- list(
  # Rungs stand at both ends of each band of this depth, so that interpolation follows any jump.
  band = 0.5,
  # The plain draws give the first rungs, up to this quantile. Above it they are too few.
  first_quantile = 0.97,
  # A stage holds the chains within about `window` of the top's depth, and aims `gain` deeper. Its
  # range of heights is at most `stretch` times that of the window.
  window = 2, gain = 2.5, stretch = 4,
  # The draws that each chain makes in a round, and those that a stage discards as warm-up.
  draws = 2048, warm_up = 256,
  # A new top rung is the first of these quantiles of the draws above the old one that has had
  # enough `crossings`. With `easy` times as many, the next stage can be shorter.
  top_quantiles = c(0.9, 0.7, 0.5, 0.25, 0.01), crossings = 30, easy = 4,
  # A stage that fails with less than this share of its draws on one side of the top has its weights
  # steepened or flattened by these factors, up to `steepest` times.
  balance = 0.15, steepen = 1.5, flatten = 0.6, steepest = 4,
  # The climb ends if a stage that costs this share of the budget fails.
  dearest_stage = 0.01
)

# The ladder that draws of `heights` give, if they were made under the log weights `tilted`.
fiber_rungs <- function(heights, tilted = 0) {
  weights <- rep_len(exp(min(tilted) - tilted), length(heights))[order(heights, decreasing = TRUE)]
  heights <- sort(heights, decreasing = TRUE)
  is_last <- !duplicated(heights, fromLast = TRUE)
  depths <- rev(log(sum(weights)) - log(cumsum(weights)[is_last]))
  band <- floor(depths / fiber_ladder$band)
  is_kept <- is.finite(depths) & (!duplicated(band) | !duplicated(band, fromLast = TRUE))
  list(heights = rev(heights[is_last])[is_kept], depths = pmax(0, depths[is_kept]))
}

fiber_depth_at <- function(ladder, heights) {
  if (length(ladder$heights) == 1) {
    return(rep(ladder$depths, length(heights)))
  }
  stats::approx(ladder$heights, ladder$depths, heights, rule = 2, ties = "ordered")$y
}

# The rungs below `height`, and one at it with the depth of the next value that occurs.
fiber_cut_ladder <- function(ladder, height) {
  below <- ladder$heights < height
  list(
    heights = c(ladder$heights[below], height),
    depths = c(ladder$depths[below], ladder$depths[min(sum(below) + 1, length(below))])
  )
}

# Extends the ladder, a stage at a time, until it reaches `target` or a walk over it would
# cost too much. `heights` are those of plain draws, and `run` is as in R/fiber-tiny.R. It gains the
# `ladder` and its `resistance`. The walk diffuses, so a crossing of the whole ladder takes about
# its depth times its resistance in steps, and each stage adds its own part of the resistance.
fiber_climb <- function(run, heights, target) {
  ladder <- fiber_rungs(heights)
  first <- sort(heights)[ceiling(fiber_ladder$first_quantile * length(heights))]
  run$ladder <- lapply(ladder, `[`, ladder$heights <= first)
  run$resistance <- 0
  stage <- list(thin = 1, boost = 1, scale = max(first - min(heights), abs(first) * 1e-6, 1e-9))
  repeat {
    depth <- max(run$ladder$depths)
    is_dear <- fiber_tail_chains * fiber_least_crossings * depth * run$resistance > run$budget
    if (max(run$ladder$heights) >= target || is_dear || depth > -log(fiber_least_p)) {
      return(run)
    }
    weights <- fiber_window(run$ladder, stage, target)
    run <- fiber_tilted_round(run, weights, depth, fiber_ladder$draws, stage$thin)
    kept <- -seq_len(fiber_ladder$warm_up)
    traces <- lapply(run$state$legs, function(leg) leg$batches$trace[1, kept])
    rungs <- fiber_next_rungs(traces, run$ladder, weights)
    if (!is.null(rungs)) {
      gain <- max(rungs$depths) - depth
      crossed <- gain + fiber_ladder$window
      run$resistance <- run$resistance + run$cost / rungs$crossings * gain / crossed^2
      run$ladder <- Map(c, run$ladder, rungs[c("heights", "depths")])
    } else if (run$cost > run$budget * fiber_ladder$dearest_stage) {
      return(run)
    } else {
      run <- fiber_restart_half(run)
    }
    stage <- fiber_next_stage(stage, rungs, mean(unlist(traces) > max(run$ladder$heights)))
  }
}

# The chains may have climbed a branch of the tail that ends below the data. Half of them start
# again from the data, which are sure not to be on such a branch.
fiber_restart_half <- function(run) {
  run$state$points[seq_len(fiber_tail_chains / 2)] <- list(run$state$problem$point)
  run
}

# The log weights of a stage. Below the top rung they are twice the depths, which keeps the chains
# near the top. Above it they go on rising as the ladder has been rising.
fiber_window <- function(ladder, stage, target) {
  top <- length(ladder$heights)
  from <- max(1, findInterval(ladder$depths[top] - fiber_ladder$window, ladder$depths))
  rise <- ladder$depths[top] - ladder$depths[from]
  gain <- max(fiber_ladder$gain, diff(ladder$depths)[top - 1])
  span <- ladder$heights[top] - ladder$heights[from]
  reach <- if (rise > 0) span * min(gain / rise, fiber_ladder$stretch) else stage$scale
  end <- min(ladder$heights[top] + reach, target)
  list(
    heights = c(ladder$heights, end),
    depths = c(
      2 * (ladder$depths - ladder$depths[top]),
      stage$boost * gain * (end - ladder$heights[top]) / reach
    )
  )
}

# The rungs above the ladder, up to the highest that the chains went to and from often enough, with
# the number of those `crossings`; or NULL.
fiber_next_rungs <- function(traces, ladder, weights) {
  top <- max(ladder$heights)
  heights <- unlist(traces)
  above <- sort(heights[heights > top])
  for (end in unique(above[ceiling(fiber_ladder$top_quantiles * length(above))])) {
    crossings <- sum(vapply(traces, function(trace) {
      sum(diff(trace[trace <= top | trace >= end] > top) != 0)
    }, 1))
    if (crossings >= fiber_ladder$crossings) {
      # The top rung's depth counts its ties, so the new depths are measured from those.
      heights <- heights[heights >= top]
      rungs <- fiber_rungs(c(heights), fiber_depth_at(weights, heights))
      is_new <- rungs$heights > top & rungs$heights < end
      return(list(
        heights = c(rungs$heights[is_new], end), crossings = crossings,
        depths = max(ladder$depths) + c(rungs$depths[is_new], fiber_depth_at(rungs, end))
      ))
    }
  }
  NULL
}

# A stage has the `thin` of its draws, the `boost` of its weights above the top, and the `scale` of
# its first step in height. `share` is that of the last stage's draws above the top rung.
fiber_next_stage <- function(stage, rungs, share) {
  if (!is.null(rungs)) {
    is_easy <- rungs$crossings > fiber_ladder$easy * fiber_ladder$crossings
    stage$thin <- if (is_easy) ceiling(stage$thin / 2) else stage$thin
    stage$boost <- 1
    return(stage)
  }
  change <- c(
    fiber_ladder$steepen[share < fiber_ladder$balance],
    fiber_ladder$flatten[share > 1 - fiber_ladder$balance]
  )
  stage$boost <- min(fiber_ladder$steepest, stage$boost * prod(change))
  stage$thin <- 2 * stage$thin
  stage
}
