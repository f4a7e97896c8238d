# The dyads with the largest residuals, drawn on the graph.

network_plotted_nodes <- 100

network_colours <- c(
  "mutual" = "#D55E00", "one-way" = "#009E73", "tie" = "#D55E00", "no tie" = "#0072B2",
  "too many" = "#D55E00", "too few" = "#0072B2"
)

#' @export
problem_plot.network_fit <- function(problem, type, ..., dyads = 10, call) {
  if (type != "residuals") {
    stop_argument(type, '"histogram", "trace" or "residuals"', "type", call)
  }
  rlang::check_dots_empty(call = call)
  check_number(dyads, min = 1, max = network_plotted_nodes / 2, whole = TRUE, call = call)
  marked <- network_worst_dyads(problem, dyads, call)
  arcs <- list2DF(lapply(problem$ties[c("from", "to")], as.integer))
  shown <- network_shown_nodes(arcs, c(marked$from, marked$to), nrow(problem$nodes))
  arcs <- arcs[arcs$from %in% shown & arcs$to %in% shown, ]
  nodes <- network_layout(match(arcs$from, shown), match(arcs$to, shown), length(shown))
  nodes$label <- problem$nodes$node[shown]
  placed <- function(ties) {
    network_segments(ties, nodes[match(ties$from, shown), ], nodes[match(ties$to, shown), ])
  }
  marked <- placed(marked)
  kinds <- unique(marked$kind)
  ends <- ggplot2::aes(.data$x, .data$y, xend = .data$xend, yend = .data$yend)
  mark <- function(rows, arrow) {
    look <- ggplot2::aes(
      .data$x, .data$y,
      xend = .data$xend, yend = .data$yend, colour = .data$kind, linewidth = abs(.data$residual)
    )
    has_key <- is.null(arrow) != (problem$valued & problem$directed)
    ggplot2::geom_segment(look, rows, arrow = arrow, show.legend = has_key)
  }
  tip <- ggplot2::arrow(20, ggplot2::unit(2.5, "mm"), type = "closed")
  rise <- marked$yend - marked$y
  rise <- c(rise, -rise)[match(shown, c(marked$from, marked$to))]
  labels <- network_place_labels(nodes[!is.na(rise), ], rise[!is.na(rise)] > 0)
  ggplot2::ggplot() +
    ggplot2::geom_segment(ends, placed(arcs), colour = "grey82", linewidth = 0.3) +
    mark(marked[!marked$has_arrow, ], NULL) +
    mark(marked[marked$has_arrow, ], tip) +
    ggplot2::geom_point(ggplot2::aes(.data$x, .data$y), nodes, colour = "grey35", size = 1.5) +
    ggplot2::geom_text(
      ggplot2::aes(.data$x, .data$y, label = .data$label, hjust = .data$hjust, vjust = .data$vjust),
      labels,
      size = 2.8, lineheight = 0.85
    ) +
    ggplot2::expand_limits(x = c(labels$left, labels$right), y = c(labels$bottom, labels$top)) +
    ggplot2::scale_colour_manual("Observed", values = network_colours, limits = kinds) +
    ggplot2::scale_linewidth("Residual", range = c(0.3, 1.3), limits = c(0, NA)) +
    ggplot2::coord_equal(clip = "off") +
    ggplot2::theme_void() +
    ggplot2::theme(plot.margin = ggplot2::margin(8, 8, 8, 8)) +
    ggplot2::labs(
      title = "The least expected dyads",
      subtitle = fiber_wrap(paste("Under", problem$description), 60),
      caption = if (length(shown) < nrow(problem$nodes)) {
        sprintf("%d of %s nodes are shown.", length(shown), big_number(nrow(problem$nodes)))
      }
    )
}

network_worst_dyads <- function(problem, count, call) {
  rows <- network_dyad_rows(problem, call)
  worst <- utils::head(order(-abs(rows$.resid), method = "radix"), count)
  rows <- lapply(rows, `[`, worst[rows$.resid[worst] != 0])
  kinds <- c(
    none = "no tie", forward = "one-way", backward = "one-way", mutual = "mutual", tie = "tie"
  )
  state <- as.character(rows$state %||% rep(NA, length(rows$first)))
  excess <- c("too few", "too many")[1 + (rows$.resid > 0)]
  kind <- if (problem$valued) excess else unname(kinds[state])
  data.frame(
    from = ifelse(state %in% "backward", rows$second, rows$first),
    to = ifelse(state %in% "backward", rows$first, rows$second), kind, residual = rows$.resid,
    has_arrow = kind == "one-way" | (problem$valued & problem$directed)
  )
}

# The marked nodes, then those with the most ties to the nodes chosen so far.
network_shown_nodes <- function(arcs, marked, size) {
  if (size <= network_plotted_nodes) {
    return(seq_len(size))
  }
  near <- function(chosen) {
    tabulate(c(arcs$to[arcs$from %in% chosen], arcs$from[arcs$to %in% chosen]), size)
  }
  ties <- near(marked)
  ranked <- order(-ties, -near(which(ties > 0)))
  utils::head(union(marked, ranked), network_plotted_nodes)
}

# Lines that stop just short of their nodes, so that arrowheads stay visible.
network_segments <- function(ties, from, to) {
  dx <- to$x - from$x
  dy <- to$y - from$y
  gap <- pmin(0.3, 0.012 / sqrt(dx^2 + dy^2))
  cbind(ties, data.frame(
    x = from$x + gap * dx, y = from$y + gap * dy, xend = to$x - gap * dx, yend = to$y - gap * dy
  ))
}
