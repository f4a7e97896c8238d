odd_columns <- function(codes) {
  size <- length(codes)
  known <- list(
    double = codes * 1e5, text = paste0("n", codes), factor = factor(codes, 9:0), as_is = I(codes),
    date = as.Date("2020-01-01") + codes, time = as.POSIXct("2020-01-01", "UTC") + 61 * codes,
    difftime = as.difftime(codes, units = "days"), list = as.list(codes), column = cbind(codes),
    integer64 = if (rlang::is_installed("bit64")) {
      bit64::as.integer64(paste0("123456789012345678", codes))
    },
    labelled = if (rlang::is_installed("haven")) haven::labelled(codes, c(same = 1L), "Person"),
    units = if (rlang::is_installed("units")) units::set_units(codes, "m", mode = "standard")
  )
  refused <- list(
    matrix = cbind(codes, codes), nested = rep(list(1:2), size), frame = data.frame(codes, codes),
    complex = codes + 1i, close = 1 + codes * .Machine$double.eps,
    Surv = if (rlang::is_installed("survival")) survival::Surv(codes, rep(1, size))
  )
  lapply(list(known = known, refused = refused), Filter, f = Negate(is.null))
}

with_column <- function(frame, name, column) {
  frame[[name]] <- column
  frame
}

test_that("a column of any class is read by its values or refused by name", {
  set.seed(1)
  for (round in 1:3) {
    plain <- data.frame(from = sample(6L), to = sample(6L))
    from <- odd_columns(plain$from)
    to <- odd_columns(plain$to)
    want <- read_graph(plain)[c("from", "to")]
    for (class in names(from$known)) {
      x <- with_column(with_column(plain, "from", from$known[[class]]), "to", to$known[[class]])
      expect_identical(read_graph(x)[c("from", "to")], want, label = class)
      listed <- read_graph(x, with_column(plain[1], "from", from$known[[class]]))
      expect_identical(listed$from, 1:6, label = class)
    }
    for (column in from$refused) {
      x <- with_column(plain, "to", column)
      expect_error(read_graph(x), '"to"', class = "exactmarkov_error_graph")
      expect_error(read_graph(plain, x[2]), "nodes", class = "exactmarkov_error_graph")
    }
    columns <- c(from$known, from$refused)
    numbers <- c("double", "as_is", "column", "integer64", "labelled", "units", "close")
    for (class in names(columns)) {
      extra <- with_column(plain, "extra", columns[[class]])
      expect_identical(read_graph(extra, extra)$from, 1:6)
      weighted <- with_column(plain, "weight", columns[[class]])
      if (class %in% numbers) {
        suppressWarnings(expect_equal(read_graph(weighted)$weight, as.numeric(columns[[class]])))
      } else {
        expect_error(read_graph(weighted), "weights", class = "exactmarkov_error_graph")
      }
    }
  }
})

test_that("long ids stay apart, in the fiber and in its draws", {
  skip_if_not_installed("bit64")
  ids <- paste0("123456789012345678", 1:5)
  text <- data.frame(from = ids[c(1, 2, 3, 4, 5, 1, 2)], to = ids[c(2, 3, 4, 5, 1, 3, 5)])
  long <- list2DF(lapply(text, bit64::as.integer64))
  listed <- fiber_enumerate(long, model_p1("zero"))
  expect_s3_class(listed[[1]]$from, "integer64")
  as_text <- lapply(listed, function(draw) list2DF(lapply(draw, as.character)))
  expect_identical(as_text, c(fiber_enumerate(text, model_p1("zero"))))
  expect_identical(read_graph(stats::setNames(long, c("a", "b")))$nodes, ids)
  expect_identical(read_graph(`dim<-`(c(long$from, long$to), c(7, 2)))$nodes, ids)
  expect_error(
    read_graph(data.frame(from = 1, to = as.numeric(ids))), "too long",
    class = "exactmarkov_error_graph"
  )
})

test_that("a networkLite graph has its ties, and so do its draws", {
  skip_if_not_installed("networkLite")
  x <- network::network(net_friends())
  lite <- networkLite::as.networkLite(x)
  listed <- fiber_enumerate(lite, model_p1("node"))
  expect_s3_class(listed[[1]], "networkLite")
  expect_equal(lapply(listed, as.matrix), lapply(fiber_enumerate(x, model_p1("node")), as.matrix))
})

test_that("species at sites are a matrix in every kind of data frame", {
  counts <- rbind(c(3, 0, 1, 7), c(2, 5, 0, 0), c(0, 4, 9, 1), c(1, 1, 0, 2), c(6, 2, 2, 0))
  colnames(counts) <- c("oak", "ash", "elm", "yew")
  frames <- list(
    as.data.frame(counts), tibble::as_tibble(counts), data.frame(site = 11:15, counts),
    data.frame(site = letters[1:5], counts), data.frame(counts, row.names = letters[1:5])
  )
  parts <- c("from", "to", "weight", "bipartite")
  for (frame in frames) expect_identical(read_graph(frame)[parts], read_graph(counts)[parts])
  present <- (counts[, 1:3] > 0) + 0
  expect_identical(read_graph(data.frame(site = 1:5, present))[parts], read_graph(present)[parts])
  expect_identical(read_graph(data.frame(a = 0:2, b = c(1, 2, 0), year = 0:2))$form, "edge_list")
})

test_that("endpoints and flat tables go by their names, and numbered lists keep their isolates", {
  graph <- read_graph(data.frame(id = 1, Target = "b", Source = "a"))
  expect_identical(graph$nodes[c(graph$from, graph$to)], c("a", "b"))
  flat <- stats::ftable(table(factor("a", c("a", "b")), factor("b", c("b", "a"))))
  expect_identical(read_graph(flat)[c("from", "to")], list(from = 1L, to = 2L))
  numbered <- read_graph(structure(cbind(c(1, 4), c(2, 1), c(1, 3)), n = 5))
  expect_identical(numbered[c("nodes", "from", "weight")], list(
    nodes = as.character(1:5), from = c(1L, 4L), weight = c(1, 3)
  ))
})

test_that("what is not one graph is named", {
  expect_error(read_graph(EuStockMarkets[, 1:2]), "mts", class = "exactmarkov_error_argument")
  edges <- data.frame(from = c("a", "", "b"), to = c("b", NA, "c"), wave = c(1, NA, 2))
  expect_message(graph <- read_graph(edges), "1 blank row")
  expect_identical(graph, read_graph(edges[-2, ]))
  skip_if_not_installed("dplyr")
  expect_message(read_graph(dplyr::group_by(edges[-2, ], wave)), "groups")
})

test_that("as.igraph() works when bnlearn's masks igraph's", {
  skip_if_not_installed("bnlearn")
  skip_if_not_installed("igraph")
  set.seed(2)
  dag <- dag_random(5)
  converted <- eval(rlang::expr(bnlearn::as.igraph(!!dag)), globalenv())
  expect_identical(igraph::as_edgelist(converted), igraph::as_edgelist(igraph::as.igraph(dag)))
})
