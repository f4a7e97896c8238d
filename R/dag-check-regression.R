# dag_check() for independences that involve a number. All the tests come to least squares: how much
# more of a response do the other variables explain, once the parents have been projected out?

# `claims` are those of one node.
test_by_regression <- function(claims, data, is_linear, call) {
  node <- data$columns[[claims$node[1]]]
  given <- data$columns[claims$given[[1]]]
  stratum <- combination_codes(Filter(is.factor, given), length(node))
  used <- unique(unlist(claims$others))
  if (is_linear) {
    designs <- lapply(data$columns[used], scaled_design)
    slopes <- do.call(cbind, lapply(Filter(Negate(is.factor), given), scaled_design))
  } else {
    designs <- lapply(data$columns[used], curved_design, data$counts)
    slopes <- parent_terms(claims$node[1], claims$given[[1]], max(stratum), data)
  }
  owner <- rep(used, vapply(designs, ncol, integer(1)))
  width <- length(owner) + NCOL(slopes)
  check_regression_size(node, max(stratum), width, names(data$columns)[claims$node[1]], call)
  null <- if (claims$test[1] == "robust") {
    robust_null(claims$node[1], claims$given[[1]], stratum, slopes, data)
  } else {
    (if (is.factor(node)) logistic_null else linear_null)(node, stratum, slopes, data$counts)
  }
  added <- null$project(do.call(cbind, designs))
  owner <- rep_len(owner, ncol(added))
  gains <- vapply(claims$others, function(others) {
    check_time_limit(call)
    explained_squares(null$residuals, added[, owner %in% others, drop = FALSE])
  }, numeric(3))
  rows <- null$test(explained = gains[1, ], left = gains[2, ], df = gains[3, ])
  powerless <- gains[3, ] == 0 | is.na(rows$statistic) | rows$df.residual %in% 0
  p <- replace(rows$p.value, powerless, NA)
  check_rows(
    measure = rows$test, statistic = replace(rows$statistic, powerless, NA), df = gains[3, ],
    p.value = p, p.std.error = 0 * p, p.conf.low = p, p.conf.high = p, p.asymptotic = p,
    test = rows$test, df.residual = rows$df.residual, powerless = powerless
  )
}

check_regression_size <- function(node, strata, width, name, call) {
  cells <- if (is.factor(node)) nlevels(node)^2 * (strata + width) else width
  if (32 * cells * length(node) > resolve_memory(NULL, call)) {
    raise_error("limit", c(
      "The regression for {.field {name}} needs {format_bytes(32 * cells * length(node))}.",
      i = "Merge rare categories, or check the DAG on fewer rows."
    ), call)
  }
}

# Centring and scaling keep the decisions on rank free of the units.
scaled_design <- function(x) {
  if (!is.factor(x)) {
    x <- x / 2 - x[1] / 2
    x <- x / max(abs(x), .Machine$double.xmin)
  }
  design_columns(x)
}

# The squares of `response` that the columns of `x` explain and leave, and the rank of `x`.
explained_squares <- function(response, x) {
  if (ncol(x) == 0) {
    return(c(0, sum(response^2), 0))
  }
  fit <- stats::.lm.fit(x, response)
  c(sum(fit$effects[seq_len(fit$rank)]^2), sum(fit$residuals^2), fit$rank)
}

# The columns of `x` less their projection. Those that it holds entirely become exactly 0.
without_projection <- function(x, residual_of) {
  left <- residual_of(x)
  left[, colSums(left^2) <= 1e-14 * colSums(x^2)] <- 0
  left
}

# A null model has the `residuals` of the node, `project()` for the columns of other variables,
# which repeats them for each level of a node but its first, and the `test()` of what those explain.
linear_null <- function(node, stratum, slopes, counts) {
  root <- sqrt(counts)
  sizes <- drop(rowsum(as.double(counts), stratum))
  within <- function(x) x - root * (rowsum(root * x, stratum) / sizes)[stratum, , drop = FALSE]
  parents <- qr(without_projection(root * (slopes %||% matrix(0, length(root), 0)), within))
  project <- function(x) without_projection(root * x, function(x) qr.resid(parents, within(x)))
  df_null <- sum(counts) - length(sizes) - parents$rank
  test <- function(explained, left, df) {
    f <- explained / df / (left / (df_null - df))
    p <- stats::pf(f, pmax(df, 1), pmax(df_null - df, 1), lower.tail = FALSE)
    list(test = "F", statistic = f, p.value = p, df.residual = df_null - df)
  }
  list(
    residuals = rowSums(project(scaled_design(node))), project = project, test = test, df = df_null
  )
}

# Rao's statistic is the sum of squares that the added columns explain in one step of Fisher
# scoring from the null fit (Pregibon 1982), here with a row for each observation and level.
logistic_null <- function(node, stratum, slopes, counts) {
  observed <- outer(as.integer(node), which(levels_in_use(node)), "==")
  x <- cbind(outer(stratum, seq_len(max(stratum)), "==") + 0, slopes)
  chances <- fit_multinomial(observed, x, counts)
  # A level that the parents all but rule out carries no information.
  weights <- ifelse(chances > 1e-7, sqrt(counts * chances), 0)
  parents <- qr(scoring_design(x, chances, weights))
  project <- function(x) {
    without_projection(scoring_design(x, chances, weights), function(x) qr.resid(parents, x))
  }
  test <- function(explained, left, df) {
    p <- stats::pchisq(explained, df, lower.tail = FALSE)
    is_saturated <- parents$rank + df >= sum(counts) * (ncol(observed) - 1)
    statistic <- replace(explained, is_saturated, NA)
    list(test = "score", statistic = statistic, p.value = p, df.residual = NA_real_)
  }
  residuals <- qr.resid(parents, c(weights * (observed / pmax(chances, 1e-7) - 1)))
  list(residuals = residuals, project = project, test = test)
}

# The derivatives of the log-chances by the coefficients of `x`, for each level but the first.
scoring_design <- function(x, chances, weights) {
  stacked <- x[rep(seq_len(nrow(x)), ncol(chances)), , drop = FALSE]
  blocks <- lapply(seq_len(ncol(chances))[-1], function(level) {
    stacked * c(weights * ((col(chances) == level) - chances[, level]))
  })
  do.call(cbind, c(list(stacked[, 0]), blocks))
}

# The fitted chances of each level, by Newton's method with halved steps.
fit_multinomial <- function(observed, x, counts) {
  chances_at <- function(logits) {
    odds <- exp(logits - logits[cbind(seq_len(nrow(x)), max.col(logits, "first"))])
    pmax(odds / rowSums(odds), 1e-300)
  }
  deviance <- function(logits) -2 * sum(counts * observed * log(chances_at(logits)))
  logits <- observed * 0
  for (iteration in seq_len(if (ncol(observed) > 1) 100 else 0)) {
    check_time_limit()
    chances <- chances_at(logits)
    weights <- sqrt(counts * chances)
    step <- qr.coef(qr(scoring_design(x, chances, weights)), c(weights * (observed / chances - 1)))
    step <- cbind(0, x %*% matrix(replace(step, is.na(step), 0), ncol(x)))
    before <- deviance(logits)
    size <- Find(function(size) deviance(logits + size * step) <= before, 2^-(0:30), nomatch = 0)
    logits <- logits + size * step
    if (before - deviance(logits) < 1e-10) break
  }
  chances_at(logits)
}
