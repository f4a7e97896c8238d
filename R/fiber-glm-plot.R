#' Draw an exact regression as a forest plot
#'
#' Shows each odds ratio or rate ratio with its interval, on a log scale. An open point is a median
#' unbiased estimate, and an arrow an interval with no end.
#'
#' @param x A result of [fiber_glm()].
#' @param ... These dots must be empty.
#' @returns A ggplot object.
#' @family exact tests
#' @examples
#' plot(fiber_glm(am ~ I(gear == 5) + vs, mtcars))
#' @export
plot.fiber_glm <- function(x, ...) {
  rlang::check_dots_empty()
  rows <- tidy(x)
  remark <- ifelse(rows$converged, ifelse(is.na(rows$estimate), "\n(no information)", ""),
    "\n(not converged)"
  )
  remark[rows$method %in% "saddlepoint" & !is.na(rows$estimate)] <- "\n(approximate)"
  labels <- paste0(vapply(rows$term, fiber_wrap, "", 30), remark)
  rows$position <- rev(seq_len(nrow(rows)))
  # The axis is in logs, since a ratio for a covariate in small units can pass the largest double.
  ends <- range(0, unlist(rows[c("estimate", "conf.low", "conf.high")]), finite = TRUE)
  ends <- ends + c(-0.15, 0.15) * if (diff(ends) > 0) diff(ends) else 5
  known <- rows[!is.na(rows$estimate), ]
  arms <- rbind(known, known)
  limits <- c(known$conf.low, known$conf.high)
  arms$end <- pmin(pmax(limits, ends[1]), ends[2])
  arm <- function(shown, ...) {
    ggplot2::geom_segment(ggplot2::aes(xend = .data$end, yend = .data$position), arms[shown, ],
      colour = "#1B4F72", ...
    )
  }
  ggplot2::ggplot(known, ggplot2::aes(.data$estimate, .data$position)) +
    ggplot2::geom_vline(xintercept = 0, linetype = "dashed", colour = "grey40") +
    arm(is.finite(limits)) +
    arm(!is.finite(limits), arrow = grid::arrow(length = grid::unit(2, "mm"))) +
    ggplot2::geom_point(
      shape = 21, size = 2.8, colour = "#1B4F72",
      fill = ifelse(known$estimator == "median unbiased", "white", "#1B4F72")
    ) +
    ggplot2::geom_blank(ggplot2::aes(0), rows) +
    glm_ratio_axis(ends) +
    ggplot2::scale_y_continuous(NULL,
      breaks = rows$position, minor_breaks = NULL, labels = labels, expand = c(0, 0.5)
    ) +
    ggplot2::labs(
      title = fiber_wrap(deparse1(x$model$formula), 55),
      x = paste(glm_exactness(rows), glm_ratio_name(x), "and", glm_interval_name(x)),
      caption = if (any(known$estimator == "median unbiased")) "Open points are median unbiased."
    ) +
    ggplot2::theme_minimal() +
    ggplot2::theme(plot.title.position = "plot")
}

glm_ratio_axis <- function(ends) {
  if (max(abs(ends)) > 690) {
    breaks <- pretty(ends / log(10)) * log(10)
    labels <- sprintf("1e%.0f", breaks / log(10))
  } else {
    ratios <- union(1, grDevices::axisTicks(ends / log(10), log = TRUE, nint = 6))
    breaks <- log(ratios)
    labels <- vapply(ratios, format, "", digits = 12)
  }
  ggplot2::scale_x_continuous(breaks = breaks, labels = labels, minor_breaks = NULL, limits = ends)
}
