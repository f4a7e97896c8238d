# The cells of a problem's data that are latent: those that are missing, and under the copula all.

is_copula <- function(score) {
  identical(score$takes, "ordered")
}

has_latent_data <- function(problem) {
  is_copula(problem$score) || anyNA(problem$data$columns, recursive = TRUE)
}

is_incomplete_row <- function(data) {
  Reduce(`|`, lapply(data$columns, is.na))
}

# How many rows each becomes, so that every observation with a latent cell has a row of its own.
row_copies <- function(problem) {
  data <- problem$data
  ifelse(is_copula(problem$score) | is_incomplete_row(data), data$counts, 1L)
}

copy_rows <- function(data, copies) {
  rows <- rep(seq_along(copies), copies)
  data$columns <- lapply(data$columns, `[`, rows)
  data$counts <- (data$counts %/% copies)[rows]
  data$targeted <- lapply(data$targeted, function(places) which(rows %in% places))
  data$time <- data[["time"]][rows]
  if (!is.null(data[["cluster"]])) {
    data$cluster <- match(data$cluster[rows], sort(unique(data$cluster[rows])))
  }
  if (!is.null(data[["events"]])) {
    data$events <- lapply(data$events, `[`, rows)
  }
  data
}

# For each column of a problem whose rows have been copied:
#   values          what is observed, on the scale on which it is scored, and NA elsewhere
#   centre, scale   lead back to the data's units
#   rows            those of its latent cells, in the order of their
#   ranks           which count from 1, with 0 for a missing value; empty but under the copula
latent_columns <- function(problem, call) {
  data <- problem$data
  if (is_copula(problem$score)) {
    return(lapply(data$columns, function(x) ranked_column(xtfrm(x))))
  }
  scaled <- scale_columns(data$columns, data$counts, score_traits(problem$score)$units, call)
  Map(function(x, centre, log_scale) {
    list(
      values = x, centre = centre, scale = exp(log_scale), rows = which(is.na(x)), ranks = integer()
    )
  }, scaled$columns, scaled$centres, scaled$log_scales)
}

ranked_column <- function(x) {
  ranks <- match(x, sort(unique(x)), nomatch = 0L)
  rows <- order(ranks)
  list(values = rep(NA_real_, length(x)), centre = 0, scale = 1, rows = rows, ranks = ranks[rows])
}

# Values for the latent cells, as if the columns were independent.
first_latent_values <- function(columns, counts) {
  unlist(use.names = FALSE, lapply(columns, function(column) {
    if (length(column$ranks) > 0) {
      gaps <- sum(column$ranks == 0)
      ranks <- rank(column$ranks[column$ranks > 0], ties.method = "random")
      return(c(stats::rnorm(gaps), stats::qnorm(ranks / (length(ranks) + 1))))
    }
    seen <- which(!is.na(column$values))
    donors <- seen[sample.int(length(seen), length(column$rows), TRUE, counts[seen])]
    values <- as.double(column$values[donors])
    if (is.factor(column$values)) values else jitter_values(values, column$values[seen])
  }))
}

# Keeps copied values from fitting each other exactly.
jitter_values <- function(values, observed) {
  values + stats::rnorm(length(values), sd = stats::sd(observed) / 10)
}

# The columns with `values` in their latent cells: on the scale of the scores, or `in_units`.
fill_columns <- function(columns, values, in_units = FALSE) {
  sizes <- lengths(lapply(columns, `[[`, "rows"))
  Map(function(column, before) {
    x <- column$values
    own <- values[before + seq_along(column$rows)]
    x[column$rows] <- if (is.factor(x)) levels(x)[own] else own
    if (in_units && !is.factor(x)) column$centre + column$scale * x else x
  }, columns, cumsum(sizes) - sizes)
}

# The arguments of count_model() or of regression_model(), in src/dag/latent/completion.h, for the
# first of the score's imputation models that suits the columns.
latent_form <- function(problem, call = NULL) {
  score <- problem$score
  given <- score$parameters
  models <- score_traits(score)$imputation
  if (any(problem$types != "categorical")) {
    models <- setdiff(models, "counts")
  }
  switch(c(models, "none")[1],
    counts = given$iss %||% 0,
    regressions = numeric(4),
    wishart = {
      excess <- given$alpha_w - length(problem$nodes)
      ridge <- given$alpha_mu * (excess - 1) / (given$alpha_mu + 1)
      c(1, excess + 1, ridge, if (is_copula(score)) given$alpha_mu else 0)
    },
    raise_error("score", c(
      "This score has no model for missing values.",
      i = "Pass imputations from {.pkg mice}, or {.code na = \"drop\"}."
    ), call)
  )
}

# Updates of the cells for each sweep of the graph, so that the two take about as long. Counts are
# slow to score again, and a copula's cells can outnumber the moves on the graph by far.
update_rate <- function(problem, columns) {
  cells <- mean(lengths(lapply(columns, `[[`, "rows")))
  if (length(latent_form(problem)) == 1) 2 else min(1, max(1 / 8, 400 / cells))
}

# What the bindings take as `target$scoring` and `target$latent`. The completion with these `values`
# is the reference, and `anchor` has a set for each node.
latent_target <- function(problem, columns, values, anchor) {
  zeros <- numeric(length(columns))
  scaled <- list(columns = fill_columns(columns, values), centres = zeros, log_scales = zeros)
  list(
    scoring = new_scoring(problem, scaled),
    latent = list(
      rows = lapply(columns, function(column) column$rows - 1L),
      ranks = lapply(columns, `[[`, "ranks"), form = latent_form(problem), anchor = anchor,
      rate = update_rate(problem, columns)
    )
  )
}
