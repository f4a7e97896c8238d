# `entries` holds the number of moves `n`, and their non-zero entries as the integer vectors `move`,
# `cell` and `change`, sorted by move and then by cell. `cells` are the cells' names, or NULL.
new_moves <- function(entries, n_cells, cells = NULL, class = NULL, ...) {
  fields <- list(entries = entries, n_cells = n_cells, cells = cells, ...)
  new_result(fields, c(class, "exactmarkov_moves"))
}

#' Sets of moves
#'
#' [markov_basis()], [graver_basis()], [lattice_basis()] and [read_4ti2()] return sets of moves, of
#' class `exactmarkov_moves`. Only their non-zero entries are stored.
#'
#' @param x,object A set of moves.
#' @param i Numbers or a logical vector: which moves to take.
#' @param ... Must be empty.
#' @param type A string: `"binomial"` writes each move as a binomial of the toric ideal, and
#'   `"cells"` as the change to each cell that it touches.
#' @param n A whole number: the most moves to print, or `Inf`.
#' @return
#' * `as.matrix()`: an integer matrix with a row for each cell and one move per column.
#' * `format()`: a character vector with a string for each move. The variable of cell 3 is `x3`, or
#'   `x[name]` if the cells have names.
#' * `tidy()`: a tibble with a row for each non-zero entry and the integer columns `move`, `cell`
#'   and `change`. It stays small where the matrix would not.
#' * `length()`: the number of moves.
#' * `x[i]`: some of the moves, which are no longer taken for a basis. `x[[i]]` is one move, as an
#'   integer vector, and `as.list()` has them all.
#' * `summary()`: a tibble with each `degree` and its number of `moves`. The degree is the number of
#'   counts that a move adds or takes away, whichever is larger.
#' * `print()`: `x`, invisibly.
#' @family Markov bases
#' @name moves
#' @examples
#' basis <- markov_basis(rbind(1, c(none = 0, low = 1, medium = 2, high = 3)))
#' as.matrix(basis)
#' format(basis, type = "binomial")
#' format(basis, type = "cells")
#' tidy(basis)
#' length(basis)
#' basis[-1]
#' summary(basis)
NULL

#' @rdname moves
#' @export
as.matrix.exactmarkov_moves <- function(x, ...) {
  rlang::check_dots_empty()
  x <- check_format_version(x)
  bytes <- 4 * x$n_cells * x$entries$n
  if (bytes > resolve_memory(NULL)) {
    raise_error("limit", c(
      "A matrix of these moves needs {format_bytes(bytes)}.",
      i = "Use {.fn tidy} for their non-zero entries, or raise option {.field exactmarkov.memory}."
    ))
  }
  moves <- toric_dense(x$entries, x$n_cells)
  rownames(moves) <- x$cells
  moves
}

#' @rdname moves
#' @export
tidy.exactmarkov_moves <- function(x, ...) {
  rlang::check_dots_empty()
  tibble::as_tibble(check_format_version(x)$entries[c("move", "cell", "change")])
}

#' @rdname moves
#' @export
summary.exactmarkov_moves <- function(object, ...) {
  rlang::check_dots_empty()
  entries <- check_format_version(object)$entries
  sides <- rowsum(cbind(pmax(entries$change, 0), pmax(-entries$change, 0)), entries$move)
  # A move of zeros has no entries.
  degrees <- rle(sort(c(unname(pmax(sides[, 1], sides[, 2])), numeric(entries$n - nrow(sides)))))
  tibble::tibble(degree = degrees$values, moves = degrees$lengths)
}

#' @rdname moves
#' @export
format.exactmarkov_moves <- function(x, ..., type = c("binomial", "cells")) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  toric_format(check_format_version(x), x$entries$n, type)
}

#' @rdname moves
#' @export
print.exactmarkov_moves <- function(x, ..., n = 10) {
  if (!identical(n, Inf)) {
    check_number(n, min = 0, whole = TRUE)
  }
  entries <- check_format_version(x)$entries
  title <- switch(class(x)[1],
    markov_basis = "A minimal Markov basis",
    graver_basis = "A Graver basis",
    lattice_basis = "A lattice basis",
    "A set"
  )
  count <- function(n, noun) paste0(big_number(n), " ", noun, if (n != 1) "s")
  degrees <- summary(x)
  tally <- sprintf("%d of degree %.0f", degrees$moves, degrees$degree)
  if (length(tally) > 8) {
    tally <- sprintf("Degrees from %.0f to %.0f", min(degrees$degree), max(degrees$degree))
  }
  shown <- min(n, entries$n)
  writeLines(c(
    paste(title, "of", count(entries$n, "move"), "on", count(x$n_cells, "cell")),
    if (length(tally) > 0) strwrap(toString(tally), getOption("width")),
    sprintf("  %s", toric_format(x, shown, "binomial")),
    if (shown < entries$n) paste("  ... and", count(entries$n - shown, "more move"))
  ))
  invisible(x)
}

# The first `n` moves as strings.
toric_format <- function(x, n, type) {
  kept <- x$entries$move <= n
  move <- factor(x$entries$move[kept], seq_len(n))
  cell <- x$entries$cell[kept]
  change <- x$entries$change[kept]
  join <- function(terms, which, separator, empty) {
    joined <- vapply(split(terms[which], move[which]), paste, "", collapse = separator)
    unname(replace(joined, !nzchar(joined), empty))
  }
  if (type == "cells") {
    return(join(sprintf("[%s] %+d", x$cells[cell] %||% cell, change), seq_along(cell), ", ", "0"))
  }
  variables <- if (is.null(x$cells)) sprintf("x%d", cell) else sprintf("x[%s]", x$cells[cell])
  powers <- paste0(variables, ifelse(abs(change) > 1, sprintf("^%d", abs(change)), ""))
  sprintf("%s - %s", join(powers, change > 0, "*", "1"), join(powers, change < 0, "*", "1"))
}
