# The options that describe a table's cells: structural zeros, bounds and weights.

# A logical vector by cell.
table_zeros <- function(zeros, shape, call) {
  if (is.null(zeros)) {
    return(logical(prod(shape$dim)))
  }
  if (is.data.frame(zeros)) {
    return(seq_len(prod(shape$dim)) %in% table_listed_cells(zeros, shape, call))
  }
  if (!is.logical(zeros) || anyNA(zeros)) {
    raise_error("argument", c(
      "{.arg structural_zeros} must be a logical array with no NA, or a data frame of cells.",
      i = "{.code TRUE} marks a cell that cannot occur, where {.fn loglin}'s {.arg start} has 0."
    ), call)
  }
  table_by_cell(zeros, shape, "structural_zeros", call)
}

table_listed_cells <- function(cells, shape, call) {
  variables <- names(shape$levels)
  if (is.null(names(shape$attributes$dimnames)) && ncol(cells) == length(variables)) {
    names(cells) <- if (setequal(names(cells), variables)) names(cells) else variables
  }
  absent <- setdiff(variables, names(cells))
  if (length(absent) > 0) {
    raise_error("argument", "{.arg structural_zeros} needs the column{?s} {.field {absent}}.", call)
  }
  codes <- lapply(variables, function(name) {
    labels <- as.character(cells[[name]])
    codes <- match(labels, shape$levels[[name]])
    if (anyNA(codes)) {
      raise_error("argument", c(
        "{.arg structural_zeros} has {.val {labels[is.na(codes)][1]}}, which is not a level of
         {.field {name}}.",
        i = "The levels are {.val {shape$levels[[name]]}}."
      ), call)
    }
    codes
  })
  table_cell_index(codes, shape$dim)
}

# An array shaped like the table, as a vector by cell. Dimensions and levels that have the table's
# names are matched by them.
table_by_cell <- function(x, shape, arg, call) {
  variables <- names(shape$levels)
  if (length(dim(x)) == length(variables) && setequal(names(dimnames(x)), variables)) {
    x <- aperm(x, variables)
  }
  given <- as.integer(dim(x) %||% length(x))
  if (!identical(given, shape$dim)) {
    raise_error("argument", "{.arg {arg}} must be {paste(shape$dim, collapse = ' x ')} like the
                             table, not {paste(given, collapse = ' x ')}.", call)
  }
  x <- as.array(x)
  index <- lapply(seq_along(given), function(variable) {
    found <- match(shape$levels[[variable]], dimnames(x)[[variable]])
    if (anyNA(found) || anyDuplicated(found)) seq_along(found) else found
  })
  as.vector(do.call(`[`, c(list(x), index)))
}

# One bound, or one for each cell.
table_upper <- function(upper, shape, call) {
  if (is.null(upper)) {
    return(Inf)
  }
  if (!is.numeric(upper) || anyNA(upper) || any(upper < 0 | upper != round(upper))) {
    stop_argument(upper, "whole numbers, 0 or more, or `Inf`", "upper", call)
  }
  if (length(upper) == 1) as.vector(upper) else table_by_cell(upper, shape, "upper", call)
}

# The counts as integers. A cell that cannot occur may be missing.
table_counts <- function(shape, zeros, upper, model, call) {
  counts <- replace(shape$counts, zeros & is.na(shape$counts), 0)
  describe <- function(cell) paste("Cell", table_cell_names(shape, cell))
  counts <- check_row_counts(counts, describe, call)
  bad <- match(TRUE, zeros & counts > 0)
  if (!is.na(bad)) {
    raise_error("counts", c(
      "{describe(bad)} is a structural zero, but has the count {counts[bad]}.",
      i = if (model$kind == "hardy_weinberg") "Genotype counts belong in the lower triangle.",
      i = if (model$kind != "hardy_weinberg") "To leave a cell out, set its count to 0 as well."
    ), call)
  }
  bad <- match(TRUE, counts > upper)
  if (!is.na(bad)) {
    raise_error("counts", "{describe(bad)} has the count {counts[bad]}, above {.arg upper}.", call)
  }
  as.integer(counts)
}
