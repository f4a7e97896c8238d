# The layer that draws a graph. Edges must stop at the boxes round the names, whose sizes are known
# only on the device, so the drawing is made when grid asks for its content. Lengths are in inches.

dag_diagram_geom <- function() {
  ggplot2::ggproto("GeomDagDiagram", ggplot2::Geom,
    required_aes = c("x", "y", "label"),
    default_aes = ggplot2::aes(fill = !!dag_colours[["light"]]),
    draw_key = function(data, ...) {
      grid::rectGrob(width = 0.7, height = 0.7, gp = diagram_box_style(data$fill))
    },
    draw_panel = function(data, panel_params, coord, edges, is_chosen, is_aside) {
      nodes <- cbind(coord$transform(data, panel_params), is_chosen, is_aside)
      grid::gTree(nodes = nodes, edges = edges, cl = "exactmarkov_diagram")
    }
  )
}

diagram_box_style <- function(fill, is_chosen = FALSE, is_aside = FALSE) {
  grid::gpar(
    col = dag_colours[["dark"]], fill = fill, lwd = ifelse(is_chosen, 2.5, 0.8),
    lty = ifelse(is_aside, "22", "solid")
  )
}

#' @importFrom grid makeContent
#' @export
makeContent.exactmarkov_diagram <- function(x) {
  boxes <- diagram_boxes(x$nodes)
  font_size <- boxes$font_size[1]
  inches <- function(values) grid::unit(values, "in")
  grid::setChildren(x, grid::gList(
    if (nrow(x$edges) > 0) diagram_edges(x$edges, boxes, font_size),
    grid::rectGrob(
      inches(boxes$x), inches(boxes$y), inches(boxes$width), inches(boxes$height),
      gp = diagram_box_style(x$nodes$fill, x$nodes$is_chosen, x$nodes$is_aside), name = "boxes"
    ),
    grid::textGrob(
      x$nodes$label, inches(boxes$x), inches(boxes$y),
      gp = grid::gpar(fontsize = font_size, lineheight = 0.9), name = "names"
    )
  ))
}

# The size of each text with its padding, per point of font size.
diagram_text_sizes <- function(labels, padding) {
  font <- grid::gpar(fontsize = 10, lineheight = 0.9)
  grid::pushViewport(grid::viewport(gp = font), recording = FALSE)
  on.exit(grid::popViewport(recording = FALSE))
  list(
    width = grid::convertWidth(grid::stringWidth(labels), "in", TRUE) / 10 + padding / 72,
    height = grid::convertHeight(grid::stringHeight(labels), "in", TRUE) / 10 + padding / 72
  )
}

# The boxes at the largest font, up to 10 points, that keeps them apart and within the panel.
diagram_boxes <- function(nodes) {
  x <- grid::convertX(grid::unit(nodes$x, "npc"), "in", TRUE)
  y <- grid::convertY(grid::unit(nodes$y, "npc"), "in", TRUE)
  size <- diagram_text_sizes(nodes$label, padding = 0.7)
  room <- function(centres, sizes) 2 * abs(outer(centres, centres, "-")) / outer(sizes, sizes, "+")
  apart <- pmax(0.85 * room(x, size$width), 0.65 * room(y, size$height))
  border <- function(npc, inches) pmin(inches, inches * (1 - npc) / npc)
  inside <- 2 * c(border(nodes$x, x) / size$width, border(nodes$y, y) / size$height)
  font_size <- max(1, floor(min(10, apart[upper.tri(apart)], inside)))
  data.frame(x, y, width = font_size * size$width, height = font_size * size$height, font_size)
}

diagram_edges <- function(edges, boxes, font_size) {
  paths <- Map(diagram_path, edges$from, edges$to, list(boxes))
  heads <- c("none", "first", "last", "both")[1 + edges$head_at_from + 2 * edges$head_at_to]
  draw <- function(ends) {
    chosen <- which(heads == ends)
    points <- unlist(paths[chosen])
    arrow <- if (ends != "none") grid::arrow(20, grid::unit(0.8 * font_size, "pt"), ends, "closed")
    grid::polylineGrob(Re(points), Im(points),
      id.lengths = lengths(paths[chosen]), default.units = "in", name = paste0("edges_", ends),
      arrow = arrow,
      gp = grid::gpar(
        col = edges$colour[chosen], fill = edges$fill[chosen], lwd = edges$width[chosen],
        lty = edges$linetype[chosen]
      )
    )
  }
  do.call(grid::gList, c(
    lapply(unique(heads), draw),
    if (!all(is.na(edges$label))) diagram_numbers(edges, paths, boxes, 0.72 * font_size)
  ))
}

# Whether each box (a row) covers each point (a column). Points are complex numbers.
diagram_covers <- function(boxes, points, width = 0, height = width) {
  abs(outer(boxes$x, Re(points), "-")) < (boxes$width + width) / 2 &
    abs(outer(boxes$y, Im(points), "-")) < (boxes$height + height) / 2
}

# The points of an edge from box to box, bent as little as it takes to pass the other boxes
# within the panel.
diagram_path <- function(from, to, boxes) {
  centres <- complex(real = boxes$x, imaginary = boxes$y)
  chord <- centres[to] - centres[from]
  along <- seq(0, 1, length.out = 20 + ceiling(50 * Mod(chord)))
  panel <- list(width = grid::convertWidth(grid::unit(1, "npc"), "in", TRUE))
  panel$height <- grid::convertHeight(grid::unit(1, "npc"), "in", TRUE)
  panel[c("x", "y")] <- list(panel$width / 2, panel$height / 2)
  fewest <- Inf
  for (bend in c(0, outer(c(1, -1), c(seq(0.08, 0.64, 0.08), 0.8, 1.1)))) {
    points <- centres[from] + chord * (along + 1i * bend * along * (1 - along))
    covered <- diagram_covers(boxes, points, 0.03)
    hidden <- sum(covered[-c(from, to), ]) + 10 * sum(!diagram_covers(panel, points, -0.05))
    if (hidden < fewest) {
      fewest <- hidden
      shown <- points[!covered[from, ] & !covered[to, ]]
    }
    if (hidden == 0) break
  }
  if (length(shown) > 1) shown else centres[c(from, to)]
}

# Each number goes to the point of its edge that is clear of the boxes, the numbers placed before it
# and the other edges, and otherwise nearest the middle.
diagram_numbers <- function(edges, paths, boxes, font_size) {
  labelled <- which(!is.na(edges$label))
  sizes <- lapply(diagram_text_sizes(paste(edges$label), padding = 0.3), `*`, font_size)
  taken <- as.list(boxes[c("x", "y", "width", "height")])
  others <- unlist(paths)
  owner <- rep(seq_along(paths), lengths(paths))
  places <- complex(length(paths))
  for (edge in labelled[order(lengths(paths)[labelled])]) {
    path <- paths[[edge]]
    size <- lapply(sizes, `[`, edge)
    has_head <- c(edges$head_at_from[edge], edges$head_at_to[edge])
    head <- has_head * min(0.4, font_size / 72 / Mod(path[1] - path[length(path)]))
    along <- head[1] + (1 - sum(head)) * (0.5 + c(0, -1, 1, -2, 2, -3, 3) / 10)
    points <- path[1 + round(along * (length(path) - 1))]
    spots <- c(list(x = Re(points), y = Im(points)), size)
    clashes <- 3 * colSums(diagram_covers(taken, points, size$width, size$height)) +
      (rowSums(diagram_covers(spots, others[owner != edge])) > 0)
    places[edge] <- points[which.min(clashes)]
    taken <- Map(c, taken, c(Re(places[edge]), Im(places[edge]), size))
  }
  places <- places[labelled]
  list(
    grid::rectGrob(Re(places), Im(places), sizes$width[labelled], sizes$height[labelled],
      default.units = "in", gp = grid::gpar(col = NA, fill = "white"), name = "backdrops"
    ),
    grid::textGrob(edges$label[labelled], Re(places), Im(places),
      default.units = "in", gp = grid::gpar(fontsize = font_size, col = "grey20"), name = "numbers"
    )
  )
}
