# One graph with hidden causes that sums up a fit, and the plots of both.

# What dag_consensus() returns for a fit with hidden causes. Choosing each pair's likeliest link
# could join directions that no probable graph has together, so it starts from the one of `n` draws
# with the least expected loss. It then drops the improbable links and adds the probable ones.
hidden_consensus <- function(fit, threshold, n, call) {
  check_number(n, min = 1, max = 1e7, whole = TRUE, call = call)
  edges <- engine_edges(fit)$probability
  confounders <- fit$engine$confounders$probability
  is_linked <- fit$engine$links$probability > threshold
  graph <- closest_hidden_draw(fit, n, is_linked)
  dag <- graph$parents & (is_linked | fit$problem$required)
  siblings <- (graph$siblings & is_linked) | confounders > max(threshold, 0.5)
  is_bare <- is_linked & !(dag | t(dag) | siblings)
  wanted <- !dag & !t(dag) & more_probable(edges) &
    (edges > max(threshold, 0.5) | (is_bare & edges >= confounders))
  for (cell in intersect(order(-edges), which(wanted))) {
    larger <- replace(dag, cell, TRUE)
    has_room <- max(colSums(larger)) <= fit$problem$max_parents
    if (has_room && length(find_directed_cycle(larger)) == 0) {
      dag <- larger
    }
  }
  siblings <- siblings | (is_linked & !(dag | t(dag)) & confounders > 0)
  fields <- list(dag = dag, siblings = siblings, threshold = threshold)
  new_result(c(hidden_annotations(fit), fields), "exactmarkov_hidden_graph")
}

# The matrices `parents` and `siblings` of the draw that is expected to be wrong about the fewest
# edges and hidden causes among the linked pairs.
closest_hidden_draw <- function(fit, n, is_linked) {
  size <- length(fit$nodes)
  draws <- hidden_draws(fit, min(n, engine_summary(fit)$draws))
  costs <- list(
    parents = 1 - 2 * engine_edges(fit)$probability,
    siblings = (1 - 2 * fit$engine$confounders$probability) / 2
  )
  cells <- lapply(draws[names(costs)], function(sets) {
    members <- set_members(sets)
    place <- members$set - 1
    list(draw = place %/% size + 1, cell = members$member + size * (place %% size))
  })
  loss <- Reduce(`+`, Map(function(own, cost) {
    draw <- factor(own$draw, seq_along(draws$chain))
    tapply((cost * is_linked)[own$cell], draw, sum, default = 0)
  }, cells, costs))
  best <- which.min(loss)
  lapply(cells, function(own) replace(no_edges(fit$nodes), own$cell[own$draw == best], TRUE))
}

# What a graph keeps of its fit. A slope may be confounded, so edges have no signs.
hidden_annotations <- function(fit) {
  list(
    nodes = fit$nodes, edges = engine_edges(fit)$probability,
    confounders = fit$engine$confounders$probability,
    tier = ifelse(fit$problem$exogenous, 0L, fit$problem$tier), notes = unconverged_note(fit)
  )
}

#' @rdname hidden_causes
#' @export
tidy.exactmarkov_hidden_graph <- function(x, ...) {
  check_format_version(x)
  arrows <- graph_pairs(x$dag)
  pairs <- graph_edge_ends(x$siblings)
  tibble::tibble(
    from = x$nodes[c(arrows[, 1], pairs[, 1])], to = x$nodes[c(arrows[, 2], pairs[, 2])],
    type = rep(c("->", "<->"), c(nrow(arrows), nrow(pairs))),
    probability = c(x$edges[arrows], x$confounders[pairs])
  )
}

#' @export
print.exactmarkov_hidden_graph <- function(x, ..., n = 60) {
  edges <- tidy(x)
  rows <- utils::head(edges, check_row_limit(n))
  table <- list(
    Edge = paste(rows$from, rows$type, rows$to), Probability = sprintf("%.2f", rows$probability)
  )
  writeLines(c(
    graph_heading(x, "A consensus graph"), if (nrow(rows) > 0) table_lines(table),
    more_rows_line(nrow(edges) - nrow(rows)),
    wrap_lines(c(
      "<-> is a hidden common cause. An edge of low probability is one choice among several ways to
       link a pair that is probably linked. dag_effects() does not rest on one choice.",
      x$notes
    ))
  ))
  invisible(x)
}

#' @rawNamespace S3method(dagitty::as.dagitty, exactmarkov_hidden_graph, hidden_graph_to_dagitty)
hidden_graph_to_dagitty <- function(x, ...) {
  check_format_version(x)
  dag <- unclass(graph_to_dagitty(new_graph(x$nodes, x$dag)))
  quoted <- paste0("\"", gsub("\"", "\\\"", x$nodes, fixed = TRUE), "\"")
  pairs <- graph_edge_ends(x$siblings)
  lines <- paste(quoted[pairs[, 1]], "<->", quoted[pairs[, 2]], recycle0 = TRUE)
  dagitty::dagitty(paste(c(sub("[}]\\s*$", "", dag), lines, "}"), collapse = "\n"))
}

#' @export
plot.exactmarkov_hidden <- function(x, type = c("graph", "heatmap", "directions", "confounders"),
                                    ..., threshold = 0.5, node = NULL, radius = 1, groups = NULL) {
  rlang::check_dots_empty()
  fit <- check_posterior(x, takes_hidden = TRUE)
  type <- rlang::arg_match(type)
  check_number(threshold, min = 0, max = 1)
  is_linked <- fit$engine$links$probability > threshold
  if (type != "graph") {
    if (!is.null(groups)) {
      raise_error("argument", "{.arg groups} are for the graph, not for type {.val {type}}.")
    }
    shown <- neighbourhood(is_linked, fit$nodes, node, radius)$shown
    if (type != "confounders") {
      return(plot_heatmap(fit, shown, is_linked, is_directed = type == "directions"))
    }
    fit$edges[] <- fit$engine$confounders$probability / 2
    title <- "Probability of\na hidden cause"
    return(plot_heatmap(fit, shown, is_linked, is_directed = FALSE) + ggplot2::labs(fill = title))
  }
  graph <- hidden_annotations(fit)
  adjacent <- engine_adjacencies(fit)$probability
  is_hidden <- graph$confounders > adjacent
  skeleton <- adjacent > threshold | (is_linked & !is_hidden)
  graph$siblings <- graph$confounders > threshold | (is_linked & is_hidden)
  arrows <- skeleton & more_probable(graph$edges) & graph$edges > 2 * t(graph$edges)
  caption <- sprintf("Pairs that are linked with a probability above %g.", threshold)
  plot_mixed_graph(graph, skeleton, arrows, node, radius, groups, caption)
}

#' @export
plot.exactmarkov_hidden_graph <- function(x, ..., node = NULL, radius = 1, groups = NULL) {
  rlang::check_dots_empty()
  check_format_version(x)
  plot_mixed_graph(x, x$dag | t(x$dag), x$dag, node, radius, groups, NULL)
}

# Draws each group of siblings as the children of one more node. The probability of its edge to a
# child is the largest with which that child shares a hidden cause with another of the group.
plot_mixed_graph <- function(x, skeleton, arrows, node, radius, groups, caption,
                             call = caller_env()) {
  view <- neighbourhood(skeleton | x$siblings, x$nodes, node, radius, call)
  groups <- node_groups(groups, x$nodes, call)
  is_shown <- seq_along(x$nodes) %in% view$shown
  causes <- covering_cliques(x$siblings & outer(is_shown, is_shown))
  observed <- seq_along(x$nodes)
  added <- length(observed) + seq_along(causes)
  widen <- function(cells) {
    wide <- matrix(0, length(c(observed, added)), length(c(observed, added)))
    wide[observed, observed] <- cells
    wide
  }
  edges <- widen(x$edges)
  is_hidden <- widen(FALSE) > 0
  for (i in seq_along(causes)) {
    is_hidden[added[i], causes[[i]]] <- TRUE
    edges[added[i], causes[[i]]] <- apply(x$confounders[causes[[i]], causes[[i]]], 2, max)
  }
  drawn <- list(
    nodes = c(x$nodes, rep("?", length(added))), edges = edges, notes = x$notes,
    tier = c(x$tier, vapply(causes, function(children) min(x$tier[children]), integer(1)))
  )
  view$shown <- c(view$shown, added)
  if (length(added) > 0) {
    caption <- c(caption, "Each ? is a hidden cause, or several that join the same pairs.")
    groups <- factor(
      c(as.character(groups %||% rep("Observed", length(observed))), rep("Hidden", length(added))),
      unique(c("Hidden", levels(groups) %||% "Observed"))
    )
  }
  skeleton <- widen(skeleton) | is_hidden | t(is_hidden)
  plot_dag(drawn, skeleton, widen(arrows) | is_hidden, view, groups, caption)
}

# Cliques that hold every edge of an undirected graph between them, found greedily.
covering_cliques <- function(graph) {
  cliques <- list()
  left <- graph
  while (any(left)) {
    clique <- graph_pairs(left)[1, ]
    while (any(is_joined <- rowSums(graph[, clique]) == length(clique))) {
      clique <- c(clique, which.max(is_joined * (1 + rowSums(left[, clique]))))
    }
    left[clique, clique] <- FALSE
    cliques <- c(cliques, list(unname(clique)))
  }
  cliques
}
