#' Check whether moves connect every fiber
#'
#' Decides exactly whether `moves` are a Markov basis of `A`, minimal or not. It computes a Markov
#' basis to compare with, so it takes at least as long as [markov_basis()].
#'
#' @param moves A set of [moves], or a matrix of whole numbers with one move per column and a row
#'   for each column of `A`. If both name their cells, they are matched by name. A move outside
#'   the kernel of `A` is an error.
#' @inheritParams markov_basis
#' @return `TRUE` or `FALSE`. `FALSE` has the attribute `tables`: an integer matrix whose two
#'   columns are tables of one fiber that the moves do not connect. If the model fixes the total,
#'   no fiber with fewer counts is disconnected.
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
  missing <- toric_run(cpp_toric_missing, a, entries,
    time_limit = time_limit, memory = memory, threads = threads, progress = progress
  )
  if (missing$n == 0) {
    return(TRUE)
  }
  move <- toric_dense(missing, ncol(a))
  tables <- cbind(pmax(move, 0L), pmax(-move, 0L))
  rownames(tables) <- colnames(a)
  structure(FALSE, tables = tables)
}

# The entries of `moves`, with cells numbered as the columns of `a`.
toric_aligned <- function(moves, a, call = caller_env()) {
  if (inherits(moves, "exactmarkov_moves")) {
    moves <- check_format_version(moves, call)
  } else {
    dense <- if (is.vector(moves, "numeric")) as.matrix(moves) else moves
    is_turned <- toric_names_cells(colnames(dense), a) && !toric_names_cells(rownames(dense), a)
    dense <- toric_matrix(dense, "moves", call)
    if (is_turned) {
      raise_error("input", c(
        "The columns of {.arg moves} are named after the cells.",
        i = "Each move is a column: try {.code t(moves)}."
      ), call)
    }
    moves <- new_moves(toric_entries(dense), nrow(dense), rownames(dense))
  }
  if (moves$n_cells != ncol(a)) {
    raise_error("input", c(
      "The moves have {moves$n_cells} cell{?s}, but {.arg A} has {ncol(a)} column{?s}.",
      i = if (moves$entries$n == ncol(a)) "Each move is a column: try {.code t(moves)}."
    ), call)
  }
  entries <- moves$entries
  entries$cell <- toric_match_cells(moves$cells, colnames(a), ncol(a), call)[entries$cell]
  entries
}

# The names that as.data.frame() makes up say nothing.
toric_names_cells <- function(names, a) {
  !is.null(names) && setequal(names, colnames(a)) && !all(grepl("^[VX][0-9]+$", names))
}

# The place among `cells` of each of the `n` cells that moves call `names`. Either may be NULL.
toric_match_cells <- function(names, cells, n, call) {
  if (is.null(names) || is.null(cells) || identical(names, cells)) {
    return(seq_len(n))
  }
  places <- match(names, cells)
  if (all(is.na(places)) && (table_is_numbering(names) || table_is_numbering(cells))) {
    return(seq_len(n))
  }
  faulty <- names[is.na(places) | duplicated(places)]
  if (length(faulty) > 0) {
    raise_error("input", c(
      "The moves' cell{?s} {.val {faulty}} {?is/are} repeated, or not among the model's.",
      i = "Name the same cells in both, or match by position with {.code unname(as.matrix(moves))}."
    ), call)
  }
  places
}
