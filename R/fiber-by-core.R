# The tests of fiber_test_by() that the core makes of many groups at once.

# The rows of tidy(), with their `group` and `family`, for the groups that the core can sum; or
# NULL. It leaves any group with a fault to fiber_test(), which names it.
fiber_test_quickly <- function(groups, model, wanted, options, control) {
  tables <- if (fiber_is_quick(model, wanted, options)) groups$stack()
  spec <- if (!is.null(tables)) table_spec(tables$model, tables$shape, "model", control$call)
  if (length(tables$shape$dim) != 2 || length(spec$margins) != 2 || length(spec$scored) > 0) {
    return(NULL)
  }
  count <- tables$count
  is_bad <- is.na(tables$cell) | !is.finite(count) | count < 0 | count != round(count)
  total <- table_sum_by(replace(count, is_bad, Inf), tables$group, nrow(groups$keys))
  keep <- total[tables$group] <= .Machine$integer.max
  names <- unlist(wanted, use.names = FALSE)
  is_fourfold <- all(tables$shape$dim <= 2)
  weights <- lapply(names, function(name) {
    if (name == "trend") {
      table_trend_weights(options$scores, tables$shape, control$call)
    } else if (table_takes_direction(name, options$alternative, is_fourfold, control$call)) {
      replace(numeric(prod(tables$shape$dim)), 1, 1)
    }
  })
  codes <- replace(names, lengths(weights) > 0, "weighted")
  found <- run_core(cpp_table_groups,
    list(
      cells = prod(tables$shape$dim), height = tables$shape$dim[1], cell = tables$cell[keep],
      count = count[keep], start = cumsum(c(1, tabulate(tables$group[keep], length(total))))
    ),
    list(statistics = codes, details = lapply(weights, as.numeric), seconds = time_left()),
    threads = control$threads, progress = control$progress, call = control$call
  )
  fiber_quick_rows(found, wanted, codes, options$alternative)
}

fiber_is_quick <- function(model, wanted, options) {
  known <- c(names(cpp_table_measures()), "trend")
  is_known <- function(statistic) is.character(statistic) && statistic %in% known
  given <- names(options)[lengths(options) > 0]
  !inherits(model, "table_model") && all(vapply(wanted, is_known, TRUE)) &&
    all(given %in% c("alternative", "counts", "scores", "na", "precision", "relative_precision"))
}

fiber_quick_rows <- function(found, wanted, codes, alternative) {
  names <- unlist(wanted, use.names = FALSE)
  labels <- make.unique(ifelse(names(wanted) == "", names, names(wanted)), sep = "_")
  sides <- ifelse(codes == "weighted", "both", "omnibus")
  alternative <- fiber_alternatives(fiber_statistic_rows(labels, 0, sides = sides), alternative)
  group <- rep(which(found$complete), each = length(names))
  family <- rep_len(seq_along(names), length(group))
  has_limit <- cpp_table_measures()[codes] %in% TRUE
  rows <- list(
    measure = labels[family], observed = found$observed,
    df = replace(found$df, !has_limit[family], NA), alternative = alternative[family]
  )
  results <- fiber_results(rows, fiber_exact_estimates(found$tails, rows$alternative))
  fiber_frame(length(group), c(list(group = group, family = family), results))
}
