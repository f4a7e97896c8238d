# For each row of dag_edge_table(), a column for each adjacency and v-structure.
feature_table_of <- function(edges, size) {
  has <- function(from, to) edges[, from + size * (to - 1), drop = FALSE]
  pairs <- graph_pairs(upper.tri(diag(size)))
  triples <- possible_v_structures(pairs, size)
  joined <- function(at) has(at[, 1], at[, 2]) | has(at[, 2], at[, 1])
  cbind(
    joined(pairs),
    has(triples[, 1], triples[, 3]) & has(triples[, 2], triples[, 3]) & !joined(triples)
  )
}

test_that("the consensus has the least expected loss of the DAGs that keep the sure features", {
  set.seed(1)
  features <- feature_table_of(dag_edge_table(all_dags(5)), 5)
  for (i in 1:12) {
    data <- mtcars[sample(32, 25), sample(c(1, 3:7), 5)]
    knowledge <- list(
      list(), list(tiers = list(names(data)[1:2], NULL)), list(max_parents = 2),
      list(required = data.frame(from = names(data)[1], to = names(data)[2]))
    )[[i %% 4 + 1]]
    fit <- suppressWarnings(
      do.call(dag_posterior, c(list(data, score_bge(), prior_uniform()), knowledge))
    )
    weights <- weigh_all_dags(fit$scores$sets, family_log_weights(fit$scores, fit$prior))
    p <- drop(weights %*% features)
    threshold <- c(0.5, 0.3, 0.7)[i %% 3 + 1]
    losses <- drop(features %*% (threshold - p))
    consensus <- dag_consensus(fit, threshold = threshold, n = 50)
    at <- which(colSums(t(all_dags(5)) == colSums(2^(0:4) * as.matrix(consensus))) == 5)
    expect_gt(weights[at], 0)
    keeps_sure <- rowSums(!features[, p > 0.95, drop = FALSE]) == 0
    expect_true(keeps_sure[at])
    expect_lt(losses[at] - min(losses[weights > 0 & keeps_sure]), 1e-3)
    expect_equal(glance(consensus)$expected_errors, sum(abs(features[at, ] - p)), tolerance = 1e-6)
  }
})

test_that("a sure adjacency stays, though it makes improbable v-structures", {
  skip_if_not_installed("MASS")
  set.seed(1)
  fit <- suppressWarnings(dag_posterior(MASS::Boston, score_bge()))
  sure <- engine_adjacencies(fit)$probability > 0.95
  expect_true(sure["ptratio", "medv"])
  expect_true(all(graph_skeleton(dag_consensus(fit)$adjacency)[sure]))
})

test_that("features that fit a DAG give their class, and others still give a DAG", {
  set.seed(2)
  fit <- dag_posterior(dag_simulate(text_graph("a->c b->c c->d a->e"), 2000))
  consensus <- dag_consensus(fit)
  expect_equal(dag_class(consensus), dag_class(fit))
  expect_named(tidy(consensus), c("from", "to", "directed", "probability", "edge_probability"))
  expect_equal(sum(!tidy(consensus)$directed), 1)
  expect_output(print(consensus), "others of its class")
  expect_equal(nrow(tidy(dag_consensus(fit, threshold = 1))), 0)

  consensus <- dag_consensus(dag_posterior(attitude, prior = prior_uniform()))
  expect_true(glance(dag_class(consensus))$consistent)
  expect_gt(nrow(dag_check(consensus, attitude, numbers = "amounts")), 0)
  expect_equal(nrow(tidy(dag_consensus(dag_posterior(trees[1])))), 0)
  late <- "exactmarkov_error_time_limit"
  expect_error(dag_consensus(fit, n = 1e6, time_limit = 1e-3), class = late)
  expect_error(dag_consensus(dag_posterior(trees, v_structures = FALSE)), "v_structures = TRUE")
})

test_that("an edge that an experiment identifies points the probable way", {
  set.seed(3)
  experiment <- function(text) dag_simulate(text_graph(text), 500, coefficients = 1)
  data <- rbind(experiment("c->b b->a"), experiment("c b->a"))
  rows <- tidy(dag_consensus(dag_posterior(data, interventions = rep(c(NA, "b"), each = 500))))
  expect_equal(paste(rows$from, rows$to, rows$directed), c("b a TRUE", "c b TRUE"))
})

test_that("a seed fixes the consensus whatever the threads, and it converts as a DAG", {
  fit <- dag_posterior(swiss)
  consensus <- withr::with_seed(1, dag_consensus(fit, threads = 1))
  expect_identical(withr::with_seed(1, dag_consensus(fit, threads = 3)), consensus)
  skip_if_not_installed("igraph")
  graph <- igraph::as.igraph(consensus)
  expect_true(igraph::is_dag(graph))
  expect_equal(igraph::E(graph)$reversible, !tidy(consensus)$directed)
  skip_if_not_installed("bnlearn")
  expect_equal(plain_matrix(bnlearn::amat(bnlearn::as.bn(consensus))), plain_matrix(consensus))
  skip_if_not_installed("dagitty")
  expect_equal(dagitty::graphType(dagitty::as.dagitty(consensus)), "dag")
})

test_that("a blanket's probabilities are sums over all DAGs", {
  set.seed(4)
  fit <- dag_posterior(swiss[1:4])
  wanted <- over_dags(weighted_dags(fit), function(dag) dag | t(dag) | dag %*% t(dag) > 0)
  rows <- dag_blanket(fit, fit$nodes)
  expect_equal(nrow(rows), 12)
  expect_within_errors(rows$probability, wanted[cbind(rows$node, rows$member)], rows$std.error)
  expect_gt(max(rows$probability - rows$prob_adjacent), 0.05)
  runs <- replicate(40, {
    rows <- dag_blanket(fit, "Fertility", n = 300)
    unlist(rows[rows$member == "Agriculture", c("probability", "std.error")])
  })
  expect_equal(mean(runs[2, ]) / stats::sd(runs[1, ]), 1, tolerance = 0.35)
  expect_error(dag_blanket(fit, "Fertile"), class = "exactmarkov_error_unknown_node")
})

test_that("two fits are compared by name, the largest differences first", {
  first <- dag_posterior(swiss)
  second <- dag_posterior(swiss[6:1], prior = prior_uniform())
  rows <- dag_compare(first, second)
  expect_equal(nrow(rows), 15 + 60 + 30)
  expect_equal(rows$difference, rows$probability - rows$other)
  expect_false(is.unsorted(-abs(rows$difference)))
  wanted <- merge(rows, tidy(dag_posterior(swiss, prior = prior_uniform())), by = 1:4)
  expect_equal(nrow(wanted), 75)
  expect_equal(wanted$other, wanted$probability.y, tolerance = 1e-7)
  edges <- rows[rows$feature == "edge", ]
  expect_equal(edges$other, as.matrix(second)[cbind(edges$node1, edges$node2)])
  expect_equal(plot(rows, n = 5)$data$other, rows$other[1:5])
  expect_false(
    "v_structure" %in% dag_compare(first, dag_posterior(swiss, v_structures = FALSE))$feature
  )
  expect_error(
    dag_compare(first, dag_posterior(swiss[-1])), "Fertility", class = "exactmarkov_error_graph"
  )
})

test_that("large graphs are compared on the v-structures that either has", {
  set.seed(5)
  graphs <- replicate(2, dag_random(250), simplify = FALSE)
  rows <- dag_compare(graphs[[1]], graphs[[2]])
  rows <- rows[rows$feature == "v_structure", ]
  counts <- vapply(graphs, function(x) nrow(graph_v_structures(x$adjacency)), 0L)
  expect_equal(c(sum(rows$probability), sum(rows$true)), counts)
  expect_true(all(rows$probability == 1 | rows$true))
})
