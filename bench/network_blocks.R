# The level and power of the test with estimated blocks, beside GoodFitSBM's where that package is
# installed (github.com/Roy-SR-007/GoodFitSBM). `paths$graphs` is the number of graphs in each row,
# and `paths$peer_graphs` the peer's.

bench_network_blocks <- function(paths) {
  set.seed(1)
  graphs <- as.numeric(paths$graphs %||% 200)
  peer_graphs <- as.numeric(paths$peer_graphs %||% 10)
  cases <- expand.grid(
    truth = c("true", "wrong k", "unequal degrees"), degrees = c(FALSE, TRUE), size = c(30, 100),
    stringsAsFactors = FALSE
  )
  cases <- cases[!(cases$truth == "unequal degrees" & cases$degrees), ]
  do.call(rbind, lapply(seq_len(nrow(cases)), function(i) {
    block_rejections(cases[i, ], if (cases$truth[i] == "true") graphs else graphs / 4, peer_graphs)
  }))
}

# Blocks of unequal size and density: two, or three under "wrong k". Nodes have effects of their
# own on the log odds where the model, or the fault, calls for them.
block_graph <- function(case) {
  k <- if (case$truth == "wrong k") 3 else 2
  blocks <- sample(rep_len(c(seq_len(k), 1), case$size))
  odds <- stats::qlogis(matrix(0.1, 3, 3) + diag(c(0.5, 0.4, 0.3)))[blocks, blocks]
  effects <- stats::runif(case$size, -1, 1) * (case$degrees || case$truth == "unequal degrees")
  x <- stats::runif(case$size^2) < stats::plogis(odds + outer(effects, effects, "+"))
  (x & upper.tri(x)) + t(x & upper.tri(x))
}

block_rejections <- function(case, graphs, peer_graphs) {
  model <- model_blocks(k = 2, degrees = case$degrees, directed = FALSE)
  rates <- function(count, test) {
    rowMeans(rbind(replicate(count, suppressWarnings(test(block_graph(case))))) <= 0.05)
  }
  statistics <- c("spectral", "pearson", "triangles")
  ours <- rates(graphs, function(x) {
    tidy(fiber_test(x, model, statistics, draws = 600, chains = 1, threads = 1))$p.value
  })
  peer <- if (peer_graphs > 0 && rlang::is_installed("GoodFitSBM")) {
    test <- getExportedValue("GoodFitSBM", if (case$degrees) "goftest_BetaSBM" else "goftest_ERSBM")
    utils::capture.output(theirs <- rates(peer_graphs, function(x) test(x, K = 2)$p.value))
    sprintf("; GoodFitSBM rejects %.2f of %d", theirs, peer_graphs)
  }
  work <- paste0(case$size, " nodes, with", if (!case$degrees) "out", " degrees, ", case$truth)
  figure(
    paste0(work, ": ", statistics), ours, "rejected at 5%", paste0(graphs, " graphs", peer),
    at_most = if (case$truth == "true") 0.07 else NA
  )
}
