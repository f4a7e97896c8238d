# Columns that determine one another. A maximised likelihood is then infinite, or cannot tell them
# apart; a marginal likelihood stays finite, but the graph's independences no longer hold alone.
check_dependent_columns <- function(columns, counts, score, progress, call) {
  regressed <- if (score$takes == "any") columns else Filter(Negate(is.factor), columns)
  groups <- unique(c(
    copied_factors(Filter(is.factor, columns)),
    collinear_columns(regressed, counts, progress, call)
  ))
  if (length(groups) == 0) {
    return(invisible())
  }
  shown <- seq_len(min(5, length(groups)))
  bullets <- rlang::set_names(sprintf("{.field {groups[[%d]]}}", shown), "x")
  headline <- "Some columns are copies or exact linear functions of others:"
  if (score_traits(score)$is_marginal) {
    advice <- "Edges at these columns cannot be trusted. Remove one column of each group."
    raise_warning("collinear", c(headline, bullets, i = advice))
  } else {
    has_indicators <- score$takes == "any" && any(vapply(columns[unlist(groups)], is.factor, TRUE))
    raise_error("collinear", c(
      headline, bullets,
      i = "This score cannot compare graphs on them. Remove one column of each group.",
      i = if (has_indicators) {
        "Each level counts as a column, so levels that mark the same rows are enough. Merging them
         with other levels helps too. If a column groups the rows, name it in {.arg cluster}."
      }
    ), call)
  }
}

# Groups of factors that are the same but for their labels.
copied_factors <- function(factors) {
  pattern <- function(x) match(x, unique(x))
  copies <- function(names, summary) {
    keys <- vapply(factors[names], function(x) rlang::hash(summary(x)), character(1))
    Filter(function(group) length(group) > 1, unname(split(names, match(keys, keys))))
  }
  suspects <- copies(names(factors), function(x) pattern(as.integer(utils::head(x, 1000))))
  copies(unlist(suspects) %||% character(), function(x) pattern(as.integer(x)))
}

# Groups of columns with a linear relation. Any N columns of N rows have one, which is not reported.
collinear_columns <- function(columns, counts, progress, call) {
  if (length(columns) < 2 || sum(counts) < 3) {
    return(list())
  }
  reduced <- reduced_design(columns, counts, progress, call)
  owner <- rep(seq_along(columns), reduced$widths)
  x <- matrix(reduced$entries, ncol = length(owner))
  x <- x / rep(sqrt(colSums(x^2)), each = nrow(x))
  decomposition <- qr(x, tol = 1e-7)
  relations <- lapply(decomposition$pivot[-seq_len(decomposition$rank)], function(j) {
    parallel <- which(colSums((x - x[, j] %o% colSums(x * x[, j]))^2) < 1e-14)
    if (length(parallel) > 1) parallel else c(which(abs(qr.coef(decomposition, x[, j])) > 1e-6), j)
  })
  relations <- Filter(function(j) length(j) == 2 || length(j) < length(counts), relations)
  lapply(relations, function(j) names(columns)[sort(unique(owner[j]))])
}

# The `entries` of a matrix with the cross-products of the centred columns, factors as indicators,
# and the `widths` of the columns in it. The core's is square, but holds few variables.
reduced_design <- function(columns, counts, progress, call) {
  if (length(columns) <= 53) {
    return(run_core(cpp_score_triangle, columns, counts, progress = progress, call = call))
  }
  parts <- lapply(columns, design_columns)
  x <- do.call(cbind, parts)
  x <- sqrt(counts) * (x - rep(colSums(counts * x) / sum(counts), each = nrow(x)))
  list(entries = x, widths = vapply(parts, ncol, integer(1)))
}

# A number as one column, or a factor as indicators of its observed levels but the first.
design_columns <- function(x) {
  if (is.factor(x)) outer(as.integer(x), which(levels_in_use(x))[-1], "==") + 0 else matrix(x)
}
