oracle_for <- function(fit) {
  sum_over_all_dags(fit$scores$sets, family_log_weights(fit$scores, fit$prior))
}

test_that("every table gives the oracle's probability under the right names", {
  fit <- dag_posterior(swiss[1:4])
  truth <- oracle_for(fit)
  at <- function(...) do.call(cbind, lapply(list(...), match, fit$nodes))
  edges <- dag_edges(fit)
  expect_equal(edges$probability, truth$edges[at(edges$from, edges$to)])
  paths <- dag_ancestors(fit)
  expect_equal(paths$probability, truth$ancestors[at(paths$from, paths$to)])
  pairs <- dag_adjacencies(fit)
  expect_equal(pairs$probability, (truth$edges + t(truth$edges))[at(pairs$node1, pairs$node2)])
  vs <- dag_v_structures(fit)
  expect_equal(vs$probability, truth$v_structures[at(vs$parent1, vs$parent2, vs$child)])
  sets <- dag_parent_sets(fit)
  holds <- vapply(sets$parents, is.element, TRUE, el = "Education") & sets$node == "Fertility"
  expect_equal(sum(sets$probability[holds]), truth$edges[4, 1])
  tables <- list(edges, paths, pairs, vs, sets, tidy(fit))
  expect_equal(sapply(tables, nrow), c(12, 12, 6, 12, 32, 18))
  expect_false(is.unsorted(rev(tidy(fit)$probability)))
  expect_equal(glance(fit)$log_normalizer, truth$log_normalizer)
})

test_that("priors weigh parent sets as documented", {
  scores <- local_scores(swiss[1:4])
  rows <- tidy(scores)
  added <- function(prior) unlist(family_log_weights(scores, prior)) - rows$log_score
  size <- lengths(rows$parents)
  expect_equal(added(prior_uniform()), numeric(32))
  expect_equal(added(prior_fair()), -lchoose(3, size))
  expect_equal(added(prior_edges(0.25)), size * log(0.25))

  odds <- matrix(2:17, 4, dimnames = list(scores$nodes, scores$nodes))
  expected <- mapply(function(from, node) sum(log(odds[from, node])), rows$parents, rows$node)
  listed <- as.data.frame(as.table(odds), responseName = "odds")
  listed <- setNames(listed[listed$Var1 != listed$Var2, ], c("from", "to", "odds"))
  for (form in list(odds, unname(odds), odds[4:1, c(2, 1, 4, 3)], listed)) {
    expect_equal(added(prior_edges(form)), expected)
  }
  skip_if_not_installed("igraph")
  expect_equal(added(prior_edges(igraph::graph_from_data_frame(listed))), expected)
  both <- igraph::graph_from_data_frame(listed[1, ], directed = FALSE)
  expect_equal(sum(prior_edges(both)$odds == 3, na.rm = TRUE), 2)
})

test_that("odds of zero rule an edge out, and unlisted edges take `others`", {
  never <- data.frame(from = "Education", to = "Fertility", odds = 0)
  fit <- dag_posterior(swiss, prior = prior_edges(never, others = 0.5))
  same <- dag_posterior(swiss, prior = prior_edges(0.5), forbidden = never[1:2])
  expect_equal(fit$v_structures, same$v_structures)
  expect_identical(fit$edges["Education", "Fertility"], 0)
})

test_that("bad odds are named", {
  edge <- data.frame(from = "a {x}", to = "b", odds = 2)
  expect_error(prior_edges(-1), class = "exactmarkov_error_argument")
  expect_error(prior_edges(2, others = 3), "no use")
  expect_error(prior_edges(edge[1:2]), "not their odds")
  expect_error(prior_edges(rbind(edge, edge)), "a \\{x\\}.*twice")
  expect_error(prior_edges(transform(edge, odds = NA_real_)), "finite")
  expect_error(prior_edges(transform(edge, odds = "2")), "must be numbers")
  expect_error(dag_posterior(swiss, prior = prior_edges(edge)), "data do not have")
  expect_error(dag_posterior(swiss, prior = prior_edges(diag(3))), "cover 3 variables")
  expect_error(dag_posterior(swiss, prior = "fair"), class = "exactmarkov_error_argument")
})

test_that("constraints and experiments match all DAGs that obey them", {
  x <- swiss[1:5]
  free <- local_scores(x, interventions = rep(c(NA, "Education", "Catholic"), length.out = 47))
  fit <- dag_posterior(x,
    interventions = rep(c(NA, "Education", "Catholic"), length.out = 47),
    tiers = list(names(x)[4:5], names(x)[1:3]),
    required = data.frame(from = "Agriculture", to = "Fertility"),
    forbidden = data.frame(from = "Education", to = "Examination")
  )
  logs <- family_log_weights(free, prior_fair())
  holds <- function(node, mask) bitwAnd(free$sets[[node]], mask) > 0
  logs[[1]][!holds(1, 2)] <- -Inf
  logs[[3]][holds(3, 8)] <- -Inf
  for (node in 4:5) logs[[node]][holds(node, 7)] <- -Inf
  truth <- sum_over_all_dags(free$sets, logs)
  expect_equal(unname(fit$edges), truth$edges)
  expect_equal(fit$v_structures$probability, truth$v_structures[as.matrix(fit$v_structures[1:3])])
  expect_equal(fit$log_normalizer, truth$log_normalizer)
})

test_that("one or two columns give empty tables where no feature exists", {
  one <- dag_posterior(swiss[1])
  two <- dag_posterior(swiss[1:2])
  expect_equal(sapply(list(tidy(one), dag_ancestors(one), dag_v_structures(two)), nrow), c(0, 0, 0))
  expect_equal(nrow(tidy(two)), 1)
  expect_output(print(one), "1 variable,")
})

test_that("the printout names what a reader needs", {
  withr::local_options(exactmarkov.kernel = "portable")
  fit <- dag_posterior(iris, score_mixed(), tolerance = 0)
  expect_snapshot(print(fit, n = 3), transform = function(lines) {
    sub("within [0-9.e-]+ ", "within <bound> ", lines)
  })
})

test_that("v-structures can be left out", {
  fit <- dag_posterior(swiss, v_structures = FALSE)
  expect_equal(fit$edges, dag_posterior(swiss)$edges)
  expect_equal(unique(tidy(fit)$feature), "adjacency")
  expect_error(dag_v_structures(fit), "v_structures = TRUE")
})

test_that("a limit on parents that binds is reported", {
  expect_warning(dag_posterior(swiss, max_parents = 1), class = "exactmarkov_warning_max_parents")
  expect_no_warning(dag_posterior(swiss, max_parents = 4))
})

test_that("a problem too large is refused with the memory that it needs", {
  set.seed(1)
  wide <- as.data.frame(matrix(rnorm(50 * 40), 50))
  limit <- "exactmarkov_error_limit"
  exactly <- function(...) dag_posterior(..., method = "exact")
  expect_error(exactly(wide, max_parents = 2), "40 variables needs at.*TB", class = limit)
  expect_error(exactly(wide[1:28], tolerance = 0), "about.*GB", class = limit)
  expect_error(dag_posterior(wide[1:24], algorithm = "published"), "fast", class = limit)
  in_tiers <- dag_posterior(wide, max_parents = 2, tiers = split(names(wide), rep(1:8, each = 5)))
  expect_lt(in_tiers$error_bound, 1e-9)
})

test_that("scores of any size are used or refused, never mangled", {
  scores <- local_scores(swiss[1:4])
  shifted <- scores
  shifted$log_scores <- lapply(scores$log_scores, `-`, 1e7)
  expect_equal(dag_posterior(shifted)$edges, dag_posterior(scores)$edges, tolerance = 1e-7)
  shifted$log_scores[[1]][8] <- -1e20
  expect_equal(dag_posterior(shifted)$edges, dag_posterior(shifted, algorithm = "published")$edges)
  shifted$log_scores[[1]][8] <- 1e300
  for (method in c("exact", "sample")) {
    expect_error(dag_posterior(shifted, method = method), class = "exactmarkov_error_limit")
  }
})

test_that("workers of a future plan give the same answer, and a dead one a clear error", {
  skip_if_not_installed("future")
  skip_on_cran()
  alone <- dag_posterior(mtcars, score_bic(), threads = 1)
  cluster <- parallel::makeCluster(2)
  old <- future::plan(future::cluster, workers = cluster)
  withr::defer({
    future::plan(old)
    for (node in cluster) try(close(node$con), silent = TRUE)
  })
  shared <- dag_posterior(mtcars, score_bic(), threads = 1)
  expect_identical(shared$v_structures, alone$v_structures)
  expect_identical(shared$error_bound, alone$error_bound)
  die <- function(job) tools::pskill(Sys.getpid(), tools::SIGKILL)
  environment(die) <- baseenv()
  expect_error(map_jobs(1:2, die), class = "exactmarkov_error_worker")
})

test_that("a score that holds a prior gets no second one by default", {
  wanted <- as.matrix(dag_posterior(swiss, score_kang(), prior_uniform()))
  expect_equal(as.matrix(dag_posterior(swiss, score_kang())), wanted)
  expect_equal(as.matrix(dag_posterior(local_scores(swiss, score_kang()))), wanted)
  expect_gt(max(abs(as.matrix(dag_posterior(swiss, score_kang(), prior_fair())) - wanted)), 0.01)
})
