# One result of each class, as the fixtures hold them.
example_results <- function() {
  withr::local_seed(1)
  fit <- dag_posterior(swiss[c(1, 3, 4, 6)])
  design <- design_matrix(c(a = 2, b = 3), ~ a + b)
  ties <- matrix(rbinom(64, 1, 0.4), 8) * (1 - diag(8))
  list(
    score = score_bge(),
    prior = prior_edges(data.frame(from = "Education", to = "Fertility", odds = 2)),
    local_scores = fit$scores, posterior = fit, class = dag_class(fit), best = dag_best(fit),
    draws = dag_sample(fit, 5), graph = dag_random(4),
    table_model = model_quasi_symmetry(), network_model = model_p1("zero"),
    table_test = fiber_test(HairEyeColor, ~ (Hair + Eye + Sex)^2, method = "walk", draws = 2000),
    network_test = fiber_test(ties, model_p1("zero"), method = "walk", draws = 2000),
    markov_basis = markov_basis(design), lattice_basis = lattice_basis(design)
  )
}

# What a program can read from each, without drawing anything at random.
read_results <- function(results) {
  tidied <- c(
    "local_scores", "posterior", "class", "best", "draws", "graph", "table_test", "network_test",
    "markov_basis", "lattice_basis"
  )
  glanced <- setdiff(tidied, c("draws", "markov_basis", "lattice_basis"))
  fit <- results$posterior
  tests <- results[c("table_test", "network_test")]
  c(
    tidy = lapply(results[tidied], tidy),
    glance = lapply(results[glanced], glance),
    augment = lapply(tests, augment),
    fitted = lapply(tests, fitted),
    coef = lapply(tests, coef),
    matrix = lapply(results[c("class", "best", "graph", "markov_basis")], as.matrix),
    list(
      dag_adjacencies = dag_adjacencies(fit), dag_v_structures = dag_v_structures(fit),
      dag_edges = dag_edges(fit), dag_ancestors = dag_ancestors(fit)[1:3],
      dag_parent_sets = dag_parent_sets(fit), dag_compare = dag_compare(fit, results$best),
      dag_probability = dag_probability(results$draws, any)
    )
  )
}

# The results that format 2 brought, beside those of example_results().
later_results <- function() {
  withr::local_seed(2)
  data <- swiss[c(1, 3, 4, 6)]
  fit <- dag_posterior(data)
  roughly <- function(...) dag_posterior(..., method = "sample", precision = 0.1, chains = 2)
  ties <- matrix(rbinom(64, 1, 0.4), 8) * (1 - diag(8))
  terms <- model_network(degrees = "out", reciprocation = "constant")
  list(
    sampled = roughly(data), imputed = roughly(airquality[1:30, 1:3], score_bge(), na = "impute"),
    copula = roughly(trees, score_copula()),
    pooled = dag_posterior(list(data, replace(data, "Education", rev(data$Education)))),
    effects = dag_effects(fit, n = 50), consensus = dag_consensus(fit), summary = summary(fit),
    comparison = dag_compare(fit, dag_posterior(data, prior = prior_uniform())),
    glm = fiber_glm(am ~ vs + carb, mtcars),
    cells_test = fiber_test(mtcars, ~ cyl + gear, c("trend", "cells")),
    terms_model = terms, terms_test = fiber_test(ties, terms, draws = 2000),
    bounds = fiber_bounds(UCBAdmissions, ~ .^2),
    graver_basis = graver_basis(design_matrix(c(a = 2, b = 3), ~ a + b))
  )
}

read_later_results <- function(results) {
  fits <- c("sampled", "imputed", "copula", "pooled")
  tidied <- c(fits, "consensus", "glm", "cells_test", "terms_test", "graver_basis")
  c(
    tidy = lapply(results[tidied], tidy),
    glance = lapply(results[c(fits, "consensus", "cells_test")], glance),
    dag_parent_sets = lapply(results[fits], dag_parent_sets),
    results[c("effects", "comparison", "bounds")],
    list(
      dag_blanket = dag_blanket(results$sampled, "Fertility"), drop1 = drop1(results$glm),
      fiber_null = fiber_null(results$cells_test)
    )
  )
}

# The results that format 3 brought.
format_3_results <- function() {
  withr::local_seed(3)
  curved <- data.frame(a = rnorm(150), site = rep(1:15, 10))
  curved$b <- curved$a^2 + rnorm(15)[curved$site] + rnorm(150)
  fit <- dag_posterior(curved, cluster = "site")
  rated <- data.frame(lapply(chain_data(400), findInterval, -1:1))
  rated$b[1:10] <- NA
  hidden <- dag_posterior(swiss[c(1, 3, 4)], hidden = TRUE, precision = 0.1, chains = 2)
  list(
    clustered = fit, series = dag_posterior(Seatbelts[, c("front", "kms")]),
    stacked = dag_posterior(rated, na = "impute"),
    rescaled = dag_posterior(airquality[1:60, c(1, 4)], na = "impute", precision = 0.1, chains = 2),
    hidden = hidden, local_scores = local_scores(curved[c("a", "b")]),
    effects = dag_effects(fit, "a", "b", at = -1:1, n = 50),
    hidden_effects = dag_effects(hidden, n = 50), hidden_graph = dag_consensus(hidden),
    estimate = fiber_estimate(occupationalStatus[1:3, 1:3] %/% 4, list(1, 2), "trend"),
    recursion_test = fiber_test(mtcars, ~ cyl + gear, "concordance"),
    adjacent_glm = fiber_glm(ordered(gear) ~ vs, mtcars, family = "adjacent")
  )
}

read_format_3_results <- function(results) {
  fits <- c("clustered", "series", "stacked", "rescaled", "hidden")
  tidied <- c(fits, "local_scores", "effects", "hidden_graph", "recursion_test", "adjacent_glm")
  c(
    tidy = lapply(results[tidied], tidy), glance = lapply(results[fits], glance),
    dag_models = lapply(results[fits], dag_models), dag_edges = lapply(results[fits], dag_edges),
    results[c("hidden_effects", "estimate")],
    list(
      dag_confounders = dag_confounders(results$hidden),
      refitted = dag_adjacencies(dag_posterior(results$local_scores))
    )
  )
}
