# Margins that are known without their table. *Published* margins are a list of
#   shape    the table's, as in R/table-input.R, without its counts
#   sets     for each margin, the dimensions that it keeps
#   totals   for each margin, its counts in R's order, with NA where one is not published

new_published <- function(shape, sets, totals, call) {
  published <- list(shape = shape, sets = sets, totals = totals)
  for (i in seq_along(sets)) {
    margins_check_counts(published, i, call)
    for (j in seq_len(i - 1)) margins_check_pair(published, j, i, call)
  }
  published
}

# For margins that say for themselves what table they belong to.
margins_alone <- function(margins, call) {
  margins <- margins_as_arrays(margins, call)
  variables <- Map(function(margin, name, i) {
    own <- margins_variables(margin)
    if (length(dim(margin)) == 1) {
      return(c(name[nzchar(name)], own, paste0("Var", i))[1])
    }
    own %||% raise_error("margins", c(
      "The dimensions of {.code margins[[{i}]]} need distinct names, to say what they are.",
      i = "{.fn xtabs} and {.fn marginSums} give such names."
    ), call)
  }, margins, rlang::names2(margins), seq_along(margins))
  every <- unlist(variables, use.names = FALSE)
  labels <- do.call(c, unname(lapply(margins, margins_labels)))
  first <- order(match(every, every), lengths(labels) == 0)
  first <- first[!duplicated(every[first])]
  dim <- unlist(lapply(margins, dim), use.names = FALSE)[first]
  shape <- margins_shape(dim, stats::setNames(labels[first], every[first]), call)
  margins_on_shape(margins, lapply(unname(variables), match, every[first]), shape, call)
}

margins_shape <- function(dim, labels, call) {
  table_check_cells(prod(dim), call)
  attributes <- list(dim = dim, dimnames = labels)
  list(dim = dim, levels = table_levels(labels, dim), attributes = attributes)
}

# For the margins of `model`. They are matched by the names of their variables, and those without
# names in order. A formula lists its terms by degree, whatever order they were written in.
margins_of_model <- function(margins, model, shape, call) {
  margins <- margins_as_arrays(margins, call)
  sets <- margins_sets(model, shape, call)
  if (length(margins) != length(sets)) {
    raise_error("margins", c(
      "{.arg model} has {length(sets)} margin{?s}, but {.arg margins} has {length(margins)}.",
      i = "The model's are {.val {vapply(sets, margins_name, '', shape)}}."
    ), call)
  }
  place <- Map(function(margin, name) {
    own <- margins_variables(margin) %||% name
    Position(function(set) setequal(names(shape$levels)[set], own), sets)
  }, margins, rlang::names2(margins))
  place <- unlist(place, use.names = FALSE)
  open <- setdiff(order(lengths(sets)), place)
  ranks <- rank(lengths(lapply(margins[is.na(place)], dim)), ties.method = "first")
  place[is.na(place)] <- open[ranks]
  if (anyDuplicated(place)) {
    raise_error("margins", "{.arg margins} has the margin
                {.val {margins_name(sets[[place[anyDuplicated(place)]]], shape)}} twice.", call)
  }
  margins_on_shape(margins, sets[place], shape, call)
}

# The margins of a list, or the largest terms of a formula, with their variables as written.
margins_sets <- function(model, shape, call) {
  spec <- if (model$kind == "terms") table_spec(model, shape, "model", call)
  if (is.null(spec) || length(spec$scored) > 0 || length(model$terms) == 0) {
    raise_error("model", c(
      "With published margins, {.arg model} must be a formula or a list of those margins.",
      i = "It cannot have scores, or be a model for square tables or a design matrix."
    ), call)
  }
  sets <- lapply(model$terms, function(term) match(term$factors, names(shape$levels)))
  sets[!duplicated(sets) & lapply(sets, sort) %in% spec$margins]
}

margins_as_arrays <- function(margins, call) {
  if (!rlang::is_bare_list(margins) || length(margins) == 0) {
    stop_argument(margins, "a list of vectors or tables of totals", "margins", call)
  }
  margins[] <- lapply(seq_along(margins), function(i) {
    margin <- table_numbers(margins[[i]])
    if (!table_is_array(margin) || length(margin) == 0) {
      stop_argument(margin, "a vector or a table of totals", sprintf("margins[[%d]]", i), call)
    }
    margin <- if (inherits(margin, "ftable")) as.table(margin) else as.array(margin)
    clean_array(margin, call, finds_unnamed = FALSE)
  })
  margins
}

margins_variables <- function(margin) {
  names <- names(dimnames(margin))
  if (all(nzchar(names)) && !anyDuplicated(names)) names
}

margins_labels <- function(margin) {
  unname(dimnames(margin)) %||% vector("list", length(dim(margin)))
}

margins_on_shape <- function(margins, sets, shape, call) {
  totals <- lapply(seq_along(sets), function(i) {
    part <- margins_part(shape, sets[[i]])
    as.numeric(table_by_cell(margins[[i]], part, sprintf("margins[[%d]]", i), call))
  })
  new_published(shape[c("dim", "levels", "attributes")], sets, totals, call)
}

# The shape of a margin.
margins_part <- function(shape, set) {
  attributes <- list(dimnames = table_labels(shape)[set])
  list(dim = shape$dim[set], levels = shape$levels[set], attributes = attributes)
}

margins_name <- function(set, shape) {
  if (length(set) == 0) "total" else paste(names(shape$levels)[set], collapse = ":")
}

# As in "Hair=Red,Sex=Male".
margins_entry_name <- function(shape, set, entry) {
  if (length(set) == 0) "all cells" else table_cell_names(margins_part(shape, set), entry)
}

# The totals of a margin, from `values` by cell of an array of dimensions `dim`.
margins_sum <- function(set, values, dim) {
  table_sum_by(as.numeric(values), table_margin_index(seq_along(values), dim, set), prod(dim[set]))
}

margins_check_counts <- function(published, i, call) {
  totals <- published$totals[[i]]
  describe <- function(entry) {
    paste("The total of", margins_entry_name(published$shape, published$sets[[i]], entry))
  }
  if (any(totals != 0, na.rm = TRUE)) {
    check_row_counts(replace(totals, is.na(totals), 0), describe, call)
  }
}

# Two margins must agree on the margin of the variables that they share.
margins_check_pair <- function(published, i, j, call) {
  shape <- published$shape
  sets <- published$sets[c(i, j)]
  shared <- intersect(sets[[1]], sets[[2]])
  sums <- Map(function(set, totals) {
    margins_sum(match(shared, set), round(totals), shape$dim[set])
  }, sets, published$totals[c(i, j)])
  entry <- match(TRUE, sums[[1]] != sums[[2]])
  if (!is.na(entry)) {
    raise_error(c("no_table", "margins"), c(
      "The margins {.val {vapply(sets, margins_name, '', shape)}} disagree.",
      x = "The total of {margins_entry_name(shape, shared, entry)} is
           {big_number(sums[[1]][entry])} in the first and {big_number(sums[[2]][entry])} in the
           second."
    ), call)
  }
}
