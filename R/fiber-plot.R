#' Plot an exact test
#'
#' @param x A result of [fiber_test()].
#' @param y,... Further results, to draw beside `x`; their names, when given, title the panels.
#'   For the residuals of a network, `...` takes the options that [network_statistics] describes.
#' @param type A string. `"histogram"` shows each statistic's distribution on the fiber, with a
#'   line at the observed value and the chi-squared curve where there is one. `"trace"` shows the
#'   chains. Both keep to the 12 statistics with the smallest p-values. `"residuals"` shows the
#'   Pearson residuals of the cells or dyads; after a test of `"cells"`, it outlines those whose
#'   adjusted p-value is at most 0.05.
#' @returns A ggplot object.
#' @family exact tests
#' @examples
#' set.seed(1)
#' common <- fiber_test(HairEyeColor, ~ (Hair + Eye + Sex)^2)
#' plot(common)
#' plot(common, type = "trace")
#' plot(common, type = "residuals")
#' plot(common, fiber_test(HairEyeColor, ~ Hair * Eye + Sex))
#' @export
plot.fiber_test <- function(x, y, ..., type = "histogram") {
  call <- current_env()
  x <- check_format_version(x)
  check_string(type)
  if (!missing(y) && is.character(y)) {
    raise_error("argument", c(
      "The second argument is for another result of {.fn fiber_test}, not {.val {y}}.",
      i = "To choose a plot, name the argument, as in {.code type = \"residuals\"}."
    ))
  }
  if (!type %in% c("histogram", "trace")) {
    if (!missing(y)) {
      raise_error("argument", "Only histograms and traces can be drawn side by side.")
    }
    x$fit$adjusted <- split(x$results$p.adjusted, x$statistics$name)
    return(problem_plot(x$fit, type, ..., call = call))
  }
  tests <- c(list(x), if (!missing(y)) list(y), list(...))
  tests <- lapply(tests, check_class, "fiber_test", "a result of `fiber_test()`", "y", call)
  panels <- fiber_panels(tests, type == "histogram")
  drawn <- if (type == "trace") fiber_plot_traces(panels, call) else fiber_plot_histograms(panels)
  drawn + ggplot2::theme_minimal() +
    ggplot2::theme(plot.title.position = "plot") +
    ggplot2::labs(title = if (length(tests) == 1) fiber_wrap(x$method, 55))
}

# Breaks at spaces, and within a word that is longer than a line.
fiber_wrap <- function(text, width) {
  text <- gsub(sprintf("(\\S{%d})(?=\\S)", width), "\\1 ", text, perl = TRUE)
  paste(strwrap(text, width), collapse = "\n")
}

# One for each statistic that is shown, of each test.
fiber_panels <- function(tests, needs_laws = TRUE) {
  count <- sum(vapply(tests, function(test) min(12, nrow(test$results)), 1))
  width <- 75 %/% ggplot2::wrap_dims(count)[2]
  panels <- do.call(c, unname(Map(function(test, name) {
    heading <- fiber_wrap(if (name == "") test$description else name, width)
    results <- test$results
    laws <- if (needs_laws) fiber_null(test)
    lapply(fiber_shown(results$p.value, 12), function(i) {
      p <- paste0(if (!results$p.is.bound[i]) "= ", fiber_format_p(results[i, ]))
      result <- paste0(results$measure[i], ", p ", p)
      if (nchar(result) > width) {
        result <- c(fiber_wrap(results$measure[i], width), paste("p", p))
      }
      null <- laws[laws$measure == results$measure[i], ]
      list(
        title = paste(c(if (length(tests) > 1) heading, result), collapse = "\n"),
        value = null$statistic, weight = null$probability, observed = results$statistic[i],
        df = results$df[i], chain = test$traces$chain, draw = test$traces$draw,
        trace = test$traces$values[match(i, test$traces$row), ]
      )
    })
  }, tests, rlang::names2(tests))))
  stats::setNames(panels, make.unique(vapply(panels, `[[`, "", "title"), sep = " #"))
}

# The data frames `make(panel)` in one, with the column `panel`.
fiber_stack <- function(panels, make) {
  parts <- lapply(panels, make)
  rows <- do.call(rbind, unname(parts))
  rows$panel <- factor(rep(names(panels), vapply(parts, nrow, 1L)), names(panels))
  rows
}

fiber_plot_histograms <- function(panels) {
  observed <- fiber_stack(panels, function(panel) data.frame(x = panel$observed))
  ggplot2::ggplot() +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$left, xmax = .data$right, ymin = 0, ymax = .data$density),
      fiber_stack(panels, fiber_bars),
      fill = "grey70"
    ) +
    ggplot2::geom_line(
      ggplot2::aes(.data$x, .data$density), fiber_stack(panels, fiber_curve),
      colour = "#0072B2"
    ) +
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$x), observed, colour = "#D55E00") +
    ggplot2::facet_wrap("panel", scales = "free") +
    ggplot2::labs(x = "Statistic on the fiber (the vertical line is the data)", y = "Density")
}

# The finite values of a panel, less those too improbable to see.
fiber_visible <- function(panel) {
  keep <- which(is.finite(panel$value))
  keep <- keep[order(panel$value[keep])]
  mass <- cumsum(panel$weight[keep])
  keep[mass > 1e-4 & mass - panel$weight[keep] < sum(panel$weight[keep]) - 1e-4]
}

fiber_bars <- function(panel) {
  keep <- fiber_visible(panel)
  value <- panel$value[keep]
  if (length(value) == 0) {
    return(data.frame(left = numeric(), right = numeric(), density = numeric()))
  }
  # Bars stay visible when the data lie far out.
  reach <- diff(range(value, panel$observed, finite = TRUE))
  width <- max(diff(range(value)) / 40, reach / 250)
  if (width < 1e-7 * max(abs(value), 1)) {
    width <- 1
  }
  start <- value[1] - width / 2
  if (all(value == round(value))) {
    width <- ceiling(width)
    start <- value[1] - 0.5
  }
  bin <- floor((value - start) / width)
  left <- start + width * unique(bin)
  data.frame(left, right = left + width, density = c(rowsum(panel$weight[keep], bin)) / width)
}

fiber_curve <- function(panel) {
  if (!isTRUE(panel$df > 0)) {
    return(data.frame(x = numeric(), density = numeric()))
  }
  # With one degree of freedom the density has no upper bound.
  ends <- stats::qchisq(c(if (panel$df == 1) 0.2 else 0.001, 0.999), panel$df)
  x <- seq(ends[1], ends[2], length.out = 200)
  data.frame(x, density = stats::dchisq(x, panel$df))
}

fiber_plot_traces <- function(panels, call) {
  rows <- fiber_stack(panels, function(panel) {
    if (is.null(panel$chain)) {
      raise_error("argument", c(
        "This test did not sample, so there are no chains to trace.",
        i = "Run the test with {.code method = \"walk\"}."
      ), call)
    }
    data.frame(draw = panel$draw, value = panel$trace, chain = factor(panel$chain))
  })
  observed <- fiber_stack(panels, function(panel) data.frame(y = panel$observed))
  ggplot2::ggplot(rows, ggplot2::aes(.data$draw, .data$value, colour = .data$chain)) +
    ggplot2::geom_line(linewidth = 0.2, alpha = 0.7) +
    ggplot2::geom_hline(ggplot2::aes(yintercept = .data$y), observed) +
    ggplot2::facet_wrap("panel", scales = "free") +
    ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(linewidth = 1))) +
    ggplot2::labs(x = "Draw (the horizontal line is the data)", y = "Statistic", colour = "Chain")
}
