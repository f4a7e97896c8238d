# The parts of a graph's drawing, as made for a device of this many inches.
drawn_parts <- function(plot, width = 7, height = 5) {
  withr::local_pdf(NULL, width = width, height = height)
  grid::makeContent(ggplot2::layer_grob(plot, length(plot$layers))[[1]])$children
}

expect_draws <- function(plot) {
  withr::local_pdf(NULL)
  expect_silent(print(plot))
}

test_that("the graph shows the probable adjacencies, with arrowheads for v-structures", {
  set.seed(1)
  fit <- dag_posterior(dag_simulate(text_graph("a->c b->c c->d e"), 3000), score_bge())
  seed <- .Random.seed
  parts <- drawn_parts(plot(fit))
  expect_identical(.Random.seed, seed)
  expect_equal(parts$names$label, letters[1:5])
  expect_null(parts$numbers)
  expect_equal(parts$boxes$gp$lty, rep(c("solid", "22"), c(4, 1)))
  expect_lt(c(parts$boxes$y)[5], min(c(parts$boxes$y)[1:4]))
  expect_length(parts$edges_none$id.lengths, 1)
  tips <- cumsum(parts$edges_last$id.lengths)
  distance <- function(axis) outer(c(parts$edges_last[[axis]])[tips], c(parts$boxes[[axis]]), "-")
  expect_equal(max.col(-distance("x")^2 - distance("y")^2), c(3, 3))
  expect_length(drawn_parts(plot(dag_class(fit)))$edges_last$id.lengths, 3)
  expect_null(drawn_parts(plot(fit, threshold = 1))$numbers)
})

test_that("25 long names stay whole, apart and readable", {
  set.seed(2)
  names <- sprintf("systolic_blood_pressure_visit_%d", 1:25)
  parts <- drawn_parts(plot(dag_random(names)), 7, 7)
  expect_setequal(gsub("\n", "", parts$names$label), names)
  boxes <- lapply(parts$boxes[c("x", "y", "width", "height")], as.numeric)
  meet <- function(at, size) abs(outer(at, at, "-")) < outer(size, size, "+") / 2
  expect_equal(meet(boxes$x, boxes$width) & meet(boxes$y, boxes$height), diag(25) == 1)
  expect_gte(parts$names$gp$fontsize, 7)
})

test_that("the heat map and the ranking hold the fit's probabilities", {
  fit <- dag_posterior(swiss)
  cells <- merge(plot(fit, "heatmap")$data, dag_adjacencies(fit), by = c("node1", "node2"))
  expect_equal(nrow(cells), 15)
  expect_equal(cells$probability.x, cells$probability.y)
  expect_equal(plot(fit, "ranking", n = 8)$data$probability, tidy(fit)$probability[1:8])
  expect_error(plot(fit, "pie"), "heatmap")
})

test_that("every plot draws, for odd names and the smallest fits", {
  odd <- stats::setNames(swiss, awkward_names[1:6])
  fits <- list(
    dag_posterior(odd), dag_posterior(women), dag_posterior(women[1]),
    dag_posterior(trees, v_structures = FALSE)
  )
  for (fit in fits) {
    for (type in c("graph", "heatmap", "ranking", "directions")) expect_draws(plot(fit, type))
    expect_draws(plot(dag_best(fit)))
  }
  expect_equal(gsub("\n", "", wrap_node_names(awkward_names)), awkward_names)
})

test_that("a fit with knowledge points to dag_class()", {
  caption <- function(...) plot(dag_posterior(trees, ...))$labels$caption
  expect_match(caption(tiers = list(c("Girth", "Height"), "Volume")), "dag_class")
  expect_match(caption(interventions = rep(c("Girth", NA), c(10, 21))), "dag_class")
  expect_false(grepl("dag_class", caption()))
})

test_that("an edge shows its sign, and the probabilities that are in doubt", {
  fit <- dag_posterior(swiss, score_bge())
  edges <- plot(fit)$layers[[1]]$geom_params$edges
  forward <- as.matrix(fit)[cbind(edges$from, edges$to)]
  arrows <- edges$head_at_to & !edges$head_at_from
  is_open <- arrows & forward < 0.9 * edges$probability
  expect_equal((edges$fill == "white")[arrows], is_open[arrows])
  wanted <- ifelse(edges$probability > 0.95, NA, sprintf("%.2f", edges$probability))
  wanted[is_open] <- sprintf("%.2f/%.2f", edges$probability, forward)[is_open]
  expect_equal(edges$label, wanted)
  expect_equal(drawn_parts(plot(fit))$numbers$label, wanted[!is.na(wanted)])
  colour <- function(a, b) edges$colour[edges$from %in% c(a, b) & edges$to %in% c(a, b)]
  expect_equal(c(colour(3, 4), colour(1, 4)), unname(sign_colours))
  cells <- plot(fit, "directions")$data
  expect_equal(cells$probability, as.matrix(fit)[as.matrix(cells[1:2])])
})

test_that("groups colour the nodes, in colours that a scale can change", {
  dag <- dag_class(text_graph("a->b c d"))
  groups <- list(first = c("a", "d"), second = "b")
  colours <- ggplot2::scale_fill_manual(values = c("red", "blue"), na.value = "white")
  coloured <- suppressMessages(plot(dag, groups = groups) + colours)
  expect_equal(drawn_parts(coloured)$boxes$gp$fill, c("red", "blue", "white", "red"))
  set.seed(5)
  large <- dag_random(80)
  expect_draws(plot(large, groups = split(large$nodes, c("odd", "even"))))
  expect_error(plot(dag, groups = list(x = "z")), class = "exactmarkov_error_unknown_node")
  expect_error(plot(dag, groups = list(x = "a", y = "a")), "two groups")
  expect_error(plot(dag, groups = "a"), "named list")
})

test_that("tiers are drawn in order from the top", {
  set.seed(3)
  tiers <- list(c("cyl", "am"), c("disp", "hp", "wt", "drat"), "mpg")
  fit <- dag_posterior(mtcars[rev(unlist(tiers))], tiers = tiers)
  for (x in list(fit, dag_consensus(fit))) {
    nodes <- plot(x)$data
    heights <- lapply(tiers, function(tier) nodes$y[nodes$label %in% tier])
    expect_true(all(vapply(heights, min, 0)[-3] > vapply(heights, max, 0)[-1]))
    expect_draws(plot(x))
  }
})

test_that("a large graph is drawn with short edges, and a neighbourhood alone", {
  set.seed(4)
  dag <- dag_random(200)
  skeleton <- graph_skeleton(dag$adjacency)
  plot <- plot(dag)
  expect_setequal(plot$data$label, dag$nodes[rowSums(skeleton) > 0])
  distances <- as.matrix(stats::dist(plot$data[c("x", "y")]))
  expect_lt(mean(distances[skeleton[plot$data$label, plot$data$label]]), mean(distances) / 3)
  expect_draws(plot)
  hub <- dag$nodes[which.max(rowSums(skeleton))]
  expect_setequal(plot(dag, node = hub)$data$label, c(hub, dag$nodes[skeleton[hub, ]]))
  near <- skeleton[hub, ] | drop(skeleton[hub, ] %*% skeleton) > 0
  expect_setequal(plot(dag, node = hub, radius = 2)$data$label, dag$nodes[near])
  expect_error(plot(dag, node = "y"), class = "exactmarkov_error_unknown_node")
})
