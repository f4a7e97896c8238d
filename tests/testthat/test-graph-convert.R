awkward_graphs <- function() {
  size <- length(awkward_names)
  dag <- col(diag(size)) == row(diag(size)) + 1
  dag[, size] <- FALSE
  dag[1, 5] <- TRUE
  dag <- new_graph(awkward_names, dag)
  list(dag, dag_class(dag), dag_random(1), dag_random(3, density = 0))
}

read_back <- function(x, nodes) {
  graph <- read_graph(x)
  expect_setequal(graph$nodes, nodes)
  ends <- match(graph$nodes, nodes)
  replace(diag(length(nodes)) < 0, cbind(ends[graph$from], ends[graph$to]), TRUE)
}

test_that("a graph is a from-by-to matrix and a list of edges", {
  class <- dag_class(text_graph("a->c b->c a->d"))
  expect_identical(as.matrix(class)["a", ], c(a = 0L, b = 0L, c = 1L, d = 1L))
  expect_identical(as.matrix(class)[, "a"], c(a = 0L, b = 0L, c = 0L, d = 1L))
  expect_equal(do.call(paste, tidy(class)[1:4]), c("a c TRUE NA", "a d FALSE NA", "b c TRUE NA"))
  expect_equal(unserialize(serialize(class, NULL)), class)
  expect_output(print(awkward_graphs()[[1]]), "{cli} -> say \"hi\"", fixed = TRUE)
  expect_output(print(dag_random(20, density = 1)), "and 130 more")
})

test_that("graphs convert to igraph and tidygraph", {
  skip_if_not_installed("igraph")
  for (graph in awkward_graphs()) {
    converted <- igraph::as.igraph(graph)
    expect_equal(read_back(converted, graph$nodes), plain_matrix(graph))
    expect_equal(sum(igraph::E(converted)$directed), sum(directed_part(graph$adjacency)))
  }
  class <- dag_class(dag_posterior(women))
  expect_equal(igraph::E(igraph::as.igraph(class))$probability, rep(tidy(class)$probability, 2))
  skip_if_not_installed("tidygraph")
  expect_equal(read_back(tidygraph::as_tbl_graph(class), class$nodes), plain_matrix(class))
})

test_that("graphs convert to bnlearn", {
  skip_if_not_installed("bnlearn")
  for (graph in awkward_graphs()) {
    converted <- bnlearn::as.bn(graph)
    expect_equal(bnlearn::nodes(converted), graph$nodes)
    expect_equal(plain_matrix(bnlearn::amat(converted)), plain_matrix(graph))
  }
  fitted <- bnlearn::bn.fit(bnlearn::as.bn(dag_best(dag_posterior(trees))), trees)
  expect_s3_class(fitted, "bn.fit")
  cycle <- new_class(letters[1:3], text_graph("a->b b->c c->a"), NULL, "A cycle.")
  expect_error(bnlearn::as.bn(cycle), "c -> a", class = "exactmarkov_error_graph")
})

test_that("graphs convert to dagitty", {
  skip_if_not_installed("dagitty")
  for (graph in awkward_graphs()) {
    expect_equal(read_back(dagitty::as.dagitty(graph), graph$nodes), plain_matrix(graph))
  }
  types <- vapply(lapply(awkward_graphs()[1:2], dagitty::as.dagitty), dagitty::graphType, "")
  expect_equal(types, c("dag", "pdag"))
  for (name in c("node", "constructor", "end\\", "a\\\" -> \"b", "two\nlines")) {
    expect_error(dagitty::as.dagitty(dag_random(c(name, "z"))), class = "exactmarkov_error_graph")
  }
})

test_that("what is not a DAG is refused by name", {
  refused <- function(x, text) {
    expect_error(dag_class(x), text, class = "exactmarkov_error_graph", fixed = TRUE)
  }
  refused(text_graph("e->a a->b b->c c->d d->b d->f"), "\"b -> c\", \"c -> d\", and \"d -> b\".")
  refused(text_graph("a--b"), "a -- b")
  refused(data.frame(from = "{a}", to = "{a}"), "loops: \"{a} -> {a}\"")
  refused(data.frame(from = c("a", "a"), to = "b"), "repeated edges")
  refused(text_graph("a->b") * 0.7, "other than 0 and 1")
  refused(replace(text_graph("a->b"), 2, NA), "missing values")
  refused(data.frame(from = character(), to = character()), "no nodes")
  expect_error(dag_class(cbind(from = 1:1001, to = 0)), class = "exactmarkov_error_limit")
  expect_message(dag_class(data.frame(from = "a", to = "b", weight = 2)), "ignored")
  skip_if_not_installed("igraph")
  refused(igraph::make_ring(3), "no direction")
})
