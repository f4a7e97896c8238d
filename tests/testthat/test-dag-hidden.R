hidden_fit <- function(data, ..., precision = 0.03) {
  dag_posterior(data, ..., hidden = TRUE, precision = precision, threads = 1)
}

test_that("the chain matches a sum over all graphs on four nodes", {
  set.seed(1)
  data <- confounded_rows(60)
  fit <- hidden_fit(data, score_bge(), precision = 0.005)
  expect_matches_hidden_sum(fit, sum_over_hidden_graphs(data, score_bge()))
})

test_that("the chain matches the sum under constraints, odds and interventions", {
  set.seed(2)
  data <- as.data.frame(lapply(confounded_rows(150), function(x) factor(x > 0)))
  knowledge <- list(
    score = score_bdeu(),
    prior = prior_edges(data.frame(from = "y", to = "b", odds = 2), others = 0.3),
    required = cbind("a", "x"), forbidden = cbind("b", "y"), max_parents = 2,
    interventions = rep(c(NA, "x", "y"), c(90, 30, 30))
  )
  fit <- do.call(hidden_fit, c(list(data), knowledge, precision = 0.005))
  expect_matches_hidden_sum(fit, do.call(sum_over_hidden_graphs, c(list(data), knowledge)))
  expect_equal(unlist(dag_edges(fit)[1, 3:4]), c(probability = 1, std.error = 0))
})

test_that("the score is the sum over heads, and the BIC of a maximum-likelihood fit", {
  skip_if_not_installed("ggm")
  set.seed(3)
  largest_head <- 0
  for (case in 1:12) {
    edges <- upper.tri(diag(6)) & matrix(stats::runif(36) < 0.25, 6)
    causes <- unique(lapply(1:3, function(i) sort(sample(6, sample(2:3, 1)))))
    data <- rows_from_mixed_graph(edges, causes, 2000)
    graph <- mixed_graph(edges, causes)
    plan <- plan_scores(data, score_mixed())
    score <- hidden_score(plan, edges, causes) + implied_link_charge(graph)
    expect_equal(score, score_by_heads(graph, family_scores(data, score_mixed())), tolerance = 1e-9)
    expect_lt(abs(score - fitted_bic(graph, data)), 0.5)
    largest_head <- max(largest_head, lengths(lapply(heads_and_tails(graph), `[[`, "head")))
  }
  expect_gte(largest_head, 4)
})

test_that("a graph that the sum over heads overrates is marked down", {
  skip_if_not_installed("ggm")
  data <- overrating_rows()
  causes <- Map(c, 1:6, c(2:6, 1))
  graph <- mixed_graph(diag(6) < 0, causes)
  fitted <- fitted_bic(graph, data)
  expect_gt(score_by_heads(graph, family_scores(data, score_mixed())), fitted + 50)
  expect_lt(hidden_score(plan_scores(data, score_mixed()), graph$edges, causes), fitted)
})

test_that("a hidden cause is found where the data show it, and ruled out where they do", {
  set.seed(4)
  data <- confounded_rows(4000)
  shown <- hidden_fit(data)
  expect_equal(unlist(dag_confounders(shown)[1, 1:2]), c(node1 = "x", node2 = "y"))
  expect_gt(dag_confounders(shown)$probability[1], 0.85)
  expect_lt(with(dag_ancestors(shown), probability[from == "x" & to == "y"]), 0.15)

  data$x <- data$a + data$b + stats::rnorm(4000)
  data$y <- data$x + stats::rnorm(4000)
  data$a <- factor(data$a > 0)
  absent <- hidden_fit(data)
  expect_gt(as.matrix(absent)["x", "y"], 0.9)
  expect_lt(with(dag_confounders(absent), probability[node1 == "x" & node2 == "y"]), 0.15)
})

test_that("exogenous and randomised variables have no hidden causes", {
  set.seed(5)
  fit <- hidden_fit(confounded_rows(100), score_bge(),
    exogenous = "a", interventions = rep("b", 100)
  )
  rows <- dag_confounders(fit)
  expect_gt(rows$probability[1], 0.2)
  expect_equal(c(rows$probability[-1], rows$std.error[-1]), numeric(10))
  lone <- hidden_fit(confounded_rows(100)[1:2], score_bge(), exogenous = "a")
  expect_equal(dag_confounders(lone)$probability, 0)
  expect_equal(nrow(dag_confounders(hidden_fit(confounded_rows(20)[1], score_bge()))), 0)
})

test_that("a seed fixes the fit, whatever the threads and workers", {
  data <- withr::with_seed(6, confounded_rows(100))
  fit <- function(threads) {
    set.seed(1)
    dag_posterior(data, score_bge(), hidden = TRUE, precision = 0.03, threads = threads)$engine
  }
  expected <- fit(1)
  expect_identical(fit(2), expected)
  skip_if_not_installed("future")
  skip_if_not(future::supportsMulticore())
  old <- future::plan(future::multicore, workers = 2)
  withr::defer(future::plan(old))
  expect_identical(fit(1), expected)
})

test_that("at the time limit the fit says that it has not converged", {
  set.seed(7)
  expect_warning(
    fit <- hidden_fit(swiss, score_bge(), precision = 1e-4, time_limit = 1e-3),
    class = "exactmarkov_warning_convergence"
  )
  expect_false(glance(fit)$converged)
  expect_output(print(fit), "NOT CONVERGED")
})

test_that("what cannot work is refused by name", {
  refuses <- function(pattern, ...) {
    expect_error(dag_posterior(..., hidden = TRUE), pattern, class = "exactmarkov_error")
  }
  refuses("exact", swiss, method = "exact")
  refuses("published", swiss, algorithm = "published")
  refuses("already computed", local_scores(swiss, score_bge()))
  refuses("missing values", airquality, na = "impute")
  refuses("imputations", list(swiss, swiss))
  refuses("score_copula", swiss, score_copula())
  refuses("score_mixed", iris, score_bic())
  refuses("shape", swiss, score_auto(directions = "shape"))
  refuses("53 variables", matrix(seq_len(540), 10), score_bge())
  expect_error(dag_posterior(swiss, hidden = NA), class = "exactmarkov_error_argument")
  expect_error(dag_confounders(dag_posterior(swiss, score_bge())), "hidden = TRUE")
})

test_that("every verb on a fit either works or refuses it by name", {
  set.seed(8)
  data <- confounded_rows(3000)
  fit <- hidden_fit(data)
  refusing <- c(
    "dag_v_structures", "dag_class", "dag_best", "dag_sample", "dag_check", "dag_stability",
    "dag_experiments", "dag_impute", "simulate"
  )
  for (verb in refusing) {
    expect_error(do.call(verb, list(fit)), verb, class = "exactmarkov_error_hidden")
  }
  expect_error(dag_blanket(fit, "x"), "dag_blanket", class = "exactmarkov_error_hidden")
  expect_error(dag_query(fit, "x"), "dag_query", class = "exactmarkov_error_hidden")
  expect_error(predict(fit, data, "x"), "predict", class = "exactmarkov_error_hidden")
  expect_error(dag_probability(fit, any), "dag_probability", class = "exactmarkov_error_hidden")

  expect_setequal(tidy(fit)$feature, c("adjacency", "confounder"))
  expect_equal(glance(fit)$expected_confounders, sum(dag_confounders(fit)$probability))
  expect_equal(nrow(tidy(summary(fit))), 3)
  expect_output(print(fit), "prior\\s+divides")
  sets <- dag_parent_sets(fit)
  has_a <- sets$node == "x" & vapply(sets$parents, function(x) "a" %in% x, NA)
  expect_equal(sum(sets$probability[has_a]), as.matrix(fit)["a", "x"])

  changes <- dag_compare(fit, dag_posterior(data, score_bge()))
  expect_lt(with(changes, difference[feature == "adjacency" & node1 == "x" & node2 == "y"]), -0.7)

  labels <- plot(fit)$data$label
  expect_equal(sort(labels), sort(c(names(data), "?")))
  for (type in c("heatmap", "directions", "confounders")) {
    expect_equal(nrow(plot(fit, type)$data), 12)
  }
  expect_equal(max(plot(fit, "confounders")$data$probability), dag_confounders(fit)$probability[1])
})

test_that("the consensus reaches dagitty with its hidden causes", {
  set.seed(9)
  data <- stats::setNames(confounded_rows(3000), c("a", "b", "x \"1\"", "y\\z"))
  consensus <- dag_consensus(hidden_fit(data, score_bge()))
  expect_equal(tidy(consensus)$type, c("->", "->", "<->"))
  expect_output(print(consensus), "<->")
  expect_equal(sum(plot(consensus)$data$label == "?"), 1)
  expect_error(dag_check(consensus, data), class = "exactmarkov_error")
  skip_if_not_installed("dagitty")
  edges <- dagitty::edges(dagitty::as.dagitty(consensus))
  expect_equal(nrow(edges), 3)
  expect_setequal(as.character(unlist(edges[edges$e == "<->", c("v", "w")])), names(data)[3:4])
})

test_that("hidden causes are drawn as few cliques that hold every pair", {
  graph <- mixed_graph(diag(7) < 0, list(1:4, 4:5, c(1, 6, 7)))$siblings
  expect_setequal(lapply(covering_cliques(graph), sort), list(1:4, 4:5, c(1L, 6L, 7L)))
})
