test_that("effects, blankets and the consensus of a sampled fit agree with the exact fit's", {
  set.seed(1)
  for (data in list(swiss[1:4], as.data.frame(lapply(mtcars[c("cyl", "vs", "am")], factor)))) {
    exact <- formula_fit(data)
    sampled <- formula_fit(data, method = "sample")
    agree <- function(verb, keys, column, error = "std.error") {
      rows <- merge(verb(sampled), verb(exact), by = keys)
      values <- rows[paste0(column, c(".x", ".y"))]
      errors <- sqrt(rowSums(rows[paste0(error, c(".x", ".y"))]^2))
      expect_within_errors(values[[1]], values[[2]], errors)
    }
    agree(graph_method, effect_keys, "estimate", "mc.error")
    agree(function(fit) dag_blanket(fit, fit$nodes), c("node", "member"), "probability")
    errors <- function(fit) expected_errors(exact, dag_consensus(fit)$adjacency)
    expect_lt(errors(sampled) - errors(exact), 0.1)
    expect_output(print(summary(sampled)), "Std. error")
    rows <- dag_compare(sampled, exact)
    expect_within_errors(rows$difference, 0, rows$std.error + 0.001)
  }
})

test_that("the error of an effect is that of a mean over chains, however often draws repeat", {
  set.seed(2)
  fit <- formula_fit(trees, method = "sample", precision = 0.05)
  dags <- dag_sample(fit, 20000)
  has_edge <- as.array(dags)["Girth", "Volume", ]
  with_height <- as.array(dags)["Height", "Volume", ]
  slopes <- c(bge_slopes(trees, 3, 1)$mean, bge_slopes(trees, 3, 1:2)$mean[1])
  means <- has_edge * unname(slopes)[1 + with_height]
  row <- graph_method(fit, "Girth", "Volume", type = "direct", n = 20000)
  expect_equal(c(row$estimate, row$mc.error), c(mean(means), draws_std_error(means, dags$chain)))
})

test_that("the verbs read a fit on more variables than a word has bits", {
  set.seed(3)
  truth <- data.frame(from = paste0("v", 1:69), to = paste0("v", 2:70))
  data <- dag_simulate(truth, 400, coefficients = 5)
  allowed <- abs(outer(1:70, 1:70, "-")) == 1 & upper.tri(diag(70))
  dimnames(allowed) <- list(names(data), names(data))
  fit <- formula_fit(
    data, forbidden = !allowed & diag(70) == 0, method = "sample", precision = 0.1
  )
  slopes <- vapply(1:69, function(i) bge_slopes(as.data.frame(data), i + 1, i)$mean, 0)
  expect_equal(graph_method(fit, "v1", "v70", n = 20)$estimate, prod(slopes))
  expect_equal(plain_matrix(dag_consensus(fit, n = 20)), unname(allowed))
  expect_setequal(dag_blanket(fit, "v66", n = 20)$member[1:2], c("v65", "v67"))
  expect_lt(length(utils::capture.output(summary(fit))), 50)
})
