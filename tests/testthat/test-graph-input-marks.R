test_that("an igraph's type marks two kinds of node in any coding that the edges bear out", {
  skip_if_not_installed("igraph")
  kinds <- rep(c(FALSE, TRUE), 3:4)
  graph <- igraph::make_bipartite_graph(kinds, c(1, 4, 1, 5, 2, 5, 2, 6, 3, 6, 3, 7))
  bare <- igraph::delete_vertex_attr(graph, "type")
  size <- function(x) fiber_size(x, model_beta())
  typed <- function(type) igraph::set_vertex_attr(bare, "type", value = type)
  for (type in list(kinds + 0, kinds + 1, ifelse(kinds, "event", "person"))) {
    expect_equal(size(typed(type)), size(graph))
  }
  expect_gt(size(bare), size(graph))
  expect_equal(size(typed(rep(0:1, 4:3))), size(bare))
})

test_that("dagitty's ancestral graphs and latent variables are refused", {
  skip_if_not_installed("dagitty")
  texts <- c(MAG = "mag { a -> b }", PAG = "pag { a -> b }", latent = "dag { a [latent] a -> b }")
  for (cause in names(texts)) {
    graph <- dagitty::dagitty(texts[cause])
    expect_error(dag_class(graph), cause, class = "exactmarkov_error_graph")
  }
  graph <- dagitty::dagitty(texts["latent"])
  dagitty::latents(graph) <- list()
  expect_equal(tidy(read_dag(graph)), tibble::tibble(from = "a", to = "b"))
})

test_that("pcalg's matrices have a row for each child", {
  entries <- matrix(c(0, 1, 0, 0), 2, dimnames = rep(list(c("a", "b")), 2))
  graph <- read_dag(structure(entries, type = "cpdag", class = "amat"))
  expect_equal(tidy(graph), tibble::tibble(from = "a", to = "b"))
  expect_error(read_dag(structure(entries, type = "pag", class = "amat")), "PAG")
})

test_that("an edge list merges nodes that differ only in outer spaces", {
  edges <- data.frame(from = c("a", "b ", " "), to = c(" b", "c", ""))
  suppressMessages(expect_message(graph <- read_graph(edges), "Merged"))
  expect_equal(graph[c("nodes", "from", "to")], list(nodes = letters[1:3], from = 1:2, to = 2:3))
})

test_that("a valued network takes a column that is named like counts", {
  edges <- data.frame(from = c(1, 1, 2, 3), to = c(2, 3, 3, 1), n = c(3, 1, 2, 2))
  size <- function(x, ...) fiber_size(x, model_network(valued = TRUE, directed = TRUE), ...)
  expect_message(expect_equal(size(edges), size(edges[rep(1:4, edges$n), 1:2])), "count")
  expect_equal(suppressMessages(size(edges, counts = FALSE)), size(edges[1:2]))
})

test_that("a header among the edges, and counts read as text, are named", {
  titled <- utils::read.csv(text = c("Calls,,", "from,to,n", "a,b,1", "b,c,2"))
  expect_error(read_graph(titled), "Row 1 .* header", class = "exactmarkov_error_graph")
  dirty <- data.frame(from = 1:3, to = c(2, 3, 1), n = c("3", "n/a", "2"))
  expect_error(fiber_size(dirty, model_network(valued = TRUE)), "n/a")
})

test_that("tidy() and glance() of a graph refuse an argument that they would ignore", {
  class <- dag_class(text_graph("a->b"))
  expect_error(tidy(class, conf.int = TRUE), class = "rlib_error_dots_nonempty")
  expect_error(glance(class, 0.9), class = "rlib_error_dots_nonempty")
})
