# Every verb on every kind of fit gives a result, or refuses the fit with an error of the package.

verbs_of <- function(fit, data, from, to) {
  list(
    print = \() utils::capture.output(print(fit), print(summary(fit))),
    tidy = \() list(tidy(fit), glance(fit), as.matrix(fit), dag_edges(fit), dag_adjacencies(fit)),
    plot = \() ggplot2::ggplot_build(plot(fit)),
    v_structures = \() dag_v_structures(fit),
    sets = \() list(dag_parent_sets(fit), dag_ancestors(fit)),
    graphs = \() list(dag_best(fit), dag_class(fit), dag_consensus(fit)),
    draws = \() list(dag_sample(fit, 50), dag_probability(fit, any, n = 50), dag_blanket(fit, to)),
    compare = \() dag_compare(fit, fit),
    check = \() dag_check(dag_best(fit), data),
    models = \() dag_models(fit),
    stability = \() dag_stability(fit, n = 2),
    effects = \() summary(dag_effects(fit, from, to, n = 50)),
    graph_effects = \() dag_effects(fit, from, to, n = 50, method = "graph"),
    adjustment = \() dag_adjustment(fit, from, to, n = 50),
    predict = \() predict(fit, data[1:3, ], to, n = 50),
    query = \() dag_query(fit, to, n = 50),
    simulate = \() simulate(fit, rows = 5),
    impute = \() !anyNA(fit$problem$data$columns, recursive = TRUE) || is.list(dag_impute(fit, 2)),
    experiments = \() dag_experiments(fit)
  )
}

refusing_verbs <- function(fit, data = fit$problem$data$columns, from = fit$nodes[1],
                           to = fit$nodes[2]) {
  rows <- stats::na.omit(list2DF(as.list(data)))
  is_refused <- vapply(verbs_of(fit, rows, from, to), function(verb) {
    tryCatch(is.null(suppressMessages(suppressWarnings(verb()))), exactmarkov_error = \(e) TRUE)
  }, logical(1))
  names(which(is_refused))
}

test_that("fits of dependent rows, censored times and stacked ratings take the verbs they should", {
  skip_if_not_installed("survival")
  withr::local_seed(1)
  x <- data.frame(a = stats::rnorm(300), id = rep(1:30, 10))
  x$b <- x$a + stats::rnorm(30)[x$id] + stats::rnorm(300)
  expect_equal(refusing_verbs(dag_posterior(x, cluster = "id"), x), "graph_effects")
  series <- transform(x, id = seq_len(300))
  expect_equal(refusing_verbs(dag_posterior(series, time = "id")), character())
  timed <- data.frame(a = x$a, b = survival::Surv(stats::rexp(300, exp(x$a)), x$id > 5))
  expect_equal(refusing_verbs(suppressMessages(dag_posterior(timed)), timed), "graph_effects")
  rated <- data.frame(lapply(chain_data(1000), findInterval, -1:1))
  rated$b[1:20] <- NA
  fit <- dag_posterior(rated, na = "impute")
  expect_s3_class(fit$engine, "stacked_engine")
  expect_equal(refusing_verbs(fit, rated), character())
})

test_that("stored fits take every verb for which they hold enough", {
  withr::local_seed(2)
  stored <- function(format, name) {
    readRDS(test_path("fixtures", paste0("format-", format), paste0(name, ".rds")))
  }
  need_data <- c(
    "stability", "effects", "graph_effects", "adjustment", "predict", "query", "simulate"
  )
  expect_equal(refusing_verbs(stored(1, "posterior"), swiss), need_data)
  for (name in c("posterior", "sampled", "imputed", "copula")) {
    expect_equal(refusing_verbs(stored(2, name)), character(), label = name)
  }
  expect_equal(refusing_verbs(stored(2, "pooled")), "impute")
})
