#' Check whether moves connect every fiber
#'
#' Decides exactly whether `moves` are a Markov basis of `A`, minimal or not. It computes a Markov
#' basis to compare with, so it takes at least as long as [markov_basis()].
#'
#' @param moves A set of [moves], or a matrix of whole numbers with one move per column and a row
#'   for each column of `A`. If both name the same cells, they are matched by name. A move outside
#'   the kernel of `A` is an error.
#' @inheritParams markov_basis
#' @return `TRUE` or `FALSE`. `FALSE` has the attribute `tables`: an integer matrix whose two
#'   columns are tables of one fiber that the moves do not connect. No fiber with fewer counts is
#'   disconnected.
#' @family Markov bases
#' @export
#' @examples
#' a <- rbind(1, 0:3)
#' is_markov_basis(markov_basis(a), a)
#' is_markov_basis(cbind(c(1, -2, 1, 0), c(0, 1, -2, 1)), a)
is_markov_basis <- function(moves, A, ..., time_limit = 600, memory = NULL, threads = NULL,
                            progress = interactive()) {
  rlang::check_dots_empty()
  a <- toric_design(A)
  entries <- toric_aligned(moves, a)
  limits <- toric_user_limits(time_limit, memory)
  threads <- resolve_threads(threads)
  check_flag(progress)
  used <- colSums(a != 0) > 0
  entries <- toric_without_free_cells(entries, used)
  missing <- toric_with_advice(
    run_core(cpp_toric_missing, a[, used, drop = FALSE], entries, limits,
      threads = threads, progress = progress, call = current_env()
    ),
    limits
  )
  if (missing$n == 0) {
    return(TRUE)
  }
  first <- missing$move == 1
  move <- replace(integer(ncol(a)), which(used)[missing$cell[first]], missing$change[first])
  tables <- cbind(pmax(move, 0L), pmax(-move, 0L))
  rownames(tables) <- colnames(a)
  structure(FALSE, tables = tables)
}

# The entries of `moves`, with cells numbered as the columns of `a`.
toric_aligned <- function(moves, a, call = caller_env()) {
  if (inherits(moves, "exactmarkov_moves")) {
    check_format_version(moves, call)
  } else {
    dense <- if (is.vector(moves, "numeric")) as.matrix(moves) else moves
    dense <- toric_matrix(dense, "moves", call)
    moves <- new_moves(toric_entries(dense), nrow(dense), rownames(dense))
  }
  if (moves$n_cells != ncol(a)) {
    raise_error("input", c(
      "The moves have {moves$n_cells} cell{?s}, but {.arg A} has {ncol(a)} column{?s}.",
      i = if (moves$entries$n == ncol(a)) "Each move is a column: try {.code t(moves)}."
    ), call)
  }
  position <- match(moves$cells, colnames(a))
  if (setequal(position, seq_len(ncol(a)))) {
    moves$entries$cell <- position[moves$entries$cell]
  }
  moves$entries
}

# A cell whose column is zero can hold any count. Given a move of that cell alone, it plays no part.
toric_without_free_cells <- function(entries, used, call = caller_env()) {
  alone <- tabulate(entries$move, entries$n)[entries$move] == 1 & abs(entries$change) == 1
  stuck <- setdiff(which(!used), entries$cell[alone])
  if (length(stuck) > 0) {
    raise_error("input", c(
      "Column {stuck[1]} of {.arg A} is zero, so the fibers are infinite.",
      i = "Drop that cell, or add the move that changes it alone by 1."
    ), call)
  }
  kept <- used[entries$cell]
  list(
    n = entries$n, move = entries$move[kept], cell = cumsum(used)[entries$cell[kept]],
    change = entries$change[kept]
  )
}
