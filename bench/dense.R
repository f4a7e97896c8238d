# Sampled posteriors on linear Gaussian data with dense or wide graphs and 1,000 rows: the time to
# converge at precision 0.05, and the accuracy of the adjacencies then and after an early stop.
# `--cases=50,200,1000` picks the numbers of columns, and is 50. `--cases=100,300,1000` shows the
# growth at one degree.

bench_dense <- function(paths) {
  # The early stop comes at five times what BOSS took, whose precision and recall are the targets.
  cases <- data.frame(
    n = c(50, 200, 1000, 100, 300), degree = c(8, 6, 4, 4, 4), at_most = c(10, 60, 300, NA, NA),
    early = c(0.55, 6, 70, NA, NA), precision = c(0.99, 0.97, 0.92, NA, NA)
  )
  wanted <- as.numeric(strsplit(c(paths$cases, "50")[1], ",")[[1]])
  do.call(rbind, lapply(match(wanted, cases$n), function(i) dense_figures(cases[i, ])))
}

dense_world <- function(n, degree, rows = 1000) {
  set.seed(n)
  graph <- upper.tri(diag(n)) & stats::runif(n^2) < degree / (n - 1)
  x <- matrix(stats::rnorm(rows * n), rows, dimnames = list(NULL, paste0("v", seq_len(n))))
  for (v in 2:n) {
    slopes <- stats::runif(sum(graph[, v]), 0.4, 1) * sample(c(-1, 1), sum(graph[, v]), TRUE)
    x[, v] <- scale(x[, v] + x[, graph[, v], drop = FALSE] %*% slopes)
  }
  shuffled <- sample(n)
  list(data = x[, shuffled], is_adjacent = (graph | t(graph))[shuffled, shuffled])
}

score_adjacencies <- function(world, time_limit) {
  time <- system.time(fit <- suppressWarnings(suppressMessages(exactmarkov::dag_posterior(
    world$data, exactmarkov::score_bge(),
    precision = 0.05, time_limit = time_limit
  ))))
  pairs <- upper.tri(world$is_adjacent)
  p <- (as.matrix(fit) + t(as.matrix(fit)))[pairs]
  truth <- world$is_adjacent[pairs]
  list(
    seconds = time[["elapsed"]], converged = exactmarkov::glance(fit)$converged,
    precision = mean(truth[p > 0.5]), recall = mean(p[truth] > 0.5),
    sure_false = mean(!truth[p > 0.9]), brier = sum((p - truth)^2)
  )
}

dense_figures <- function(case) {
  world <- dense_world(case$n, case$degree)
  name <- sprintf("%d columns of degree %d", case$n, case$degree)
  full <- score_adjacencies(world, 600)
  rows <- rbind(
    figure(paste(name, "to converge"), full$seconds, "s",
      sprintf(
        "%s; precision %.3f, recall %.3f, Brier score %.1f",
        if (full$converged) "converged" else "NOT converged", full$precision, full$recall,
        full$brier
      ),
      at_most = case$at_most
    ),
    figure("Its sure adjacencies that are false", 100 * full$sure_false, "%", at_most = 3)
  )
  if (is.na(case$early)) {
    return(rows)
  }
  early <- score_adjacencies(world, case$early)
  rbind(rows, figure(sprintf("Its precision when stopped at %g s", case$early), early$precision, "",
    sprintf("recall %.3f; took %.1f s", early$recall, early$seconds),
    at_least = case$precision
  ))
}
