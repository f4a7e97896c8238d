test_that("a DAG's class is the union of the DAGs with its features", {
  set.seed(1)
  for (size in 3:5) {
    edges <- dag_edge_table(all_dags(size))
    keys <- class_keys(edges)
    expect_length(unique(keys), c(11, 185, 8782)[size - 2])
    rows <- sample(nrow(edges), min(nrow(edges), 200))
    found <- lapply(rows, function(i) dag_to_class(matrix(edges[i, ], size)))
    expect_equal(found, lapply(rows, function(i) union_of_dags(edges, keys == keys[i])))
  }
})

test_that("known directions give the union of the DAGs that agree with them", {
  set.seed(2)
  edges <- dag_edge_table(all_dags(5))
  keys <- class_keys(edges)
  sizes <- tabulate(match(keys, keys))[match(keys, keys)]
  cases <- lapply(sample(nrow(edges), 400, prob = sizes), function(i) {
    dag <- matrix(edges[i, ], 5)
    known <- dag & stats::runif(25) < 0.35
    class <- edges[keys == keys[i], , drop = FALSE]
    agrees <- rowSums(!class[, known, drop = FALSE]) == 0
    list(found = dag_to_class(dag, known), wanted = union_of_dags(class, agrees))
  })
  expect_equal(lapply(cases, `[[`, "found"), lapply(cases, `[[`, "wanted"))
})

test_that("each of Meek's rules directs a -- b", {
  premises <- c(
    "c->a", "a->c c->b", "a--c a--d c->b d->b", "a--c a--d c->d d->b"
  )
  for (premise in premises) {
    graph <- apply_meek_rules(text_graph(paste("a--b", premise)))
    expect_equal(c(graph["a", "b"], graph["b", "a"]), c(TRUE, FALSE))
  }
})

test_that("classes are bnlearn's on random DAGs", {
  skip_if_not_installed("bnlearn")
  set.seed(3)
  for (i in 1:60) {
    dag <- dag_random(sample(2:30, 1), density = stats::runif(1, 0.05, 0.5))
    theirs <- bnlearn::amat(bnlearn::cpdag(bnlearn::as.bn(dag)))
    expect_equal(plain_matrix(dag_class(dag)), plain_matrix(theirs))
  }
})

test_that("features have a conflict exactly when no DAG has them", {
  set.seed(4)
  edges <- dag_edge_table(all_dags(5))
  skeletons <- drop((edges | edges[, t(matrix(1:25, 5))]) %*% 2^(1:25))
  triples <- possible_v_structures(graph_pairs(upper.tri(diag(5))), 5)
  cases <- lapply(sample(nrow(edges), 400), function(i) {
    skeleton <- graph_skeleton(matrix(edges[i, ], 5))
    open <- skeleton[triples[, -2]] & skeleton[triples[, -1]] & !skeleton[triples[, -3]]
    chosen <- open & stats::runif(nrow(triples)) < 0.4
    known <- directed_part(skeleton & stats::runif(25) < 0.1)
    v_structures <- triples[chosen, , drop = FALSE]
    arrows <- v_structure_arrows(v_structures, 5) | known
    found <- features_to_class(skeleton, v_structures, arrows, letters[1:5])

    same <- edges[skeletons == skeletons[i], , drop = FALSE]
    into <- function(end) same[, triples[open, end] + 5 * (triples[open, 3] - 1), drop = FALSE]
    fits <- colSums(t(into(1) & into(2)) != chosen[open]) == 0 &
      rowSums(!same[, known, drop = FALSE]) == 0
    list(
      found = if (length(found$conflicts) == 0) found$graph,
      wanted = if (any(fits)) union_of_dags(same, fits)
    )
  })
  wanted <- lapply(cases, `[[`, "wanted")
  expect_equal(lapply(cases, `[[`, "found"), wanted)
  expect_gt(min(table(lengths(wanted))), 50)
})

test_that("each kind of conflict is named", {
  conflicts <- function(text, ...) {
    graph <- text_graph(text)
    labels <- rownames(graph)
    triples <- matrix(match(as.character(c(...)), labels), ncol = 3, byrow = TRUE)
    arrows <- directed_part(graph) | v_structure_arrows(triples, nrow(graph))
    features_to_class(graph_skeleton(graph), triples, arrows, labels)$conflicts
  }
  expect_equal(
    conflicts("a--b b--c c--d a--d d--e"),
    paste(
      "The edges a -- b, a -- d, b -- c, c -- d form a ring with no chord, which needs a further",
      "v-structure."
    )
  )
  expect_match(
    conflicts("a--b b--c c--d", "a", "c", "b", "b", "d", "c")[1],
    "b -- c is directed one way by b -> c <- d and the other way by a -> b <- c",
    fixed = TRUE
  )
  expect_match(conflicts("a->b b->c c->a"), "a -> b, b -> c, c -> a form a directed cycle")
  expect_match(conflicts("a->c b->c"), "make a -> c <- b, which is not among")
  expect_match(conflicts("a--b a--c b--c", "a", "b", "c"), "its parents are adjacent")
  expect_match(conflicts("a->b b--c d->c"), "cannot be directed without")
  expect_length(conflicts("a->b b->c c->a d->e e->f f->d"), 2)
})

test_that("a clear signal gives the true class", {
  set.seed(5)
  truth <- text_graph("a->c b->c c->d a->e")
  fit <- dag_posterior(dag_simulate(truth, 5000))
  class <- dag_class(fit)
  expect_equal(plain_matrix(class), unname(text_graph("a->c b->c c->d a--e")))
  rows <- tidy(class)
  expect_named(rows, c("from", "to", "directed", "probability", "edge_probability"))
  expect_equal(rows$directed, c(TRUE, FALSE, TRUE, TRUE))
  expect_equal(rows$edge_probability[2], rows$probability[2] / 2, tolerance = 0.05)
  expect_true(glance(class)$consistent)
  printed <- utils::capture.output(print(class))
  expect_match(printed[2], "^ +P\\(adjacent\\)  P\\(arrow\\)$")
  expect_match(printed[4], "a -- e +1.000$")
  class$edges[c("a", "c"), c("a", "c")] <- c(0, 0.8, 0.03, 0)
  expect_output(print(class), "a -> c +0.830 +0.030")
  expect_equal(nrow(tidy(dag_class(fit, threshold = 1))), 0)
})

test_that("constraints direct the class, unless told not to", {
  set.seed(6)
  data <- dag_simulate(text_graph("a->b b->c"), 3000)
  fits <- list(
    dag_posterior(data, tiers = list("a", c("b", "c"))),
    dag_posterior(data, required = data.frame(from = "a", to = "b")),
    dag_posterior(data, forbidden = data.frame(from = "b", to = "a"))
  )
  for (fit in c(fits, lapply(fits, dag_best))) {
    expect_equal(plain_matrix(dag_class(fit)), unname(text_graph("a->b b->c")))
    expect_equal(tidy(dag_class(fit, use_knowledge = FALSE))$directed, c(FALSE, FALSE))
  }
})

test_that("interventions direct the edges that they cut, and no others", {
  set.seed(7)
  experiment <- function(text) dag_simulate(text_graph(text), 2000, coefficients = 1)
  data <- rbind(experiment("a->b b->c"), experiment("a->b c"))
  fit <- dag_posterior(data, interventions = rep(c(NA, "c"), each = 2000))
  expect_equal(plain_matrix(dag_class(fit)), unname(text_graph("a--b b->c")))
  expect_equal(glance(dag_best(fit))$class_size, 2)

  both <- rep(c(FALSE, TRUE), each = 2000)
  known <- known_directions(dag_posterior(data, interventions = cbind(a = both, b = both)))
  expect_equal(known[upper.tri(known)], c(FALSE, TRUE, TRUE))
})

test_that("features that fit no DAG are returned, marked and explained", {
  fit <- dag_posterior(attitude, prior = prior_uniform())
  expect_warning(class <- dag_class(fit), "dag_best", class = "exactmarkov_warning_inconsistent")
  expect_false(glance(class)$consistent)
  expect_match(glance(class)$conflicts[[1]], "ring with no chord")
  expect_equal(nrow(tidy(class)), sum(dag_adjacencies(fit)$probability > 0.5))
  expect_output(print(class), "No DAG has these features")
  expect_warning(warn_of_conflicts("{a} -> b", 0.5), "{a} -> b", fixed = TRUE)
})

test_that("unusable arguments are refused", {
  bare <- dag_posterior(trees, v_structures = FALSE)
  expect_error(dag_class(bare), "v_structures = TRUE", class = "exactmarkov_error_argument")
  expect_error(dag_class(dag_posterior(trees), threshold = 2), class = "exactmarkov_error_argument")
  expect_error(dag_class(dag_random(3), threshold = 0.9), class = "exactmarkov_error_argument")
  expect_error(dag_class("a -> b"), class = "exactmarkov_error_argument")
})
