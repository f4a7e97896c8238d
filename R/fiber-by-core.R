# The tests of fiber_test_by() that the core makes of many groups at once. It leaves any group that
# has a fault, or is too large for the recursion, to fiber_test().

# The rows of tidy(), with their `group` and `family`, for the groups that the core could sum; or
# NULL.
fiber_test_quickly <- function(groups, model, wanted, options, control) {
  tables <- if (fiber_is_quick(model, wanted, options)) groups$stack()
  grid <- if (!is.null(tables)) fiber_group_grid(tables, control$call)
  names <- unlist(wanted, use.names = FALSE)
  if (is.null(grid) || (if (grid$are_genotypes) "trend" else "heterozygotes") %in% names) {
    return(NULL)
  }
  count <- tables$count
  count[is.na(grid$cell) | !is.finite(count) | count < 0 | count != round(count)] <- Inf
  total <- table_sum_by(count, tables$group, nrow(groups$keys))
  keep <- total[tables$group] <= .Machine$integer.max
  grid[c("cell", "count", "start")] <- list(
    grid$cell[keep], count[keep], cumsum(c(1, tabulate(tables$group[keep], length(total))))
  )
  weights <- lapply(names, fiber_group_weights, grid, tables$shape, options, control$call)
  codes <- replace(names, lengths(weights) > 0, "weighted")
  plan <- c(fiber_sum_limits("auto"), list(
    statistics = codes, details = lapply(weights, as.numeric), seconds = time_left()
  ))
  found <- run_core(
    cpp_table_groups, grid, plan,
    threads = control$threads, progress = control$progress, call = control$call
  )
  fiber_quick_rows(found, wanted, codes, total, options$alternative)
}

# Ranks differ from group to group.
fiber_is_quick <- function(model, wanted, options) {
  known <- c(names(cpp_table_measures()), "trend", "heterozygotes")
  is_known <- function(statistic) is.character(statistic) && statistic %in% known
  given <- names(options)[lengths(options) > 0]
  is_ranked <- any(vapply(as.list(options$scores), table_is_ranking, TRUE))
  (!inherits(model, "table_model") || table_is_genotype_model(model)) && !is_ranked &&
    all(vapply(wanted, is_known, TRUE)) &&
    all(given %in% c("alternative", "counts", "scores", "na", "precision", "relative_precision"))
}

# The grid of src/fiber/sum/groups.h, with each entry's `cell`; or NULL for another model.
fiber_group_grid <- function(tables, call) {
  dim <- tables$shape$dim
  if (table_is_genotype_model(tables$model)) {
    if (length(dim) != 1) {
      return(NULL)
    }
    found <- table_genotype_grid(table_labels(tables$shape)[[1]], call)
    size <- length(found$alleles)
    cell <- found$cell[tables$cell]
    return(list(cells = size^2, height = size, cell = cell, are_genotypes = TRUE))
  }
  spec <- table_spec(tables$model, tables$shape, "model", call)
  if (length(dim) == 2 && length(spec$margins) == 2 && length(spec$scored) == 0) {
    list(cells = prod(dim), height = dim[1], cell = tables$cell, are_genotypes = FALSE)
  }
}

# A weight for each cell of the grid if the statistic is linear, and else NULL.
fiber_group_weights <- function(name, grid, shape, options, call) {
  is_fourfold <- !grid$are_genotypes && all(shape$dim <= 2)
  if (name == "trend") {
    given <- table_given_scores(options$scores, shape, 1:2, call)
    scores <- Map(function(own, k) table_level_scores(own, k, shape, call), given, 1:2)
    outer(scores[[1]], scores[[2]])
  } else if (name == "heterozygotes") {
    1 - diag(grid$height)
  } else if (table_takes_direction(name, options$alternative, is_fourfold, call)) {
    replace(numeric(grid$cells), 1, 1)
  }
}

# `total` has the number of cases in each group.
fiber_quick_rows <- function(found, wanted, codes, total, alternative) {
  names <- unlist(wanted, use.names = FALSE)
  labels <- make.unique(ifelse(names(wanted) == "", names, names(wanted)), sep = "_")
  sides <- ifelse(codes == "weighted", "both", "omnibus")
  alternative <- fiber_alternatives(fiber_statistic_rows(labels, 0, sides = sides), alternative)
  is_tested <- rep(found$df >= 0, each = length(names))
  group <- rep(which(found$df >= 0), each = length(names))
  family <- rep_len(seq_along(names), length(group))
  tails <- lapply(found$tails, `[`, is_tested)
  has_limit <- cpp_table_measures()[codes] %in% TRUE
  rows <- list(
    measure = labels[family], observed = found$observed[is_tested],
    df = replace(found$df[group], !has_limit[family], NA), alternative = alternative[family]
  )
  results <- fiber_results(
    rows, fiber_exact_estimates(tails, rows$alternative),
    c("enumerate", "recursion")[1 + (found$df[group] > 0)],
    fiber_quick_effects(names, family, rows$observed, tails, total[group])
  )
  fiber_frame(length(group), c(list(group = group, family = family), results))
}

# The effect sizes of R/table-ordered.R and R/table-genotypes.R, which follow from the exact
# moments.
fiber_quick_effects <- function(names, family, observed, tails, cases) {
  effect <- unname(c(trend = "correlation", heterozygotes = "inbreeding")[names])[family]
  estimate <- rep(NA_real_, length(family))
  at <- which(effect == "correlation")
  estimate[at] <- (observed[at] - tails$mean[at]) / (tails$sd[at] * sqrt(cases[at] - 1))
  at <- which(effect == "inbreeding")
  estimate[at] <- 1 - observed[at] / (tails$mean[at] * (1 - 0.5 / cases[at]))
  list(effect = effect, estimate = estimate)
}
