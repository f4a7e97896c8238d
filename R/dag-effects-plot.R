#' Print, plot and tidy causal effects
#'
#' The plot has a panel for each effect: a histogram of its posterior, with the probability of no
#' effect as a spike on the same scale. The line below marks the estimate and the interval. Effects
#' with `at` are drawn as a dose-response curve instead: the mean of each outcome against the value
#' that the exposure is set to, with a band that joins the intervals at those values.
#'
#' All three work on any rows of the result. With other columns it prints as a tibble.
#'
#' @param x A result of [dag_effects()].
#' @param ... Must be empty for `plot()` and `tidy()`.
#' @param n A whole number or `Inf`: how many of the first rows, or curves, to show.
#' @param conf.int A flag: whether to keep the columns `conf.low` and `conf.high`.
#' @param conf.level A number between 0 and 1: the probability in the intervals. `NULL` keeps the
#'   `level` of [dag_effects()], and only the method `"adjust"` can give another.
#' @returns `plot()` gives a ggplot object, and `tidy()` a plain tibble.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' effects <- dag_effects(dag_posterior(swiss), to = "Fertility")
#' plot(effects)
#' tidy(effects, conf.level = 0.8)
#'
#' fit <- dag_posterior(cars, exogenous = "speed")
#' plot(dag_effects(fit, "speed", "dist", at = 5:25))
plot.exactmarkov_effects <- function(x, ..., n = 12) {
  rlang::check_dots_empty()
  x <- check_format_version(x)
  shape_places(x)
  rows <- x[!is.na(x$estimate), ]
  if (nrow(rows) == 0 || check_row_limit(n) == 0) {
    raise_error("argument", "{.arg x} has no estimate to plot, or {.arg n} is 0.")
  }
  if (!all(is.na(rows[["at"]]))) {
    return(plot_curves(rows, n))
  }
  plot_posteriors(utils::head(rows, n), nrow(x))
}

effects_theme <- function() {
  ggplot2::theme_minimal(base_size = 10) +
    ggplot2::theme(
      panel.grid = ggplot2::element_blank(), axis.ticks = ggplot2::element_line(colour = "grey70")
    )
}

plot_curves <- function(rows, n) {
  level <- attr(rows, "about")$level
  outcome <- paste0(rows$to, ifelse(is.na(rows$to_level), "", paste(" =", rows$to_level)))
  outcome <- factor(outcome, utils::head(unique(outcome), n))
  posteriors <- effect_posteriors(rows)
  points <- function(places, part, at) {
    ends <- vapply(posteriors[places], function(x) {
      c(mixture_mean(x[[part]]), mean_interval(x[[part]], level, x$is_chance))
    }, numeric(3))
    data.frame(
      outcome = outcome[places], at = at[places],
      mean = ends[1, ], low = ends[2, ], high = ends[3, ]
    )
  }
  curves <- rbind(
    points(match(levels(outcome), outcome), "reference", as.numeric(rows$from_reference)),
    points(which(!is.na(outcome)), "mean", rows$at)
  )
  is_chance <- all(vapply(posteriors, `[[`, logical(1), "is_chance"))
  ggplot2::ggplot(curves, ggplot2::aes(.data$at, .data$mean)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$low, ymax = .data$high),
      fill = dag_colours[["dark"]], alpha = 0.2
    ) +
    ggplot2::geom_line(colour = dag_colours[["dark"]]) +
    ggplot2::geom_point(colour = dag_colours[["dark"]], size = 1) +
    ggplot2::facet_wrap(~outcome, scales = "free_y") +
    ggplot2::labs(
      x = paste(rows$from[1], "is set to"), y = if (is_chance) "Chance" else "Mean",
      caption = sprintf("Band: the %g%% interval at each value.", 100 * level)
    ) +
    effects_theme()
}

# The first of `total` effects. Ratios are drawn as logs.
plot_posteriors <- function(rows, total) {
  about <- attr(rows, "about")
  quantiles <- effect_quantiles(rows)
  rows <- tidy(rows)
  is_ratio <- about$scale != "difference"
  if (is_ratio) {
    marks <- c("estimate", "conf.low", "conf.high")
    rows[marks] <- lapply(rows[marks], log)
  }
  rows$panel <- factor(seq_len(nrow(rows)))
  bars <- do.call(
    rbind, lapply(seq_len(nrow(rows)), function(i) effect_bars(rows[i, ], quantiles[, i]))
  )
  rows$mass <- no_effect_share(rows)
  spikes <- rows[rows$mass > 0, ]
  ggplot2::ggplot(rows) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey85") +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$left, xmax = .data$right, ymin = 0, ymax = .data$mass, fill = .data$sign
      ),
      bars
    ) +
    ggplot2::geom_linerange(ggplot2::aes(0, ymin = 0, ymax = .data$mass), spikes, linewidth = 1.2) +
    ggplot2::geom_text(
      ggplot2::aes(0, .data$mass, label = sprintf("%.2f", .data$mass)), spikes,
      vjust = -0.4, size = 2.8
    ) +
    ggplot2::geom_pointrange(
      ggplot2::aes(.data$estimate, 0, xmin = .data$conf.low, xmax = .data$conf.high),
      size = 0.25, shape = 21, fill = "white"
    ) +
    ggplot2::facet_wrap(~panel,
      scales = "free",
      labeller = ggplot2::as_labeller(rlang::set_names(effect_labels(rows, "\n"), rows$panel))
    ) +
    ggplot2::scale_fill_manual(values = sign_colours, guide = "none") +
    ggplot2::scale_x_continuous(
      n.breaks = 4, expand = ggplot2::expansion(0.1),
      labels = if (is_ratio) function(log) signif(exp(log), 2) else ggplot2::waiver()
    ) +
    ggplot2::scale_y_continuous(n.breaks = 4, expand = ggplot2::expansion(c(0.08, 0.2))) +
    ggplot2::labs(
      x = paste0(
        capitalise(about$type), " effect",
        if (is_ratio) sprintf(" (%s)", tolower(scale_name(about$scale)))
      ),
      y = "Posterior probability",
      caption = sprintf(
        "Spike: the probability of no effect. Dot and line: the estimate and the %g%% interval.%s",
        100 * about$level,
        if (total > nrow(rows)) sprintf("\n%d of %d effects.", nrow(rows), total) else ""
      )
    ) +
    effects_theme()
}

# For each row, a column of evenly spaced quantiles of the effect where there is one.
effect_quantiles <- function(rows) {
  if (attr(rows, "about")$method == "graph") {
    return(attr(rows, "shapes")$quantiles[, shape_places(rows), drop = FALSE])
  }
  shares <- (seq_len(effect_shape_points) - 0.5) / effect_shape_points
  vapply(effect_posteriors(rows), function(posterior) {
    effect <- without_no_effect(posterior$effect)
    if (is.null(effect)) NA * shares else vapply(shares, mixture_quantile, numeric(1), x = effect)
  }, shares)
}

# The histogram of the values other than 0, with a break at 0.
effect_bars <- function(row, quantiles) {
  size <- length(quantiles)
  breaks <- c(0, 0)
  mass <- 0
  if (isTRUE(any(quantiles != 0))) {
    ends <- 1.5 * quantiles[c(1, size)] - 0.5 * quantiles[c(2, size - 1)]
    ends <- ifelse(
      c(row$prob_negative, row$prob_positive) > 0, ends, c(max(ends[1], 0), min(ends[2], 0))
    )
    width <- max(diff(ends), diff(range(ends, 0)) / 4) / 16
    breaks <- width * (floor(ends[1] / width):(floor(ends[2] / width) + 1))
    points <- c(min(ends[1], quantiles[1]), quantiles, max(ends[2], quantiles[size]))
    below <- stats::approx(
      points, c(0, (seq_len(size) - 0.5) / size, 1), breaks, rule = 2, ties = "ordered"
    )$y
    mass <- (1 - no_effect_share(row)) * diff(c(0, below[-c(1, length(below))], 1))
  }
  left <- breaks[-length(breaks)]
  data.frame(
    panel = row$panel, left, right = breaks[-1], mass,
    sign = ifelse(left < 0, "negative", "positive")
  )
}
