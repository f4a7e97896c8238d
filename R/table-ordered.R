# The statistics of two variables whose levels are ordered, or paired with each other. Each function
# returns its rows. A *pair* has the dimensions of the two `variables`, those of any `strata`, and
# by cell of the fit its `stratum` and its `count`.

# The form of the Kruskal-Wallis statistic has a row and a column for each group.
table_max_groups <- 1000

table_trend_rows <- function(problem, call) {
  pair <- table_pair("trend", problem, call)
  scores <- table_pair_scores(problem, pair, 1:2, NULL, call)
  centred <- lapply(scores$values, table_centre, pair)
  moment <- function(i, j) sum(pair$count * centred[[i]] * centred[[j]])
  correlation <- moment(1, 2) / sqrt(moment(1, 1) * moment(2, 2))
  about <- list(effects = c(correlation = correlation), notes = scores$notes)
  table_linear_rows(problem, "trend", scores$values[[1]] * scores$values[[2]], "both", about)
}

# Under independence the mean of each count is its fit.
table_linear_rows <- function(problem, measure, weights, sides, about) {
  if (table_is_independence(problem)) {
    about$centre <- sum(weights * problem$mean)
  }
  about$scale <- sum(abs(weights) * problem$mean)
  table_statistic_rows(problem, measure, "weighted", list(weights), NA, sides, about)
}

table_concordance_rows <- function(problem, call) {
  pair <- table_pair("concordance", problem, call)
  scores <- table_pair_scores(problem, pair, 1:2, NULL, call, is_order = TRUE)
  codes <- lapply(scores$values, table_dense_ranks)
  detail <- c(pair$stratum, codes[[1]], codes[[2]]) - 1
  rows <- table_statistic_rows(problem, "concordance", "concordance", list(detail), NA, "both")
  # The pairs of cases in one stratum that agree on these codes.
  pairs <- function(...) {
    group <- Reduce(table_joint_codes, list(...), pair$stratum)
    sum(choose(table_sum_by(pair$count, group, max(group, 0)), 2))
  }
  untied <- pairs() - c(pairs(codes[[1]]), pairs(codes[[2]]))
  both_untied <- sum(untied) - (pairs() - pairs(codes[[1]], codes[[2]]))
  effects <- rows$observed /
    c(tau_b = sqrt(prod(untied)), somers_d = untied[1], gamma = both_untied)
  centre <- if (table_is_independence(problem)) 0
  about <- list(effects = effects, notes = scores$notes, centre = centre)
  fiber_set(rows, 1, list(about = list(about)))
}

table_kruskal_rows <- function(problem, call) {
  pair <- table_pair("kruskal", problem, call)
  table_check_groups(problem$shape, pair$variables, call)
  scores <- table_pair_scores(problem, pair, 2, "ranks", call)
  group <- table_dense_ranks(table_coordinate(problem$cells, problem$shape$dim, pair$variables[1]))
  if (max(group, 0) > table_max_groups) {
    raise_error("limit", "{.val kruskal} takes at most {table_max_groups} groups.", call)
  }
  values <- table_whole_multiple(scores$values[[1]])
  form <- table_between_form(values, group, pair)
  detail <- c(length(form$centre), form$centre, form$matrix, group - 1, values)
  df <- if (table_is_independence(problem)) form$rank else NA
  rows <- table_statistic_rows(problem, "kruskal", "between_groups", list(detail), df, "omnibus")
  share <- rows$observed / (sum(pair$count) - max(pair$stratum, 0))
  name <- names(problem$shape$levels)[pair$variables[1]]
  groups <- sprintf("The groups are the levels of %s.", name)
  about <- list(effects = c(epsilon_squared = share), notes = c(groups, scores$notes))
  fiber_set(rows, 1, list(about = list(about)))
}

table_check_groups <- function(shape, variables, call) {
  values <- shape$form$values[variables]
  is_ordered <- vapply(values, function(x) is.numeric(x) || is.ordered(x), TRUE)
  if (identical(unname(is_ordered), c(TRUE, FALSE))) {
    raise_error("statistic", c(
      "{.val kruskal} compares the groups of the first variable on the second, but only the first,
       {.field {names(values)[1]}}, has an order.",
      i = "Put the groups first, or make {.field {names(values)[2]}} an ordered factor."
    ), call)
  }
}

# The mean of the groups' sums of scores under independence in each stratum, a generalised inverse
# of their covariance (Landis, Heyman and Koch 1978), and its rank.
table_between_form <- function(values, group, pair) {
  strata <- max(pair$stratum, 1)
  groups <- max(group, 1)
  by_stratum <- function(x) table_sum_by(pair$count * x, pair$stratum, strata)
  sizes <- table_sum_by(pair$count, pair$stratum + strata * (group - 1L), strata * groups)
  sizes <- matrix(sizes, strata)
  total <- pmax(rowSums(sizes), 1)
  spread <- by_stratum(table_centre(values, pair)^2) / pmax(total - 1, 1)
  centre <- colSums(sizes * (by_stratum(values) / total))
  if (strata == 1 && spread > 0) {
    return(list(centre = centre, matrix = diag(1 / (spread * c(sizes)), groups), rank = groups - 1))
  }
  covariance <- diag(colSums(spread * sizes), groups) - crossprod(sizes * sqrt(spread / total))
  parts <- eigen(covariance, symmetric = TRUE)
  is_kept <- parts$values > 1e-10 * max(spread * sizes)
  root <- t(parts$vectors[, is_kept, drop = FALSE]) / sqrt(parts$values[is_kept])
  list(centre = centre, matrix = crossprod(root), rank = sum(is_kept))
}

# Cohen's kappa, whose weights fall from 1 on the diagonal to 0, at once or in proportion to
# distance.
table_kappa_rows <- function(problem, measure, call) {
  shape <- problem$shape
  if (length(shape$dim) != 2) {
    raise_error("statistic", "{.val {measure}} needs a two-way table.", call)
  }
  table_require_margins(measure, problem, 1:2, call)
  labels <- table_pair_labels(shape, FALSE, !is.null(shape$form$values))
  if (is.null(labels)) {
    table_check_square(list(description = "agreement"), shape, !is.null(shape$form$values), call)
    labels <- rep(shape$levels[1], 2)
  }
  agreement <- if (measure == "kappa") {
    outer(as.character(labels[[1]]), as.character(labels[[2]]), `==`)
  } else {
    table_partial_agreement(problem, labels, call)
  }
  counts <- matrix(replace(numeric(prod(shape$dim)), problem$cells, problem$point), shape$dim[1])
  total <- sum(counts)
  chance <- sum(agreement * outer(rowSums(counts), colSums(counts))) / total^2
  is_defined <- isTRUE(chance < 1)
  weights <- if (is_defined) (agreement - chance) / (total * (1 - chance)) else 0 * agreement
  effects <- stats::setNames(if (is_defined) sum(weights * counts) else NA_real_, measure)
  table_linear_rows(problem, measure, weights[problem$cells], "upper", list(effects = effects))
}

# The weights of Cicchetti and Allison (1971), on the scale of the variable that has every level.
table_partial_agreement <- function(problem, labels, call) {
  shape <- problem$shape
  longer <- which.max(lengths(labels))
  if (!all(unlist(labels) %in% labels[[longer]])) {
    raise_error("statistic", c(
      "{.val weighted_kappa} needs one order for the levels of both variables.",
      i = "Make both ordered factors with the same levels."
    ), call)
  }
  given <- table_given_scores(problem$scores, shape, 1:2, call)
  owner <- if (is.null(given[[longer]]) && identical(labels[[1]], labels[[2]])) 2 else longer
  scores <- table_level_scores(given[[owner]], owner, shape, call)
  on_scale <- lapply(labels, function(own) scores[match(own, labels[[longer]])])
  1 - abs(outer(on_scale[[1]], on_scale[[2]], `-`)) / max(diff(range(scores)), 1e-300)
}

table_pair <- function(measure, problem, call) {
  dim <- problem$shape$dim
  margins <- problem$spec$margins
  strata <- if (length(dim) > 2 && length(margins) == 2) intersect(margins[[1]], margins[[2]])
  variables <- setdiff(seq_along(dim), strata)
  if (length(variables) != 2) {
    raise_error("statistic", c(
      "{.val {measure}} needs a two-way table, or two variables that are independent in strata.",
      i = "For strata {.field s}, write the model as {.code ~ a * s + b * s}.",
      i = "Under another model, put a term such as {.code linear(a):linear(b)} in {.arg against}."
    ), call)
  }
  if (measure == "kruskal") {
    table_require_margins(measure, problem, variables, call)
  }
  stratum <- table_dense_ranks(table_margin_index(problem$cells, dim, strata))
  list(variables = variables, strata = strata, stratum = stratum, count = as.numeric(problem$point))
}

# A statistic may be built from the data's margins only if those are the same on the whole fiber.
table_require_margins <- function(what, problem, variables, call) {
  loose <- setdiff(variables, unlist(problem$spec$margins))
  if (length(loose) > 0) {
    raise_error("statistic", "{.val {what}} needs a model that fixes the totals of
                              {.field {names(problem$shape$levels)[loose]}}.", call)
  }
}

# 1 for the least value, 2 for the next, and so on.
table_dense_ranks <- function(x) {
  match(x, sort(unique(x)))
}

table_joint_codes <- function(a, b) {
  table_dense_ranks(a + (b - 1) * as.numeric(max(a, 0)))
}

# `values` by cell, less their mean over the cases of each stratum.
table_centre <- function(values, pair) {
  by_stratum <- function(x) table_sum_by(x, pair$stratum, max(pair$stratum, 0))[pair$stratum]
  # Equal values must come out as exactly 0.
  values <- values - values[match(pair$stratum, pair$stratum)]
  values - by_stratum(pair$count * values) / by_stratum(pair$count)
}

# `x` less its least value, in units that make it whole if it has few digits.
table_whole_multiple <- function(x) {
  x <- x - min(x, Inf)
  for (unit in c(1, 2, 10^(1:4))) {
    whole <- round(x * unit)
    if (all(abs(x * unit - whole) <= 1e-9 * whole)) {
      return(whole)
    }
  }
  x
}
