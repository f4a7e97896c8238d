# The specs of the named models for square tables.

table_square_spec <- function(model, shape, call) {
  table_check_square(model, shape, call)
  size <- shape$dim[1]
  table_check_general(size^2, "cells", call)
  cell <- seq_len(size^2)
  i <- table_coordinate(cell, shape$dim, 1)
  j <- table_coordinate(cell, shape$dim, 2)
  labels <- shape$levels[[1]]
  rows <- function(row, cell, value, names) {
    value <- rep_len(value, length(cell))
    list(row = row, cell = cell, value = value, rows = length(names), cells = size^2, names = names)
  }
  lower <- which(i >= j)
  pairs <- rows(
    match(pmax(i, j) + size * (pmin(i, j) - 1), lower), cell, 1L,
    paste(labels[j[lower]], labels[i[lower]], sep = "~")
  )
  mixed <- which(i > j)
  diagonal <- which(i == j)
  switch(model$kind,
    symmetry = list(extra = pairs),
    quasi_symmetry = list(margins = list(1L, 2L), extra = pairs),
    quasi_independence = list(
      margins = list(1L, 2L), held = diagonal,
      extra = rows(seq_len(size), diagonal, 1L, paste(labels, labels, sep = "~"))
    ),
    hardy_weinberg = list(
      extra = rows(
        c(i[mixed], j[mixed], i[diagonal]), c(mixed, mixed, diagonal),
        rep(1:2, c(2 * length(mixed), size)), labels
      ),
      zeros = which(i < j), weights = ifelse(i == j, 1, 2)
    )
  )
}

table_check_square <- function(model, shape, call) {
  if (length(shape$dim) != 2 || shape$dim[1] != shape$dim[2]) {
    raise_error("model", c(
      "The test of {model$description} needs a square table, not one that is
       {paste(shape$dim, collapse = ' x ')}.",
      i = "Tabulate two factors that have the same levels."
    ), call)
  }
  labels <- unname(shape$attributes$dimnames)
  place <- match(labels[[1]], labels[[2]], incomparables = labels[[1]][duplicated(labels[[1]])])
  moved <- which(place != seq_along(place))
  if (length(moved) > 0) {
    raise_error("model", c(
      "{.val {labels[[1]][moved[1]]}} is row {moved[1]} but column {place[moved[1]]}.",
      i = "Give the rows and the columns the same levels, in the same order."
    ), call)
  }
}
