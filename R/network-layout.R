# Where the nodes and their labels go in the plot of a network.

# Coordinates within a unit square whose distances follow those along the graph.
network_layout <- function(from, to, size) {
  at <- run_core(cpp_dag_layout, rep(1L, size), from, to, logical(length(from)), TRUE)
  at <- at / max(diff(range(at[, 1])), diff(range(at[, 2])))
  data.frame(x = at[, 1], y = at[, 2])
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
