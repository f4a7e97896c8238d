# A fit as a mixture of Bayesian networks, as src/mixture/ takes it: drawn DAGs, and the data that
# their parameters are fitted to.

# `completions` is a list of complete sets of columns. The result has a scoring for each, each
# node's `labels`, and the nodes whose values are taken from the observed rows.
mixture_source <- function(completions, problem) {
  if (score_traits(problem$score)$has_indicators) {
    completions <- without_empty_levels(completions)
  }
  labels <- column_labels(completions[[1]])
  # The table of a lone exogenous category is already its distribution in the rows.
  is_exogenous <- problem$exogenous
  if (sum(is_exogenous) == 1 && lengths(labels)[is_exogenous] > 0) {
    is_exogenous[] <- FALSE
  }
  problem$data <- without_cluster_rows(problem$data, which(is_exogenous))
  scale <- completion_scaler(problem)
  list(
    scorings = lapply(completions, function(columns) new_scoring(problem, scale(columns))),
    labels = labels, is_exogenous = is_exogenous
  )
}

# Each column's levels, or NULL for a number.
column_labels <- function(columns) {
  lapply(unname(columns), function(x) {
    if (is.factor(x)) replace(levels(x), is.na(levels(x)), "<NA>")
  })
}

# A function that gives a completion as scale_columns() does. The observed values set the scale, as
# they did in the fit. The copula's latent variables have no units but their standard deviations.
completion_scaler <- function(problem) {
  data <- problem$data
  units <- score_traits(problem$score)$units
  if (is_copula(problem$score)) {
    return(function(columns) {
      scaled <- scale_columns(columns, data$counts, units, NULL)
      scaled$centres[] <- scaled$log_scales[] <- 0
      scaled
    })
  }
  missing <- lapply(data$columns, function(x) if (is.factor(x)) integer() else which(is.na(x)))
  function(columns) {
    scaled <- scale_columns(Map(replace, columns, missing, NA), data$counts, units, NULL)
    for (j in which(lengths(missing) > 0)) {
      filled <- columns[[j]][missing[[j]]]
      scaled$columns[[j]][missing[[j]]] <- (filled - scaled$centres[j]) / exp(scaled$log_scales[j])
    }
    scaled
  }
}

# The mixed score has no indicator for a level that `keep_levels` kept.
without_empty_levels <- function(completions) {
  for (j in which(vapply(completions[[1]], is.factor, logical(1)))) {
    used <- Reduce(`|`, lapply(completions, function(columns) levels_in_use(columns[[j]])))
    for (k in seq_along(completions)) {
      completions[[k]][[j]] <- keep_codes(completions[[k]][[j]], used)
    }
  }
  completions
}
