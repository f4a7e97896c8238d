#' What an effect was adjusted for
#'
#' Lists the variables in the regressions behind [dag_effects()]. A variable that comes before
#' `from` by the tiers is always adjusted for, if the rows can bear it, and one that comes after is
#' never. For the others it depends on the DAG that is drawn.
#'
#' @inheritParams dag_effects
#' @param from,to Strings: the exposure and the outcome.
#' @returns A tibble with a row for each other variable, the most often used first:
#' * `node`: the variable;
#' * `probability`: the probability that it is adjusted for, given that `from` comes before `to`. It
#'   is 0 for all if `from` never does.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' ship <- dag_posterior(Titanic, tiers = list(c("Sex", "Age"), "Class", "Survived"))
#' dag_adjustment(ship, "Sex", "Survived")
#' dag_adjustment(ship, "Sex", "Survived", type = "direct")
dag_adjustment <- function(fit, from, to, ..., type = c("total", "direct"), n = 4000, memory = NULL,
                           threads = NULL, progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  fit <- check_posterior(fit)
  request <- list(
    from = node_positions(from, fit$nodes), to = node_positions(to, fit$nodes),
    scale = "difference", is_direct = rlang::arg_match(type) == "direct"
  )
  if (length(from) != 1 || length(to) != 1 || request$from == request$to) {
    raise_error("argument", "{.arg from} and {.arg to} must name two different variables.")
  }
  check_number(n, min = 2, max = 1e7, whole = TRUE)
  run <- engine_run(fit, memory, threads, progress)
  if (is.null(fit$problem$data)) {
    raise_error("data", c(
      "{.arg fit} holds no data.",
      i = "The printout of {.fn dag_effects}, given {.arg data}, says what it adjusted for."
    ))
  }
  found <- within_time_limit(run_adjustment(fit, request, n, run))$found[[1]]
  shares <- adjustment_shares(found, fit_weights(found), fit$nodes)[-c(request$from, request$to)]
  tibble::tibble(node = names(shares), probability = unname(shares))[order(-shares), ]
}

# The work of one regression is taken as its rows times the square of its columns. All pairs share
# this much, which is a few seconds, but each gets between the least and the most regressions.
adjustment_work <- 5e9
adjustment_fits <- c(least = 4, most = 60)

# More work than this, for one regression a pair, would take hours.
most_adjustment_work <- 2e12

# dag_effects(method = "adjust").
adjusted_effects <- function(fit, request, n, run) {
  done <- run_adjustment(fit, request, n, run)
  is_chance <- chance_nodes(fit$problem$data) & !is_copula(fit$problem$score)
  is_pooled <- inherits(fit$engine, "pooled_engine")
  pooled <- Map(function(found, from, to) {
    check_time_limit(run$call)
    pool_pair(found, done$chain, request, fit$nodes, is_chance[to], is_pooled)
  }, done$found, done$pairs$from, done$pairs$to)
  posteriors <- unlist(pooled, recursive = FALSE)
  rows <- tibble::tibble(
    contrast_keys(fit$nodes, done, request$at),
    tibble::as_tibble(t(vapply(posteriors, `[[`, pooled_columns, "row")))
  )
  warn_of_unknown_effects(rows[is.na(rows$estimate), ], c(
    x = "The usable rows do not determine the effect, or a ratio has a mean of 0.",
    i = "The variables adjusted for may determine the exposure, a level may have no rows, or the
         rows or clusters may be too few."
  ))
  shapes <- list(
    keys = rows[effect_keys], estimate = rows$estimate,
    posteriors = lapply(posteriors, function(x) x[names(x) != "row"])
  )
  listed <- order(-rows$prob_path, match(rows$from, fit$nodes), match(rows$to, fit$nodes))
  request$censored <- fit$nodes[is_censored_node(fit$problem$data)]
  new_effects(rows[listed, ], shapes, request, n, adjustment_notes(fit, request, done$horizons))
}

# What cpp_adjust() `found` for each of the `pairs`, with each draw's `chain`, each variable's
# `labels`, and the `horizons`.
run_adjustment <- function(fit, request, n, run) {
  problem <- fit$problem
  pairs <- expand.grid(to = request$to, from = request$from)
  pairs <- pairs[pairs$from != pairs$to, ]
  most_fits <- affordable_fits(fit, request, nrow(pairs), n, run)
  drawn <- engine_completed(fit, n, run)
  problem$score <- declare_columns(score_auto(), drawn$data[[1]], problem$data)
  source <- list(
    scorings = lapply(drawn$data, function(columns) {
      new_scoring(problem, scale_columns(columns, problem$data$counts, "own", run$call))
    }),
    parents = drawn$draws$parents, completion = drawn$completion, allowed = problem$allowed,
    targeted = lengths(problem$data$targeted) / length(problem$data$counts)
  )
  asked <- list(
    from = pairs$from, to = pairs$to, is_direct = request$is_direct, at = as.double(request$at),
    scale = match(request$scale, c("difference", "ratio", "odds_ratio")),
    horizons = effect_horizons(problem$data, request$horizon), most_fits = most_fits
  )
  list(
    found = run_core(cpp_adjust, source, asked,
      threads = run$threads, progress = run$progress, call = run$call
    ),
    pairs = pairs, chain = drawn$draws$chain, labels = column_labels(drawn$data[[1]]),
    horizons = asked$horizons
  )
}

# How many regressions each pair may have. Stops if the request is too large for any.
affordable_fits <- function(fit, request, pairs, n, run) {
  data <- fit$problem$data
  rows <- length(data$counts)
  widths <- vapply(data$columns, nlevels, integer(1))
  columns <- min(sum(pmax(1, widths - 1)), sum(data$counts) / 2, 500)
  # A variable takes about 14 columns, and a thread's regression a few copies of its own.
  extra <- 8 * rows * (sum(pmax(14, widths)) + run$threads * (4 * columns + 200)) +
    n * (32 * pairs + length(union(request$from, request$to)) * (8 + length(widths) / 8))
  check_effects_size(fit, request, n, run, extra)
  work <- pairs * max(rows, 500) * max(columns, 10)^2
  if (work > most_adjustment_work) {
    raise_error("limit", c(
      "Regressions for {big_number(pairs)} pair{?s} of variables would take hours.",
      i = "Name fewer variables in {.arg from} and {.arg to}, or screen all the pairs with
           {.code method = \"graph\"}."
    ), run$call)
  }
  share <- max(floor(adjustment_work / work), adjustment_fits[["least"]])
  fits <- getOption("exactmarkov.effect_fits") %||% min(share, adjustment_fits[["most"]])
  check_number(fits,
    min = 3, max = 1e7, whole = TRUE, arg = "exactmarkov.effect_fits", call = run$call
  )
}

# For each variable: the time at which it is read if it is censored, and else NA.
effect_horizons <- function(data, horizon) {
  horizons <- rep(NA_real_, length(data$columns))
  for (node in which(is_censored_node(data))) {
    times <- data$columns[[node]]
    ranked <- order(times, na.last = NA)
    seen <- cumsum(data$counts[ranked])
    horizons[node] <- horizon %||% times[ranked][which.max(seen >= max(seen) / 2)]
  }
  horizons
}

# In the core's order: for each pair, each setting but the first, and each outcome.
contrast_keys <- function(nodes, done, at) {
  settings <- lapply(done$labels, function(x) x %||% as.character(at %||% c(NA, NA)))
  settings <- settings[done$pairs$from]
  outcomes <- lapply(done$labels, reported_levels)[done$pairs$to]
  pair <- rep(seq_along(settings), (lengths(settings) - 1) * lengths(outcomes))
  spread <- function(f) as.character(unlist(Map(f, settings, outcomes)))
  from_level <- spread(function(x, y) rep(x[-1], each = length(y)))
  tibble::tibble(
    from = nodes[done$pairs$from[pair]], to = nodes[done$pairs$to[pair]], from_level,
    to_level = spread(function(x, y) rep(y, length(x) - 1)),
    from_reference = vapply(settings, `[`, "", 1)[pair],
    at = if (is.null(at)) NA_real_ else as.double(at)[match(from_level, as.character(at))]
  )
}

adjustment_notes <- function(fit, request, horizons) {
  timed <- intersect(request$to, which(!is.na(horizons)))
  cluster <- fit$problem$data[["cluster"]]
  c(
    sprintf(
      "Effects on %s are on the chance of being free of the event at time %s%s.", fit$nodes[timed],
      signif(horizons[timed], 6), if (is.null(request$horizon)) ", the median follow-up" else ""
    ),
    if (!is.null(cluster)) {
      sprintf("The intervals allow for %s clusters.", big_number(max(cluster)))
    },
    if (is_copula(fit$problem$score)) "Effects are in standard deviations of the latent variables.",
    unconverged_note(fit)
  )
}
