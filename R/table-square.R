# The named models for square tables: how rows pair with columns, and their specs.

table_square_spec <- function(model, shape, call) {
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
      zeros = which(i < j), weights = ifelse(i == j, 1, 2), is_genotypes = TRUE
    )
  )
}

table_is_square_model <- function(model) {
  inherits(model, "table_model") && !model$kind %in% c("terms", "design")
}

# The shape with the same levels, in the same order, in its rows and its columns.
table_square_shape <- function(shape, model, call) {
  is_frame <- !is.null(shape$form$values)
  is_genotypes <- model$kind == "hardy_weinberg"
  if (is_genotypes && length(shape$dim) == 1) {
    return(table_genotype_shape(shape, call))
  }
  labels <- if (length(shape$dim) == 2) table_pair_labels(shape, is_genotypes, is_frame)
  if (is.null(labels)) {
    table_check_square(model, shape, is_frame, call)
  } else {
    shape <- table_unite_levels(shape, labels, is_frame, call)
  }
  shape$is_unordered <- is_genotypes
  if (is_genotypes && !is.null(labels)) table_fold(shape, is_frame) else shape
}

# The labels of the rows and of the columns, or NULL when those do not pair them.
table_pair_labels <- function(shape, is_genotypes, is_frame) {
  labels <- table_labels(shape)
  if (any(lengths(labels) == 0, vapply(labels, anyDuplicated, 1L) > 0)) {
    return(NULL)
  }
  # read.csv() makes the column names syntactic.
  respelt <- match(labels[[2]], make.names(labels[[1]]))
  if (!any(is_frame, anyNA(respelt), all(labels[[2]] %in% labels[[1]]))) {
    labels[[2]] <- labels[[1]][respelt]
  }
  # Heterozygotes need have no allele in both places.
  is_triangle <- is_genotypes && !is_frame && shape$dim[1] > 1 && table_is_triangle(shape)
  if (any(labels[[1]] %in% labels[[2]]) || (is_genotypes && !is_triangle)) labels
}

table_is_triangle <- function(shape) {
  counts <- matrix(shape$counts, shape$dim[1])
  nrow(counts) == ncol(counts) && all(counts[upper.tri(counts)] %in% c(0, NA))
}

table_unite_levels <- function(shape, labels, is_frame, call) {
  shared <- unique(unlist(labels[order(-lengths(labels))], use.names = FALSE))
  if (is_frame) {
    shape$form$values[] <- list(new_factor(seq_along(shared), shared))
  }
  if (identical(shape$levels[[1]], shape$levels[[2]])) {
    return(shape)
  }
  table_check_cells(length(shared)^2, call)
  lone <- shared[!shared %in% labels[[1]] | !shared %in% labels[[2]]]
  if (length(lone) > 0) {
    warn_of_similar_labels(toString(names(shape$levels)), shared[!is.na(shared)])
  }
  if (length(lone) > 0 && !is_frame) {
    raise_message("levels", c(
      "The level{?s} {.val {lone}} {?is/are} among the rows or the columns, but not both.",
      i = "Rows and columns are paired by name, with zeros for what is absent."
    ))
  }
  table_reindex(shape, lapply(labels, match, x = shared), list(shared, shared))
}

# For a table whose rows and columns are to be paired by position.
table_check_square <- function(model, shape, is_frame, call) {
  variables <- names(shape$levels)
  if (is_frame && length(variables) != 2) {
    raise_error("model", c(
      "The test of {model$description} needs two columns besides the counts, not
       {.field {variables}}.",
      i = "Select them, or convert a table of counts with {.fn as.matrix}."
    ), call)
  }
  if (is_frame) {
    raise_error("model", "{.field {variables}} have no level in common.", call)
  }
  if (length(shape$dim) != 2 || shape$dim[1] != shape$dim[2]) {
    raise_error("model", c(
      "The test of {model$description} needs a square table, not one that is
       {paste(shape$dim, collapse = ' x ')}.",
      i = "Tabulate two factors that have the same levels."
    ), call)
  }
  labels <- table_labels(shape)
  table_match(labels[[2]], labels[1], "the columns", call)
}

table_mirror <- function(values, shape) {
  c(t(matrix(values, shape$dim[1])))
}

# Moves genotypes to the lower triangle. A symmetric table may count each twice, so it is left to
# be refused, as is one with bad counts.
table_fold <- function(shape, is_frame) {
  counts <- shape$counts
  mirror <- table_mirror(counts, shape)
  is_bad <- any(counts < 0 | counts != round(counts), na.rm = TRUE)
  if (table_is_triangle(shape) || is_bad || (!is_frame && identical(counts, mirror))) {
    return(shape)
  }
  side <- c(sign(outer(seq_len(shape$dim[1]), seq_len(shape$dim[1]), `-`)))
  both <- ifelse(is.na(counts), mirror, counts + replace(mirror, is.na(mirror), 0))
  shape$counts <- ifelse(side == 0, counts, ifelse(side > 0, both, 0))
  shape$is_folded <- TRUE
  shape
}

# Bounds by cell, applied to both orders of a genotype's alleles, unless they rule one order out.
table_fold_bounds <- function(bounds, shape) {
  if (!isTRUE(shape$is_folded) || all(bounds[upper.tri(diag(shape$dim[1]))] == 0)) {
    return(bounds)
  }
  pmin(bounds, table_mirror(bounds, shape))
}
