# The sparse matrices that R/table-design.R describes.

table_sparse <- function(matrix) {
  at <- which(matrix != 0, arr.ind = TRUE, useNames = FALSE)
  list(row = at[, 1], cell = at[, 2], value = matrix[at], rows = nrow(matrix), cells = ncol(matrix))
}

table_dense <- function(sparse) {
  dense <- matrix(0L, sparse$rows, sparse$cells)
  dense[cbind(sparse$row, sparse$cell)] <- as.integer(sparse$value)
  dense
}

# One matrix under another. NULLs are skipped.
table_stack <- function(parts) {
  parts <- parts[lengths(parts) > 0]
  field <- function(name) unlist(lapply(parts, `[[`, name), use.names = FALSE)
  rows <- field("rows")
  shifted <- Map(`+`, lapply(parts, `[[`, "row"), as.integer(cumsum(rows) - rows))
  list(
    row = as.integer(unlist(shifted)), cell = field("cell"), value = field("value"),
    rows = sum(rows), cells = max(field("cells")), names = field("names")
  )
}

table_keep_entries <- function(sparse, keep) {
  fields <- c("row", "cell", "value")
  sparse[fields] <- lapply(sparse[fields], `[`, keep)
  sparse
}

# `keep` is logical, by row.
table_keep_rows <- function(sparse, keep) {
  if (all(keep)) {
    return(sparse)
  }
  sparse <- table_keep_entries(sparse, keep[sparse$row])
  sparse$row <- cumsum(keep)[sparse$row]
  sparse$rows <- sum(keep)
  sparse$names <- sparse$names[keep]
  sparse
}

# The columns `cells`, in that order.
table_on_cells <- function(sparse, cells) {
  if (identical(cells, seq_len(sparse$cells))) {
    return(sparse)
  }
  sparse$cell <- match(sparse$cell, cells)
  sparse$cells <- length(cells)
  table_keep_entries(sparse, !is.na(sparse$cell))
}

# The moves that change `cells` alone, on those columns.
table_moves_within <- function(moves, cells) {
  strays <- tabulate(moves$row[!moves$cell %in% cells], moves$rows)
  table_on_cells(table_keep_rows(moves, strays == 0 & tabulate(moves$row, moves$rows) > 0), cells)
}

table_ones <- function(cells) {
  table_sparse(matrix(1L, 1, cells))
}

table_product <- function(sparse, vector) {
  table_sum_by(sparse$value * as.numeric(vector)[sparse$cell], sparse$row, sparse$rows)
}

# The same model with no negative entry, given its grading, or NULL if it fixes the total.
table_nonnegative <- function(design, grading = NULL) {
  if (min(design$value, 0) == 0) {
    return(design)
  }
  is_signed <- tabulate(design$row[design$value < 0], design$rows) > 0
  signed <- table_dense(table_keep_rows(design, is_signed))
  grading <- grading %||% rep(1, design$cells)
  times <- apply(signed, 1, function(row) -min(row %/% grading))
  raised <- rbind(signed + outer(times, grading), grading)
  table_stack(list(table_keep_rows(design, !is_signed), table_sparse(raised)))
}

# Whether each row is independent of those before it.
table_independent <- function(design, call) {
  run_core(cpp_table_independent, design, call = call)
}
