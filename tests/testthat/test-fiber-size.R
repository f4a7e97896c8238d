test_that("the size of a table's fiber is its number of solutions", {
  set.seed(1)
  for (kind in rep(count_kinds, 5)) {
    case <- count_case(kind)
    expect_identical(count_call(fiber_size, case), ncol(case$fiber) + 0, label = kind)
  }
})

test_that("the size of a graph's fiber is its number of graphs", {
  set.seed(2)
  blocks <- c(1, 1, 2, 2, 1, 2)
  for (round in 1:2) {
    arcs <- count_graph(6, 0.45)
    edges <- count_graph(7, 0.5, directed = FALSE)
    cases <- list(
      list(edges, model_beta()), list(arcs, model_p1("zero")), list(arcs, model_p1("constant")),
      list(arcs, model_p1("node")), list(arcs, model_blocks(blocks)),
      list(edges[1:6, 1:6], model_blocks(blocks, directed = FALSE)),
      list(arcs[1:4, ], model_beta(bipartite = TRUE)),
      list(arcs[1:4, 1:4], model_network(degrees = "in", reciprocation = "node")),
      list(2 * arcs[1:3, 1:3] + 1 - diag(3), model_network(valued = TRUE, directed = TRUE)),
      list(arcs, model_p1("constant"), structural_zeros = count_graph(6, 0.3) > arcs)
    )
    for (case in cases) {
      size <- length(do.call(fiber_enumerate, case))
      problem <- do.call(function(x, model, ...) fiber_problem(model, x, list(...), NULL), case)
      # fiber_size() would fall back on the list.
      counted <- run_core(cpp_count_exact, problem_equations(problem, NULL), 1e9, 1e9)
      expect_equal(counted[c("value", "open")], list(value = size, open = integer()))
      estimate <- do.call(fiber_size, c(case, method = "estimate", relative_precision = 0.03))
      expect_lte(abs(estimate - size), 4.5 * attr(estimate, "std.error") + 1e-4 * size)
    }
  }
})

test_that("published counts come out to the last digit", {
  with_margins <- function(rows, columns) r2dtable(1, rows, columns)[[1]]
  set.seed(3)
  # Diaconis and Gangolli (1995).
  expect_identical(fiber_size(with_margins(c(10, 62, 13, 11, 39), c(65, 25, 45)), ~.), 239382173)
  expect_identical(fiber_size(margin.table(HairEyeColor, 1:2), ~.), 1225914276768514)
  # Darwin's finches, in Chen, Diaconis, Holmes and Liu (2005).
  finches <- count_zero_one(
    c(14, 13, 14, 10, 12, 2, 10, 1, 10, 11, 6, 2, 17),
    c(4, 4, 11, 10, 10, 8, 9, 10, 8, 9, 3, 10, 4, 7, 9, 3, 3)
  )
  expect_equal(attr(fiber_size(finches, ~., upper = 1), "digits"), "67149106137567626")
  expect_identical(fiber_size(finches, model_beta()), fiber_size(finches, ~., upper = 1))
  # Perfect matchings, on few enough nodes for one word and on too many.
  for (pairs in c(20, 30)) {
    size <- fiber_size(diag(pairs) %x% (1 - diag(2)), model_beta(), log = TRUE)
    expect_equal(c(size), sum(log(seq(1, 2 * pairs, 2))), tolerance = 1e-14)
  }
  # Cubic graphs on 10 labelled nodes.
  expect_identical(fiber_size(toeplitz(c(0, 1, 0, 0, 0, 1, 0, 0, 0, 1)), model_beta()), 11180820)
})

test_that("counts past a double agree with closed forms, by each method", {
  factorial_25 <- "15511210043330985984000000"
  expect_equal(attr(fiber_size(diag(25), ~.), "digits"), factorial_25)
  expect_equal(attr(fiber_size(diag(25), ~., upper = 1), "digits"), factorial_25)
  # The first row is so small that no column restricts it.
  wide <- rbind(c(3000, numeric(11)), 5000)
  expect_identical(fiber_size(wide, ~.), fiber_size(wide[1, ], model_design(rbind(rep(1, 12)))))
  three <- rbind(c(40, numeric(13)), c(30, numeric(13)), 70)
  expect_equal(c(fiber_size(three, ~., log = TRUE)), lchoose(53, 13) + lchoose(43, 13))
  strata <- array(c(9, 0, 0, 9), c(2, 2, 400))
  expect_warning(size <- fiber_size(strata, list(c(1, 3), 2:3)), "1e(399|400).*log = TRUE")
  expect_identical(size, structure(Inf, digits = paste0("1", strrep("0", 400))))
  expect_equal(c(fiber_size(strata, list(c(1, 3), 2:3), log = TRUE)), 400 * log(10))
  expect_identical(fiber_size(matrix(5e8, 2, 2), ~.), 1e9 + 1)
})

test_that("estimates are within their errors of the exact sizes", {
  set.seed(4)
  scores <- vapply(rep(count_kinds, 2), function(kind) {
    case <- count_case(kind)
    size <- count_call(fiber_size, case, method = "estimate", relative_precision = 0.02)
    expect_lte(attr(size, "std.error"), 0.03 * size)
    (size - ncol(case$fiber)) / (attr(size, "std.error") + 1e-6 * size)
  }, 0)
  expect_lt(max(abs(scores)), 4)
  expect_lt(abs(sum(scores)) / sqrt(length(scores)), 3)
})

test_that("large counts are estimated without tables of their sums", {
  set.seed(5)
  size <- fiber_size(rbind(c(3e6, 0, 0, 0), 5e6), ~., method = "estimate", log = TRUE)
  expect_lt(abs(size - lchoose(3e6 + 3, 3)), 4 * attr(size, "std.error"))
  expect_lt(attr(size, "std.error"), 0.015)
})

test_that("a fiber past the work allowed is refused or estimated, and says so", {
  x <- array(c(1, 0, 0, 1, numeric(12), rep(3, 16)), c(4, 4, 2))
  model <- list(c(1, 3), 2:3)
  count <- function(...) withr::with_seed(6, fiber_size(x, model, ..., effort = 2e-5))
  expect_error(count(method = "exact"), "estimate", class = "exactmarkov_error_limit")
  expect_message(size <- count(threads = 1), class = "exactmarkov_message_estimate")
  expect_lt(abs(size - fiber_size(x, model)), 4 * attr(size, "std.error"))
  expect_identical(suppressMessages(count(threads = 2)), size)
})

test_that("heavy-tailed weights are refused", {
  set.seed(7)
  x <- count_graph(20, 0.3)
  expect_error(
    fiber_size(x, model_p1("constant"), method = "estimate", effort = 0.003), "heavy-tailed",
    class = "exactmarkov_error_estimate"
  )
})

test_that("the time limit stops a count, and leaves time for an estimate", {
  set.seed(1)
  count <- function(...) fiber_size(occupationalStatus, ~., effort = 1000, ...)
  expect_error(count(method = "exact", time_limit = 0.05), class = "exactmarkov_error_time_limit")
  local_time_limit(100)
  expect_lte(count_in_half_the_time(time_left()), 50)
  expect_gt(time_left(), 50)
})

test_that("the core refuses equations that do not fit together", {
  sound <- problem_equations(fiber_problem(~., diag(2), list(progress = FALSE), NULL), NULL)
  damage <- list(
    list(point = 1L), list(upper = rep(0L, 4)), list(design = list(row = rep(9L, 8))),
    list(design = list(cell = 1L)), list(design = list(value = rep(0, 8)))
  )
  for (change in damage) {
    expect_error(run_core(cpp_count_exact, modifyList(sound, change), 1e6, 1e6), "invalid")
  }
})
