# What is checked, and what is said, before the cells of a plan's data are sampled.

check_latent_data <- function(plan, run) {
  if (plan$score$takes == "conditional" && length(unique(plan$types)) > 1) {
    raise_error("score", c(
      "{plan$score$label} cannot impute data that have both numbers and categories.",
      i = "Use {.fn score_mixed}, or pass imputations from {.pkg mice}."
    ), run$call)
  }
  check_seen_untargeted(plan$data, run$call)
  check_enough_observed(plan, run$call)
  warn_of_unseen_pairs(plan)
  warn_of_dependent_values(plan, run)
}

check_seen_untargeted <- function(data, call) {
  is_unseen <- mapply(function(x, targeted) {
    length(targeted) %in% seq_len(length(x) - 1) && all(is.na(x[-targeted]))
  }, data$columns, data$targeted)
  if (any(is_unseen)) {
    raise_error("missing", c(
      "{.field {names(which(is_unseen))}} {?is/are} observed only where an experiment set
       {?it/them}.",
      i = "Remove the column, or the rows in which it is missing."
    ), call)
  }
}

# A regression on as many terms as there are observed values fits them exactly, and the missing
# values can follow it. The likelihood then has no maximum, and there is no posterior.
check_enough_observed <- function(plan, call) {
  if (score_traits(plan$score)$is_marginal || length(latent_form(plan)) == 1) {
    return(invisible())
  }
  columns <- plan$data$columns
  widths <- pmax(1, vapply(columns, nlevels, integer(1)) - 1)
  needed <- vapply(seq_along(columns), function(node) {
    parents <- utils::head(sort(widths[plan$allowed[, node]], decreasing = TRUE), plan$max_parents)
    sum(parents) + widths[node] + 2
  }, numeric(1))
  observed <- vapply(columns, function(x) sum(!is.na(x)), numeric(1))
  short <- which(observed < needed & observed < length(plan$data$counts) & plan$types == "numeric")
  if (length(short) > 0) {
    raise_error("missing", c(
      "{.field {names(short)}} {?has/have} too few observed values to be imputed.",
      x = "{.field {names(short)[1]}} has {observed[short[1]]}, and its regression on the other
           columns needs {needed[short[1]]}.",
      i = "Remove the column, lower {.arg max_parents}, or use {.fn score_bge}, which has a prior."
    ), call)
  }
}

# With fewer effective observations than this, even a correlation of 0.5 is within two standard
# errors of 0.
least_pair_size <- 16

# For each pair of columns, how many complete normal observations would tell as much about a weak
# correlation between them.
effective_pair_sizes <- function(plan) {
  data <- plan$data
  shown <- if (is_copula(plan$score)) vapply(data$columns, shown_share, 0, data$counts) else 1
  seen <- vapply(data$columns, Negate(is.na), logical(length(data$counts)))
  crossprod(sqrt(data$counts) * seen * rep(shown, each = nrow(seen)))
}

# The share of a latent normal variable's variance that lies between its tied groups.
shown_share <- function(x, counts) {
  seen <- !is.na(x)
  shares <- proportions(rowsum(as.double(counts[seen]), xtfrm(x)[seen]))
  heights <- stats::dnorm(stats::qnorm(pmin(cumsum(c(0, shares)), 1)))
  sum(diff(heights)^2 / shares)
}

# Which rows of tidy() have a probability that mostly reflects the prior: those that are in doubt,
# and join a pair about which the data can say little.
rests_on_prior <- function(fit, rows) {
  is_uninformed <- fit$engine$is_uninformed
  if (is.null(is_uninformed)) {
    return(logical(nrow(rows)))
  }
  joins <- function(a, b) is_uninformed[cbind(match(a, fit$nodes), match(b, fit$nodes))]
  is_weak <- ifelse(is.na(rows$child), joins(rows$node1, rows$node2),
    joins(rows$node1, rows$child) | joins(rows$node2, rows$child)
  )
  is_weak & rows$probability > 0.1 & rows$probability < 0.9
}

warn_of_unseen_pairs <- function(plan) {
  incomplete <- which(vapply(plan$data$columns, anyNA, logical(1)))
  seen <- vapply(plan$data$columns[incomplete], Negate(is.na), logical(length(plan$data$counts)))
  may_join <- (plan$allowed | t(plan$allowed))[incomplete, incomplete, drop = FALSE]
  pairs <- which(crossprod(seen) == 0 & may_join & upper.tri(may_join), arr.ind = TRUE)
  labels <- sprintf("%s and %s", names(incomplete)[pairs[, 1]], names(incomplete)[pairs[, 2]])
  if (length(labels) > 0) {
    raise_warning("unseen_pair", c(
      "{nrow(pairs)} pair{?s} of columns {?is/are} never observed in the same row:
       {toString(labels, width = 200)}.",
      i = "Any edge between such columns rests on the prior and the other columns alone."
    ))
  }
}

# Relations are sought in the complete rows if there are enough to tell, and else in the complete
# columns. They may fail in the other rows, so they are only a warning.
warn_of_dependent_values <- function(plan, run) {
  columns <- plan$data$columns
  rows <- which(!is_incomplete_row(plan$data))
  if (length(rows) < 10 * length(columns)) {
    columns <- Filter(Negate(anyNA), columns)
    rows <- seq_along(plan$data$counts)
  }
  counts <- plan$data$counts[rows]
  columns <- Filter(function(x) any(x != x[1]), lapply(columns, `[`, rows))
  columns <- lapply(columns, function(x) {
    values <- if (is_copula(plan$score)) rank(xtfrm(x)) + 0 else x
    if (is.factor(values)) values else cpp_standardize(values, counts)$values
  })
  check_dependent_columns(columns, counts, score_bge(), run$progress, run$call)
}

# How many temperatures each chain has room for.
affordable_rungs <- function(plan, chains, run) {
  data <- plan$data
  terms <- 1 + sum(pmax(1, vapply(data$columns, nlevels, integer(1)) * !is_copula(plan$score)))
  open <- sum(as.double(data$counts[is_copula(plan$score) | is_incomplete_row(data)]))
  groups <- 1 + sum(lengths(data$targeted) > 0)
  is_counted <- length(latent_form(plan, run$call)) == 1
  # The open rows, with the copies that pass through R, and the cross-products.
  bytes <- 32 * open * length(plan$nodes) + 8 * terms * (open + groups * terms) * !is_counted
  rungs <- floor(run$memory / 2 / (chains * bytes))
  if (rungs < 3) {
    raise_error("limit", c(
      "Sampling the values of {big_number(open)} {cli::qty(min(open, 2))}row{?s} in {chains}
       chains needs {format_bytes(6 * chains * bytes)} of memory.",
      x = "{.arg memory} allows {format_bytes(run$memory)}.",
      i = "Use fewer rows, columns or {.arg chains}."
    ), run$call)
  }
  rungs
}

latent_notes <- function(plan) {
  data <- plan$data
  missing <- vapply(data$columns, function(x) sum(as.double(data$counts[is.na(x)])), numeric(1))
  share <- sum(missing) / plan$n_observations / length(missing)
  c(
    if (is_copula(plan$score)) "Only the order of each column's values is used.",
    if (share > 0) {
      sprintf(
        "Missing: %s%% of the values, in %s rows. They are imputed, assuming missing at random.",
        format(signif(100 * share, 2), scientific = FALSE),
        big_number(sum(data$counts[is_incomplete_row(data)]))
      )
    },
    if (score_traits(plan$score)$has_indicators && any(missing[plan$types == "categorical"] > 0)) {
      "Missing categories are imputed by linear discriminant analysis."
    }
  )
}
