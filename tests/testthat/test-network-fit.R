test_that("the fit is the extended MLE, on the facial set of a linear program", {
  set.seed(1)
  hidden <- 0
  for (kind in setdiff(net_kinds, "bipartite")) {
    for (size in 4:8) {
      case <- net_case(kind, size, zeros = size %% 2 == 1)
      cells <- net_cells(case)
      problem <- fiber_problem(case$model, case$x, list(structural_zeros = case$zeros), NULL)
      column <- if (case$directed) cells$state else pmin(cells$state, 2)
      p <- problem_fitted(problem_keep(problem))[cbind(cells$dyad, column)]
      face <- net_face(case, cells)
      expect_identical(p > 0, face)
      expect_identical(problem$mle_exists, all(face))
      expect_lt(max(abs(cells$design %*% p - net_statistics(case$graph, case))), 1e-9)
      span <- cbind(t(cells$design), outer(cells$dyad, unique(cells$dyad), "=="))[face, ]
      expect_lt(max(abs(qr.resid(qr(span), log(p[face])))), 1e-8)
      empty <- cells$design[net_statistics(case$graph, case) == 0, , drop = FALSE]
      hidden <- hidden + !all(face[colSums(empty) == 0])
    }
  }
  expect_gt(hidden, 5)
})

test_that("a bipartite fit and its parameters are those of logistic regression", {
  x <- rbind(c(1, 0, 1, 0, 0), c(0, 1, 1, 1, 0), c(1, 1, 0, 0, 1), c(0, 0, 1, 0, 1))
  test <- net_quick(x, model_beta())
  cells <- data.frame(y = c(t(x)), row = gl(4, 5), column = gl(5, 1, 20))
  reference <- stats::glm(y ~ row + column, stats::binomial, cells, epsilon = 1e-14)
  expect_equal(fitted(test)[, "tie"], unname(fitted(reference)))
  expect_equal(unname(test$statistic), sum(residuals(reference, "pearson")^2))
  effects <- coef(test)
  expect_equal(
    unname(effects[1] + effects[1 + as.integer(cells$row)] + effects[5 + as.integer(cells$column)]),
    unname(stats::predict(reference))
  )
})

test_that("the parameters give back the fit", {
  set.seed(2)
  for (kind in setdiff(net_kinds, "bipartite")) {
    case <- net_case(kind, 24, density = 0.5)
    test <- net_quick(case$x, case$model)
    effects <- coef(test)
    of <- function(name) if (all(name %in% names(effects))) unname(effects[name]) else 0
    node <- function(family, i) of(sprintf("%s[%d]", family, i))
    odds <- function(i, j) {
      blocks <- list(case$block[i], case$block[j])
      if (!case$directed) {
        blocks <- list(do.call(pmin, blocks), do.call(pmax, blocks))
      }
      between <- if (!is.null(case$block)) sprintf("density[%d, %d]", blocks[[1]], blocks[[2]])
      of(between %||% "density") + node("sender", i) + node("receiver", j) +
        node("degree", i) + node("degree", j)
    }
    i <- utils::combn(24, 2)[1, ]
    j <- utils::combn(24, 2)[2, ]
    mutual <- odds(i, j) + odds(j, i) + of("reciprocation") +
      node("reciprocation", i) + node("reciprocation", j)
    weights <- exp(cbind(0, odds(i, j), if (case$directed) cbind(odds(j, i), mutual)))
    expect_equal(unname(fitted(test)), unname(weights / rowSums(weights)))
  }
})

test_that("parameters on the boundary are infinite or missing", {
  ring <- net_matrix(6, rbind(1:5, c(2:5, 1)))
  ring <- ring + t(ring)
  expect_identical(coef(net_quick(ring, model_beta()))[["degree[6]"]], -Inf)
  ring[6, -6] <- ring[-6, 6] <- 1L
  effects <- coef(net_quick(ring, model_beta()))
  expect_equal(unname(effects), c(0, rep(0, 5), NA))
})

test_that("residuals and augment() add up to Pearson's statistic", {
  set.seed(3)
  for (kind in net_kinds[1:7]) {
    case <- net_case(kind, 9, zeros = TRUE)
    test <- net_quick(case$x, case$model, "pearson", structural_zeros = case$zeros)
    rows <- augment(test)
    expect_equal(sum(residuals(test)^2), unname(test$statistic))
    expect_equal(sum(rows$.resid^2), unname(test$statistic))
    expect_equal(sum(residuals(test, "deviance")^2), -2 * sum(log(rows$.fitted)))
    observed <- residuals(test, "response") + fitted(test)
    expect_identical(max.col(observed), as.integer(rows$state))
    forward <- case$graph[cbind(as.integer(rows$node1), as.integer(rows$node2))] == 1
    expect_identical(rows$state %in% c("forward", "mutual", "tie"), forward)
  }
})

test_that("a large graph is fitted on few classes, and limits are refused", {
  ring <- function(size) data.frame(from = seq_len(size), to = c(2:size, 1))
  problem <- fiber_problem(model_beta(), ring(6000), list(), NULL)
  expect_identical(problem$fit$classes, 1L)
  expect_equal(problem_statistics(problem, "pearson", NULL)$observed, choose(6000, 2))
  kept <- problem_keep(problem)
  expect_error(problem_fitted(kept), "5,000 nodes", class = "exactmarkov_error_limit")

  expect_limit <- function(code, text) expect_error(code, text, class = "exactmarkov_error_limit")
  expect_limit(fiber_test(ring(20001), model_beta()), "20,000 nodes")
  many <- model_blocks(1:201, directed = TRUE)
  expect_limit(fiber_test(ring(201), many, nodes = 1:201), "200 blocks")
  # Each block has 11 nodes of different degrees.
  node <- 1:2200
  edges <- data.frame(from = rep(node, node %% 11), to = 2200 + sequence(node %% 11))
  blocks <- model_blocks(c((node - 1) %/% 11, rep(0, 10)), directed = TRUE)
  expect_limit(fiber_test(edges, blocks, nodes = 1:2210), "at most 2000")
  half <- model_blocks(c((node - 1) %/% 22, rep(0, 10)), directed = TRUE)
  expect_limit(fiber_test(edges, model_p1("zero"), against = half, nodes = 1:2210), "1,000 kinds")
})

test_that("the residual plot marks the least expected dyads", {
  test <- net_quick(net_friends(), model_p1("zero"))
  drawn <- plot(test, type = "residuals", dyads = 4)
  marked <- rbind(drawn$layers[[2]]$data, drawn$layers[[3]]$data)
  expect_equal(sort(abs(marked$residual)), utils::tail(sort(abs(augment(test)$.resid)), 4))
  expect_true(all(net_friends()[cbind(marked$from, marked$to)] == (marked$kind != "no tie")))
  expect_true(all(drawn$layers[[5]]$data$label %in% rownames(net_friends())))
  expect_error(plot(test, type = "map"), class = "exactmarkov_error_argument")

  set.seed(4)
  sparse <- net_case("beta", 120, density = 0.03)$x
  large <- plot(net_quick(sparse, model_beta()), type = "residuals")
  expect_identical(nrow(large$layers[[4]]$data), 100L)
  empty <- plot(fiber_test(matrix(0, 3, 3), model_beta()), type = "residuals")
  withr::local_pdf(NULL)
  for (each in list(drawn, large, empty)) expect_no_warning(print(each))
})

test_that("long names of close nodes are wrapped and kept apart", {
  names <- paste0(c("Bandera", "Kendall"), ".Volunteer.Fire.Department")
  labels <- network_place_labels(data.frame(x = c(0, 0.05), y = 0, label = names), c(TRUE, TRUE))
  expect_match(labels$label, "\n")
  expect_equal(gsub("\n", "", labels$label), names)
  expect_true(max(labels$bottom) >= min(labels$top) || max(labels$left) >= min(labels$right))
})
