# Each DAG's probability, once that of its class is shared in proportion to `weight`. Two DAGs are
# in one class if they have the same adjacencies and v-structures, and agree on the `known` edges.
share_over_all_dags <- function(fit, known, weight) {
  n <- length(fit$nodes)
  graphs <- apply(all_dags(n), 1, function(masks) outer(2^(1:n - 1), masks, bitwAnd) > 0,
    simplify = FALSE
  )
  class <- vapply(graphs, function(g) {
    joined <- g | t(g)
    colliders <- lapply(1:n, function(v) outer(g[, v], g[, v]) & !joined & !diag(n))
    paste(as.integer(c(joined, unlist(colliders), g & known)), collapse = "")
  }, "")
  p <- weigh_all_dags(fit$scores$sets, family_log_weights(fit$scores, fit$prior))
  weights <- vapply(graphs, weight, 0)
  shared <- ave(c(p), class, FUN = sum) * weights / ave(weights, class, FUN = sum)
  function(read) Reduce(`+`, Map(function(g, p) p * read(g), graphs, shared))
}

expect_within_errors <- function(found, errors, wanted) {
  expect_true(all(abs(found - wanted) <= 4 * errors + 1e-8))
}

test_that("edges, ancestors, parent sets and draws follow the shared law", {
  set.seed(1)
  x <- chain_data(70, function(x) x^2)
  x$d <- x$d + x$c / 2
  none <- matrix(FALSE, 4, 4, dimnames = list(names(x), names(x)))
  odds <- data.frame(from = "c", to = "d", odds = 4)
  cases <- list(
    list(fit = dag_posterior(x), known = none, weight = function(g) 1),
    list(
      fit = dag_posterior(x, prior = prior_edges(odds)), known = none,
      weight = function(g) 4^g[4, 2]
    ),
    list(
      fit = dag_posterior(x, forbidden = data.frame(from = "d", to = "c")),
      known = replace(none, cbind(c(2, 4), c(4, 2)), TRUE), weight = function(g) 1
    )
  )
  for (case in cases) {
    fit <- case$fit
    expect_s3_class(fit$engine, "shared_engine")
    average <- share_over_all_dags(fit, case$known, case$weight)
    edges <- average(identity)
    expect_within_errors(fit$edges, fit$edge_errors, edges)
    expect_equal(c(fit$edges + t(fit$edges)), c(edges + t(edges)), tolerance = 1e-8)
    paths <- engine_ancestors(fit, engine_run(fit, NULL, NULL, FALSE))
    wanted <- average(function(g) g + g %*% g + g %*% g %*% g > 0)
    expect_within_errors(paths$probability, paths$std.error + 1e-4, wanted)
    drawn <- apply(as.array(dag_sample(fit, 4000)), 1:2, mean)
    expect_within_errors(drawn, sqrt(edges * (1 - edges) / 4000) + 1e-4, edges)
    sets <- dag_parent_sets(fit)
    is_root <- sets$node == "a" & lengths(sets$parents) == 0
    expect_within_errors(
      sets$probability[is_root], sets$std.error[is_root], average(function(g) !any(g[, 1]))
    )
  }
})

test_that("a long chain's class is covered evenly", {
  n <- 12
  parents <- c(list(new_sets(integer(), integer(3000))), lapply(2:n - 1, function(parent) {
    new_sets(rep(parent, 3000), rep(1, 3000))
  }))
  moved <- run_core(cpp_share_over_classes, parents, numeric(n^2), 1)
  roots <- vapply(moved, function(sets) sum(set_sizes(sets) == 0), 0)
  expect_equal(sum(roots), 3000)
  expect_gt(chisq.test(roots)$p.value, 0.001)
})

test_that("shape directs an edge only when asked, also through a score file", {
  set.seed(2)
  x <- data.frame(a = rnorm(500))
  x$b <- x$a^2 + rnorm(500)
  expect_equal(as.matrix(dag_posterior(x))["a", "b"], 0.5, tolerance = 0.04)
  expect_gt(as.matrix(dag_posterior(x, score_auto(directions = "shape")))["a", "b"], 0.999)
  expect_equal(as.matrix(dag_posterior(local_scores(x))), as.matrix(dag_posterior(x)))
  path <- withr::local_tempfile()
  write_local_scores(local_scores(x), path)
  from_file <- dag_posterior(read_local_scores(path), score_auto())
  expect_equal(as.matrix(from_file), as.matrix(dag_posterior(x)), tolerance = 1e-6)
})
