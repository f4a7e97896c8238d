# Effects under hidden causes. Each drawn graph says whether it identifies an effect and by which
# regression (src/hidden/identify.h), and the effect is drawn from that regression's posterior.

# In the order of Route in src/hidden/identify.h.
effect_routes <- c("no_path", "adjustment", "experiment", "instrument", "none")

# Below this first-stage F statistic, an instrument's estimate leans towards the confounded slope
# (Staiger and Stock 1997), and the effect counts as not identified.
least_instrument_strength <- 10

# What dag_effects() returns for a fit with hidden causes.
hidden_effects <- function(fit, request, n, run) {
  draws <- hidden_draws(fit, n)
  moments <- effect_moments(fit$problem$data)
  pairs <- expand.grid(to = request$to, from = request$from)
  pairs <- pairs[pairs$from != pairs$to, ]
  rows <- do.call(rbind, Map(function(from, to) {
    check_time_limit(run$call)
    hidden_effect_rows(fit, from, to, request, draws, moments)
  }, pairs$from, pairs$to))
  rows <- tibble::as_tibble(rows[order(-rows$prob_path), ])
  about <- list(
    type = if (request$is_direct) "direct" else "total", level = request$level, draws = n,
    notes = unconverged_note(fit)
  )
  structure(rows,
    about = about, format_version = result_format,
    class = c("exactmarkov_hidden_effects", class(rows))
  )
}

# A row for each level of `from` but the first, and each outcome of `to`.
hidden_effect_rows <- function(fit, from, to, request, draws, moments) {
  problem <- fit$problem
  tier <- ifelse(problem$exogenous, 0L, problem$tier)
  earlier <- which(tier < tier[from])
  found <- call_core(cpp_hidden_recipes, draws, length(fit$nodes), list(
    from = from, to = to, is_direct = request$is_direct,
    earlier = new_sets(earlier, length(earlier)),
    has_experiment = length(problem$data$targeted[[from]]) > 0,
    allows_instruments = problem$types[[to]] == "numeric"
  ))
  route <- effect_routes[found$route]
  levels <- lapply(problem$data$columns[c(from, to)], function(x) levels(x) %||% NA_character_)
  grid <- expand.grid(
    from_level = if (anyNA(levels[[1]])) NA_character_ else levels[[1]][-1],
    to_level = if (length(levels[[2]]) == 2) levels[[2]][2] else levels[[2]],
    stringsAsFactors = FALSE
  )
  values <- matrix(NA_real_, length(found$recipe), nrow(grid))
  values[route[found$recipe] == "no_path", ] <- 0
  sets <- lapply(found[c("covariates", "instruments", "spoilers")], function(sets) {
    members <- set_members(sets)
    split(members$member, factor(members$set, seq_along(route)))
  })
  places <- split(seq_along(found$recipe), found$recipe)
  for (i in which(!route %in% c("no_path", "none"))) {
    recipe <- c(lapply(sets, `[[`, i), from = from, to = to, route = route[i])
    values[places[[i]], ] <- draw_slopes(recipe_slopes(moments, recipe), length(places[[i]]))
  }
  route <- route[found$recipe]
  summaries <- do.call(rbind, lapply(seq_len(nrow(grid)), function(row) {
    summarise_hidden_effect(values[, row], route, draws$chain, request$level)
  }))
  data.frame(
    from = fit$nodes[from], to = fit$nodes[to], grid, summaries[, 1:7, drop = FALSE],
    from_reference = levels[[1]][1], prob_path = mean(route != "no_path"),
    prob_reverse = mean(found$is_reversed), summaries[, -(1:7), drop = FALSE], row.names = NULL
  )
}

# `n` draws of each slope, as a matrix; NA if there are no `slopes`.
draw_slopes <- function(slopes, n) {
  if (is.null(slopes)) {
    return(NA_real_)
  }
  outer(rep(1, n), c(slopes$estimate)) + outer(stats::rt(n, slopes$df), c(slopes$std.error))
}

# `values` is NA in the draws that do not identify the effect, and all else is over the others.
summarise_hidden_effect <- function(values, route, chain, level) {
  is_known <- !is.na(values)
  known <- values[is_known]
  average <- function(x) if (length(x) > 0) mean(x) else NA_real_
  ends <- stats::quantile(known, c(1 - level, 1 + level) / 2, names = FALSE)
  error <- draws_std_error(replace(values - mean(known), !is_known, 0), chain) / mean(is_known)
  c(
    estimate = average(known), std.error = stats::sd(known), conf.low = ends[1],
    conf.high = ends[2], prob_positive = average(known > 0), prob_negative = average(known < 0),
    mc.error = if (length(known) > 1) error else NA_real_,
    estimate_if_path = average(values[is_known & route != "no_path"]),
    prob_identified = mean(is_known), prob_instrument = mean(is_known & route == "instrument")
  )
}

# The data as regressors: a numeric column, or an indicator for each level of a factor.
#   node, is_first   for each regressor, its variable and whether it is a factor's first level
#   scale            its standard deviation, by which it is divided
#   targets          a logical matrix of the variables that each regime targets
#   products         for each regime, the cross-products of a constant and the regressors
effect_moments <- function(data) {
  blocks <- lapply(data$columns, function(x) {
    if (is.factor(x)) outer(as.integer(x), seq_len(nlevels(x)), "==") + 0 else matrix(x)
  })
  widths <- vapply(blocks, ncol, integer(1))
  x <- do.call(cbind, blocks)
  x <- x - rep(colSums(x * data$counts) / sum(data$counts), each = nrow(x))
  scale <- sqrt(colSums(x^2 * data$counts) / sum(data$counts))
  scale[scale == 0] <- 1
  x <- cbind(1, x / rep(scale, each = nrow(x))) * sqrt(data$counts)
  is_targeted <- do.call(cbind, lapply(data$targeted, is.element, el = seq_len(nrow(x))))
  regimes <- split(seq_len(nrow(x)), c(is_targeted %*% 2^(seq_along(widths) - 1)))
  list(
    node = rep(seq_along(widths), widths),
    is_first = sequence(widths) == 1 & rep(widths, widths) > 1,
    scale = scale, targets = is_targeted[vapply(regimes, `[`, 1L, 1), , drop = FALSE],
    products = lapply(regimes, function(rows) crossprod(x[rows, , drop = FALSE]))
  )
}

# The slopes of `recipe$to` on `recipe$from` by two-stage least squares, in which `from` is its own
# instrument if it has no other: matrices of `estimate` and `std.error`, and their `df`. NULL if the
# rows that can be used do not determine them.
recipe_slopes <- function(moments, recipe) {
  is_used <- rowSums(moments$targets[, recipe$spoilers, drop = FALSE]) == 0 &
    (recipe$route != "experiment" | moments$targets[, recipe$from])
  if (!any(is_used)) {
    return(NULL)
  }
  products <- Reduce(`+`, moments$products[is_used])
  regressors <- function(nodes) 1 + which(moments$node %in% nodes & !moments$is_first)
  x <- regressors(recipe$from)
  y <- 1 + which(moments$node == recipe$to)
  y <- if (length(y) == 2) y[2] else y
  z <- if (recipe$route == "instrument") regressors(recipe$instruments) else x
  left <- sweep_out(products, c(1, regressors(recipe$covariates)))
  df <- products[1, 1] - attr(left, "rank") - length(x)
  unexplained <- sweep_out(left, z, products[1, 1])
  explained <- left - unexplained
  first_stage <- explained[x, x, drop = FALSE]
  least_variance <- min(eigen(first_stage, TRUE, only.values = TRUE)$values)
  if (df < 1 || least_variance < aliased_share * products[1, 1]) {
    return(NULL)
  }
  inverse <- solve(first_stage)
  if (recipe$route == "instrument") {
    weakness <- max(Re(eigen(inverse %*% unexplained[x, x], only.values = TRUE)$values))
    if (df / attr(unexplained, "rank") < least_instrument_strength * weakness) {
      return(NULL)
    }
  }
  slopes <- inverse %*% explained[x, y, drop = FALSE]
  squares <- diag(left)[y] + colSums(slopes * (left[x, x] %*% slopes - 2 * left[x, y]))
  units <- outer(1 / moments$scale[x - 1], moments$scale[y - 1])
  errors <- sqrt(outer(diag(inverse), pmax(squares, 0) / df))
  list(estimate = slopes * units, std.error = errors * units, df = df)
}

# A standardised regressor with less of its variance left than this is a combination of others.
aliased_share <- 1e-9

# The cross-products of the residuals on the regressors `at`, with the `rank` of those.
sweep_out <- function(products, at, rows = products[1, 1]) {
  rank <- 0
  force(rows)
  for (j in at) {
    if (products[j, j] > aliased_share * rows) {
      products <- products - tcrossprod(products[, j]) / products[j, j]
      rank <- rank + 1
    }
  }
  structure(products, rank = rank)
}
