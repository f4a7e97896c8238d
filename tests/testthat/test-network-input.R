net_result <- function(x, model = model_p1("constant"), ...) {
  test <- fiber_test(x, model, ...)
  c(test$statistic, test$p.value, glance(test)$fiber_size)
}

expect_graph_error <- function(code, text, kind = "graph") {
  error <- expect_error(code, text, fixed = TRUE, class = paste0("exactmarkov_error_", kind))
  expect_identical(error$call[[1]], quote(fiber_test))
}

test_that("matrices and edge lists of every kind give the same test", {
  x <- net_friends()
  edges <- net_edges(x)
  numbers <- as.data.frame(which(unname(x) == 1, arr.ind = TRUE) * 1e5)
  forms <- list(
    x == 1, unname(x), x[, 6:1], as.data.frame(x), `diag<-`(x, NA), edges, as.matrix(edges),
    numbers, tibble::as_tibble(edges[11:1, 2:1]), cbind(edges, weight = 1),
    data.frame(lapply(edges, function(e) factor(e, unique(e))))
  )
  for (form in forms) expect_equal(net_result(form), net_result(x))
})

test_that("draws of matrices and edge lists have the form of the input", {
  x <- net_friends()
  edges <- net_edges(x)
  edges <- `rownames<-`(edges[order(match(edges$from, rownames(x))), ], NULL)
  numbers <- data.frame(lapply(edges, function(e) 10L * match(e, rownames(x))))
  factors <- data.frame(lapply(edges, factor, rownames(x)))
  is_listed <- function(form, ...) {
    any(vapply(fiber_enumerate(form, model_p1("node"), ...), identical, TRUE, form))
  }
  for (form in list(x, x == 1, x + 0, unname(x), x[, 6:1], as.data.frame(x))) {
    expect_true(is_listed(form))
  }
  for (form in list(edges, edges[2:1], as.matrix(edges), tibble::as_tibble(edges), factors)) {
    expect_true(is_listed(form, nodes = rownames(x)))
  }
  expect_true(is_listed(numbers, nodes = 1:6 * 10))
})

test_that("sparse matrices go in and come out", {
  skip_if_not_installed("Matrix")
  x <- Matrix::Matrix(net_friends(), sparse = TRUE)
  expect_equal(net_result(x), net_result(net_friends()))
  listed <- fiber_enumerate(x, model_p1("node"))
  expect_s4_class(listed[[1]], "dgCMatrix")
  expect_equal(lapply(listed, as.matrix), c(fiber_enumerate(net_friends(), model_p1("node"))))
  both <- Matrix::forceSymmetric(x + Matrix::t(x) > 0)
  expect_equal(net_result(both, model_beta()), net_result(as.matrix(both), model_beta()))
})

test_that("igraph and tidygraph draws keep names, isolates and attributes", {
  skip_if_not_installed("igraph")
  people <- data.frame(name = c(rownames(net_friends()), "alone"), team = c(1, 1, 1, 2, 2, 2, 2))
  x <- igraph::graph_from_data_frame(net_edges(net_friends()), vertices = people)
  x <- igraph::set_graph_attr(x, "title", "Friends")
  expect_equal(net_result(x), net_result(net_friends()))
  set.seed(1)
  draw <- fiber_sample(x, model_blocks("team"), 1)[[1]]
  expect_identical(igraph::vertex_attr(draw), igraph::vertex_attr(x))
  expect_identical(igraph::graph_attr(draw, "title"), "Friends")
  expect_identical(igraph::degree(draw, mode = "out"), igraph::degree(x, mode = "out"))

  ring <- igraph::make_ring(7)
  draw <- fiber_sample(ring, model_beta(), 1)[[1]]
  expect_false(igraph::is_directed(draw) || igraph::is_named(draw))
  expect_equal(igraph::degree(draw), rep(2, 7))
  expect_graph_error(fiber_test(ring, model_p1("zero")), "is undirected", "direction")
  expect_graph_error(fiber_test(x, model_beta()), "is directed", "direction")
  expect_graph_error(fiber_test(igraph::add_edges(ring, 2:1), model_beta()), "repeated edges")

  skip_if_not_installed("tidygraph")
  draw <- fiber_sample(tidygraph::as_tbl_graph(x), model_p1("node"), 1)[[1]]
  expect_s3_class(draw, "tbl_graph")
  expect_equal(as.data.frame(draw), people)
})

test_that("network draws keep names and attributes, and a missing edge can be held out", {
  skip_if_not_installed("network")
  x <- network::network(net_friends())
  x <- network::set.vertex.attribute(x, "team", c(1, 1, 1, 2, 2, 2))
  expect_equal(net_result(x), net_result(net_friends()))
  listed <- fiber_enumerate(x, model_p1("node"))
  expect_equal(lapply(listed, as.matrix), c(fiber_enumerate(net_friends(), model_p1("node"))))
  expect_identical(network::get.vertex.attribute(listed[[2]], "team"), c(1, 1, 1, 2, 2, 2))

  x[1, 4] <- NA
  expect_graph_error(fiber_test(x, model_p1("zero")), "missing ties")
  held <- data.frame("Ann", "4")
  want <- net_result(net_friends(), structural_zeros = held)
  expect_equal(net_result(x, structural_zeros = held), want)
})

test_that("a bipartite graph is the same in every form", {
  x <- rbind(a = c(1, 0, 1, 0), b = c(0, 1, 1, 1), c = c(1, 1, 0, 0), d = c(0, 0, 1, 1))
  colnames(x) <- LETTERS[1:4]
  want <- net_result(x, model_beta())
  expect_equal(net_result(unname(x), model_beta(bipartite = TRUE)), want)
  expect_equal(net_result(net_edges(x), model_beta(bipartite = TRUE)), want)
  expect_equal(net_result(cbind(x, E = 0), model_beta()), want)
  expect_graph_error(fiber_test(x, model_p1("zero")), "bipartite")
  two_kinds <- model_beta(bipartite = TRUE)
  expect_graph_error(fiber_test(net_edges(net_friends()), two_kinds), "both columns")
  visits <- data.frame(person = c(1L, 2L), place = factor(c("pub", "gym")))
  expect_identical(lapply(fiber_sample(visits, two_kinds, 1)[[1]], sort), lapply(visits, sort))

  blocks <- c(a = 1, b = 1, c = 2, d = 2, A = 1, B = 1, C = 2, D = 2)
  corner <- vapply(fiber_enumerate(x, model_beta()), function(y) sum(y[1:2, 1:2]), 1)
  expect_equal(fiber_size(x, model_blocks(blocks)), sum(corner == 2))
  expect_equal(fiber_size(x, model_blocks(blocks, degrees = FALSE)), 6 * 4 * 6 * 6)

  skip_if_not_installed("igraph")
  skip_if_not_installed("network")
  two_mode <- network::network(x, bipartite = 4, directed = FALSE)
  expect_equal(net_result(two_mode, model_beta()), want)
  expect_equal(rowSums(as.matrix(fiber_sample(two_mode, model_beta(), 1)[[1]])), rowSums(x))
  graph <- igraph::graph_from_data_frame(net_edges(x), directed = FALSE)
  igraph::V(graph)$type <- igraph::V(graph)$name %in% LETTERS
  expect_equal(net_result(graph, model_beta()), want)
  expect_gt(fiber_size(graph, model_beta(bipartite = FALSE)), want[[3]])
  expect_graph_error(fiber_test(igraph::add_edges(graph, c("a", "b")), model_beta()), "one side")
})

test_that("loops, repeats and weights are named, and simplified only when asked", {
  edges <- net_edges(net_friends())
  untidy <- list(
    'loops: "b {c}" -> "b {c}"' = rbind(edges, "b {c}"),
    'repeated edges: "b {c}" -> "Ann"' = rbind(edges, edges[1, ]),
    'weights other than 0 and 1: "b {c}" -> "Ann" (2.5)' = cbind(edges, weight = c(2.5, rep(1, 10)))
  )
  for (text in names(untidy)) {
    expect_graph_error(fiber_test(untidy[[text]], model_p1("zero")), text)
    expect_message(mended <- net_result(untidy[[text]], simplify = TRUE), "Simplifying")
    expect_equal(mended, net_result(edges))
  }
  expect_graph_error(fiber_test(2 * net_friends(), model_p1("zero")), "simplify = TRUE")
  expect_message(net_result(cbind(edges, strength = 1:11)), "strength")
  cells <- as.data.frame(as.table(net_friends()))
  for (name in c("Freq", "n")) {
    expect_message(found <- net_result(stats::setNames(cells, c("a", "b", name))), name)
    expect_equal(found, net_result(edges))
  }
  dyads <- stats::setNames(cells, c("a", "b", "tie"))
  expect_graph_error(fiber_test(dyads, model_p1("zero")), "may hold the ties")
  expect_equal(net_result(stats::setNames(cells, c("a", "b", "weight"))), net_result(edges))
})

test_that("a node that an edge list spells in two ways draws a warning", {
  edges <- data.frame(from = c("Ann", "Bo", "Cy"), to = c("Bo", "Cy", "ann "))
  expect_warning(
    fiber_size(edges, model_beta()), "Ann.*ann",
    class = "exactmarkov_warning_similar_labels"
  )
  kinds <- data.frame(from = c("A", "A", "B"), to = c("a", "b", "a"))
  expect_no_warning(fiber_size(kinds, model_beta(bipartite = TRUE)))
})

test_that("nothing is symmetrised silently", {
  x <- net_friends()
  both <- pmax(x, t(x))
  expect_graph_error(fiber_test(x, model_beta(), simplify = TRUE), "not symmetric", "direction")
  expect_graph_error(fiber_test(net_edges(x), model_beta()), "listed both ways")
  want <- net_result(both, model_beta())
  expect_equal(net_result(net_edges(both), model_beta()), want)
  expect_equal(net_result(net_edges(both * upper.tri(both)), model_beta()), want)
  expect_equal(net_result(both, model_p1("node")), want)

  blocks <- stats::setNames(rep(1:2, 3), rownames(x))
  expect_message(fiber_size(both, model_blocks(blocks)), "an undirected graph")
  expect_message(fiber_size(net_edges(x), model_blocks(blocks)), "a directed graph")
  expect_no_message(fiber_size(x, model_blocks(blocks)))
})

test_that("isolates and a single edge work", {
  edge <- data.frame(from = 7L, to = 3L)
  expect_identical(fiber_test(edge, model_beta())$p.value, 1)
  anywhere <- model_blocks(rep("all", 4), degrees = FALSE, directed = TRUE)
  expect_length(fiber_enumerate(edge, anywhere, nodes = c(3, 7, 8, 9)), 12)
  expect_identical(fiber_test(edge[0, ], model_beta(), nodes = 1:3)$p.value, 1)
  expect_graph_error(fiber_test(edge[0, ], model_beta()), "at least two")
})

test_that("structural zeros are matched by name or position, and checked", {
  x <- net_friends()
  zeros <- x > 1
  zeros["Ann", "4"] <- zeros["h", "b {c}"] <- TRUE
  want <- net_result(x, structural_zeros = zeros)
  expect_lt(want[[3]], net_result(x)[[3]])
  for (form in list(unname(zeros), zeros[6:1, ], net_edges(zeros), zeros | diag(6))) {
    expect_equal(net_result(x, structural_zeros = form), want)
  }
  expect_equal(net_result(x[, 6:1], structural_zeros = unname(zeros[, 6:1])), want)
  expect_equal(net_result(replace(x, zeros, NA), structural_zeros = zeros), want)
  expect_equal(net_result(x, structural_zeros = net_edges(zeros)[0, ]), net_result(x))

  refused <- function(x, zeros, text) {
    expect_graph_error(fiber_test(x, model_p1("zero"), structural_zeros = zeros), text)
  }
  refused(replace(x, zeros, NA), NULL, '"Ann" -> "4"')
  refused(x, data.frame("Ann", "b {c}"), 'structural zeros: "Ann" -> "b {c}"')
  refused(x, data.frame("Ann", "Zed"), "Zed")
  refused(x, matrix(FALSE, 5, 5), "6 rows")
  refused(x, replace(zeros, 2, NA), "neither true nor false")
  refused(net_edges(x), unname(zeros), "no order")
})

test_that("blocks are matched by order, name or attribute, and checked", {
  x <- net_friends()
  team <- c("u", "u", "v", "u", "v", "v")
  named <- stats::setNames(team, rownames(x))
  blocks <- function(value) model_blocks(value, directed = TRUE)
  want <- net_result(x, blocks(team))
  expect_equal(net_result(x, blocks(named[c(2:6, 1)])), want)
  expect_equal(net_result(x, blocks(factor(team, c("w", "v", "u")))), want)
  people <- data.frame(rownames(x), team)
  expect_equal(net_result(net_edges(x), blocks("team"), nodes = people), want)

  refused <- function(x, value, text) {
    expect_graph_error(fiber_test(x, blocks(value)), text, "blocks")
  }
  refused(x, replace(team, 2, NA), "b {c}")
  refused(x, team[-1], "5 values for 6 nodes")
  refused(x, named[-1], "Ann")
  refused(x, c(named, Zed = "u"), "Zed")
  refused(x, "team", "no attribute")
  refused(net_edges(x), team, "no order")
  expect_warning(fiber_size(x, blocks(replace(team, 1, "U "))), "blocks.*case, spaces")
})

test_that("models check their arguments, and results survive saving", {
  expect_error(model_p1(), "zero.*constant.*node", class = "exactmarkov_error_argument")
  expect_error(model_p1("edge"), "must be one of")
  expect_error(model_blocks(list(1, 2)), class = "exactmarkov_error_argument")
  expect_error(model_blocks(1:2, directed = TRUE, bipartite = TRUE), "cannot be")
  expect_output(print(model_p1("node")), "node reciprocation")
  expect_graph_error(fiber_test(net_friends(), model_p1("zero"), upper = 1), "upper", "argument")
  test <- fiber_test(net_friends(), model_p1("zero"))
  expect_identical(unserialize(serialize(test, NULL)), test)
})

test_that("missing endpoints and ties are left out on request", {
  x <- net_friends()
  edges <- rbind(net_edges(x), c("Ann", NA))
  expect_graph_error(fiber_test(edges, model_p1("constant")), "row 12")
  expect_message(found <- net_result(edges, na = "drop"), "1 row")
  expect_equal(found, net_result(x))
  expect_message(found <- net_result(replace(x, 19, NA), na = "drop"), "1 missing tie")
  expect_equal(found, net_result(x, structural_zeros = data.frame("Ann", "4")))
})

test_that("blocks without names are not matched to another order in silence", {
  x <- net_friends()
  model <- model_blocks(c(1, 1, 2, 1, 2, 2), directed = TRUE)
  expect_error(fiber_size(x, model, nodes = rev(rownames(x))), "different orders")
  expect_no_warning(fiber_size(x, model, nodes = rownames(x)))
})

test_that("a two-mode fit is on the boundary only when it has to be", {
  x <- rbind(c(1, 0, 1), c(0, 1, 1), c(1, 1, 0), c(1, 0, 0))
  expect_true(glance(fiber_test(x, model_beta(), "c_score"))$mle_exists)
  expect_false(glance(fiber_test(rbind(x, 0), model_beta(), "c_score"))$mle_exists)
  square <- as.data.frame(x[1:3, ])
  expect_equal(c(fiber_size(square, model_beta(bipartite = TRUE))), 6)
})
