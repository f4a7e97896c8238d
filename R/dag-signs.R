# What a graph keeps of its fit, for tidy(), print() and plot().
graph_annotations <- function(fit, graph) {
  list(
    edges = engine_edges(fit)$probability, signs = edge_signs(fit, graph),
    tier = ifelse(fit$problem$exogenous, 0L, fit$problem$tier), notes = unconverged_note(fit)
  )
}

# A symmetric matrix with the sign of each edge of `graph`: that of the parent's slope in the
# child's regression on its parents, where an undirected edge takes its more probable direction. It
# is 0 if either end has unordered levels beyond two, and everywhere for a fit without data.
edge_signs <- function(fit, graph) {
  data <- fit$problem$data
  signs <- array(0L, dim(graph))
  arrows <- direct_edges(
    graph, undirected_part(graph) & more_probable(engine_edges(fit)$probability)
  )
  is_signed <- vapply(data$columns, function(x) is.ordered(x) || nlevels(x) <= 2, logical(1))
  columns <- lapply(data$columns, function(x) {
    if (is_copula(fit$problem$score)) rank(x, na.last = "keep") else x
  })
  columns[is_signed] <- lapply(columns[is_signed], as.double)
  for (child in which(is_signed & colSums(arrows) > 0)) {
    parents <- which(arrows[, child])
    counts <- replace(data$counts, data$targeted[[child]], 0L)
    signs[parents, child] <- slope_signs(columns[[child]], columns[parents], counts)
  }
  signs + t(signs)
}

# 0 for a factor, and for a slope that the rows do not determine.
slope_signs <- function(child, parents, counts) {
  rows <- which(counts > 0 & do.call(stats::complete.cases, c(list(child), unname(parents))))
  if (length(rows) < 2) {
    return(0L)
  }
  designs <- lapply(parents, function(x) scaled_design(x[rows]))
  x <- cbind(1, do.call(cbind, designs))
  slopes <- stats::lm.wfit(x, drop(scaled_design(child[rows])), counts[rows])$coefficients
  slopes <- slopes[1 + cumsum(vapply(designs, ncol, integer(1)))]
  is_known <- !is.na(slopes) & !vapply(parents, is.factor, logical(1))
  as.integer(ifelse(is_known, sign(round(slopes, 10)), 0))
}
