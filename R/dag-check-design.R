# The columns of dag_check()'s regressions, when there are rows enough to let them bend.

# With fewer rows there is no room for curves, and the F test, which is exact, does better.
min_flexible_rows <- 100

rows_per_flexible_term <- 10

# More terms than this cost more time than they remove bias.
max_flexible_terms <- 60

# A polynomial of this degree fits any effect of a code or rating with seven values.
max_curve_degree <- 6

# The numeric `parents` of `node`, both as positions, with as many further terms as it can afford
# beside its `strata`. Only the rows outside a category's commonest level inform a logistic
# regression, and only the events a Cox one. Variables of the clusters have too few values to bend.
parent_terms <- function(node, parents, strata, data) {
  x <- data$columns[[node]]
  counts <- data$counts
  rows <- sum(counts[data[["events"]][[node]] %||% TRUE])
  rows <- rows - if (is.factor(x)) max(rowsum(counts, as.integer(x))) else 0
  room <- min(rows %/% rows_per_flexible_term, max_flexible_terms) - strata
  given <- data$columns[parents]
  is_straight <- is_cluster_level(data)[parents] & !vapply(given, is.factor, TRUE)
  straight <- lapply(given[is_straight], normal_scores, counts)
  do.call(cbind, c(list(flexible_slopes(given[!is_straight], counts, room)), unname(straight)))
}

# Midranks as shares of the observations, strictly between 0 and 1.
rank_shares <- function(x, counts) {
  place <- match(x, sort(unique(x)))
  sizes <- drop(rowsum(as.double(counts), place))
  unname((cumsum(sizes) - sizes / 2) / sum(sizes))[place]
}

normal_scores <- function(x, counts) {
  stats::qnorm(rank_shares(x, counts))
}

# A number's square finds a dependence that rises and falls.
curved_design <- function(x, counts) {
  if (is.factor(x)) {
    return(design_columns(x))
  }
  cbind(normal_scores(x, counts), (rank_shares(x, counts) - 0.5)^2)
}

# The normal scores of the numeric `parents`, and then curves and interactions up to `room` columns
# in all, the simplest first. NULL if no parent is numeric.
flexible_slopes <- function(parents, counts, room) {
  numbers <- Filter(Negate(is.factor), parents)
  if (length(numbers) == 0) {
    return(NULL)
  }
  each <- function(f) vapply(numbers, f, numeric(length(counts)))
  shares <- each(function(x) rank_shares(x, counts))
  scores <- stats::qnorm(shares)
  indicators <- do.call(cbind, lapply(Filter(is.factor, parents), design_columns))
  raw <- each(function(x) drop(scaled_design(x)))
  terms <- cbind(scores, scores^2, raw, column_products(scores, indicators, room))
  # Chebyshev's polynomials of the ranks, which stay far from collinear.
  curve <- function(degree) cos(degree * acos(2 * shares - 1))
  for (degree in seq_len(max_curve_degree)) {
    if (ncol(terms) >= room) break
    crossed <- lapply(seq_len(degree - 1), function(first) {
      is_last <- first == degree - 1
      column_products(curve(first), if (is_last) indicators, room, curve(degree - first))
    })
    terms <- do.call(cbind, c(list(terms, curve(degree)), crossed))
  }
  terms[, seq_len(min(ncol(terms), max(room, ncol(scores)))), drop = FALSE]
}

# At most `room` products of a column of `x` with a later column of `y`, or with an indicator.
column_products <- function(x, indicators, room, y = x) {
  y <- cbind(y, indicators)
  pairs <- utils::head(graph_pairs(upper.tri(matrix(0, ncol(x), ncol(y)))), max(room, 0))
  x[, pairs[, 1], drop = FALSE] * y[, pairs[, 2], drop = FALSE]
}
