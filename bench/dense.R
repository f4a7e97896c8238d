# Sampled posteriors on linear Gaussian data with dense or wide graphs and 1,000 rows: the time to
# converge at precision 0.05, and the accuracy of the adjacencies then and after five times BOSS's
# time. `--cases=50,200,1000` picks the numbers of columns, and is 50. `--cases=100,300,1000` shows
# the growth at one degree. bench/measure.R describes `--boss`.

bench_dense <- function(paths) {
  cases <- data.frame(
    n = c(50, 200, 1000, 100, 300), degree = c(8, 6, 4, 4, 4), at_most = c(10, 60, 300, NA, NA)
  )
  wanted <- as.numeric(strsplit(c(paths$cases, "50")[1], ",")[[1]])
  do.call(rbind, lapply(match(wanted, cases$n), function(i) dense_figures(cases[i, ], paths)))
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

judge_adjacencies <- function(edges, world) {
  pairs <- upper.tri(world$is_adjacent)
  p <- (edges + t(edges))[pairs]
  truth <- world$is_adjacent[pairs]
  card <- list(
    precision = mean(truth[p > 0.5]), recall = mean(p[truth] > 0.5), brier = sum((p - truth)^2)
  )
  text <- do.call(sprintf, c("precision %.3f, recall %.3f, Brier score %.1f", card))
  c(card, sure_false = mean(!truth[p > 0.9]), text = text)
}

fit_dense <- function(world, time_limit) {
  time <- seconds(fit <- suppressWarnings(suppressMessages(
    dag_posterior(world$data, precision = 0.05, time_limit = time_limit)
  )))
  c(judge_adjacencies(as.matrix(fit), world), seconds = time, converged = glance(fit)$converged)
}

dense_figures <- function(case, paths) {
  world <- dense_world(case$n, case$degree)
  full <- fit_dense(world, 600)
  rbind(
    figure(
      sprintf("%d columns of degree %d to converge", case$n, case$degree), full$seconds, "s",
      paste0(if (full$converged) "converged; " else "NOT converged; ", full$text),
      at_most = case$at_most
    ),
    figure("Its sure adjacencies that are false", 100 * full$sure_false, "%", at_most = 3),
    if (!is.na(case$at_most)) if_present(paths, "--boss", beside_boss(world, full, paths$boss))
  )
}

beside_boss <- function(world, full, program) {
  edges <- boss_edges(world$data, program, 0)
  boss <- judge_adjacencies(edges, world)
  limit <- 5 * attr(edges, "seconds")
  early <- fit_dense(world, limit)
  rbind(
    figure("Its Brier score over BOSS's", full$brier / boss$brier, "times",
      sprintf("BOSS: %s, in %.2f s", boss$text, limit / 5),
      at_most = 1
    ),
    figure(
      sprintf("Its %s when stopped at %.2f s", c("precision", "recall"), limit),
      c(early$precision, early$recall), "", sprintf("took %.1f s", early$seconds),
      at_least = c(boss$precision, boss$recall)
    )
  )
}
