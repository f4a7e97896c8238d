# fiber_estimate() and drop1(): coverage and bias in simulated networks, the coverage of the Monte
# Carlo errors, and two times. `--runs=N` sets the number of simulations; the default is only a
# quick look. ergm gets the first of them, until it has used `--peer_seconds` (60) on a row.
# `--cases=20,100,errors,times` picks the sizes of network and the other parts, and `--effects` the
# kinds of effect. It uses `--data`, vcd and ergm if present.

bench_estimates <- function(paths) {
  runs <- as.integer(paths$runs %||% 10)
  listed <- function(given, all) if (is.null(given)) all else strsplit(given, ",")[[1]]
  networks <- function(nodes) {
    do.call(rbind, lapply(listed(paths$effects, names(effects)), network_figures,
      nodes = nodes, runs = runs, peer_seconds = as.numeric(paths$peer_seconds %||% 60)
    ))
  }
  do.call(rbind, lapply(listed(paths$cases, c("20", "100", "errors", "times")), function(case) {
    switch(case,
      errors = walk_figure(runs),
      times = rbind(celegans_figure(paths), if_present(paths, "vcd", rochdale_figure())),
      networks(as.integer(case))
    )
  }))
}

# For each kind of effect: its true coefficient, its statistic, and its term in ergm.
effects <- list(
  reciprocity = list(truth = 1.5, statistic = "mutual", term = "mutual"),
  homophily = list(truth = 1, statistic = "same[group]", term = "nodematch('group')"),
  triangles = list(truth = 0.2, statistic = "triangles", term = "triangle")
)

# An adjacency matrix with node effects and about five ties to a node, by Gibbs sampling.
# Only reciprocity is directed. Ties that share no node are independent, and are drawn together.
simulate_network <- function(nodes, effect) {
  group <- rep_len(1:2, nodes)
  is_directed <- effect == "reciprocity"
  sends <- stats::rnorm(nodes, sd = 0.5)
  base <- outer(sends, if (is_directed) stats::rnorm(nodes, sd = 0.5) else sends, `+`) +
    stats::qlogis(3.5 / nodes)
  ties <- matrix(0, nodes, nodes)
  for (sweep in seq_len(40 * nodes)) {
    pairs <- matrix(sample(nodes), ncol = 2)
    change <- switch(effect,
      reciprocity = ties[pairs[, 2:1]],
      homophily = group[pairs[, 1]] == group[pairs[, 2]],
      triangles = rowSums(ties[pairs[, 1], ] * ties[pairs[, 2], ])
    )
    chance <- stats::plogis(base[pairs] + effects[[effect]]$truth * change)
    ties[pairs] <- stats::runif(nrow(pairs)) < chance
    if (!is_directed) ties[pairs[, 2:1]] <- ties[pairs]
  }
  list(ties = ties, group = group, is_directed = is_directed)
}

our_estimate <- function(network, effect) {
  pairs <- which(network$ties == 1 & (network$is_directed | upper.tri(network$ties)), TRUE)
  row <- fiber_estimate(
    data.frame(from = pairs[, 1], to = pairs[, 2]),
    if (network$is_directed) model_p1("zero") else model_beta(), effects[[effect]]$statistic,
    nodes = data.frame(id = seq_along(network$group), group = network$group), precision = 0.2,
    threads = 1
  )
  c(row$estimate, row$conf.low, row$conf.high)
}

# ergm with a parameter for each node, and Wald's interval. NA if it fails, or takes over a minute.
# It runs in a fork, since it heeds no time limit.
ergm_estimate <- function(network, effect) {
  graph <- network::network(network$ties, directed = network$is_directed)
  graph <- network::set.vertex.attribute(graph, "group", network$group)
  nodes <- if (network$is_directed) "sender + receiver" else "sociality"
  model <- stats::as.formula(paste("graph ~", effects[[effect]]$term, "+ edges +", nodes))
  job <- parallel::mcparallel(silent = TRUE, {
    fit <- suppressWarnings(suppressMessages(ergm::ergm(model, eval.loglik = FALSE)))
    stats::coef(fit)[[1]] + c(0, -1, 1) * stats::qnorm(0.975) * sqrt(stats::vcov(fit)[1, 1])
  })
  found <- parallel::mccollect(job, wait = FALSE, timeout = 60)[[1]]
  if (is.null(found)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
  }
  if (is.numeric(found)) found else rep(NA_real_, 3)
}

coverage_figure <- function(work, networks, effect, estimate, most_seconds = Inf, at_least = NA) {
  truth <- effects[[effect]]$truth
  found <- NULL
  taken <- 0
  for (network in networks) {
    taken <- taken + seconds(found <- cbind(found, estimate(network, effect)))
    if (taken >= most_seconds) break
  }
  is_found <- !is.na(found[2, ])
  errors <- found[1, is_found] - truth
  figure(
    work, 100 * mean((found[2, ] <= truth & truth <= found[3, ])[is_found]), "% of 95% intervals",
    sprintf(
      "%d networks, %d with no answer; bias %.3f (standard error %.3f) of %g; %.2f s each",
      ncol(found), sum(!is_found), mean(errors), stats::sd(errors) / sqrt(length(errors)),
      truth, taken / ncol(found)
    ), at_least
  )
}

network_figures <- function(effect, nodes, runs, peer_seconds) {
  set.seed(1)
  networks <- replicate(runs, simulate_network(nodes, effect), simplify = FALSE)
  work <- sprintf("Coverage: %s, %d nodes", effect, nodes)
  rbind(
    coverage_figure(work, networks, effect, our_estimate, at_least = 94),
    if (rlang::is_installed("ergm")) {
      coverage_figure(paste(work, "by ergm"), networks, effect, ergm_estimate, peer_seconds)
    }
  )
}

# How often the walk is within 1.96 of its errors of the recursion.
walk_figure <- function(seeds) {
  x <- occupationalStatus[1:3, 1:4]
  values <- c("estimate", "conf.low", "conf.high", "p.value")
  exact <- fiber_estimate(x %/% 4, list(1, 2), "trend", method = "recursion")
  covered <- vapply(seq_len(seeds), function(seed) {
    set.seed(seed)
    row <- fiber_estimate(x %/% 4, list(1, 2), "trend", method = "walk", threads = 1)
    errors <- row[c(paste0(values[1:3], ".mc.error"), "p.std.error")]
    c(abs(row[values] - exact[values]) <= 1.96 * errors)
  }, logical(4))
  figure("Monte Carlo errors: a trend", 100 * mean(covered), "% of 95% intervals",
    sprintf("%d seeds; p = %.2g", seeds, exact$p.value),
    at_least = 92
  )
}

celegans_figure <- function(paths) {
  set.seed(1)
  ties <- read_network_csv(paths, "celegans_chem", "edges")
  taken <- seconds(row <- fiber_estimate(ties, model_p1("zero"), "mutual"))
  error <- max(row[c("estimate.mc.error", "conf.low.mc.error", "conf.high.mc.error")])
  figure("Reciprocity in C. elegans", taken, "s", sprintf(
    "%.3f (%.3f to %.3f); the largest error is 1/%.0f of the interval's width",
    row$estimate, row$conf.low, row$conf.high, (row$conf.high - row$conf.low) / error
  ), at_most = 10)
}

rochdale_figure <- function() {
  set.seed(1)
  first <- seconds(test <- fiber_test(vcd::Rochdale, ~ .^2))
  taken <- seconds(rows <- drop1(test))
  figure("drop1() of Rochdale's 28 interactions", taken, "s", sprintf(
    "%d converged; the largest error is %.2g; the test of fit takes %.0f s", sum(rows$converged),
    max(rows$p.std.error), first
  ), at_most = 60)
}
