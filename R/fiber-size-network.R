# The equations (R/fiber-size-equations.R) of a network's fiber. A cell is a pair of nodes that can
# have a tie or, when the model fixes mutual ties, one state of such a pair.

count_max_pairs <- 4e6

#' @export
problem_choices.network_problem <- function(problem, call) {
  network_direct_size(problem)
}

#' @export
problem_equations.network_problem <- function(problem, call) {
  n <- length(problem$labels)
  has_states <- any(c("mutual", "node_mutual") %in% problem$terms)
  pairs <- count_pairs(problem, has_states, call)
  cells <- if (has_states) count_states(problem, pairs) else count_ties(problem, pairs)
  design <- count_network_design(problem, cells)
  ends <- network_ends(problem$point, n)
  rank <- rank(tabulate(c(ends$from, ends$to), n), ties.method = "first")
  keys <- list(rank[cells$from], rank[cells$to])
  if (has_states || count_is_undirected(problem)) {
    keys <- list(do.call(pmax, keys), do.call(pmin, keys))
  }
  most <- if (problem$valued) length(problem$point) else 1L
  list(
    design = design, point = cells$count, upper = rep(most, design$cells), keys = keys,
    cells = cells
  )
}

count_is_undirected <- function(problem) {
  !problem$directed && is.null(problem$side)
}

# The pairs `from`, `to` that the degrees leave room for; each once if `has_states` or undirected.
count_pairs <- function(problem, has_states, call) {
  n <- length(problem$labels)
  ends <- network_ends(problem$point, n)
  fixes <- function(...) any(c(...) %in% problem$terms)
  tails <- tabulate(ends$from, n) > 0 | !fixes("out", "degree")
  heads <- tabulate(ends$to, n) > 0 | !fixes("in", "degree")
  if (has_states) {
    tails <- heads <- tails | heads
  }
  tails <- which(tails & !(problem$side %||% FALSE))
  heads <- which(heads & (problem$side %||% TRUE))
  if (as.numeric(length(tails)) * length(heads) > count_max_pairs) {
    raise_error("limit", c(
      "The graph is too large to count: it has more than {big_number(count_max_pairs)} ordered
       pairs of nodes.",
      i = "{.fn fiber_test} and {.fn fiber_sample} do not need the fiber's size."
    ), call)
  }
  from <- rep(tails, each = length(heads))
  to <- rep(heads, length(tails))
  kept <- if (has_states || count_is_undirected(problem)) from < to else from != to
  list(from = from[kept], to = to[kept])
}

# Cells have their pair, their `count`, and whether that stands for a tie `forth` or `back`.
count_ties <- function(problem, pairs) {
  places <- network_places(pairs$from, pairs$to, length(problem$labels))
  kept <- !places %in% problem$zeros
  list(
    from = pairs$from[kept], to = pairs$to[kept], forth = rep(TRUE, sum(kept)),
    back = logical(sum(kept)), count = tabulate(match(problem$point, places[kept]), sum(kept))
  )
}

count_states <- function(problem, pairs) {
  n <- length(problem$labels)
  pair <- rep(seq_along(pairs$from), each = 4)
  forth <- rep_len(c(TRUE, TRUE, FALSE, FALSE), length(pair))
  back <- rep_len(c(TRUE, FALSE, TRUE, FALSE), length(pair))
  is_forth <- function(places) (network_places(pairs$from, pairs$to, n) %in% places)[pair]
  is_back <- function(places) (network_places(pairs$to, pairs$from, n) %in% places)[pair]
  cells <- list(
    from = pairs$from[pair], to = pairs$to[pair], forth = forth, back = back, pair = pair,
    count = as.integer(forth == is_forth(problem$point) & back == is_back(problem$point))
  )
  lapply(cells, `[`, !(forth & is_forth(problem$zeros)) & !(back & is_back(problem$zeros)))
}

count_network_design <- function(problem, cells) {
  terms <- problem$terms
  mutual <- cells$forth & cells$back
  all_cells <- seq_along(mutual)
  # Rows that leave out what other rows fix depend less on those, which helps the estimate.
  arcs <- function(with_mutual) {
    forth <- which(cells$forth & (with_mutual | !mutual))
    back <- which(cells$back & (with_mutual | !mutual))
    list(
      cell = c(forth, back), tail = c(cells$from[forth], cells$to[back]),
      head = c(cells$to[forth], cells$from[back])
    )
  }
  by_ends <- function(cell) count_rows(c(cells$from[cell], cells$to[cell]), c(cell, cell))
  own <- arcs(!"node_mutual" %in% terms)
  design <- table_stack(list(
    if ("out" %in% terms) count_rows(own$tail, own$cell),
    if ("in" %in% terms) count_rows(own$head, own$cell),
    if ("degree" %in% terms) by_ends(all_cells),
    if ("node_mutual" %in% terms) by_ends(which(mutual)),
    if ("blocks" %in% terms) count_block_rows(problem, arcs(TRUE)),
    if (!any(c("out", "in", "degree", "blocks") %in% terms)) count_rows(1L, arcs(FALSE)$cell),
    if ("mutual" %in% terms) count_rows(1L, which(mutual)),
    if (!is.null(cells$pair)) count_rows(cells$pair, all_cells)
  ))
  design$cells <- length(all_cells)
  design
}

count_block_rows <- function(problem, arcs) {
  ends <- lapply(arcs[c("tail", "head")], function(node) as.integer(problem$blocks)[node])
  if (count_is_undirected(problem)) {
    ends <- list(do.call(pmin, ends), do.call(pmax, ends))
  }
  row <- ends[[1]] + nlevels(problem$blocks) * (ends[[2]] - 1L)
  # A mutual pair within a block counts twice.
  entry <- row + as.numeric(nlevels(problem$blocks))^2 * arcs$cell
  is_first <- !duplicated(entry)
  value <- tabulate(match(entry, entry[is_first]), sum(is_first))
  count_rows(row[is_first], arcs$cell[is_first], value)
}

# A row for each distinct label.
count_rows <- function(labels, cell, value = rep(1L, length(cell))) {
  row <- match(rep_len(labels, length(cell)), unique(labels))
  list(row = row, cell = cell, value = value, rows = max(0L, row), cells = 0L)
}
