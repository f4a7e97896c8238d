# The default score as its methods page defines it, with none of the package's code.

# Two further columns, whose curve makes the pilot fit every node to the rows.
with_curve <- function(data) {
  data$u <- sin(seq_len(nrow(data)))
  data$v <- data$u^2 + cos(7 * seq_len(nrow(data))) / 10
  data
}

# The score of `y` given all the other columns.
auto_family_score <- function(data, ...) {
  parents <- setdiff(names(data), c("y", list(...)$cluster))
  rows <- tidy(local_scores(with_curve(data), ...,
    exogenous = c(parents, "u"), required = data.frame(from = parents, to = "y"),
    forbidden = data.frame(from = c("u", "v"), to = "y")
  ))
  rows$log_score[rows$node == "y"]
}

# `terms` holds the number of coefficients in each term beyond the lines.
oracle_auto <- function(log_likelihood, n, lines, terms = numeric(), slopes = 1) {
  p <- lines
  price <- p * log(n) - lgamma((n + p) / 2) + lgamma(n / 2) + lgamma((p + 1) / 2) - lgamma(1 / 2) -
    ((n - 1) * log1p(-p / (n - 1)) + p) / 2
  (1 - 1 / n) * (c(log_likelihood) - sum(2 + terms * log(n) / 2)) - slopes * price
}

# A discrete node with no parents has the score of its table.
oracle_table_shift <- function(y, iss) {
  n <- length(y)
  counts <- c(table(y))
  oracle_bdeu(data.frame(y = factor(y)), "y", character(), iss) -
    (1 - 1 / n) * sum(counts * log(counts / n))
}

maximum_of <- function(f, start) {
  control <- list(fnscale = -1, reltol = 1e-12, maxit = 1000)
  stats::optim(start, f, method = "BFGS", control = control)$value
}

log_cauchy_prior <- function(coefficients) {
  -sum(log1p((coefficients / 2.5)^2))
}

# With mean 0 and variance 1, dividing by n.
unit_scaled <- function(x) {
  (x - mean(x)) / sqrt(mean((x - mean(x))^2))
}

# Data on a chain a -> b -> c and a separate d, with `link` in place of each line.
chain_data <- function(n, link = identity, noise = stats::rnorm) {
  x <- data.frame(a = stats::rnorm(n), d = stats::rnorm(n))
  x$b <- link(x$a) + 0.7 * noise(n)
  x$c <- link(unit_scaled(x$b)) + 0.7 * noise(n)
  x
}

adjacency_of <- function(fit, a, b) {
  as.matrix(fit)[cbind(a, b)] + as.matrix(fit)[cbind(b, a)]
}

# The chain's two adjacencies are sure, and no other is likely.
expect_chain <- function(fit) {
  expect_gt(min(adjacency_of(fit, c("a", "b"), c("b", "c"))), 0.99)
  expect_lt(max(adjacency_of(fit, c("a", "a", "b", "c"), c("c", "d", "d", "d"))), 0.5)
}
