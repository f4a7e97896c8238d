test_that("exogenous variables and a NULL tier are the constraints that they stand for", {
  edges <- function(...) dag_posterior(swiss, ...)$edges
  rest <- setdiff(names(swiss), c("Catholic", "Fertility"))
  inwards <- data.frame(from = c(rest, "Fertility"), to = "Catholic")
  wanted <- edges(tiers = list("Catholic", rest, "Fertility"))
  expect_identical(edges(tiers = list("Catholic", NULL, "Fertility")), wanted)
  expect_identical(edges(tiers = list(rest, "Fertility"), exogenous = "Catholic"), wanted)
  expect_identical(edges(tiers = list(NULL, "Fertility"), exogenous = "Catholic"), wanted)
  expect_identical(edges(exogenous = "Catholic"), edges(forbidden = inwards))
  expect_output(print(dag_posterior(swiss, exogenous = "Catholic")), "Exogenous: Catholic")
  conflict <- "exactmarkov_error_constraint"
  expect_error(edges(tiers = list(NULL, "Fertility", NULL)), "in no tier", class = conflict)
  expect_error(edges(exogenous = "Catholic", required = inwards), "exogenous", class = conflict)
  expect_error(edges(exogenous = "catholic"), class = "exactmarkov_error_unknown_node")
  expect_error(edges(exogenous = 1), class = "exactmarkov_error_argument")
  expect_error(local_scores(iris, score_bic(), exogenous = "Petal.Width"), class = conflict)
})

test_that("ancestors split by the constraints match all DAGs", {
  x <- swiss[1:5]
  cases <- list(
    list(exogenous = names(x)[c(2, 5)]), list(tiers = list(names(x)[4:5], NULL, "Fertility")),
    list(exogenous = names(x)[3:4], tiers = list(NULL, "Fertility")), list(exogenous = names(x)),
    list(exogenous = names(x)[1:2], algorithm = "published")
  )
  for (case in cases) {
    fit <- do.call(dag_posterior, c(list(x, score_bge()), case))
    truth <- sum_over_all_dags(fit$scores$sets, family_log_weights(fit$scores, fit$prior))$ancestors
    rows <- expect_silent(dag_ancestors(fit))
    at <- cbind(match(rows$from, names(x)), match(rows$to, names(x)))
    expect_equal(rows$probability, truth[at])
    expect_identical(sum(rows$probability[rows$to %in% case$exogenous]), 0)
    expect_identical(unique(rows$std.error), 0)
  }
})

test_that("paths across more tiers than one sum holds are drawn, with errors", {
  set.seed(1)
  # Each variable is a tier whose one possible parent is the one before, with probability 0.95.
  nodes <- paste0("v", 1:40)
  path <- withr::local_tempfile()
  sections <- rbind(paste(nodes[-1], 2), "0 0", paste(log(19), 1, nodes[-40]))
  writeLines(c(40, "v1 1", "0 0", sections), path)
  fit <- dag_posterior(read_local_scores(path, incomplete = TRUE), prior = prior_uniform())
  expect_message(rows <- dag_ancestors(fit), class = "exactmarkov_message_sampled_paths")
  steps <- match(rows$to, nodes) - match(rows$from, nodes)
  expect_identical(rows$std.error > 0, steps >= 16)
  expect_lt(max(abs(rows$probability - (steps > 0) * 0.95^steps) - 4 * rows$std.error), 1e-9)
})

test_that("odds are matched by name, and their zeros count, in every form", {
  nodes <- c("a b", "c", "d")
  odds <- matrix(c(1, 0, 3, 4, 1, 6, 7, 0, 1), 3, dimnames = list(from = nodes, to = nodes))
  read <- function(x) edge_odds_matrix(prior_edges(x, others = 9), nodes, NULL)
  wanted <- replace(odds, c(1, 5, 9), 9)
  forms <- list(
    odds[c(2, 3, 1), 3:1], t(odds), as.data.frame(odds), data.frame(node = nodes, odds)[3:1, ]
  )
  for (form in forms) expect_equal(read(form), wanted, ignore_attr = TRUE)
  expect_equal(read(odds[2:3, c(3, 1)]), replace(wanted, c(4, 6, 7), 9), ignore_attr = TRUE)
  expect_warning(prior_edges(c(Education = 2)), class = "exactmarkov_warning_prior")
})

test_that("a lack of memory is a classed error whose advice works", {
  expect_equal(c(default_memory(8e9), default_memory(Inf)), c(6e9, 16e9))
  expect_gt(cpp_machine_memory(), 1e8)
  set.seed(1)
  fit <- dag_posterior(matrix(rnorm(1400), 100), max_parents = 2, v_structures = FALSE)
  error <- expect_error(dag_sample(fit, 1, memory = 1e4), class = "exactmarkov_error_limit")
  expect_no_match(conditionMessage(error), "tolerance|tiers")
  expect_error(dag_sample(fit, 100, memory = 4000), "at most 9 ", class = "exactmarkov_error_limit")
  wide <- matrix(rnorm(5300), 100)
  expect_error(
    local_scores(wide, score_bge(), max_parents = Inf, memory = 1e30),
    class = "exactmarkov_error_memory"
  )
})
