# Oracles for predictions: the posterior predictive distribution, as a sum over every DAG.

# The cells of categorical data, with the `chance` of each under BDeu once `set` nodes are cut off.
bdeu_predictive <- function(fit, data, set = character(), iss = 1) {
  cells <- as.data.frame(table(data))
  chance <- over_dags(weighted_dags(fit), function(dag) {
    chances <- bdeu_chances(cells[names(data)], cells$Freq, dag, iss)
    apply(chances[, !names(data) %in% set, drop = FALSE], 1, prod)
  })
  cbind(cells[names(data)], chance)
}

# The probability of each level of `node` together with the `known` values.
joint_chances <- function(cells, node, known) {
  fits <- Reduce(`&`, Map(`==`, cells[names(known)], known), TRUE)
  c(tapply(cells$chance * fits, cells[[node]], sum))
}

# The density of complete rows under the default BGe score: in each DAG, a product of t densities.
bge_predictive <- function(fit, data, rows, set = character()) {
  z <- scale(data)
  new <- scale(rows[names(data)], attr(z, "scaled:center"), attr(z, "scaled:scale"))
  s <- diag(0.5, ncol(z)) + crossprod(z)
  density <- function(node, parents) {
    inverse <- if (length(parents) > 0) solve(s[parents, parents]) else matrix(0, 0, 0)
    slopes <- inverse %*% s[parents, node]
    x <- new[, parents, drop = FALSE]
    df <- nrow(z) + length(parents) + 3
    leverage <- 1 / (nrow(z) + 1) + rowSums(x %*% inverse * x)
    scale <- sqrt((s[node, node] - sum(s[parents, node] * slopes)) / df * (1 + leverage))
    stats::dt(c(new[, node] - x %*% slopes) / scale, df) / scale / stats::sd(data[[node]])
  }
  over_dags(weighted_dags(fit), function(dag) {
    nodes <- which(!names(data) %in% set)
    Reduce(`*`, lapply(nodes, function(node) density(node, which(dag[, node]))))
  })
}

# The middles of 120 equal steps over 8 standard deviations each side of the mean.
value_grid <- function(x) mean(x) + stats::sd(x) * (seq_len(120) - 60.5) * 16 / 120

geared_cars <- as.data.frame(lapply(mtcars[c("cyl", "vs", "gear")], factor))
