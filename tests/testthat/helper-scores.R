# The scores as their help page defines them, one family at a time, with none of the package's code.

oracle_bdeu <- function(data, node, parents, iss = 1) {
  r <- nlevels(data[[node]])
  counts <- matrix(table(data[c(node, parents)]), r)
  a <- iss / length(counts)
  sum(lgamma(r * a) - lgamma(r * a + colSums(counts))) + sum(lgamma(a + counts) - lgamma(a))
}

oracle_bge <- function(data, node, parents, alpha_mu = 1, alpha_w = ncol(data) + alpha_mu + 1) {
  n <- nrow(data)
  t <- alpha_mu * (alpha_w - ncol(data) - 1) / (alpha_mu + 1)
  a <- alpha_w - ncol(data) + length(parents) + 1
  s <- t * diag(ncol(data)) + crossprod(scale(as.matrix(data), scale = FALSE))
  log_det <- function(set) c(determinant(s[set, set, drop = FALSE])$modulus)
  -n / 2 * log(pi) + log(alpha_mu / (alpha_mu + n)) / 2 + lgamma((a + n) / 2) - lgamma(a / 2) +
    (a + length(parents)) / 2 * log(t) + (a + n - 1) / 2 * log_det(parents) -
    (a + n) / 2 * log_det(c(node, parents))
}

# The maximised log-likelihood and the number of parameters of the conditional Gaussian model.
oracle_likelihood <- function(data, node, parents, unbiased = FALSE) {
  y <- data[[node]]
  given <- Filter(is.factor, data[parents])
  q <- prod(vapply(given, nlevels, 1))
  groups <- split(seq_along(y), do.call(paste, c(list(character(length(y))), given)))
  if (is.factor(y)) {
    of_group <- function(i) sum(log(tabulate(y[i])[y[i]] / length(i)))
    return(c(sum(vapply(groups, of_group, 1)), q * (nlevels(y) - 1)))
  }
  x <- cbind(rep(1, length(y)), as.matrix(data[setdiff(parents, names(given))]))
  of_group <- function(i) {
    if (length(i) <= ncol(x)) {
      return(-Inf)
    }
    e <- lm.fit(x[i, , drop = FALSE], y[i])$residuals
    variance <- sum(e^2) / (length(i) - unbiased * ncol(x))
    if (variance < 1e-20) -Inf else sum(dnorm(e, sd = sqrt(variance), log = TRUE))
  }
  c(sum(vapply(groups, of_group, 1)), q * (ncol(x) + 1))
}

oracle_bic <- function(data, node, parents, unbiased = FALSE) {
  fit <- oracle_likelihood(data, node, parents, unbiased)
  fit[1] - log(nrow(data)) / 2 * fit[2]
}

oracle_kang <- function(data, node, parents) {
  fit <- oracle_likelihood(data, node, parents)
  fit[1] - log(nrow(data)) * (fit[2] - oracle_likelihood(data, node, character())[2])
}

oracle_mixed <- function(data, node, parents) {
  n <- nrow(data)
  expand <- function(set) {
    blocks <- lapply(data[set], function(x) {
      if (is.factor(x)) outer(as.character(x), unique(as.character(x))[-1], "==") else x
    })
    do.call(cbind, c(list(matrix(0, n, 0)), blocks))
  }
  fit <- function(x) {
    covariance <- crossprod(scale(x, scale = FALSE)) / n
    -n / 2 * (c(determinant(covariance)$modulus) + ncol(x) * (log(2 * pi) + 1))
  }
  k <- ncol(expand(node))
  d <- ncol(expand(parents))
  fit(expand(c(node, parents))) - fit(expand(parents)) -
    log(n) / 2 * (k * d + k + k * (k + 1) / 2)
}

# Columns that depend on their neighbours. `levels` is 0 for a numeric column.
score_test_data <- function(n, levels) {
  latent <- t(apply(matrix(rnorm(n * length(levels)), n), 1, cumsum))
  columns <- lapply(seq_along(levels), function(j) {
    x <- latent[, j] + rnorm(n)
    if (levels[j] == 0) 3 * j * x + j else factor(cut(rank(x)^2, levels[j], labels = FALSE))
  })
  list2DF(stats::setNames(columns, letters[seq_along(levels)]))
}

# `rows(node)` gives the rows that the node is scored on.
expect_scores_match <- function(scores, oracle, data, ..., rows = function(node) TRUE) {
  found <- tidy(scores)
  wanted <- unname(mapply(function(node, parents) {
    oracle(data[rows(node), , drop = FALSE], node, parents, ...)
  }, found$node, found$parents))
  expect_identical(found$log_score == -Inf, wanted == -Inf)
  expect_lt(max(abs(found$log_score - wanted)[wanted > -Inf]), 1e-8)
}

family_keys <- function(rows) {
  paste(rows$node, "|", vapply(rows$parents, function(x) toString(sort(x)), ""))
}

expect_same_scores <- function(x, y, within = 1e-9) {
  x <- tidy(x)
  y <- tidy(y)
  expect_setequal(family_keys(x), family_keys(y))
  expect_lte(max(abs(x$log_score - y$log_score[match(family_keys(x), family_keys(y))])), within)
}
