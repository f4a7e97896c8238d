# The dyads with the largest residuals, drawn on the graph.

network_plotted_nodes <- 100

#' @export
problem_plot.network_problem <- function(problem, type, ..., dyads = 10, call) {
  if (type != "residuals") {
    stop_argument(type, '"histogram", "trace" or "residuals"', "type", call)
  }
  rlang::check_dots_empty(call = call)
  check_number(dyads, min = 1, max = network_plotted_nodes / 2, whole = TRUE, call = call)
  marked <- network_worst_dyads(problem, dyads, call)
  arcs <- list2DF(network_ends(problem$point, length(problem$labels)))
  shown <- network_shown_nodes(arcs, c(marked$from, marked$to), length(problem$labels))
  arcs <- arcs[arcs$from %in% shown & arcs$to %in% shown, ]
  nodes <- network_layout(match(arcs$from, shown), match(arcs$to, shown), length(shown))
  nodes$label <- problem$labels[shown]
  placed <- function(ties) {
    network_segments(ties, nodes[match(ties$from, shown), ], nodes[match(ties$to, shown), ])
  }
  marked <- placed(marked)
  ends <- ggplot2::aes(.data$x, .data$y, xend = .data$xend, yend = .data$yend)
  mark <- function(rows, arrow) {
    look <- ggplot2::aes(
      .data$x, .data$y,
      xend = .data$xend, yend = .data$yend, colour = .data$kind, linewidth = abs(.data$residual)
    )
    ggplot2::geom_segment(look, rows, arrow = arrow, show.legend = is.null(arrow))
  }
  tip <- ggplot2::arrow(20, ggplot2::unit(2.5, "mm"), type = "closed")
  colours <- c("mutual" = "#D55E00", "one-way" = "#009E73", "tie" = "#D55E00", "no tie" = "#0072B2")
  rise <- marked$yend - marked$y
  rise <- c(rise, -rise)[match(shown, c(marked$from, marked$to))]
  labels <- network_place_labels(nodes[!is.na(rise), ], rise[!is.na(rise)] > 0)
  ggplot2::ggplot() +
    ggplot2::geom_segment(ends, placed(arcs), colour = "grey82", linewidth = 0.3) +
    mark(marked[marked$kind != "one-way", ], NULL) +
    mark(marked[marked$kind == "one-way", ], tip) +
    ggplot2::geom_point(ggplot2::aes(.data$x, .data$y), nodes, colour = "grey35", size = 1.5) +
    ggplot2::geom_text(
      ggplot2::aes(.data$x, .data$y, label = .data$label, hjust = .data$hjust, vjust = .data$vjust),
      labels,
      size = 2.8, lineheight = 0.85
    ) +
    ggplot2::expand_limits(x = c(labels$left, labels$right), y = c(labels$bottom, labels$top)) +
    ggplot2::scale_colour_manual("Observed", values = colours, limits = unique(marked$kind)) +
    ggplot2::scale_linewidth("Residual", range = c(0.3, 1.3), limits = c(0, NA)) +
    ggplot2::coord_equal(clip = "off") +
    ggplot2::theme_void() +
    ggplot2::theme(plot.margin = ggplot2::margin(8, 8, 8, 8)) +
    ggplot2::labs(
      title = "The least expected dyads",
      subtitle = fiber_wrap(paste("Under", problem$description), 60),
      caption = if (length(shown) < length(problem$labels)) {
        sprintf("%d of %s nodes are shown.", length(shown), fiber_count(length(problem$labels)))
      }
    )
}

# Each label goes on the side of its node where it covers least of the other labels and their
# nodes; when there is room, on the side that the marked line leaves free. The sizes are those of
# text on a plot about five inches wide.
network_place_labels <- function(nodes, prefers_below) {
  text <- if (nrow(nodes) > 0) wrap_node_names(nodes$label) else character()
  lines <- strsplit(text, "\n", fixed = TRUE)
  width <- 0.017 * vapply(lines, function(line) max(0, nchar(line, "width")), 1)
  height <- 0.032 * lengths(lines)
  boxes <- function(i, hjust, vjust) {
    x <- nodes$x[i] + 0.03 * (0.5 - hjust)
    y <- nodes$y[i] + 0.03 * (0.5 - vjust)
    left <- x - hjust * width[i]
    bottom <- y - vjust * height[i]
    data.frame(x, y, hjust, vjust, left, right = left + width[i], bottom, top = bottom + height[i])
  }
  shared <- function(low, high, lows, highs) {
    pmax(outer(high, highs, pmin) - outer(low, lows, pmax), 0)
  }
  every <- seq_along(text)
  placed <- boxes(every, rep(0.5, length(text)), as.numeric(prefers_below))
  for (i in rep(every, 3)) {
    first <- as.numeric(prefers_below[i])
    sides <- boxes(i, c(0.5, 0.5, 0, 1, 0, 1, 0, 1), c(first, 1 - first, 0.5, 0.5, 0, 0, 1, 1))
    others <- placed[-i, ]
    across <- shared(
      sides$left, sides$right, c(others$left, nodes$x - 0.015), c(others$right, nodes$x + 0.015)
    )
    up <- shared(
      sides$bottom, sides$top, c(others$bottom, nodes$y - 0.015), c(others$top, nodes$y + 0.015)
    )
    placed[i, ] <- sides[which.min(round(rowSums(across * up), 9)), ]
  }
  cbind(placed, label = text)
}

network_worst_dyads <- function(problem, count, call) {
  dyads <- network_dyads(problem, call)
  residual <- network_dyad_scores(dyads)$residual
  worst <- utils::head(order(-abs(residual), method = "radix"), count)
  worst <- worst[residual[worst] != 0]
  state <- dyads$state[worst]
  kinds <- if (problem$directed) c("no tie", "one-way", "one-way", "mutual") else c("no tie", "tie")
  data.frame(
    from = ifelse(state == 3, dyads$second[worst], dyads$first[worst]),
    to = ifelse(state == 3, dyads$first[worst], dyads$second[worst]),
    kind = kinds[state], residual = residual[worst]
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

# Coordinates within a unit square whose distances follow those along the graph, by stress
# majorisation (Gansner, Koren and North 2004). It uses no random numbers.
network_layout <- function(from, to, size) {
  distance <- matrix(Inf, size, size)
  distance[cbind(c(from, to), c(to, from))] <- 1
  diag(distance) <- 0
  for (via in seq_len(size)) {
    distance <- pmin(distance, outer(distance[, via], distance[via, ], "+"))
  }
  distance[is.infinite(distance)] <- max(distance[is.finite(distance)]) + 1
  weight <- ifelse(distance > 0, distance^-2, 0)
  laplacian <- function(w) diag(rowSums(w)) - w
  inverse <- solve(laplacian(weight) + 1)
  squares <- scale(t(scale(distance^2, scale = FALSE)), scale = FALSE)
  turn <- 2.4 * seq_len(size)
  at <- eigen(-squares, symmetric = TRUE)$vectors[, 1:2] + cbind(cos(turn), sin(turn)) / size
  for (round in 1:200) {
    apart <- pmax(as.matrix(stats::dist(at)), 1e-9)
    at <- inverse %*% (laplacian(weight * distance / apart) %*% at)
  }
  at <- at / max(diff(range(at[, 1])), diff(range(at[, 2])))
  data.frame(x = at[, 1], y = at[, 2])
}
