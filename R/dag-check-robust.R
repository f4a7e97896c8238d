# dag_check()'s robust score test. If a node is independent of a column given its parents, each
# row's score for that column has mean 0, whatever its spread. The statistic is the squares of 1
# that the scores explain, once they are summed over each cluster.

# A null model as R/dag-check-regression.R describes it. `node` and `parents` are positions.
robust_null <- function(node, parents, stratum, slopes, data) {
  x <- data$columns[[node]]
  events <- data[["events"]][[node]]
  model <- if (is.null(events)) {
    product_scores(x, stratum, slopes, data$counts)
  } else {
    cox_scores(x, events, stratum, slopes, data$counts)
  }
  cluster <- data[["cluster"]]
  units <- sum(data$counts)
  left <- model$df
  if (!is.null(cluster)) {
    units <- max(cluster)
    of_clusters <- data$columns[parents][is_cluster_level(data)[parents]]
    left <- min(left, units - 1 - sum(pmax(1, vapply(of_clusters, nlevels, 1L) - 1)))
  }
  test <- function(explained, df, ...) {
    # Residuals are smaller than errors by the share of the units that the parents use up.
    statistic <- replace(explained * left / units, df >= left, NA)
    p <- stats::pchisq(statistic, df, lower.tail = FALSE)
    list(test = "robust", statistic = statistic, p.value = p, df.residual = NA_real_)
  }
  if (is.null(cluster)) {
    return(list(residuals = sqrt(data$counts), project = model$scores, test = test))
  }
  sums <- function(x) rowsum(model$scores(x), cluster)
  list(residuals = rep(1, units), project = sums, test = test)
}

# `scores(x)` gives the products of the residuals of the node and of each column of `x`, for each
# level but the first if the node is a factor. Each row is weighted by the root of its count.
product_scores <- function(node, stratum, slopes, counts) {
  response <- design_columns(if (is.factor(node)) node else normal_scores(node, counts))
  plain <- linear_null(seq_along(node), stratum, slopes, counts)
  residuals <- plain$project(response) / sqrt(counts)
  scores <- function(x) {
    x <- plain$project(x)
    blocks <- lapply(seq_len(ncol(residuals)), function(j) x * residuals[, j])
    do.call(cbind, c(list(x[, 0]), blocks))
  }
  list(scores = scores, df = plain$df)
}

# The score residuals of a Cox regression, less what those of the parents explain.
cox_scores <- function(time, events, stratum, slopes, counts) {
  rlang::check_installed("survival", "to test a survival time.")
  rows <- list2env(list(
    outcome = survival::Surv(time, events), stratum = stratum, strata = survival::strata,
    counts = counts, predictor = numeric(length(time))
  ))
  # A parent whose coefficient is infinite still fits.
  cox <- function(x, ...) {
    rows$x <- x
    formula <- stats::as.formula("outcome ~ x + offset(predictor) + strata(stratum)", rows)
    suppressWarnings(survival::coxph(formula, weights = counts, ties = "breslow", x = TRUE, ...))
  }
  if (!is.null(slopes)) {
    rows$predictor <- cox(slopes)$linear.predictors
  }
  at_null <- function(x) {
    sqrt(counts) * as.matrix(stats::residuals(cox(x, iter.max = 0), "score", weighted = FALSE))
  }
  parents <- qr(if (is.null(slopes)) matrix(0, length(time), 0) else at_null(slopes))
  list(
    scores = function(x) without_projection(at_null(x), function(x) qr.resid(parents, x)),
    df = sum(counts) - parents$rank - max(stratum)
  )
}
