# Oracles for effects: every DAG of a fit, and each DAG's effects from the definitions.

# The DAGs that carry all but 1e-6 of the posterior, as from-by-to matrices, with their weights.
weighted_dags <- function(fit) {
  size <- length(fit$nodes)
  weights <- weigh_all_dags(fit$scores$sets, family_log_weights(fit$scores, fit$prior))
  ranked <- order(weights)
  kept <- ranked[cumsum(weights[ranked]) > 1e-6]
  edges <- dag_edge_table(all_dags(size)[kept, , drop = FALSE])
  dags <- lapply(seq_along(kept), function(i) {
    matrix(edges[i, ], size, dimnames = list(fit$nodes, fit$nodes))
  })
  list(dags = dags, weights = weights[kept] / sum(weights[kept]))
}

over_dags <- function(posterior, value) {
  Reduce(`+`, Map(function(dag, weight) weight * value(dag), posterior$dags, posterior$weights))
}

# A node's slopes under the default BGe score, in the data's units: multivariate t.
bge_slopes <- function(data, node, parents, rows = TRUE) {
  s <- diag(0.5, ncol(data)) + crossprod(scale(scale(data)[rows, ], scale = FALSE))
  units <- stats::sd(data[[node]]) / vapply(data[parents], stats::sd, 0)
  mean <- solve(s[parents, parents], s[parents, node])
  df <- nrow(data[rows, ]) + length(parents) + 3
  spread <- drop(s[node, node] - s[node, parents] %*% mean) / df * solve(s[parents, parents])
  list(mean = mean * units, scale = spread * outer(units, units), df = df)
}

# The from-by-to matrix of a DAG's mean slopes. `slopes(node, parents)` gives a node's.
slope_matrix <- function(dag, slopes) {
  b <- dag * 0
  for (node in which(colSums(dag) > 0)) b[dag[, node], node] <- slopes(node, which(dag[, node]))
  b
}

path_sums <- function(b) solve(diag(nrow(b)) - b) - diag(nrow(b))

# P(to = level | do(from = set)) when each cell's chance at each node is in a column of `chances`.
truncated_product <- function(cells, chances, from, set, to, level) {
  kept <- cells[[from]] == set & cells[[to]] == level
  sum(apply(chances[kept, names(cells) != from, drop = FALSE], 1, prod))
}

# For each cell and node, the mean chance under BDeu of the node's level given its parents'.
bdeu_chances <- function(cells, counts, dag, iss = 1) {
  share <- function(nodes) {
    stats::ave(
      counts + iss / nrow(cells), do.call(paste, c(list(0 * counts), cells[nodes])), FUN = sum
    )
  }
  vapply(
    seq_along(cells), function(v) share(c(v, which(dag[, v]))) / share(which(dag[, v])), counts + 0
  )
}

# A fit with all its weight on one DAG.
fit_of_dag <- function(data, text, ...) {
  dag <- text_graph(text)
  formula_fit(data[rownames(dag)], ..., required = dag, forbidden = !dag & diag(nrow(dag)) == 0)
}

# Monte Carlo estimates are within 4.5 of their standard errors, and the oracle's own rounding.
expect_within_errors <- function(found, wanted, errors) {
  expect_lt(max(abs(found - wanted) - 4.5 * errors), 1e-5)
}

# A fit under BGe, BDeu or the mixed score, whose formulas the oracles know.
formula_fit <- function(data, score = NULL, ..., counts = NULL) {
  if (is.table(data)) {
    score <- score %||% score_bdeu()
  } else if (is.data.frame(data)) {
    score <- score %||% plain_score(vapply(data[setdiff(names(data), counts)], is.numeric, NA))
  }
  dag_posterior(data, score, ..., counts = counts)
}

graph_method <- function(...) dag_effects(..., method = "graph")

# `noise` without any chance curve or product of the `columns`, so that a regression of lines is the
# one that the method "adjust" must choose.
shapeless <- function(noise, columns) {
  curves <- lapply(Filter(is.numeric, columns), stats::poly, degree = 10)
  shapes <- cbind(stats::model.matrix(~ .^2, columns), do.call(cbind, curves))
  lines <- stats::model.matrix(~., columns)
  stats::lm.fit(shapes, noise)$residuals + stats::lm.fit(lines, noise)$fitted.values
}
