# Short moves that span the lattice of a table's model.

# The most cells on which a lattice is reduced.
table_lattice_cells <- 1500

# Where a larger share of the cells is expected to be empty, most basic moves touch an empty cell.
# Reduced moves join the full cells, and mix ten times as fast in tables of eight factors.
table_sparse_share <- 1 / 3

# The share of the cells that the model expects to be empty.
table_empty_share <- function(problem) mean(exp(-problem$mean))

table_lattice_moves <- function(problem, call, most = table_lattice_cells) {
  spec <- problem$spec
  cells <- problem$cells
  is_small <- length(cells) <= most
  if (length(spec$scored) > 0 || (!is.null(spec$extra) && is.null(spec$held))) {
    if (!is_small) {
      raise_error("limit", c(
        "The table has {big_number(length(cells))} cells with a positive fit.",
        i = "The walk allows {big_number(most)} unless the model is given by margins."
      ), call)
    }
    return(table_reduced_moves(problem, call))
  }
  moves <- table_basic_moves(spec$margins, problem$shape$dim, cells)
  movable <- setdiff(cells, spec$held)
  ghosts <- setdiff(moves$cell, movable)
  is_sparse <- table_empty_share(problem) > table_sparse_share
  if (is_small && (length(ghosts) > 0 || is_sparse)) {
    moves <- table_moves_within(moves, movable)
    moves$cell <- match(movable, cells)[moves$cell]
    return(table_stack(list(moves, table_reduced_moves(problem, call))))
  }
  # The moves span the lattice of the whole table, so they pass through the cells that are fixed.
  place <- c(match(movable, cells), length(cells) + seq_along(ghosts))
  moves$cell <- place[match(moves$cell, c(movable, ghosts))]
  moves$cells <- length(cells) + length(ghosts)
  moves
}

# A basis that is short where counts are small, with its short sums and differences.
table_reduced_moves <- function(problem, call) {
  scale <- 1 / sqrt(pmax(problem$mean, 0.05))
  basis <- toric_kernel(table_dense(table_search_design(problem)), scale, call)
  gram <- crossprod(basis * scale)
  length <- outer(diag(gram), diag(gram), `+`) - 2 * abs(gram)
  longer <- outer(diag(gram), diag(gram), pmax)
  pairs <- which(upper.tri(gram) & length <= 1.5 * longer * (1 + 1e-9))
  pairs <- utils::head(pairs[order(signif(length[pairs] / longer[pairs], 8))], 6 * ncol(basis))
  at <- arrayInd(pairs, dim(gram))
  rows <- t(basis)
  sums <- rows[at[, 1], , drop = FALSE] - sign(gram[pairs]) * rows[at[, 2], , drop = FALSE]
  table_stack(list(table_sparse(rows), table_sparse(sums)))
}

# The smallest sets of `variables` that lie in no margin.
table_nonfaces <- function(margins, variables) {
  is_face <- function(set) any(vapply(margins, function(margin) all(set %in% margin), TRUE))
  found <- list()
  faces <- list(integer())
  while (length(faces) > 0) {
    grown <- do.call(c, lapply(faces, function(face) {
      lapply(variables[variables > max(0, face)], function(variable) c(face, variable))
    }))
    is_in <- vapply(grown, is_face, TRUE)
    is_least <- function(set) all(vapply(seq_along(set), function(k) is_face(set[-k]), TRUE))
    found <- c(found, Filter(is_least, grown[!is_in]))
    faces <- grown[is_in]
  }
  found
}

# For each such set, the moves that alternate in sign over two levels of each of its variables,
# at one level of each other variable (Hosten and Sullivant 2002). Only the levels that occur in
# `cells` are used. Those on adjacent levels already span the lattice, so when there are too many,
# a random sample joins them.
table_basic_moves <- function(margins, dim, cells) {
  offsets <- lapply(seq_along(dim), function(variable) {
    (sort(unique(table_coordinate(cells, dim, variable))) - 1) * prod(dim[seq_len(variable - 1)])
  })
  sizes <- lengths(offsets)
  sets <- table_nonfaces(margins, which(sizes > 1))
  table_stack(lapply(sets, function(set) {
    is_paired <- seq_along(sizes) %in% set
    options <- ifelse(is_paired, choose(sizes, 2), sizes)
    room <- ceiling(2e6 / length(sets) / 2^length(set))
    every <- function(options) arrayInd(seq_len(prod(options)), options)
    picks <- if (prod(options) <= room) {
      every(options)
    } else {
      rbind(every(sizes - is_paired), vapply(options, sample.int, numeric(room), room, TRUE))
    }
    table_alternating_moves(picks, offsets, is_paired)
  }))
}

# `picks` has a row per move. It numbers a variable's levels, or its pairs of levels with the
# closest first.
table_alternating_moves <- function(picks, offsets, is_paired) {
  cell <- rep(1, nrow(picks))
  sign <- 1L
  for (variable in seq_along(offsets)) {
    offset <- offsets[[variable]]
    pick <- picks[, variable]
    if (is_paired[variable]) {
      before <- cumsum(c(0, rev(seq_len(length(offset) - 1))))
      gap <- findInterval(pick - 1, before)
      first <- pick - before[gap]
      cell <- c(cell + offset[first], cell + offset[first + gap])
      sign <- c(sign, -sign)
    } else {
      cell <- cell + offset[pick]
    }
  }
  list(
    row = rep(seq_len(nrow(picks)), length(sign)), cell = as.integer(cell),
    value = rep(sign, each = nrow(picks)), rows = nrow(picks), cells = max(cell)
  )
}
