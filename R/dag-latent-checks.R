# What is checked, and what is said, before the cells of a plan's data are sampled.

check_latent_data <- function(plan, run) {
  if (plan$score$takes == "conditional" && length(unique(plan$types)) > 1) {
    raise_error("score", c(
      "{plan$score$label} cannot impute data that have both numbers and categories.",
      i = "Use {.fn score_mixed}, or pass imputations from {.pkg mice}."
    ), run$call)
  }
  check_seen_untargeted(plan$data, run$call)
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

warn_of_unseen_pairs <- function(plan) {
  gappy <- which(vapply(plan$data$columns, anyNA, logical(1)))
  seen <- vapply(plan$data$columns[gappy], Negate(is.na), logical(length(plan$data$counts)))
  may_join <- (plan$allowed | t(plan$allowed))[gappy, gappy, drop = FALSE]
  pairs <- which(crossprod(seen) == 0 & may_join & upper.tri(may_join), arr.ind = TRUE)
  if (nrow(pairs) > 0) {
    raise_warning("unseen_pair", c(
      "{nrow(pairs)} pair{?s} of columns {?is/are} never observed in the same row:
       {toString(paste(names(gappy)[pairs[, 1]], 'and', names(gappy)[pairs[, 2]]), width = 200)}.",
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
  gaps <- vapply(data$columns, function(x) sum(as.double(data$counts[is.na(x)])), numeric(1))
  share <- sum(gaps) / plan$n_observations / length(gaps)
  c(
    if (is_copula(plan$score)) "Only the order of each column's values is used.",
    if (share > 0) {
      sprintf(
        "Missing: %s%% of the values, in %s rows. They are imputed, assuming missing at random.",
        format(signif(100 * share, 2), scientific = FALSE),
        big_number(sum(data$counts[is_incomplete_row(data)]))
      )
    },
    if (score_traits(plan$score)$has_indicators && any(gaps[plan$types == "categorical"] > 0)) {
      "Missing categories are imputed by a linear approximation."
    }
  )
}
