# P-values that are too small for plain sampling, by a walk under the weights of R/fiber-ladder.R,
# which explains the terms. A *run* has the chains' `state`, the `rows` that the core computes, the
# cost in steps of one `evaluation` of the statistic, the `budget` and the steps `spent`. Work is
# counted and not timed, so that a seed fixes the result.

# The chains of a run, and the draws that they make together in a round.
fiber_tail_chains <- 4
fiber_tail_draws <- fiber_tail_chains * fiber_ladder$draws

# Costs in steps: R's work on each statistic; one call of a statistic written in R, and each number
# of the point that it is given; and the sweeps to rebuild a chain that cannot undo a proposal.
fiber_tail_costs <- list(statistic = 5e6, call = 1000, number = 20, rebuild = 10)

# When the data are out of reach, the bound is the tail at a third of the depth that was reached, or
# at the `usual` depth if that is more. One short of the `least` adds nothing to plain draws.
fiber_bound_depths <- list(least = 5, usual = 20)

# The crossings of the ladder, by all chains, that are enough to estimate its depths afresh; and
# those of all and of each that show the chains to be warm.
fiber_tuning_crossings <- list(refit = 6, all = 16, each = 2)

# An error is believed only after this many crossings of the ladder.
fiber_least_crossings <- 60

# The mean length of a proposal in src/fiber/tilt.cpp, as a share of the stride.
fiber_stride_share <- (1 + 1 / 4 + 1 / 16) / 3

# Infinite statistics are held to this size, here and in src/fiber/tilt.cpp.
fiber_greatest_height <- 1e300

# Returns the `estimates`, in which each small p-value has its relative precision or has become a
# bound, and the `reason` for the printout. `values` has the traced draws of the plain walk.
fiber_tiny <- function(estimates, measures, values, state, is_trusted) {
  control <- state$control
  is_rough <- estimates$p.std.error > (control$relative_precision %||% Inf) * estimates$p.value
  rough <- which(estimates$p.is.bound | (is_rough & estimates$p.value <= 0.01))
  found <- unclass(estimates)
  found$p.is.bound[rough] <- TRUE
  found$p.value[rough] <- found$p.mid[rough] <- found$p.conf.high[rough]
  if (is_trusted && !is.null(control$relative_precision)) {
    found <- fiber_tilt_rows(found, rough, measures, values, state)
  }
  list(estimates = fiber_frame(nrow(estimates), found), reason = c(
    if (!all(found$p.is.bound[rough])) "A walk tilted towards the data measured the far tail.",
    if (any(found$p.is.bound)) {
      "A p-value shown with < is an upper bound, at 97.5% confidence."
    }
  ))
}

# The elements of a vector statistic share a budget, and the nearest go first.
fiber_tilt_rows <- function(found, rough, measures, values, state) {
  rows <- measures$rows
  budgets <- rep(state$control$max_steps / 4, max(rows$family))
  for (row in rough[order(abs(rows$observed - found$null.mean)[rough] / found$null.sd[rough])]) {
    family <- rows$family[row]
    if (budgets[family] <= 0) {
      next
    }
    run <- fiber_tilt_start(state, measures, row, found$sign[row], budgets[family])
    tail <- fiber_far_tail(run, fiber_height(values[row, ], found$sign[row]))
    budgets[family] <- budgets[family] - tail$spent - fiber_tail_costs$statistic
    sides <- 1 + (rows$alternative[row] == "two.sided")
    if (!is.null(tail$p) && (!tail$is_bound || sides * tail$p[["p.value"]] < found$p.value[row])) {
      for (name in names(tail$p)) {
        found[[name]][row] <- min(1, sides * tail$p[[name]])
      }
      found$p.is.bound[row] <- tail$is_bound
    }
  }
  found
}

fiber_height <- function(values, sign) {
  pmin(pmax(sign * values, -fiber_greatest_height), fiber_greatest_height)
}

fiber_tilt_start <- function(state, measures, row, sign, budget) {
  own <- measures$own(row)
  rows <- fiber_take(measures$rows, if (is.null(own)) row else 0)
  control <- replace(state$control, "chains", fiber_tail_chains)
  state <- fiber_start(state$problem, "tilt", rows, control)
  sampler <- state$problem$sampler
  ties <- sort(fiber_height(c(measures$rows$low[row], measures$rows$high[row]), sign))
  state$tilt <- list(sign = sign, statistic = own, low = c(ties[1], 0, 0), high = c(ties[2], 0, 0))
  evaluation <- if (is.null(own)) {
    sampler$cost %||% sampler$thin
  } else {
    fiber_tail_costs$call + fiber_tail_costs$number * length(state$problem$point)
  }
  rebuild <- if (isTRUE(sampler$undoes)) 0 else fiber_tail_costs$rebuild * sampler$sweep
  evaluation <- evaluation + rebuild + 4
  list(state = state, rows = rows, evaluation = evaluation, budget = budget, spent = 0)
}

# How many proposals take as many steps as the plain walk's `memory`. They shorten as `depth` grows,
# since the walk falls back faster from there.
fiber_strides_in_memory <- function(memory, depth) min(2 + depth, memory)

# Makes `draws` draws on each chain, under the log weights `ladder$depths`.
fiber_tilted_round <- function(run, ladder, depth, draws, thin) {
  stride <- round(run$state$memory / fiber_strides_in_memory(run$state$memory, depth))
  top <- length(ladder$heights)
  # A crossing runs between the median, whose depth is about 0.7, and the top.
  middle <- max(1, min(top - 1, sum(ladder$depths <= 0.7)))
  run$state$tilt[c("heights", "log_weights", "bottom", "top", "stride")] <- list(
    ladder$heights, ladder$depths, ladder$heights[middle], ladder$heights[top], stride
  )
  chains <- length(run$state$points)
  run$state <- fiber_round(run$state, rep(draws, chains), thin, run$rows)
  run$cost <- chains * draws * thin * (run$evaluation + fiber_stride_share * stride)
  run$spent <- run$spent + run$cost
  run
}

# The steps `spent`, and unless all failed `p`, the columns of tidy() for one tail, and `is_bound`.
# When the data are out of reach, the tail of a lower rung bounds theirs.
fiber_far_tail <- function(run, heights) {
  target <- run$state$tilt$low[1]
  run <- fiber_climb(run, heights, target)
  ladder <- run$ladder
  if (max(ladder$heights) >= target) {
    tail <- fiber_measure_tail(fiber_restart_half(run), fiber_cut_ladder(ladder, target), TRUE)
    if (!is.null(tail$p)) {
      return(tail)
    }
    run$budget <- run$budget + tail$spent - run$spent
    run$spent <- tail$spent
  }
  depth <- max(ladder$depths[ladder$heights < target], 0)
  depth <- max(depth / 3, min(depth, fiber_bound_depths$usual))
  rung <- findInterval(depth, ladder$depths[ladder$heights < target])
  if (rung == 0 || ladder$depths[rung] < fiber_bound_depths$least) {
    return(list(spent = run$spent))
  }
  run$state$tilt$low[1] <- run$state$tilt$high[1] <- ladder$heights[rung]
  run$budget <- run$spent + run$budget / 4
  fiber_measure_tail(run, fiber_cut_ladder(ladder, ladder$heights[rung]), FALSE)
}

# Walks the whole ladder until the tail at its top is known to `relative_precision`, if that
# `is_wanted` and within the budget, or else well enough for a bound.
fiber_measure_tail <- function(run, ladder, is_wanted) {
  run <- fiber_tune_ladder(run, ladder)
  depth <- max(run$ladder$depths)
  precision <- run$state$control$relative_precision
  record <- list(draws = 0, moved = 0)
  more <- run$proposals
  while (!is.null(more)) {
    before <- run$spent
    thin <- ceiling(more / fiber_tail_draws)
    run <- fiber_tilted_round(run, run$ladder, depth, fiber_ladder$draws, thin)
    record <- fiber_append(record, fiber_scale_legs(run$state, thin))
    tail <- fiber_tail_estimate(record$chains, depth)
    affordable <- (run$budget - run$spent) / (run$spent - before) * more
    short <- fiber_least_crossings / max(tail$crossings, 10) - 1
    rough <- (tail$error / (0.95 * precision))^2 - 1
    is_wanted <- is_wanted && (short > 0 || rough * record$draws <= 1.5 * max(affordable, 0))
    lack <- max(short, if (is_wanted) rough, na.rm = TRUE)
    if (lack <= 0 || affordable <= 0) {
      is_bound <- !is_wanted || tail$error > precision
      return(list(spent = run$spent, is_bound = is_bound, p = if (short <= 0) {
        fiber_tail_columns(tail, is_bound)
      }))
    }
    more <- record$draws * min(max(1.1 * lack, 0.25), 8)
  }
  list(spent = run$spent)
}

# Rounds differ in their thinning, and a draw counts for the proposals behind it.
fiber_scale_legs <- function(state, thin) {
  state$legs <- lapply(state$legs, function(leg) {
    counted <- c("size", "greater", "less")
    leg$batches[counted] <- lapply(leg$batches[counted], `*`, thin)
    leg$batches$mean[3, ] <- leg$batches$mean[3, ] / thin
    leg
  })
  state
}

# Discards rounds of doubling length until every chain has crossed the ladder, and estimates the
# depths afresh from the last. The run gains the `ladder` and, unless the budget ran out first, the
# number of `proposals` that should give enough crossings.
fiber_tune_ladder <- function(run, ladder) {
  depth <- max(ladder$depths)
  # The first round is forecast to have five crossings.
  thin <- ceiling(5 * depth * run$resistance / run$evaluation / fiber_tail_draws + 1e-9)
  enough <- fiber_tuning_crossings
  run$ladder <- ladder
  while (run$spent < run$budget / 2 || thin == 1) {
    run <- fiber_tilted_round(run, run$ladder, depth, fiber_ladder$draws, thin)
    batches <- lapply(run$state$legs, `[[`, "batches")
    crossings <- vapply(batches, function(chain) sum(chain$mean[3, ] * chain$size), 1)
    if (sum(crossings) >= enough$refit) {
      heights <- unlist(lapply(batches, function(chain) chain$trace[1, ]))
      rungs <- fiber_rungs(heights, fiber_depth_at(run$ladder, heights))
      run$ladder <- fiber_cut_ladder(rungs, max(ladder$heights))
      if (min(crossings) >= enough$each && sum(crossings) >= enough$all) {
        run$proposals <- fiber_tail_draws * thin * 1.3 * fiber_least_crossings / sum(crossings)
        break
      }
    }
    thin <- 2 * thin
  }
  run
}

# The tail's probability is the share of draws in it, where the weight is exp(depth), over the mean
# of one over the weight. `error` is the standard error of its log, by the delta method.
fiber_tail_estimate <- function(chains, depth) {
  total <- function(part) sum(unlist(lapply(chains, part)))
  hits <- total(function(chain) chain$greater[1, ])
  ties <- hits + total(function(chain) chain$less[1, ] - chain$size)
  mass <- total(function(chain) chain$mean[2, ] * chain$size)
  variance <- batches_sum_variance(chains, function(chain) {
    rbind(chain$greater[1, ] / hits - chain$mean[2, ] * chain$size / mass)
  })
  list(
    p = exp(log(hits / mass) - depth), tied = ties / hits, error = sqrt(variance),
    crossings = total(function(chain) chain$mean[3, ] * chain$size)
  )
}

fiber_tail_columns <- function(tail, is_bound) {
  # The error is itself estimated from about as many pieces as there were round trips.
  reach <- exp(stats::qt(0.975, min(tail$crossings / 4, 60)) * tail$error)
  high <- max(tail$p * reach, fiber_least_p)
  c(
    p.value = if (is_bound) high else tail$p, p.std.error = tail$p * tail$error,
    p.conf.low = if (is_bound) 0 else tail$p / reach, p.conf.high = high,
    p.mid = if (is_bound) high else tail$p * (1 - tail$tied / 2)
  )
}
