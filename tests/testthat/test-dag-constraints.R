constraint_list <- function(...) {
  ends <- matrix(c(...), ncol = 2, byrow = TRUE)
  data.frame(from = ends[, 1], to = ends[, 2])
}

test_that("random constraints remove exactly the sets that break them, and change no score", {
  set.seed(1)
  cases <- list(
    list(score_bdeu(), c(2, 3, 2, 4, 2, 3)), list(score_bge(), rep(0, 6)),
    list(score_mixed(), c(0, 3, 0, 2, 0, 0)), list(score_bic(), c(0, 2, 0, 2, 0, 0))
  )
  for (case in cases) {
    data <- score_test_data(1000, case[[2]])
    whole <- local_scores(data, case[[1]], max_parents = Inf)
    rows <- tidy(whole)
    for (trial in 1:8) {
      rank <- sample(6)
      required <- whole$allowed & outer(rank, rank, "<") & runif(36) < 0.25
      forbidden <- !required & runif(36) < 0.25
      limit <- max(colSums(required), sample(5, 1))
      obeys <- mapply(function(node, parents) {
        has <- names(data) %in% parents
        sum(has) <= limit && !any(forbidden[has, node], required[!has, node])
      }, rows$node, rows$parents)
      knowledge <- list(max_parents = limit, forbidden = forbidden, required = required)
      direct <- do.call(local_scores, c(list(data, case[[1]], threads = trial %% 2 + 1), knowledge))
      expect_equal(tidy(direct), rows[obeys, ], tolerance = 1e-12)
      expect_equal(do.call(local_scores, c(list(whole), knowledge)), direct, tolerance = 1e-12)
    }
  }
})

test_that("tiers forbid the edges that run backwards", {
  backwards <- constraint_list("Volume", "Girth", "Volume", "Height")
  wanted <- local_scores(trees, forbidden = backwards)
  wanted$tier <- c(1L, 1L, 2L)
  expect_identical(local_scores(trees, tiers = list(c("Height", "Girth"), "Volume")), wanted)
  expect_identical(local_scores(trees, tiers = list(NULL, "Volume")), wanted)
  padded <- list(early = factor(c("Height", "Girth")), NULL, late = "Volume")
  expect_identical(local_scores(local_scores(trees), tiers = padded)$sets, wanted$sets)
})

test_that("constraints can be matrices in any order or shape, and graph objects", {
  edges <- constraint_list("Girth", "Volume", "Height", "Volume")
  wanted <- local_scores(trees, required = edges)
  square <- matrix(0, 3, 3, dimnames = list(rev(names(trees)), names(trees)))
  square[as.matrix(edges)] <- 1
  for (form in list(square, square[2:3, "Volume", drop = FALSE], as.matrix(edges), edges[2:1])) {
    expect_identical(local_scores(trees, required = form), wanted)
  }
  skip_if_not_installed("igraph")
  expect_identical(local_scores(trees, required = igraph::graph_from_data_frame(edges)), wanted)
  undirected <- igraph::graph_from_data_frame(edges, directed = FALSE)
  expect_identical(
    local_scores(trees, forbidden = undirected),
    local_scores(trees, forbidden = rbind(edges, stats::setNames(edges, c("to", "from"))))
  )
  expect_error(local_scores(trees, required = undirected), "undirected edge counts as both")
})

test_that("empty constraints are the same as NULL", {
  wanted <- local_scores(trees)
  no_rows <- data.frame(from = character(), to = character())
  for (empty in list(no_rows, as.matrix(no_rows), data.frame(), list(), character(), diag(3) * 0)) {
    expect_identical(local_scores(trees, forbidden = empty, required = empty), wanted)
  }
  expect_identical(local_scores(trees, tiers = list()), wanted)
})

test_that("conflicts are named, from data and from ready scores", {
  edge <- constraint_list("Girth", "Volume")
  cycle <- constraint_list("Girth", "Height", "Height", "Volume", "Volume", "Girth")
  for (data in list(trees, local_scores(trees))) {
    conflict <- function(message, ...) {
      expect_error(local_scores(data, ...), message, class = "exactmarkov_error_constraint")
    }
    conflict("Girth -> Volume.*forbidden", required = edge, forbidden = edge)
    conflict("Girth -> Height -> Volume -> Girth", required = cycle)
    conflict("Height -> Height", required = constraint_list("Girth", "Height", "Height", "Height"))
    conflict("Volume has 1 required parent.*is 0", required = edge, max_parents = 0)
    conflict("Girth -> Volume.*tier", required = edge, tiers = list("Volume", c("Girth", "Height")))
    conflict("Height is in no tier", tiers = list("Girth", "Volume"))
    conflict("Girth is in more than one", tiers = list("Girth", names(trees)))
    conflict("does not name its nodes", forbidden = upper.tri(diag(3)))
    conflict("0.5 for Girth -> Volume", required = matrix(0.5, dimnames = list("Girth", "Volume")))
    conflict("NA for Girth -> Volume", forbidden = matrix(NA, dimnames = list("Girth", "Volume")))
  }
  expect_error(
    local_scores(local_scores(trees, forbidden = edge), required = edge), "no parent set with it",
    class = "exactmarkov_error_constraint"
  )
})

test_that("a misspelt node is named, with the nearest variable", {
  unknown <- "exactmarkov_error_unknown_node"
  misspelt <- constraint_list("girth", "Volume")
  expect_error(local_scores(trees, forbidden = misspelt), "girth.*mean \"Girth", class = unknown)
  expect_error(local_scores(trees, tiers = list("{Age}")), "[{]Age[}].*Height", class = unknown)
  expect_error(local_scores(trees, tiers = names(trees)), class = "exactmarkov_error_argument")
})

test_that("knowledge that calls for a numeric parent of a category needs the mixed score", {
  tiers <- list(names(iris)[1:4], "Species")
  edge <- constraint_list("Petal.Width", "Species")
  conflict <- "exactmarkov_error_constraint"
  for (score in list(score_bic(), score_kang())) {
    expect_error(local_scores(iris, score, tiers = tiers), "-> Species.*mixed", class = conflict)
    expect_error(local_scores(iris, score, required = edge), "-> Species.*mixed", class = conflict)
    expect_error(local_scores(local_scores(iris, score), tiers = tiers), "mixed", class = conflict)
  }
  expect_true(local_scores(iris, required = edge, tiers = tiers)$required["Petal.Width", "Species"])
})
