planted_graph <- function(blocks, within, between, directed = FALSE) {
  size <- length(blocks)
  x <- matrix(stats::rbinom(size^2, 1, ifelse(outer(blocks, blocks, "=="), within, between)), size)
  if (directed) x * (1 - diag(size)) else x * upper.tri(x) + t(x * upper.tri(x))
}

test_that("clear blocks are found, and give the test of the known ones", {
  set.seed(1)
  blocks <- rep_len(1:3, 30)
  for (degrees in c(FALSE, TRUE)) {
    for (directed in c(FALSE, TRUE)) {
      x <- planted_graph(blocks, 0.9, 0.03, directed)
      model <- function(...) model_blocks(..., degrees = degrees, directed = directed)
      run <- function(...) fiber_test(x, model(...), "pearson", draws = 2500)
      test <- run(k = 3)
      expect_identical(as.integer(test$blocks), blocks)
      expect_equal(unname(rowSums(test$block_probabilities)), rep(1, 30))
      expect_lt(abs(test$p.value - run(blocks)$p.value), 0.08)
    }
  }
  expect_output(print(test), "approximate")
  expect_identical(coef(test), coef(run(test$blocks)))
})

test_that("the p-value is the exact ones' average over the posterior of all labellings", {
  set.seed(2)
  x <- net_matrix(6, 1, 2, 1, 3, 2, 3, 3, 4, 4, 5, 4, 6, 1, 4)
  x <- x + t(x)
  upper <- upper.tri(x)
  labellings <- lapply(1:31, function(code) c(1, 1 + (bitwAnd(code, 2^(0:4)) > 0)))
  dispersion <- 1 - mean(outer(rowSums(x), rowSums(x))[x == 1]) / sum(x)
  for (degrees in c(FALSE, TRUE)) {
    posterior <- vapply(labellings, function(z) {
      pair <- factor(outer(z, z, "+"), 2:4)[upper]
      ties <- tapply(x[upper], pair, sum, default = 0)
      sizes <- tabulate(z)
      ends <- tapply(rowSums(x), z, sum)
      places <- c(sizes[1]^2 / 2, prod(sizes), sizes[2]^2 / 2)
      prod(factorial(sizes)) * if (degrees) {
        shares <- sizes^ends * gamma(sizes) / gamma(sizes + ends)
        prod(shares, factorial(ties) / (1 + places * 15 / 36)^(ties + 1))^(1 / dispersion)
      } else {
        prod(beta(ties + 1, table(pair) - ties + 1))
      }
    }, 1)
    model <- function(...) model_blocks(..., degrees = degrees, directed = FALSE)
    known <- function(z) suppressWarnings(fiber_test(x, model(z), "pearson"))$p.value
    exact <- vapply(labellings, known, 1)
    row <- tidy(fiber_test(x, model(k = 2), "pearson", precision = 0.01))
    expect_lt(abs(row$p.value - stats::weighted.mean(exact, posterior)), 4.5 * row$p.std.error)
  }
})

test_that("a small, dense block is found among unequal degrees", {
  set.seed(5)
  blocks <- rep(1:2, c(20, 10))
  certainty <- replicate(12, {
    effects <- stats::runif(30, -1, 1)
    odds <- stats::qlogis(0.1 + diag(c(0.5, 0.4)))[blocks, blocks] + outer(effects, effects, "+")
    x <- (stats::runif(900) < stats::plogis(odds)) & upper.tri(odds)
    model <- model_blocks(k = 2, directed = FALSE)
    test <- suppressWarnings(fiber_test(x + t(x), model, draws = 100, chains = 1))
    max(colMeans(test$block_probabilities[blocks == 2, ] - test$block_probabilities[1:10, ]))
  })
  expect_gt(mean(certainty), 0.85)
})

test_that("a two-mode graph has blocks of each kind, and draws and functions get plain graphs", {
  set.seed(3)
  x <- matrix(stats::rbinom(20 * 24, 1, ifelse(outer(1:20 %% 2, 1:24 %% 2, "=="), 0.85, 0.1)), 20)
  test <- fiber_test(x, model_blocks(k = 2), function(y) sum(y[1, ] * y[3, ]), draws = 200)
  expect_identical(as.integer(test$blocks), c(rep(1:2, 10), rep(3:4, 12)))
  expect_identical(colSums(fiber_sample(x, model_blocks(k = 2), 1)[[1]]), colSums(x))
})

test_that("the seed fixes the blocks on any number of threads", {
  run <- function(threads) {
    set.seed(4)
    x <- planted_graph(rep(1:2, 8), 0.6, 0.3, TRUE)
    fiber_test(x, model_blocks(k = 2), draws = 500, threads = threads)[c("results", "blocks")]
  }
  expect_identical(suppressWarnings(run(1)), suppressWarnings(run(2)))
})

test_that("what needs known blocks is refused", {
  x <- net_friends()
  refused <- function(code, kind) expect_error(code, class = paste0("exactmarkov_error_", kind))
  refused(model_blocks(), "argument")
  refused(model_blocks(1:2, k = 2), "argument")
  refused(model_blocks(k = 2.5), "argument")
  refused(fiber_test(x, model_blocks(k = 7)), "blocks")
  expect_error(fiber_test(x, model_blocks(3)), "k = ", class = "exactmarkov_error_blocks")
  refused(fiber_size(x, model_blocks(k = 2)), "method")
  refused(fiber_enumerate(x, model_blocks(k = 2)), "method")
  refused(fiber_test(x, model_blocks(k = 2), method = "enumerate"), "method")
  refused(fiber_test(x, model_p1("zero"), against = model_blocks(k = 2)), "nesting")
})
