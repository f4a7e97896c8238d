# Covariates as whole numbers, which the recursion and the walk need. A fiber is defined by equal
# sums, so sums that are equal must stay so: log 2 + log 5 must still be log 10.

# The most steps from a column's least value to its greatest. With at most 1e8 events, every sum
# then fits in a double.
glm_grid_steps <- 2^26

# Relations are sought among at most `values` distinct values, by comparing at most `sums` sums of
# them, each of at most `terms` terms. More values leave no exact method anything to work with.
glm_relation_limits <- list(values = 200, sums = 5e4, terms = 12, denominator = 1e4)

# `x` as whole `steps` of a `unit` above its least value, and whether that `is_rounded`.
glm_grid_column <- function(x) {
  unit <- glm_unit(x)
  if (!is.na(unit)) {
    return(list(steps = round((x - min(x)) / unit), unit = unit, is_rounded = FALSE))
  }
  values <- sort(unique(x))
  above <- values - values[1]
  unit <- max(above) / (glm_grid_steps / 2)
  coordinates <- glm_coordinates(values)
  steps <- if (is.null(coordinates)) {
    round(above / unit)
  } else {
    c(coordinates %*% round(qr.solve(coordinates, above) / unit))
  }
  list(steps = (steps - min(steps))[match(x, values)], unit = unit, is_rounded = TRUE)
}

# A matrix of whole numbers, with a row for each of the sorted `values` less the first, that gives
# them as combinations of as few unrelated numbers as possible. Rounding those numbers, rather than
# the values, keeps every relation. NULL if the values have no relation.
glm_coordinates <- function(values) {
  if (length(values) > glm_relation_limits$values) {
    return(NULL)
  }
  relations <- crossprod(glm_relations(values))[-1, -1, drop = FALSE]
  parts <- eigen(relations, symmetric = TRUE)
  basis <- parts$vectors[, parts$values < 1e-6, drop = FALSE]
  if (!ncol(basis) %in% seq_len(nrow(basis) - 1)) {
    return(NULL)
  }
  # In terms of some of the values themselves, the others have rational coordinates.
  pivots <- qr(t(basis), LAPACK = TRUE)$pivot[seq_len(ncol(basis))]
  coordinates <- apply(basis %*% solve(basis[pivots, , drop = FALSE]), 2, glm_clear_fractions)
  if (isTRUE(all(relations %*% coordinates == 0))) rbind(0, coordinates)
}

glm_clear_fractions <- function(x) {
  multiples <- seq_len(glm_relation_limits$denominator)
  for (value in x) {
    multiples <- multiples[abs(multiples * value - round(multiples * value)) < 1e-6]
  }
  round(multiples[1] * x)
}

# A matrix with a row for each pair of equal sums of equally many `values`: how often each value is
# in the one, less how often it is in the other.
glm_relations <- function(values) {
  limits <- glm_relation_limits
  count <- length(values)
  terms <- sum(choose(count + seq_len(limits$terms) - 1, seq_len(limits$terms)) <= limits$sums)
  # Each row lists the terms of one sum, in order.
  chosen <- matrix(seq_len(count))
  for (term in seq_len(terms - 1)) {
    later <- count - chosen[, term] + 1
    rows <- rep(seq_along(later), later)
    chosen <- cbind(chosen[rows, , drop = FALSE], sequence(later, chosen[, term]))
  }
  sums <- rowSums(array(values[chosen], dim(chosen)))
  sorted <- order(sums)
  ties <- which(diff(sums[sorted]) <= 32 * terms * .Machine$double.eps * max(abs(values)))
  tally <- function(rows) {
    places <- seq_along(rows) + length(rows) * (chosen[rows, , drop = FALSE] - 1)
    matrix(tabulate(places, length(rows) * count), ncol = count)
  }
  tally(sorted[ties]) - tally(sorted[ties + 1])
}

# The step of which each of `x` is a whole multiple above the least, or NA. It allows for the
# rounding of decimals that were once held in single precision.
glm_unit <- function(x) {
  values <- sort(unique(x))
  above <- values - values[1]
  span <- max(above)
  if (glm_is_constant(values)) {
    return(Inf)
  }
  least <- min(Filter(function(step) step > 1e-12 * span, diff(above)))
  is_whole <- all(above == round(above))
  slack <- if (is_whole) 0 else min(1.2e-7 * max(abs(values)), 1e-6 * span, 1e-3 * least)
  decimal <- 10^(floor(log10(span)) - 0:7)
  units <- c(decimal, least / 1:1000)
  for (unit in units[span / units <= glm_grid_steps]) {
    allowed <- min(if (unit %in% decimal) slack else 1e-11 * span, 1e-3 * unit)
    if (all(abs(above - unit * round(above / unit)) <= allowed)) {
      return(unit * Reduce(glm_gcd, round(above / unit)))
    }
  }
  NA
}

glm_gcd <- function(a, b) {
  if (b == 0) a else glm_gcd(b, a %% b)
}

glm_is_constant <- function(x) {
  diff(range(x)) <= 1e-13 * max(abs(x))
}
