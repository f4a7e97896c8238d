# Oracles for the network models. They work on the design matrix of the table of dyads by states,
# and share no code with the package.

net_kinds <- c(
  "beta", "bipartite", "zero", "constant", "node",
  "blocks", "blocks_directed", "blocks_free", "blocks_free_directed"
)

net_matrix <- function(size, ...) {
  x <- matrix(0L, size, size)
  x[matrix(c(...), ncol = 2, byrow = TRUE)] <- 1L
  x
}

# A random graph with its model. A bipartite one is given as an incidence matrix.
net_case <- function(kind, size, zeros = FALSE, density = stats::runif(1, 0.25, 0.65)) {
  directed <- kind %in% c("zero", "constant", "node") || endsWith(kind, "directed")
  draw <- function(p) {
    x <- matrix(stats::runif(size^2) < p, size) & !diag(size)
    if (directed) x else (x & upper.tri(x)) | t(x & upper.tri(x))
  }
  block <- if (startsWith(kind, "blocks")) sample(rep_len(seq_len(2 + (size > 6)), size))
  case <- list(
    kind = kind, directed = directed, block = block, degrees = !grepl("free", kind),
    rows = seq_len(size), columns = seq_len(size), forbidden = draw(if (zeros) 0.15 else 0)
  )
  if (kind == "bipartite") {
    case$rows <- seq_len(size %/% 2)
    case$columns <- setdiff(case$columns, case$rows)
    case$forbidden[case$rows, case$rows] <- case$forbidden[case$columns, case$columns] <- TRUE
  }
  case$graph <- (draw(density) & !case$forbidden) + 0L
  case$x <- case$graph[case$rows, case$columns]
  case$zeros <- if (zeros) case$forbidden[case$rows, case$columns]
  case$model <- if (!is.null(block)) {
    model_blocks(block, degrees = case$degrees, directed = directed)
  } else if (directed) {
    model_p1(kind)
  } else {
    model_beta(bipartite = kind == "bipartite")
  }
  case
}

net_statistics <- function(graph, case) {
  mutual <- rowSums(graph * t(graph))
  c(
    if (case$degrees) c(rowSums(graph), colSums(graph)),
    switch(case$kind,
      constant = sum(mutual),
      node = mutual
    ),
    if (!is.null(case$block)) rowsum(t(rowsum(graph, case$block)), case$block)
  )
}

# The cells that can occur, each with its dyad, its state from 1 to 4, its graph and its statistics.
net_cells <- function(case) {
  size <- nrow(case$graph)
  pairs <- utils::combn(size, 2)
  cells <- expand.grid(state = if (case$directed) 1:4 else c(1, 4), dyad = seq_len(ncol(pairs)))
  graphs <- mapply(function(state, dyad) {
    ends <- pairs[, dyad]
    c(net_matrix(size, if (state %% 2 == 0) ends, if (state > 2) rev(ends), integer()))
  }, cells$state, cells$dyad)
  keep <- colSums(graphs * c(case$forbidden)) == 0
  graphs <- graphs[, keep]
  design <- apply(graphs, 2, function(graph) net_statistics(matrix(graph, size), case))
  c(cells[keep, ], list(graphs = graphs, design = design))
}

# The fiber as a list of matrices in the form of `case$x`.
net_fiber <- function(case) {
  cells <- net_cells(case)
  target <- net_statistics(case$graph, case)
  most <- apply(cells$design, 1, tapply, cells$dyad, max)
  chosen <- matrix(0L, 0, 1)
  sums <- matrix(0, length(target), 1)
  for (dyad in unique(cells$dyad)) {
    both <- expand.grid(old = seq_len(ncol(sums)), cell = which(cells$dyad == dyad))
    sums <- sums[, both$old, drop = FALSE] + cells$design[, both$cell, drop = FALSE]
    room <- colSums(most[-seq_len(dyad), , drop = FALSE])
    keep <- colSums(sums > target | sums + room < target) == 0
    chosen <- rbind(chosen[, both$old, drop = FALSE], both$cell)[, keep, drop = FALSE]
    sums <- sums[, keep, drop = FALSE]
  }
  lapply(seq_len(ncol(chosen)), function(i) {
    graph <- matrix(as.integer(rowSums(cells$graphs[, chosen[, i]])), nrow(case$graph))
    graph[case$rows, case$columns]
  })
}

# The first random case whose fiber has a size in this range.
net_case_sized <- function(kind, size, zeros, least, most) {
  repeat {
    density <- stats::runif(1, 0.1, 0.8) / if (grepl("free", kind)) size else 1
    case <- net_case(kind, size, zeros, density)
    count <- fiber_size(case$x, case$model, structural_zeros = case$zeros)
    if (count >= least && count <= most && (!zeros || any(case$zeros))) {
      return(case)
    }
  }
}

net_keys <- function(graphs) {
  vapply(graphs, paste, "", collapse = "")
}

# The facial set by a linear program: the cells that are positive in some real table of the fiber.
net_face <- function(case, cells) {
  a <- rbind(cells$design, outer(unique(cells$dyad), cells$dyad, "=="))
  b <- c(net_statistics(case$graph, case), rep(1, max(cells$dyad)))
  k <- ncol(a)
  solved <- lpSolve::lp(
    "max", rep(c(1, 0), c(k, k + 1)), rbind(cbind(a, a, -b), cbind(diag(k), matrix(0, k, k + 1))),
    rep(c("=", "<="), c(nrow(a), k)), rep(0:1, c(nrow(a), k))
  )
  solved$solution[seq_len(k)] > 0.5
}

# A test that stops at once, for what does not depend on its draws.
net_quick <- function(x, model, ...) {
  suppressWarnings(fiber_test(x, model, ..., method = "walk", draws = 8, chains = 1))
}

net_friends <- function() {
  x <- net_matrix(6, 1, 2, 2, 1, 1, 3, 3, 4, 4, 3, 2, 5, 5, 6, 6, 5, 6, 1, 4, 2, 3, 6)
  dimnames(x) <- rep(list(c("Ann", "b {c}", "d\"e", "4", "f g", "h")), 2)
  x
}

net_edges <- function(x) {
  at <- which(x == 1, arr.ind = TRUE)
  data.frame(from = rownames(x)[at[, 1]], to = colnames(x)[at[, 2]])
}
