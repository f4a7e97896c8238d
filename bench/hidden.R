# dag_posterior(hidden = TRUE) beside the ordinary fit, and its time to converge. `--graphs` is the
# number of simulated graphs of each kind (4), and `--sizes` the numbers of columns to time, as in
# 10,20,30 (10). `--data` adds the light tunnel. Both that and 30 columns take minutes.
# FCI comes from pcalg.

bench_hidden <- function(paths) {
  graphs <- as.integer(if (is.null(paths$graphs)) 4 else paths$graphs)
  sizes <- as.integer(strsplit(if (is.null(paths$sizes)) "10" else paths$sizes, ",")[[1]])
  rbind(
    hidden_accuracy("Three hidden causes of 2 children", graphs, function() rep(2, 3), 0.85),
    hidden_accuracy("One hidden cause of 3 to 6 children", graphs, function() sample(3:6, 1), 0.85),
    hidden_accuracy("Nothing hidden", graphs, integer, 1.35),
    if_present(paths, "pcalg", beside_fci(graphs)), hidden_coverage(graphs),
    do.call(rbind, lapply(sizes, hidden_speed, graphs)),
    if_present(paths, "--data", hidden_light_tunnel(paths))
  )
}

# A linear model with 2.7 neighbours a node, and a hidden cause for each number of `children`.
confounded_case <- function(size, children, rows = 1000) {
  strengths <- function(k) stats::runif(k, 0.4, 1) * sample(c(-1, 1), k, replace = TRUE)
  graph <- upper.tri(diag(size)) & matrix(stats::runif(size^2) < 2.7 / (size - 1), size)
  x <- matrix(stats::rnorm(rows * size), rows)
  for (k in children) {
    at <- sample(size, k)
    x[, at] <- x[, at] + stats::rnorm(rows) %o% (1.3 * strengths(k))
  }
  for (node in seq_len(size)) {
    parents <- which(graph[, node])
    x[, node] <- scale(x[, parents, drop = FALSE] %*% strengths(length(parents)) + 0.8 * x[, node])
  }
  list(data = as.data.frame(x), graph = graph, paths = solve(diag(size) - graph) > 0.5)
}

ancestor_error <- function(fit, case) {
  rows <- dag_ancestors(fit)
  ends <- cbind(match(rows$from, names(case$data)), match(rows$to, names(case$data)))
  sum((rows$probability - case$paths[ends])^2)
}

hidden_accuracy <- function(title, graphs, children, most_ratio) {
  totals <- Reduce(`+`, lapply(seq_len(graphs), function(seed) {
    set.seed(seed)
    case <- confounded_case(10, children())
    vapply(c(hidden = TRUE, ordinary = FALSE), function(hidden) {
      fit <- dag_posterior(case$data, hidden = hidden, precision = 0.04)
      edges <- as.matrix(fit)
      c(
        sure = sum(edges > 0.9), false = sum(edges > 0.9 & !case$graph),
        edges = sum((edges - case$graph)^2), ancestors = ancestor_error(fit, case)
      )
    }, numeric(4))
  }))
  ratio <- function(kind, at_most = NA) {
    figure(
      sprintf("%s: Brier score of %s over the ordinary fit's", title, kind),
      totals[kind, 1] / totals[kind, 2], "times",
      sprintf("%.1f against %.1f", totals[kind, 1], totals[kind, 2]),
      at_most = at_most
    )
  }
  counts <- sprintf("%d of %d", totals["false", ], totals["sure", ])
  rbind(
    figure(
      paste0(title, ": edges above 0.9 that are false"),
      100 * totals["false", 1] / totals["sure", 1], "%",
      paste0(counts[1], "; the ordinary fit, ", counts[2]),
      at_most = 8
    ),
    ratio("edges", most_ratio), ratio("ancestors")
  )
}

# The share of 20 bootstrap resamples in which FCI finds each path certain, and finds it possible.
bootstrapped_fci <- function(data) {
  size <- ncol(data)
  closure <- function(edges) Reduce(function(x, step) x | x %*% x > 0, seq_len(size), edges)
  rowMeans(dims = 3, replicate(20, {
    facts <- list(C = stats::cor(data[sample(nrow(data), replace = TRUE), ]), n = nrow(data))
    marks <- pcalg::fci(facts, pcalg::gaussCItest, 0.01, p = size, selectionBias = FALSE)@amat
    paths <- c(closure(marks == 2 & t(marks) == 3), closure(marks > 0 & t(marks) != 2))
    array(paths * c(1 - diag(size)), c(size, size, 2))
  }))
}

# FCI gets the weight for a path that is only possible which suits it best.
beside_fci <- function(graphs) {
  weights <- seq(0, 1, by = 0.1)
  errors <- rowSums(vapply(seq_len(graphs), function(seed) {
    set.seed(seed)
    case <- confounded_case(10, rep(2, 3))
    found <- bootstrapped_fci(case$data)
    error <- function(weight) {
      sum(((1 - weight) * found[, , 1] + weight * found[, , 2] - (case$paths - diag(10)))^2)
    }
    fit <- dag_posterior(case$data, hidden = TRUE, precision = 0.04)
    c(ancestor_error(fit, case), vapply(weights, error, numeric(1)))
  }, numeric(12)))
  figure("Brier score of ancestors over bootstrapped FCI's", errors[1] / min(errors[-1]), "times",
    sprintf("%.1f against %.1f", errors[1], min(errors[-1])),
    at_most = 1
  )
}

# No sum is possible on ten nodes, so each run's intervals are held to the mean of four others.
hidden_coverage <- function(graphs) {
  held <- unlist(lapply(seq_len(graphs), function(seed) {
    set.seed(seed)
    data <- confounded_case(10, rep(2, 3))$data
    runs <- replicate(5, simplify = FALSE, {
      rows <- dag_edges(dag_posterior(data, hidden = TRUE, precision = 0.05))
      rows[order(rows$from, rows$to), ]
    })
    p <- vapply(runs, `[[`, numeric(90), "probability")
    variance <- vapply(runs, `[[`, numeric(90), "std.error")^2
    gap <- p - (rowSums(p) - p) / 4
    is_held <- gap^2 <= 1.96^2 * (variance + (rowSums(variance) - variance) / 16)
    is_held[abs(rowMeans(p) - 0.5) < 0.45, ]
  }))
  figure("Coverage of 95% intervals of edges from 0.05 to 0.95", 100 * mean(held), "%",
    sprintf("%d intervals", length(held)),
    at_least = 92
  )
}

hidden_speed <- function(size, graphs) {
  times <- vapply(seq_len(if (size > 10) 1 else graphs), function(seed) {
    set.seed(seed)
    data <- confounded_case(size, rep(2, round(0.3 * size)))$data
    seconds(dag_posterior(data, hidden = TRUE, precision = 0.02))
  }, numeric(1))
  figure(
    sprintf("Median time to a standard error of 0.02, %d columns", size), stats::median(times), "s",
    toString(signif(times, 2)),
    at_most = if (size <= 10) 2 else if (size <= 20) 60 else 600
  )
}

# The sensors share a light source that flickers, and none of them affects another.
hidden_light_tunnel <- function(paths) {
  data <- read_dag_csv(paths, "light_tunnel_5000", "numeric")
  truth <- matrix(FALSE, ncol(data), ncol(data), dimnames = list(names(data), names(data)))
  truth[as.matrix(read_dag_csv(paths, "light_tunnel_edges"))] <- TRUE
  is_sensor <- colSums(truth) > 0
  counts <- vapply(c(TRUE, FALSE), function(hidden) {
    set.seed(1)
    edges <- as.matrix(suppressWarnings(
      dag_posterior(data, exogenous = names(data)[!is_sensor], hidden = hidden, precision = 0.05),
      "exactmarkov_warning_hidden_shape"
    ))
    c(sum((edges + t(edges))[is_sensor, is_sensor] > 0.9) / 2, sum(edges > 0.9 & !truth))
  }, numeric(2))
  figure(
    paste("Light tunnel:", c("adjacencies of sensors above 0.9", "false edges above 0.9")),
    counts[, 1], "", paste("the ordinary fit,", counts[, 2]),
    at_most = counts[, 2] - 1:0
  )
}
