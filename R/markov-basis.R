#' Markov, Graver and lattice bases
#'
#' A log-linear model is an integer matrix `A` with a column for each cell. The fiber of a table `u`
#' is the set of non-negative integer tables `v` with `A v = A u`, and a move is an integer vector
#' with `A m = 0`.
#'
#' * `markov_basis()` gives a minimal Markov basis: moves that connect every fiber without leaving
#'   the non-negative tables, none of which can be left out.
#' * `graver_basis()` gives the moves that are no sum of two others with the same signs. They are
#'   many more, but they connect every fiber under any bounds on the cells, as in 0/1 tables.
#' * `lattice_basis()` gives a short (LLL-reduced) basis of the integer kernel. It is far smaller
#'   and quicker (its time grows with the cube of the number of cells), but a walk with it can miss
#'   part of a fiber.
#'
#' @details
#' If the rows of `A` are the indicators of one margin after another, as [design_matrix()] writes
#' them, and the margins are decomposable, the basis is the quadratic one of Dobra (2003), cut down
#' to a minimal one. Any other matrix goes through project-and-lift (Hemmecke and Malkin 2009).
#' `vignette("markov-bases")` has the method and its proof.
#'
#' A matrix can have several minimal bases, and the same `A` always gives the same one. If the
#' fibers are finite, all have the same number of moves, and if the model fixes the total, the same
#' number of each degree. The fibers are infinite when some move has no negative entry. Then bases
#' from which no move can be left out differ in size, and `markov_basis()` gives one of the fewest
#' moves. The Graver basis is unique.
#'
#' `A` may have at most 10,000 columns and 50 million entries. The arithmetic is exact: if a move
#' needs an entry beyond 2,147,483,647, or a step on the way needs more than 64 bits, the function
#' stops with an error.
#'
#' @param A Any matrix of whole numbers with a column for each cell, such as [design_matrix()]
#'   gives; a data frame or a sparse matrix will do. Column names label the cells. Moves keep the
#'   total count only if the all-ones vector is in the row span.
#' @param ... Must be empty.
#' @param time_limit A number: the seconds after which to stop with an error, or `Inf`.
#' @param memory A number: the bytes past which to stop with an error, by an estimate that can be
#'   off by a factor of about 2. `NULL` takes the default in [exactmarkov_limits].
#' @param threads A whole number. `NULL` reads the option `exactmarkov.threads`, then `Ncpus`, then
#'   uses 2. The result does not depend on it.
#' @param progress `TRUE` or `FALSE`: whether to show a progress bar. It counts lifting steps, of
#'   which the last few take most of the time.
#' @return A set of [moves], of class `markov_basis`, `graver_basis` or `lattice_basis`, with each
#'   move once up to sign. The first two list their moves by increasing degree, which is the number
#'   of counts that a move adds or takes away, whichever is larger.
#' @references
#' Diaconis and Sturmfels (1998), Algebraic algorithms for sampling from conditional distributions,
#' *Annals of Statistics* 26.
#'
#' Dobra (2003), Markov bases for decomposable graphical models, *Bernoulli* 9.
#'
#' Hemmecke and Malkin (2009), Computing generating sets of lattice ideals and Markov bases of
#' lattices, *Journal of Symbolic Computation* 44.
#' @family Markov bases
#' @export
#' @examples
#' # Poisson regression on the doses 0, 1, 2 and 3
#' a <- rbind(1, 0:3)
#' basis <- markov_basis(a)
#' basis
#' as.matrix(basis)
#' graver_basis(a)
#' lattice_basis(a)
#'
#' # Ways to change coins of 4, 7 and 9 for others of the same value
#' markov_basis(rbind(c(4, 7, 9)))
markov_basis <- function(A, ..., time_limit = 600, memory = NULL, threads = NULL,
                         progress = interactive()) {
  rlang::check_dots_empty()
  a <- toric_design(A)
  entries <- toric_run(cpp_toric_markov, a,
    time_limit = time_limit, memory = memory, threads = threads, progress = progress
  )
  new_moves(entries, ncol(a), colnames(a), "markov_basis", design = a)
}

#' @rdname markov_basis
#' @export
graver_basis <- function(A, ..., time_limit = 600, memory = NULL, threads = NULL,
                         progress = interactive()) {
  rlang::check_dots_empty()
  a <- toric_design(A)
  entries <- toric_run(cpp_toric_graver, a,
    time_limit = time_limit, memory = memory, threads = threads, progress = progress
  )
  new_moves(entries, ncol(a), colnames(a), "graver_basis", design = a)
}

#' @rdname markov_basis
#' @export
lattice_basis <- function(A, ..., time_limit = 600, memory = NULL) {
  rlang::check_dots_empty()
  a <- toric_design(A)
  moves <- toric_run(cpp_toric_kernel, a, rep(1, ncol(a)),
    time_limit = time_limit, memory = memory, threads = 1, progress = FALSE
  )
  new_moves(toric_entries(moves), ncol(a), colnames(a), "lattice_basis")
}
