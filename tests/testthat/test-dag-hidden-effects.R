# A fit whose every draw is the one graph.
fit_of_graph <- function(data, edges, causes, ...) {
  plan <- plan_scores(data, ...)
  by_node <- function(sets) lapply(seq_along(data), sets_at, sets = sets)
  trace <- new_trace(list(lapply(graph_sets(mixed_graph(edges, causes)), by_node)), 1)
  engine <- list(trace = trace, converged = TRUE, rhats = 1)
  structure(
    list(
      nodes = plan$nodes, problem = dag_problem(plan), memory = 2^30,
      engine = structure(engine, class = c("hidden_engine", "chain_engine"))
    ),
    format_version = result_format, class = c("exactmarkov_hidden", "exactmarkov_posterior")
  )
}

edges_at <- function(n, ...) {
  replace(matrix(FALSE, n, n), rbind(...), TRUE)
}

# A random linear model with hidden causes, its `covariance`, and the `pairs` that have an effect.
random_mixed_model <- function() {
  edges <- upper.tri(diag(6)) & matrix(stats::runif(36) < 0.4, 6)
  graph <- mixed_graph(edges, lapply(1:3, function(i) sample(6, 2)))
  slopes <- edges * stats::runif(36, 0.5, 1)
  total <- solve(diag(6) - slopes)
  list(
    graph = graph, slopes = slopes, total = total,
    covariance = t(total) %*% (3 * diag(6) + graph$siblings * 0.9) %*% total,
    pairs = asplit(which(reflexive_closure(edges) & diag(6) == 0, arr.ind = TRUE), 1)
  )
}

recipe_in <- function(graph, ends, is_direct = FALSE) {
  found <- cpp_hidden_recipes(graph_sets(graph), 6, list(
    from = ends[1], to = ends[2], is_direct = is_direct, has_experiment = FALSE,
    earlier = new_sets(seq_len(ends[1] - 1), ends[1] - 1), allows_instruments = TRUE
  ))
  list(
    route = effect_routes[found$route], given = set_members(found$covariates)$member,
    instrument = c(set_members(found$instruments)$member, ends[1])[1]
  )
}

test_that("every recipe gives the true effect in a linear model", {
  set.seed(1)
  error_of <- function(ends, model, is_direct) {
    recipe <- recipe_in(model$graph, ends, is_direct)
    moments <- model$covariance[c(recipe$instrument, recipe$given), , drop = FALSE]
    slope <- switch(recipe$route,
      no_path = 0,
      none = NA,
      solve(moments[, c(ends[1], recipe$given)], moments[, ends[2]])[1]
    )
    stats::setNames(slope - model[[if (is_direct) "slopes" else "total"]][t(ends)], recipe$route)
  }
  errors <- unlist(replicate(100, simplify = FALSE, {
    model <- random_mixed_model()
    unname(Map(error_of, rep(model$pairs, each = 2), list(model), c(FALSE, TRUE)))
  }))
  expect_lt(max(abs(errors), na.rm = TRUE), 1e-9)
  expect_true(all(table(names(errors))[c("adjustment", "instrument", "none", "no_path")] > 20))
})

test_that("an adjustment set is found whenever dagitty finds one", {
  skip_if_not_installed("dagitty")
  set.seed(1)
  nodes <- paste0("v", 1:6)
  models <- replicate(25, random_mixed_model(), simplify = FALSE)
  for (model in Filter(function(x) any(x$graph$edges), models)) {
    ends <- model$pairs[[length(model$pairs)]]
    peer <- hidden_graph_to_dagitty(new_result(
      list(nodes = nodes, dag = model$graph$edges, siblings = model$graph$siblings), "graph"
    ))
    sets <- dagitty::adjustmentSets(peer, nodes[ends[1]], nodes[ends[2]])
    expect_equal(recipe_in(model$graph, ends)$route == "adjustment", length(sets) > 0)
  }
})

test_that("an adjusted effect is that of lm(), for numbers and levels", {
  set.seed(2)
  data <- data.frame(z = stats::rnorm(300, 1e6), x = factor(sample(3, 300, TRUE)))
  data$y <- data$z + as.integer(data$x) + stats::rnorm(300)
  data$w <- factor(data$y > 1e6 + 2)
  fit <- fit_of_graph(data, edges_at(4, c(1, 3), c(2, 3), c(3, 4)), list(1:2), score_mixed())
  check <- function(rows, model) {
    peer <- summary(model)$coefficients[c("x2", "x3"), ]
    expect_lt(max(abs(rows$estimate - peer[, 1]) / rows$mc.error), 4)
    expect_equal(rows$std.error, unname(peer[, 2]), tolerance = 0.03)
  }
  check(dag_effects(fit, "x", "y", n = 20000), stats::lm(y ~ x + z, data))
  binary <- dag_effects(fit, "x", "w", n = 20000)
  expect_equal(binary$to_level, c("TRUE", "TRUE"))
  check(binary, stats::lm(w == "TRUE" ~ x + z, data))
  expect_equal(dag_effects(fit, "x", "w", type = "direct")$estimate, c(0, 0))
})

test_that("a confounded effect comes from an instrument or an experiment, or is not given", {
  set.seed(3)
  u <- stats::rnorm(2000)
  data <- data.frame(z = stats::rnorm(2000), weak = stats::rnorm(2000))
  is_set <- seq_len(2000) > 1500
  data$x <- ifelse(is_set, stats::rnorm(2000), data$z + u + stats::rnorm(2000))
  data$y <- 0.5 * data$x + 2 * u + stats::rnorm(2000)
  effect <- function(rows, edges, ...) {
    fit <- fit_of_graph(data[rows, ], edges, list(3:4), score_bge(), ...)
    dag_effects(fit, "x", "y", n = 20000)
  }
  bare <- effect(!is_set, edges_at(4, 3:4))
  expect_equal(c(bare$prob_identified, bare$prob_path, bare$estimate), c(0, 1, NA))
  expect_output(print(bare), "0.00 +NA")
  expect_equal(effect(!is_set, edges_at(4, 3:4, 2:3))$prob_identified, 0)

  tried <- effect(TRUE, edges_at(4, 3:4), interventions = ifelse(is_set, "x", NA))
  slope <- stats::coef(stats::lm(y ~ x, data[is_set, ]))[["x"]]
  expect_lt(abs(tried$estimate - slope), 4 * tried$mc.error)

  skip_if_not_installed("AER")
  found <- effect(!is_set, edges_at(4, 3:4, c(1, 3)))
  peer <- summary(AER::ivreg(y ~ x | z, data = data[!is_set, ]))$coefficients["x", ]
  expect_lt(abs(found$estimate - peer[[1]]), 4 * found$mc.error)
  expect_equal(c(found$std.error, found$prob_instrument), c(peer[[2]], 1), tolerance = 0.03)
  expect_equal(nrow(plot(found)$data), 1)
})

test_that("known instruments reveal the effect that a hidden cause conceals", {
  set.seed(4)
  data <- rows_from_mixed_graph(edges_at(4, c(1, 3), c(2, 3), 3:4), list(3:4), 5000, slopes = 0.8)
  fit <- dag_posterior(data, score_bge(),
    hidden = TRUE, precision = 0.03, threads = 1,
    exogenous = c("v1", "v2"), forbidden = cbind(c("v1", "v2"), "v4")
  )
  rows <- dag_effects(fit, "v3", "v4")
  expect_gt(rows$prob_instrument, 0.6)
  expect_true(rows$conf.low < 0.8 && rows$conf.high > 0.8)
})
