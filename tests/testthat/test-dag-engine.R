test_that("a fit, its scores, its draws and its best DAG from format 1 work with every verb", {
  old <- function(name) readRDS(test_path("fixtures", "format-1", paste0(name, ".rds")))
  then <- old("posterior")
  now <- dag_posterior(swiss[then$nodes], score_bge())
  seeded <- function(verb, ...) function(fit) withr::with_seed(1, verb(fit, ...))
  # The signs of edges come from the data, which format 1 does not hold.
  unsigned <- function(verb) function(fit) replace(verb(fit), "signs", NULL)
  verbs <- list(
    tidy, dag_adjacencies, dag_v_structures, dag_edges, dag_ancestors, dag_parent_sets,
    unsigned(dag_class), unsigned(dag_best),
    seeded(dag_sample, 20), seeded(dag_probability, any, n = 20),
    function(fit) dag_compare(fit, old("best")), function(fit) glance(fit)[-10]
  )
  for (verb in verbs) expect_equal(verb(then), verb(now))
  expect_equal(glance(old("best")), glance(dag_best(now)))
  expect_equal(sum(as.array(old("draws"))), nrow(tidy(old("draws"))))
  limited <- function(...) tidy(local_scores(..., max_parents = 1, exogenous = "Education"))
  expect_equal(limited(old("local_scores")), limited(swiss[then$nodes], score_bge()))
})

test_that("an exact fit has no Monte Carlo error, and keeps its data once", {
  targets <- rep(c(NA, "Catholic"), length.out = 47)
  fit <- dag_posterior(local_scores(swiss, interventions = targets))
  tables <- list(tidy, dag_edges, dag_v_structures, dag_ancestors, dag_parent_sets)
  for (table in tables) expect_identical(unique(table(fit)$std.error), 0)
  expect_equal(
    as.list(glance(fit)[c("method", "converged", "rhat", "max_std_error")]),
    list(method = "exact", converged = TRUE, rhat = NA_real_, max_std_error = 0)
  )
  expect_equal(fit$problem$data$columns, as.list(swiss))
  expect_identical(fit$problem$data$targeted[[5]], seq(2L, 46L, 2L))
  expect_null(fit$scores$data)
})

test_that("draws, constraints, priors and score files hold a thousand nodes", {
  nodes <- paste0("v", 1:1000)
  path <- withr::local_tempfile()
  sections <- rbind(paste(nodes, 3), "-2 0", paste("-3 1", c(nodes[-1], "v1")), "")
  sections[4, ] <- paste("-1 2", nodes[c(3:1000, 1:2)], c(nodes[-1], "v1"))
  writeLines(c(1000, sections), path)
  scores <- read_local_scores(path, incomplete = TRUE)
  expect_identical(tidy(scores)$parents[[3 * 998]], c("v999", "v1000"))
  kept <- local_scores(scores, required = data.frame(from = "v1000", to = "v998"), exogenous = "v9")
  expect_equal(glance(kept)$n_parent_sets, 3000 - 4)
  odds <- prior_edges(data.frame(from = "v1000", to = "v998", odds = 3), others = 2)
  expect_equal(family_log_weights(kept, odds)[[998]], log(6) - 1)
  write_local_scores(kept, path)
  expect_equal(tidy(read_local_scores(path, incomplete = TRUE)), tidy(kept))

  draws <- new_draws(nodes, lapply(scores$sets, sets_at, c(1, 2, 3, 3)), chain = c(1L, 1L, 2L, 2L))
  expect_equal(tabulate(tidy(draws)$draw), c(0, 1000, 2000, 2000))
  expect_equal(dag_probability(draws, function(dag) dag["v1000", "v998"])$probability, 0.5)
  expect_output(print(draws), "4 draws of a DAG on 1000 variables.*2 chains")
})

test_that("the error of a mean over chains allows for their memory", {
  set.seed(1)
  chain <- rep(1:4, each = 1000)
  series <- replicate(200, c(replicate(4, stats::filter(rnorm(1100), 0.9, "recursive")[-(1:100)])))
  covered <- function(errors) mean(abs(colMeans(series)) < 1.96 * errors)
  expect_gt(covered(draws_std_error(series, chain)), 0.92)
  expect_lt(covered(draws_std_error(series)), 0.5)
  expect_equal(draws_std_error(chain == 1, chain), 0.25)
})
