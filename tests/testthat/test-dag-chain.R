sampled <- function(..., precision = 0.025) {
  dag_posterior(..., method = "sample", precision = precision)
}

test_that("distant modes are noticed, and put a floor under the errors at their nodes", {
  skip_if_not_installed("MASS")
  probe <- function(data) {
    plan <- plan_scores(data, score_bge(), max_parents = 4)
    plan$scoring <- scoring_data(plan, FALSE, NULL)
    run <- list(memory = 1e9, threads = 2L, progress = FALSE, call = NULL, deadline = Inf)
    warm_up(new_sampler(plan, prior_fair(), 2, run))
  }
  set.seed(1)
  expect_false(any(probe(swiss)$has_modes))
  found <- lapply(1:3, function(i) probe(MASS::Boston))
  sampler <- Find(function(sampler) any(sampler$has_modes), found)
  trace <- advance_chains(sampler, 256, 2)$trace
  least <- estimate_features(trace, sampler$problem, sampler$run, sampler$has_modes)$least_errors
  expect_gte(min(least[sampler$has_modes]), 256 / (2 * 512))
})

test_that("every verb of a sampled fit agrees with the exact one", {
  set.seed(1)
  data <- mtcars[1:9]
  exact <- dag_posterior(data, score_bge())
  fit <- sampled(data, score_bge())
  expect_identical(glance(fit)$method, "sample")
  expect_true(glance(fit)$converged)
  expect_lte(glance(fit)$max_std_error, 0.025)
  expect_identical(glance(fit)$log_normalizer, NA_real_)
  for (verb in c(dag_edges, dag_adjacencies, dag_v_structures, dag_ancestors, dag_parent_sets)) {
    expect_like_exact(fit, exact, verb)
  }
  classes <- lapply(list(fit, exact), function(x) as.matrix(dag_class(dag_best(x))))
  expect_identical(classes[[1]], classes[[2]])
  has_edge <- dag_probability(fit, function(dag) dag["disp", "wt"], n = 2000)
  expect_lt(abs(has_edge$probability - exact$edges["disp", "wt"]), 4.5 * has_edge$std.error)
  expect_message(draws <- dag_sample(fit, 10000), class = "exactmarkov_message_repeated_draws")
  expect_output(print(draws), "4 chains, and are dependent")
  expect_output(print(fit), "Sampled posterior.*standard errors at most")
  expect_s3_class(plot(fit), "ggplot")
  expect_identical(tidy(unserialize(serialize(fit, NULL))), tidy(fit))
})

test_that("a printed standard error is 0 only where it is", {
  rows <- tidy(dag_posterior(trees, score_bge()))[1:3, ]
  rows$std.error <- c(1e-4, 0, 0.0123)
  rows$is_prior <- FALSE
  errors <- sub(".*[(](.*)[)].*", "\\1", feature_lines("Features", rows, 3, 0)[3:5])
  expect_identical(errors, c("0.001", "0.000", "0.012"))
})

test_that("scores, priors, constraints, interventions and score files are sampled alike", {
  set.seed(2)
  mixed <- score_test_data(60, c(2, 0, 3, 0, 0))
  path <- withr::local_tempfile()
  write_local_scores(local_scores(swiss, score_bge(), max_parents = 3), path)
  cases <- list(
    list(mixed, score_mixed(), prior_edges(0.5), interventions = sample(c("b", NA), 60, TRUE)),
    list(mixed, score_bic(), required = data.frame(from = "a", to = "d")),
    list(Titanic, score_bdeu(), prior = prior_uniform(), tiers = list("Sex", NULL)),
    list(read_local_scores(path), forbidden = data.frame(from = "Fertility", to = "Education"))
  )
  for (case in cases) {
    fits <- suppressWarnings(
      lapply(c(sampled, dag_posterior), do.call, case),
      classes = "exactmarkov_warning_max_parents"
    )
    expect_like_exact(fits[[1]], fits[[2]])
    is_certain <- fits[[1]]$edge_errors == 0
    expect_equal(fits[[1]]$edges[is_certain], fits[[2]]$edges[is_certain])
  }
})

test_that("wide data are sampled with a word, and match the sums over their separate parts", {
  set.seed(3)
  parts <- replicate(15, score_test_data(100, rep(0, 4)), simplify = FALSE)
  data <- stats::setNames(do.call(cbind, parts), paste0("v", 1:60))
  part <- rep(1:15, each = 4)
  apart <- outer(part, part, "!=") * 1
  dimnames(apart) <- list(names(data), names(data))
  score <- score_bic()
  expect_message(
    fit <- dag_posterior(data, score, prior_uniform(), forbidden = apart, precision = 0.03),
    class = "exactmarkov_message_sampling"
  )
  for (i in 1:15) {
    own <- part == i
    gaps <- abs(fit$edges[own, own] - dag_posterior(parts[[i]], score, prior_uniform())$edges)
    expect_true(all(gaps <= 4.5 * fit$edge_errors[own, own]))
  }
  expect_identical(sum(fit$edges[apart == 1], fit$edge_errors[apart == 1]), 0)
  scores <- tidy(local_scores(data, score, max_parents = 1))
  expect_equal(
    scores$log_score[scores$node == "v60"][c(1, 60)],
    c(oracle_bic(data, "v60", character()), oracle_bic(data, "v60", "v59"))
  )
})

test_that("a seed fixes the result, whatever the threads and workers", {
  run <- function(threads) {
    withr::with_seed(4, sampled(swiss, chains = 3, threads = threads, precision = 0.05))$edges
  }
  alone <- run(1)
  expect_identical(run(2), alone)
  skip_if_not_installed("future")
  skip_on_cran()
  old <- future::plan("multisession", workers = 2)
  withr::defer(future::plan(old))
  expect_identical(run(1), alone)
})

test_that("a run that is out of time says so, and names the variables", {
  set.seed(5)
  expect_warning(
    fit <- sampled(local_scores(swiss, score_bge()), precision = 1e-4, time_limit = 1e-6),
    "Fertility.*time_limit",
    class = "exactmarkov_warning_convergence"
  )
  expect_false(glance(fit)$converged)
  expect_output(print(fit), "NOT CONVERGED at")
})

test_that("a thinned run that is out of time still has the draws for its errors", {
  set.seed(5)
  sampler <- small_sampler(swiss[1:4])
  # So many blocks make a sweep long enough for the clock to be read after each.
  trace <- advance_chains(sampler, 100, 2, blocks = 4000, block_size = 1, seconds = 0)$trace
  expect_equal(trace$size, 8)
  expect_gte(min(estimate_features(trace, sampler$problem, sampler$run)$node_errors), 1 / 16)
})

test_that("chains that never meet are seen, however steady each one is", {
  forth <- list(rep(0, 64), rep(1, 64))
  back <- list(rep(2, 64), rep(0, 64))
  trace <- new_trace(lapply(list(forth, forth, forth, back), \(x) list(parents = x)), 1)
  run <- list(threads = 1L, progress = FALSE, call = current_env())
  features <- estimate_features(trace, plan_scores(cars), run)
  expect_equal(features$edges, c(0, 0.25, 0.75, 0))
  # The chains' spread is that of three independent draws.
  shrunk <- (0.25 * 3 + 2) / (3 + 4)
  expect_equal(features$node_errors, rep(sqrt(shrunk * (1 - shrunk) / 3), 2))
  expect_gt(min(features$node_rhats), 100)
})

test_that("an exact fit and bad options are refused by name", {
  set.seed(6)
  data <- transform(swiss[1:3], own = c(rep(1, 40), 1:7))
  targets <- rep(c(NA, "own"), c(40, 7))
  expect_error(
    sampled(data, score_bic(), interventions = targets), "own is constant",
    class = "exactmarkov_error_collinear"
  )
  argument <- "exactmarkov_error_argument"
  expect_error(sampled(swiss, chains = 1), "chains", class = argument)
  expect_error(sampled(swiss, precision = 0), "precision", class = argument)
  expect_error(sampled(swiss, algorithm = "published"), "cannot sample", class = argument)
  expect_error(
    sampled(swiss, score_bge(), memory = 1e4), "at least",
    class = "exactmarkov_error_limit"
  )
})
