# A graph as a ggplot: boxes with names for a few nodes, and dots for many.

max_boxed_nodes <- 50

# `x` has the `nodes`, and any of graph_annotations(). `view` comes from neighbourhood(), and
# `groups` from node_groups().
plot_dag <- function(x, skeleton, arrows, view, groups, caption) {
  shown <- view$shown
  joined <- intersect(shown, which(rowSums(skeleton) > 0))
  aside <- if (length(joined) > 0) setdiff(shown, joined)
  shown <- setdiff(shown, aside)
  if (length(shown) + length(aside) > max_boxed_nodes && length(aside) > 0) {
    caption <- c(caption, sprintf("Not shown: %d with no edge.", length(aside)))
    aside <- NULL
  }
  is_large <- length(shown) > max_boxed_nodes
  edges <- drawn_edges(x, skeleton, arrows, shown)
  nodes <- place_nodes(x[["tier"]][shown] %||% rep(1, length(shown)), edges, is_large)
  nodes <- rbind(nodes, place_aside(length(aside), nodes))
  shown <- c(shown, aside)
  nodes$label <- x$nodes[shown]
  nodes$is_chosen <- !view$is_whole & shown %in% view$chosen
  nodes$group_name <- groups[shown]
  edges$label <- if (!is_large) edge_labels(edges)
  caption <- c(
    caption, edge_legend(edges, !is_large), if (length(aside) > 0) "Dashed boxes: no edge.",
    x$notes, if (is_large) "Pass `node` to see one part."
  )
  ggplot2::ggplot(nodes, ggplot2::aes(.data$x, .data$y, label = .data$label)) +
    tier_bands(nodes[!is.na(nodes$tier), ]) +
    (if (is_large) dotted_layers(nodes, edges) else boxed_layers(nodes, edges)) +
    group_scale(groups) +
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(add = 1)) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(add = 0.5)) +
    ggplot2::labs(
      caption = if (length(caption) > 0) paste(
        strwrap(paste(caption, collapse = " "), 90), collapse = "\n"
      )
    ) +
    ggplot2::theme_void() +
    ggplot2::theme(
      plot.margin = ggplot2::margin(5, 5, 5, 5), legend.position = "top",
      plot.caption = ggplot2::element_text(size = 8, colour = "grey30")
    )
}

place_nodes <- function(tier, edges, is_large) {
  tier <- as.integer(factor(tier))
  places <- run_core(
    cpp_dag_layout, tier, edges$from, edges$to, edges$head_at_to & !edges$head_at_from, is_large
  )
  data.frame(x = places[, 1], y = -places[, 2], tier)
}

# Rows of `n` nodes below those that are `placed`, in the layout's cells, which are 2 wide.
place_aside <- function(n, placed) {
  across <- max(diff(range(placed$x)) %/% 2 + 1, ceiling(sqrt(2 * n)))
  at <- seq_len(n) - 1
  left <- mean(range(placed$x)) - (min(n, across) - 1)
  data.frame(
    x = left + 2 * (at %% across), y = min(placed$y) - 1.2 - 0.8 * (at %/% across),
    tier = rep(NA_integer_, n)
  )
}

# Each node's group as a factor, with NA for none; NULL if there are no groups.
node_groups <- function(groups, nodes, call = caller_env()) {
  if (is.null(groups)) {
    return(NULL)
  }
  is_names <- function(x) is.character(x) || is.factor(x)
  if (!is.list(groups) || !rlang::is_named(groups) || !all(vapply(groups, is_names, TRUE))) {
    stop_argument(groups, "a named list of character vectors", "groups", call)
  }
  members <- lapply(groups, function(x) unique(as.character(x)))
  listed <- unlist(members, use.names = FALSE)
  check_known_nodes(listed, nodes, "groups", call)
  if (anyDuplicated(listed)) {
    raise_error("argument", "{.field {listed[anyDuplicated(listed)]}} is in two groups.", call)
  }
  factor(rep(names(groups), lengths(members))[match(nodes, listed)], unique(names(groups)))
}

# Pale, so that names stay legible.
group_scale <- function(groups) {
  if (!is.null(groups)) {
    ggplot2::scale_fill_hue(NULL, c = 45, l = 85, limits = levels(groups), na.value = "white")
  }
}

# A row for each edge among the nodes `shown`, with its ends as places among them.
drawn_edges <- function(x, skeleton, arrows, shown) {
  local <- graph_edge_ends(direct_edges(skeleton, arrows)[shown, shown, drop = FALSE])
  ends <- matrix(shown[local], ncol = 2)
  unknown <- rep(NA_real_, nrow(ends))
  edges <- data.frame(
    from = local[, 1], to = local[, 2], head_at_to = arrows[ends], head_at_from = t(arrows)[ends],
    probability = edge_adjacency_probability(x, ends) %||% unknown,
    forward = x$edges[ends] %||% unknown, sign = x$signs[ends] %||% integer(nrow(ends))
  )
  strength <- replace(edges$probability, is.na(edges$probability), 1)
  is_lagged <- is_lagged_node(x$nodes, (x[["tier"]] %||% 1) == 0)
  edges$linetype <- ifelse(is_lagged[ends[, 1]], "42", "solid")
  edges$width <- 0.5 + 1.1 * strength^2
  edges$colour <- unname(
    c(sign_colours[["negative"]], "grey30", sign_colours[["positive"]])[edges$sign + 2]
  )
  is_doubtful <- edges$head_at_from | (edges$forward < 0.9 * edges$probability) %in% TRUE
  edges$fill <- ifelse(edges$head_at_to & is_doubtful, "white", edges$colour)
  edges
}

# More numbers than this hide the graph, and the lines' widths then show the doubt alone.
max_edge_labels <- 50

# NA for an edge that is not in doubt.
edge_labels <- function(edges) {
  is_open <- edges$head_at_to & !edges$head_at_from & edges$fill == "white"
  labels <- paste0(
    sprintf("%.2f", edges$probability), ifelse(is_open, sprintf("/%.2f", edges$forward), "")
  )
  is_labelled <- (is_open | edges$probability <= sure_probability) %in% TRUE
  replace(labels, !is_labelled | sum(is_labelled) > max_edge_labels, NA)
}

edge_legend <- function(edges, is_boxed) {
  has_number <- !is.na(edges$label)
  is_sure <- edges$probability[!has_number] > sure_probability
  c(
    if (any(has_number)) {
      both <- any(grepl("/", edges$label, fixed = TRUE))
      paste0("Numbers: P(adjacent)", if (both) " / P(edge in the direction shown)", ".")
    },
    if (is_boxed && length(is_sure) > 0 && isTRUE(all(is_sure))) {
      sprintf("No number: above %g.", sure_probability)
    },
    if (any(edges$fill == "white")) "Hollow heads: P(direction) below 0.9.",
    if (any(edges$linetype != "solid")) "Dashed edges: from an earlier time.",
    if (any(edges$sign != 0)) "Blue: positive. Orange: negative."
  )
}

tier_bands <- function(nodes) {
  if (max(nodes$tier) > 1) {
    ggplot2::annotate("rect",
      xmin = -Inf, xmax = Inf, fill = "grey95",
      ymin = c(tapply(nodes$y, nodes$tier, min)) - 0.45,
      ymax = c(tapply(nodes$y, nodes$tier, max)) + 0.45
    )
  }
}

boxed_layers <- function(nodes, edges) {
  nodes$label <- wrap_node_names(nodes$label)
  ggplot2::layer(
    geom = dag_diagram_geom(), data = nodes, stat = "identity", position = "identity",
    mapping = group_mapping(nodes),
    params = list(edges = edges, is_chosen = nodes$is_chosen, is_aside = is.na(nodes$tier))
  )
}

group_mapping <- function(nodes) {
  if (!is.null(nodes$group_name)) ggplot2::aes(fill = .data$group_name)
}

# The best connected nodes are named first, and a name that would cover another is left out.
dotted_layers <- function(nodes, edges) {
  centres <- complex(real = nodes$x, imaginary = nodes$y)
  chord <- centres[edges$to] - centres[edges$from]
  tips <- centres[edges$to] - edges$head_at_to * chord * pmin(
    0.3, sqrt(nrow(nodes)) / 130 / Mod(chord)
  )
  edges[c("x", "y", "xend", "yend")] <- list(
    nodes$x[edges$from], nodes$y[edges$from], Re(tips), Im(tips)
  )
  segments <- lapply(split(edges, list(edges$head_at_to, edges$fill), drop = TRUE), function(part) {
    ggplot2::geom_segment(
      ggplot2::aes(.data$x, .data$y, xend = .data$xend, yend = .data$yend), part,
      inherit.aes = FALSE, alpha = 0.5, colour = part$colour, linewidth = 0.15 * part$width,
      arrow.fill = part$fill[1], linetype = part$linetype,
      arrow = if (part$head_at_to[1]) grid::arrow(20, grid::unit(3, "pt"), type = "closed")
    )
  })
  degrees <- tabulate(c(edges$from, edges$to), nrow(nodes))
  c(unname(segments), list(
    ggplot2::geom_point(group_mapping(nodes),
      size = if (is.null(nodes$group_name)) 0.5 + sqrt(degrees) / 4 else 2, stroke = 0.3,
      shape = if (is.null(nodes$group_name)) 19 else 21,
      colour = ifelse(nodes$is_chosen, "red", "grey60")
    ),
    ggplot2::geom_text(
      data = nodes[utils::head(order(!nodes$is_chosen, -degrees), 60), ], size = 2.6, vjust = -0.6,
      check_overlap = TRUE
    )
  ))
}

# Breaks lines after spaces, dots and underscores where it can, and drops no character.
wrap_node_names <- function(names) {
  width <- max(12, ceiling(sqrt(6 * max(nchar(names)))))
  pattern <- sprintf("(?s).{1,%d}$|.{3,%d}[ ._/-]|.{3,%d}(?<=[a-z])(?=[A-Z])|.{%d}",
    width, width, width, width
  )
  lines <- regmatches(names, gregexpr(pattern, names, perl = TRUE))
  vapply(lines, paste, "", collapse = "\n")
}
