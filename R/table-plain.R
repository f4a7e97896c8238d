# The short way through fiber_test() for its commonest call: independence in a tidy matrix of
# counts, by statistics of fit, with no options. The general way reads and checks for about ten
# times as long as such a test takes. This gives the identical result, or NULL to leave the call to
# the general way.

table_plain_limits <- list(max_work = 5e7, max_bytes = 1e9)

table_test_plainly <- function(x, model, statistic, progress, data_name) {
  has_limit <- if (is.vector(statistic, "character")) cpp_table_measures()[statistic]
  is_plain <- all(
    length(has_limit) > 0, !anyNA(has_limit), !anyDuplicated(names(has_limit)),
    is.null(names(statistic)), rlang::is_bool(progress)
  ) && table_is_tidy_matrix(x)
  problem <- if (is_plain) table_plain_problem(x, model)
  if (is.null(problem)) {
    return(NULL)
  }
  size <- length(statistic)
  df <- replace(rep(problem$df, size), !has_limit, NA)
  rows <- table_statistic_rows(problem, statistic, statistic, vector("list", size), df, "omnibus")
  rows <- fiber_frame(size, c(rows, list(family = seq_len(size), alternative = "greater")))
  layout <- table_two_way_layout(length(x), nrow(x))
  found <- cpp_table_sum(problem, layout, c(fiber_plan(rows), table_plain_limits), list())
  if (length(found) > 0) {
    outcome <- fiber_sum_outcome(problem, rows, found)
    new_fiber_test(problem, list(rows = rows, names = statistic), outcome, data_name)
  }
}

# Whether `x` is a matrix of counts in which the reader would find nothing to clean or to refuse.
table_is_tidy_matrix <- function(x) {
  is_matrix <- is.matrix(x) && is.numeric(x) && all(oldClass(x) %in% c("xtabs", "table"))
  is_matrix && !anyNA(x) && table_are_tidy_counts(unclass(x)) &&
    (is.null(dimnames(x)) || table_are_tidy_labels(dimnames(x)))
}

table_are_tidy_counts <- function(x) {
  total <- sum(as.numeric(x))
  # With totals at the end of both dimensions, the last cell has a quarter of the sum.
  total <= .Machine$integer.max && all(x >= 0 & x == floor(x)) && !isTRUE(4 * x[length(x)] == total)
}

# Distinct printable ASCII with no outer spaces, and nothing like the name of a total.
table_are_tidy_labels <- function(dimnames) {
  labels <- c(dimnames[[1]], dimnames[[2]])
  doubtful <- paste("(?i)[^ -~]|^ | $", total_labels, doubtful_total_labels, sep = "|")
  is_repeated <- anyDuplicated(dimnames[[1]]) > 0 || anyDuplicated(dimnames[[2]]) > 0
  !anyNA(labels) && !is_repeated && !any(grepl(doubtful, labels, perl = TRUE, useBytes = TRUE))
}

# What fiber_problem() gives, or NULL for another model or a table with an empty row or column.
table_plain_problem <- function(x, model) {
  dim <- as.vector(dim(x))
  levels <- dimnames(x) %||% list(NULL, NULL)
  variables <- names(levels) %||% c("", "")
  names(levels) <- replace(variables, !nzchar(variables), c("Var1", "Var2")[!nzchar(variables)])
  for (k in which(lengths(levels) == 0)) {
    levels[[k]] <- as.character(seq_len(dim[k]))
  }
  description <- table_plain_description(model, names(levels))
  rows <- .rowSums(x, dim[1], dim[2])
  columns <- .colSums(x, dim[1], dim[2])
  if (any(is.null(description), anyDuplicated(names(levels)) > 0, dim < 2, c(rows, columns) == 0)) {
    return(NULL)
  }
  total <- sum(rows)
  cells <- seq_along(x)
  df <- prod(dim - 1)
  kept <- attributes(x)
  kept <- kept[names(kept) %in% c("dim", "dimnames", "names")]
  kept$class <- if (is.table(x)) "table"
  problem <- list(
    point = as.integer(x), unit = "table", description = paste("the log-linear model", description),
    df = df, mle_exists = TRUE,
    shape = list(dim = dim, levels = levels, attributes = kept, form = NULL),
    spec = list(margins = list(1L, 2L), scored = list(), order = cells), cells = cells,
    mean = rows * rep(columns, each = dim[1]) / total,
    edges = list(list(separator = integer(), side = 2L)), grading = NULL, alleles = NULL,
    upper = rep(as.integer(total), length(x)), is_bounded = FALSE, is_nested = FALSE, scores = NULL,
    dimension = df, given = list(structural_zeros = NULL, upper = NULL, scores = NULL)
  )
  class(problem) <- "table_problem"
  problem
}

# For list(1, 2), or a formula that adds the two variables.
table_plain_description <- function(model, variables) {
  if (identical(model, list(1, 2))) {
    return(sprintf("[%s] [%s]", variables[1], variables[2]))
  }
  is_simple <- all(inherits(model, "formula"), identical(make.names(variables), variables))
  if (is_simple && length(model) == 2 &&
    identical(model[[2]], call("+", as.name(variables[1]), as.name(variables[2])))) {
    sprintf("~ %s + %s", variables[1], variables[2])
  }
}
