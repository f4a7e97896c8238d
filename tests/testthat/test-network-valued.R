valued_matrix <- function() {
  counts <- c(0, 5, 1, 0, 2, 0, 0, 3, 1, 0, 0, 4, 0, 2, 6, 0)
  matrix(counts, 4, dimnames = rep(list(letters[1:4]), 2))
}

valued_edges <- function(x) {
  at <- which(x > 0, arr.ind = TRUE)
  data.frame(from = rownames(x)[at[, 1]], to = colnames(x)[at[, 2]], weight = x[at])
}

valued_result <- function(x, ..., directed = TRUE) {
  model <- model_network(valued = TRUE, directed = directed)
  tidy(fiber_test(x, model, ...))[c("statistic", "p.value")]
}

test_that("valued ties are a table with a fixed diagonal", {
  x <- valued_matrix()
  measures <- c("pearson", "deviance", "probability")
  want <- tidy(fiber_test(x, model_quasi_independence(), measures))[c("statistic", "p.value")]
  expect_equal(valued_result(x, measures), want)
  want <- tidy(fiber_test(unname(x[1:3, ]), list(1, 2), measures))[c("statistic", "p.value")]
  expect_equal(valued_result(unname(x[1:3, ]), measures, directed = NULL), want)

  diag(x) <- 1:4
  expect_message(draws <- fiber_sample(x, model_network(valued = TRUE), 1), "loops")
  expect_identical(c(diag(draws[[1]]), rowSums(draws[[1]])), c(diag(x), rowSums(x)))
})

test_that("counts come from a matrix, an attribute or repeated edges, and go back there", {
  x <- valued_matrix()
  edges <- valued_edges(x)
  repeated <- edges[rep(seq_len(nrow(edges)), edges$weight), 1:2]
  named <- stats::setNames(edges, c("from", "to", "calls"))
  split <- rbind(transform(edges, weight = weight - 1), transform(edges, weight = 1))
  want <- valued_result(x)
  for (form in list(edges, repeated, split, as.data.frame(as.table(x)), as.data.frame(x))) {
    expect_equal(valued_result(form), want)
  }
  expect_equal(valued_result(named, counts = "calls"), want)
  expect_error(valued_result(named), "counts", class = "exactmarkov_error_graph")

  model <- model_network(valued = TRUE, directed = TRUE)
  draw <- function(x, ...) fiber_sample(x, model, 1, ...)[[1]]
  set.seed(1)
  expect_equal(c(with(draw(named, counts = "calls"), tapply(calls, from, sum))), rowSums(x))
  expect_equal(c(table(draw(repeated)$to)), colSums(x))
  skip_if_not_installed("Matrix")
  expect_equal(Matrix::rowSums(draw(Matrix::Matrix(x, sparse = TRUE))), rowSums(x))
  skip_if_not_installed("igraph")
  for (form in list(edges, repeated)) {
    graph <- igraph::graph_from_data_frame(form)
    expect_equal(valued_result(graph), want)
    expect_equal(igraph::strength(draw(graph)), igraph::strength(graph))
  }
  skip_if_not_installed("network")
  graph <- network::network(x, ignore.eval = FALSE, names.eval = "weight")
  expect_equal(colSums(as.matrix(draw(graph), attrname = "weight")), colSums(x))
})

test_that("an undirected count is read once", {
  x <- valued_matrix() + t(valued_matrix())
  want <- valued_result(x, directed = FALSE)
  expect_equal(valued_result(valued_edges(valued_matrix()), directed = FALSE), want)
  expect_message(found <- valued_result(valued_edges(x), directed = FALSE), "both ways")
  expect_equal(found, want)
  expect_error(valued_result(valued_matrix(), directed = FALSE), "not symmetric")
})

test_that("the fit of valued ties is that of Poisson regression", {
  set.seed(2)
  x <- matrix(stats::rpois(64, 2), 8) * (1 - diag(8))
  blocks <- rep(1:2, 4)
  test <- net_quick(x, model_network(valued = TRUE, blocks = blocks))
  rows <- augment(test)
  rows$pair <- paste0(blocks[as.integer(rows$node1)], ", ", blocks[as.integer(rows$node2)])
  expect_equal(rows$.observed, x[cbind(as.integer(rows$node1), as.integer(rows$node2))])
  larger <- stats::glm(.observed ~ node1 + node2 + pair, stats::poisson, rows, epsilon = 1e-11)
  expect_equal(rows$.fitted, unname(fitted(larger)))
  expect_equal(c(residuals(test, "deviance")), unname(residuals(larger)))
  of <- function(effect, at) unname(coef(test)[sprintf("%s[%s]", effect, at)])
  effects <- of("density", rows$pair) + of("sender", rows$node1) + of("receiver", rows$node2)
  expect_equal(effects, log(rows$.fitted))

  smaller <- stats::glm(.observed ~ node1, stats::poisson, rows)
  model <- model_network(degrees = "out", valued = TRUE)
  nested <- net_quick(x, model, against = model_network(valued = TRUE, blocks = blocks))
  expect_equal(unname(nested$statistic), smaller$deviance - larger$deviance)
  withr::local_pdf(NULL)
  expect_no_warning(print(plot(test, type = "residuals")))
})

test_that("weights that are no counts are refused, and binary models point to valued ones", {
  x <- valued_matrix()
  for (bad in c(0.5, -1, Inf)) {
    expect_error(valued_result(replace(x, 2, bad)), '"b" -> "a"', class = "exactmarkov_error_graph")
  }
  expect_error(valued_result(x * 1e9), "1,000,000", class = "exactmarkov_error_limit")
  expect_error(valued_result(valued_edges(x), counts = "n"), "no attribute")
  expect_error(fiber_test(x, model_network()), "valued = TRUE", class = "exactmarkov_error_graph")
})
