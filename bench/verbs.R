# The time of dag_effects() beside that of its draws, and of the other verbs on 400 variables.

bench_verbs <- function(paths) {
  set.seed(1)
  rbind(all_effects_time(), wide_verb_times())
}

all_effects_time <- function() {
  data <- dag_simulate(dag_random(20, density = 4 / 19), 1000)
  fit <- dag_posterior(data, score_bge(), v_structures = FALSE)
  draws <- seconds(dag_sample(fit, 4000), times = 5)
  effects <- seconds(dag_effects(fit, method = "graph"), times = 5)
  figure("All effects of 20 numeric columns, over dag_sample()", effects / draws, "times",
    sprintf("%.3f s against %.3f s for 4,000 draws", effects, draws),
    at_most = 3
  )
}

# The pair is the one with the longest paths in the true DAG. The fit need not converge.
wide_verb_times <- function() {
  truth <- dag_random(400, density = 3 / 399)
  data <- dag_simulate(truth, 1000)
  fitting <- seconds(
    fit <- suppressWarnings(dag_posterior(data, score_bge(), precision = 0.05, time_limit = 20))
  )
  lengths <- solve(diag(400) - 2 * as.matrix(truth))
  pair <- truth$nodes[arrayInd(which.max(lengths), dim(lengths))]
  one <- seconds(dag_effects(fit, pair[1], pair[2], method = "graph"), times = 3)
  withr::local_pdf(NULL)
  others <- c(
    "dag_sample(fit, 4000)" = seconds(dag_sample(fit, 4000)),
    "dag_effects(), all pairs" = seconds(dag_effects(fit, method = "graph")),
    "dag_class()" = seconds(suppressWarnings(dag_class(fit))),
    "dag_consensus()" = seconds(dag_consensus(fit)),
    "dag_blanket()" = seconds(dag_blanket(fit, pair[2])),
    "dag_compare()" = seconds(dag_compare(fit, truth)),
    "summary()" = seconds(summary(fit)), "plot()" = seconds(print(plot(fit)))
  )
  rbind(
    figure("One effect on 400 variables, over the fit's sampling", one / fitting, "times",
      sprintf("%.2f s against %.1f s", one, fitting),
      at_most = 1
    ),
    figure(paste(names(others), "on 400 variables"), others, "s")
  )
}
