# Frequencies: a column of counts, or a contingency table.

table_as_dag_frame <- function(data, counts, call) {
  if (!is.null(counts) && !isFALSE(counts)) {
    raise_error("counts", "A table holds its own counts: leave {.arg counts} out.", call)
  }
  if (length(data) == 0) {
    raise_error("data", "{.arg data} has no cells.", call)
  }
  data <- clean_array(as.table(data), call)
  levels <- dimnames(provideDimnames(data))
  nodes <- dimension_names(data)
  check_column_names(nodes, call)
  describe <- function(i) paste("Cell", toString(mapply(`[`, levels, arrayInd(i, dim(data)))))
  frequencies <- check_row_counts(as.vector(data), describe, call)
  filled <- which(frequencies > 0)
  cells <- arrayInd(filled, dim(data))
  columns <- lapply(seq_along(levels), function(j) {
    factor(levels[[j]], unique(levels[[j]]))[cells[, j]]
  })
  list(
    columns = rlang::set_names(columns, nodes), counts = frequencies[filled], n_rows = NA,
    variables = nodes
  )
}

# Value labels on counts change nothing.
counts_as_numbers <- function(counts, call) {
  if (!is.numeric(counts) || !is_usable_column(counts, NROW(counts))) {
    raise_error("counts", "Counts must be numbers, not {.obj_type_friendly {counts}}.", call)
  }
  attr(counts, "labels") <- NULL
  as.double(plain_column(counts))
}

# `describe(i)` names the place of count i.
check_row_counts <- function(counts, describe, call) {
  counts <- counts_as_numbers(counts, call)
  bad <- which(!is.finite(counts) | counts < 0 | abs(counts - round(counts)) > 1e-8)
  if (length(bad) > 0) {
    raise_error("counts", c(
      "{describe(bad[1])} has the count {counts[bad[1]]}.",
      i = "Counts must be whole numbers, 0 or more. Proportions and survey weights are not counts."
    ), call)
  }
  counts <- round(counts)
  if (sum(counts) > .Machine$integer.max) {
    raise_error("limit", c(
      "The counts add up to {big_number(sum(counts))}.",
      i = "The limit is 2,147,483,647 observations."
    ), call)
  }
  if (sum(counts) == 0) {
    raise_error("counts", "Every count is 0, so there are no observations.", call)
  }
  counts
}
