# Matching by name. Whatever has labels is matched to a table that has them too.

# The labels that the user gave to each dimension, or NULL.
table_labels <- function(shape) {
  given <- shape$attributes$dimnames %||% list(shape$attributes$names)
  is_labelled <- seq_along(shape$dim) %in% which(lengths(given) > 0)
  replace(unname(shape$levels), !is_labelled, list(NULL))
}

# Labels that R makes up: 1, 2, ..., V1, V2, ... or A, B, ...
table_is_numbering <- function(labels) {
  identical(sub("^[VX]", "", labels), as.character(seq_along(labels))) ||
    identical(labels, LETTERS[seq_along(labels)])
}

# The place in `given` of each label in the first of `spellings` that it holds, or NULL to go by
# position. `what` is text that names the owner of `given`. There are no `spellings` when the table
# has no labels.
table_match <- function(given, spellings, what, call) {
  spellings <- spellings[lengths(spellings) > 0]
  if (any(!any(nzchar(given)), length(spellings) == 0, identical(list(given), spellings[1]))) {
    return(NULL)
  }
  for (wanted in c(spellings, list(make.names(spellings[[1]])))) {
    found <- match(wanted, given)
    if (!any(anyNA(found), duplicated(found), duplicated(given[given %in% wanted]))) {
      return(found)
    }
  }
  table_report_mismatch(given, spellings[[1]], what, call)
  NULL
}

table_odd_label <- function(given, wanted) {
  c(setdiff(wanted, given), given[duplicated(given)], wanted[duplicated(wanted)])[1]
}

table_report_mismatch <- function(given, wanted, what, call) {
  is_numbering <- table_is_numbering(given) || table_is_numbering(wanted)
  if (any(given %in% wanted) || !is_numbering) {
    raise_error("labels", c(
      "The names of {what} do not match the table's levels.",
      x = "{.val {table_odd_label(given, wanted)}} must occur once in both.",
      i = "Correct the names, or remove them with {.fn unname} to go by position."
    ), call)
  }
}

# For names of cells: those of design_matrix(), with the variables in any order, or their levels
# pasted together. Returns the cell that each of `given` names, or else `cells`.
table_match_cells <- function(given, shape, cells, what, call) {
  is_unlabelled <- all(lengths(table_labels(shape)) == 0)
  if (is.null(given) || is_unlabelled || (length(shape$dim) > 1 && table_is_numbering(given))) {
    return(cells)
  }
  find <- function(name) regexpr(paste0(",", name, "="), paste0(",", given[1]), fixed = TRUE)[1]
  at <- vapply(names(shape$levels), find, 1L)
  if (all(at > 0)) {
    numbered <- replace(shape, "levels", list(lapply(shape$levels, seq_along)))
    spellings <- lapply(list(shape, numbered), table_cell_names, cells, order(at))
  } else {
    levels <- unname(table_cell_values(shape$levels, cells))
    join <- function(sep) do.call(paste, c(levels, sep = sep))
    spellings <- lapply(c(".", ":", "_", ",", " ", "/", ""), join)
    spellings <- spellings[which.max(vapply(spellings, function(names) sum(names %in% given), 1))]
  }
  found <- table_match(given, spellings, what, call)
  if (is.null(found)) cells else replace(cells, found, cells)
}

# An array shaped like the table, as a vector by cell. `fill` is for cells that the table gained in
# table_reindex().
table_by_cell <- function(x, shape, arg, call, fill = NA) {
  original <- shape$original
  x <- as.array(if (inherits(x, "ftable")) as.table(x) else x)
  if (!is.null(original) && identical(sort(unname(dim(x))), sort(original$dim))) {
    values <- table_by_cell(x, original, arg, call)
    return(table_pick(values, original$dim, original$index, fill))
  }
  labels <- table_labels(shape)
  if (length(dim(x)) == length(labels)) {
    x <- aperm(x, table_match_dimensions(dimnames(x), shape, labels))
  }
  if (!identical(unname(dim(x)), shape$dim)) {
    raise_error("argument", "{.arg {arg}} must be {paste(shape$dim, collapse = ' x ')} like the
                             table, not {paste(dim(x), collapse = ' x ')}.", call)
  }
  index <- lapply(seq_along(labels), function(k) {
    what <- sprintf("`%s` in dimension %d", arg, k)
    table_match(dimnames(x)[[k]], labels[k], what, call) %||% seq_len(shape$dim[k])
  })
  table_pick(x, shape$dim, index)
}

# For each of the table's dimensions, the array's: by name, else by labels, else by position.
table_match_dimensions <- function(given, shape, labels) {
  found <- match(names(shape$levels), names(given))
  for (k in which(is.na(found) & lengths(labels) > 0)) {
    same <- setdiff(which(vapply(given, setequal, TRUE, labels[[k]])), found)
    found[k] <- if (k %in% same) k else same[1]
  }
  replace(found, is.na(found), setdiff(seq_along(found), found))
}

# `values` by cell of an array of dimensions `dim`, at the levels `index`; NA there gives `fill`.
table_pick <- function(values, dim, index, fill = NA) {
  cells <- as.vector(do.call(`[`, c(list(array(seq_along(values), dim)), unname(index))))
  replace(as.vector(values)[cells], is.na(cells), fill)
}

# The shape with other `levels`, whose places among its own are `index`, or NA for empty ones.
table_reindex <- function(shape, index, levels) {
  if (!is.null(shape$original)) {
    shape$original$index <- Map(`[`, shape$original$index, index)
  } else if (is.null(shape$form$values)) {
    shape$original <- c(shape[c("dim", "levels", "attributes")], list(index = index))
  }
  shape$counts <- table_pick(shape$counts, shape$dim, index, 0)
  shape$dim <- unname(lengths(index))
  shape$levels[] <- levels
  if (is.null(shape$attributes$dim)) {
    shape$attributes$names <- levels[[1]]
  } else {
    is_labelled <- lengths(shape$attributes$dimnames) > 0
    shape$attributes$dimnames[is_labelled] <- levels[is_labelled]
    shape$attributes$dim <- shape$dim
  }
  shape
}

# `x` without a class that would hide its numbers. Anything else is left for the caller to refuse.
table_numbers <- function(x) {
  if (!inherits(x, c("integer64", "haven_labelled"))) {
    return(x)
  }
  plain <- plain_column(x)
  if (is.numeric(plain)) {
    attributes(plain) <- attributes(x)[names(attributes(x)) %in% c("dim", "dimnames", "names")]
  }
  plain
}
