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
