expect_whole_law <- function(spec, size, zeros) {
  case <- terms_case_sized(spec, size, zeros, if (size == 4) 80 else 300)
  label <- paste0(terms_label(spec), ", size ", size)
  listed <- fiber_enumerate(case$x, case$model, structural_zeros = case$zeros)
  law <- stats::setNames(attr(listed, "probability"), net_keys(listed))
  expect_equal(law[order(names(law))], case$fiber[order(names(case$fiber))], label = label)
  expect_equal(c(fiber_size(case$x, case$model, structural_zeros = case$zeros)), length(law))
  problem <- fiber_problem(case$model, case$x, list(structural_zeros = case$zeros), NULL)
  expect_lt(network_log_size(problem), log(length(law)) + 1, label)
  samplers <- lapply(c("auto", "walk"), problem_sampler, problem = problem, character(), NULL)
  for (problem in unique(samplers)) {
    state <- list(
      problem = problem, control = fiber_control(1, 1, FALSE, environment()),
      seed = draw_seed(), round = 0, points = list(problem$point)
    )
    thin <- if (problem$sampler$direct) 1 else if (spec$reciprocation == "zero") 60 else 150
    none <- fiber_statistic_rows(character(), numeric())
    count <- ceiling(100 + 14 / min(law))
    leg <- fiber_round(state, count, thin, none, keep_points = TRUE)$legs[[1]]
    expect_law(lapply(leg$points, problem_decoder(problem, "sample")), case$fiber, label)
  }
}

for (size in 4:5) {
  test_that(paste("every combination of terms has the law of its listed fiber:", size, "nodes"), {
    set.seed(size)
    for (spec in terms_grid()) expect_whole_law(spec, size, zeros = if (size == 5) 2 else 0)
  })
}

test_that("combinations are fitted, and their draws keep their counts on a larger graph", {
  set.seed(1)
  for (spec in terms_grid()[c(TRUE, FALSE, FALSE)]) {
    case <- terms_case(spec, 16, if (spec$kind == "undirected") 50 else 90, zeros = 10)
    draws <- fiber_sample(case$x, case$model, 2, structural_zeros = case$zeros, thin = 5000)
    counts <- terms_counts(vapply(c(list(case$x), draws), c, c(case$x)), case)
    expect_true(all(counts == counts[, 1]), terms_label(spec))
    expect_length(unique(c(list(case$x), draws)), 3)
    expect_identical(sum(draws[[2]][case$zeros]), 0)

    problem <- fiber_problem(case$model, case$x, list(structural_zeros = case$zeros), NULL)
    open <- which(terms_graph(case, case$cells) > 0, arr.ind = TRUE)
    heads <- open[, 2] + if (spec$kind == "two_mode") nrow(case$x) else 0
    means <- replace(case$empty, open, network_means(problem, open[, 1], heads))
    case$reciprocation <- "zero"
    expect_equal(terms_counts(cbind(c(means)), case), terms_counts(cbind(c(case$x)), case))
  }
})

test_that("mutual dyads pass between pairs of blocks at the right rate", {
  set.seed(2)
  blocks <- rep(1:2, c(5, 4))
  x <- net_matrix(9, 1, 2, 2, 1, 6, 7, 7, 6, 3, 8, 9, 4, 8, 5, 4, 7, 5, 3)
  within <- function(y) sum((y * t(y))[1:5, 1:5]) / 2
  for (reciprocation in c("constant", "node")) {
    model <- model_network(reciprocation = reciprocation, blocks = blocks)
    exact <- mean(vapply(fiber_enumerate(x, model), within, 1) > 0)
    expect_lt(exact, 0.95)
    has <- vapply(fiber_sample(x, model, 4000, thin = 200, chains = 1), within, 1) > 0
    expect_lt(abs(mean(has) - exact), 4.5 * stats::sd(colMeans(matrix(has, 100))) / sqrt(40))
  }
})

test_that("the released models are special cases", {
  x <- net_friends()
  both <- pmax(x, t(x))
  team <- c(1, 1, 2, 1, 2, 2)
  same <- function(x, model, ...) {
    expect_identical(tidy(fiber_test(x, model)), tidy(fiber_test(x, model_network(...))))
  }
  same(x, model_p1("node"), reciprocation = "node")
  same(both, model_beta(), directed = FALSE)
  same(x, model_blocks(team), blocks = team)
  free <- model_blocks(team, degrees = FALSE, directed = FALSE)
  same(both, free, blocks = team, degrees = "none", directed = FALSE)
})

test_that("combinations that make no sense are refused", {
  refused <- function(code, text, kind) {
    expect_error(code, text, class = paste0("exactmarkov_error_", kind))
  }
  refused(model_network(reciprocation = "node", directed = FALSE), "needs a directed", "argument")
  refused(model_network(reciprocation = "node", bipartite = TRUE), "needs a directed", "argument")
  refused(model_network(reciprocation = "constant", valued = TRUE), "valued", "argument")
  refused(model_network(degrees = "in", directed = FALSE, bipartite = FALSE), "apart", "argument")
  expect_error(model_network(degrees = TRUE), "`degrees` must be", class = "rlang_error")
  both <- pmax(net_friends(), t(net_friends()))
  refused(fiber_size(both, model_network(degrees = "out", directed = FALSE)), "apart", "direction")
  census <- model_network(degrees = "none", reciprocation = "constant")
  refused(fiber_size(matrix(1, 2, 3), census), "two-mode", "direction")
  expect_output(print(census), "ties and the number")
})

test_that("the default statistic is Pearson's unless that is constant", {
  set.seed(3)
  for (spec in Filter(function(spec) !spec$valued, terms_grid())) {
    case <- terms_case(spec, 12, if (spec$kind == "directed") 50 else 30)
    spread <- function(...) tidy(net_quick(case$x, case$model, ...))
    chosen <- spread()
    expect_gt(chosen$null.sd, 1e-6, terms_label(spec))
    if (chosen$measure != "pearson") expect_lt(spread("pearson")$null.sd, 1e-6, terms_label(spec))
  }
  ring <- data.frame(from = 1:7, to = c(2:7, 1))
  expect_named(fiber_test(ring, model_network(directed = FALSE))$statistic, "triangles")
})

test_that("the models that allow it are drawn directly", {
  method <- function(x, ...) glance(fiber_test(x, model_network(...), draws = 500))$method
  set.seed(4)
  x <- net_case("zero", 20)$x
  expect_identical(method(x, degrees = "none", reciprocation = "constant"), "direct")
  expect_identical(method(x, degrees = "in"), "direct")
  expect_identical(method(x[1:8, ], degrees = "out"), "direct")
  expect_identical(method(x[1:8, ], valued = TRUE), "direct")
  expect_identical(method(x, degrees = "out", reciprocation = "constant"), "walk")
})

test_that("reordering the nodes changes no result", {
  set.seed(5)
  for (spec in sample(terms_grid(), 16)) {
    case <- terms_case(spec, 5, 4, zeros = 2)
    names <- list(letters[seq_len(nrow(case$x))], letters[seq_len(ncol(case$x))])
    if (spec$kind == "two_mode") names[[2]] <- toupper(names[[2]])
    dimnames(case$x) <- dimnames(case$zeros) <- names
    if (spec$has_blocks) names(case$model$blocks) <- unique(unlist(names))
    shuffle <- function(x) x[sample(nrow(x)), sample(ncol(x))]
    run <- function(x, model, zeros) {
      test <- suppressWarnings(fiber_test(x, model, structural_zeros = zeros))
      list(tidy(test), sort(abs(augment(test)$.resid)))
    }
    model <- case$model
    model["blocks"] <- list(if (spec$has_blocks) sample(model$blocks))
    want <- run(case$x, case$model, case$zeros)
    expect_equal(run(shuffle(case$x), model, shuffle(case$zeros)), want)
  }
})
