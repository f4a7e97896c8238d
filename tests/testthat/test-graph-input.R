edges_read <- function(x, ...) {
  graph <- read_graph(x, ...)
  sort(paste(graph$nodes[graph$from], graph$nodes[graph$to], sep = ">"))
}

path_matrix <- function(nodes = c("a", "b c", "1")) {
  matrix(c(0, 0, 0, 1, 0, 0, 0, 1, 0), 3, dimnames = list(nodes, nodes))
}

test_that("every form of a matrix gives the same edges", {
  ties <- path_matrix()
  text <- utils::capture.output(utils::write.csv(ties))
  forms <- list(
    ties, ties > 0, ties[, 3:1], as.table(ties), as.data.frame(ties), tibble::as_tibble(ties),
    utils::read.csv(text = text), utils::read.csv(text = text, row.names = 1)
  )
  for (form in forms) expect_equal(edges_read(form), c("a>b c", "b c>1"))
  expect_equal(edges_read(unname(ties)), c("1>2", "2>3"))
  expect_false(read_graph(unname(ties))$named)
  expect_identical(read_graph(ties)$directed, NA)
})

test_that("sparse matrices are read without being made dense", {
  skip_if_not_installed("Matrix")
  large <- Matrix::sparseMatrix(c(1, 1e5), c(2, 3), x = c(2, NA), dims = c(1e5, 1e5))
  expect_equal(edges_read(large), sort(c("1>2", "100000>3")))
  expect_equal(read_graph(large)$weight, c(2, NA))
  symmetric <- Matrix::sparseMatrix(1, 2, dims = c(3, 3), symmetric = TRUE)
  expect_equal(edges_read(symmetric), c("1>2", "2>1"))
  expect_equal(read_graph(symmetric)$weight, c(1, 1))
})

test_that("endpoints are labels, never positions", {
  expect_equal(edges_read(data.frame(a = 1e5, b = 7L)), "100000>7")
  expect_equal(edges_read(data.frame(0, 1)), "0>1")
  factors <- data.frame(To = factor(c("x", "y")), From = factor("z"))
  expect_equal(edges_read(factors), c("z>x", "z>y"))
  expect_equal(edges_read(data.frame(a = 4:6, b = 7:9, year = 1:3)), c("4>7", "5>8", "6>9"))
  expect_equal(edges_read(cbind(c("a", "b"), c("b", "c"))), c("a>b", "b>c"))
  expect_equal(edges_read(cbind(5:7, 9)), c("5>9", "6>9", "7>9"))
  expect_length(read_graph(data.frame())$nodes, 0)
})

test_that("loops, repeats, weights and missing ties are reported as given", {
  graph <- read_graph(data.frame(from = "a", to = c("a", "b", "b"), weight = c(1, 0.5, NA)))
  expect_equal(graph[c("from", "to", "weight")], list(
    from = c(1, 1, 1), to = c(1, 2, 2), weight = c(1, 0.5, NA)
  ))
})

test_that("`nodes` adds isolates and attributes", {
  edges <- data.frame(from = 3, to = 1)
  graph <- read_graph(edges, data.frame(id = 1:3, school = c("x", "y", "z")))
  expect_equal(graph[c("nodes", "from", "to")], list(nodes = c("1", "2", "3"), from = 3, to = 1))
  expect_equal(graph$node_data, data.frame(school = c("x", "y", "z")))
  expect_equal(edges_read(unname(path_matrix()), c("x", "y", "z")), c("x>y", "y>z"))
  expect_error(read_graph(edges, 1:2), "\"3\"", class = "exactmarkov_error_graph")
})

test_that("an incidence matrix is bipartite", {
  graph <- read_graph(rbind(a = c(x = 1, y = 0, z = 1), b = c(0, 1, 0)))
  expect_equal(graph$bipartite, c(FALSE, FALSE, TRUE, TRUE, TRUE))
  expect_equal(graph$nodes[graph$to], c("x", "y", "z"))
  expect_false(graph$directed)
})

test_that("igraph and tidygraph objects keep isolates, attributes and direction", {
  skip_if_not_installed("igraph")
  nodes <- data.frame(name = c("a", "b", "c"), type = c(TRUE, FALSE, TRUE))
  x <- igraph::graph_from_data_frame(data.frame("a", "b", weight = 2), FALSE, nodes)
  graph <- read_graph(x)
  expect_equal(graph[c("nodes", "weight", "directed", "bipartite")], list(
    nodes = nodes$name, weight = 2, directed = FALSE, bipartite = nodes$type
  ))
  expect_equal(edges_read(igraph::make_graph(c(2, 1), n = 3)), "2>1")
  skip_if_not_installed("tidygraph")
  expect_equal(read_graph(tidygraph::as_tbl_graph(x))$form, "tidygraph")
})

test_that("network objects keep missing ties, attributes and their two modes", {
  skip_if_not_installed("network")
  x <- network::network(replace(path_matrix(), 3, NA))
  network::set.vertex.attribute(x, "age", 3:1)
  expect_equal(edges_read(x), c("1>a", "a>b c", "b c>1"))
  expect_equal(sum(is.na(read_graph(x)$weight)), 1)
  expect_equal(read_graph(x)$node_data, data.frame(age = 3:1))
  empty <- network::network.initialize(3, directed = FALSE, bipartite = 1)
  expect_equal(read_graph(empty)$bipartite, c(FALSE, TRUE, TRUE))
})

test_that("bn and dagitty objects are read", {
  skip_if_not_installed("bnlearn")
  expect_equal(edges_read(bnlearn::model2network("[a][b|a][c]")), "a>b")
  skip_if_not_installed("dagitty")
  expect_equal(edges_read(dagitty::dagitty("pdag { a -> b -- c }")), c("a>b", "b>c", "c>b"))
  expect_equal(read_graph(dagitty::dagitty("dag { a }"))$nodes, "a")
  expect_error(read_graph(dagitty::dagitty("dag { a <-> b }")), "a <-> b")
})

test_that("what is no graph gets an error that names the cause", {
  refuses <- function(x, text) expect_error(read_graph(x), text, class = "exactmarkov_error")
  refuses(1:3, "must be a graph")
  refuses(data.frame(from = c("a", NA, ""), to = "b"), "rows 2 and 3")
  refuses(data.frame(from.to = "a;b"), "separator")
  refuses(data.frame(from = "a", to = "b", weight = "1,5"), "must be numbers")
  refuses(path_matrix(c("{a}", "{a}", "b")), "several nodes named \"\\{a\\}\"")
  refuses(`colnames<-`(path_matrix(), c("a", "B", "1")), "\"b c\" and \"B\"")
  refuses(matrix("0", 3, 3), "matrix of text")
})
