# The groups of fiber_test_by().

# Returns the groups' `keys`, a tibble; `table(group)`, which gives a group's data; `stack()`, which
# reads all the data for fiber_test_quickly(); and for a data frame, the `model` and `counts` that
# each group is to be tested with.
fiber_split <- function(x, by, model, counts, call) {
  if (inherits(model, "network_model")) {
    raise_error("model", "{.fn fiber_test_by} is for tables, not for network models.", call)
  }
  if (is.data.frame(x)) {
    return(fiber_split_frame(x, by, model, counts, call))
  }
  shape <- table_from_array(x, call)
  variables <- names(shape$levels)
  if (is.numeric(by) && all(by %in% seq_along(variables))) {
    by <- variables[by]
  }
  by <- match(fiber_check_by(by, variables, call), variables)
  inner <- seq_along(variables)[-by]
  values <- aperm(array(shape$counts, shape$dim), c(inner, rev(by)))
  size <- prod(shape$dim[inner])
  dimnames <- shape$attributes$dimnames[inner]
  keys <- rev(table_grid(list(levels = shape$levels[rev(by)], dim = shape$dim[rev(by)])))
  table <- function(group) {
    array(values[(group - 1) * size + seq_len(size)], shape$dim[inner], dimnames)
  }
  list(keys = tibble::as_tibble(keys), table = table, stack = function() {
    input <- table_read(array(1, shape$dim[inner], dimnames), model, counts, FALSE, call)
    group <- rep(seq_along(keys[[1]]), each = size)
    if (!anyNA(unlist(shape$levels[inner]))) {
      c(input, list(group = group, cell = rep_len(seq_len(size), length(group)), count = c(values)))
    }
  })
}

fiber_check_by <- function(by, variables, call) {
  if (!is.character(by) || length(by) == 0 || anyDuplicated(by)) {
    stop_argument(by, "the names of the variables that define the groups", "by", call)
  }
  check_known_nodes(by, variables, "by", call)
  if (all(variables %in% by)) {
    raise_error("argument", "{.arg by} leaves no variable to test.", call)
  }
  by
}

fiber_split_frame <- function(x, by, model, counts, call) {
  table_check_cells(min(dim(x), 1), call)
  by <- fiber_check_by(by %||% setdiff(names(attr(x, "groups")), ".rows"), names(x), call)
  frame <- table_frame(x, model, counts, by, call)
  table_check_cells(min(length(frame$rows), 1), call)
  columns <- c(frame$columns, if (!is.null(frame$counts)) .subset(x, frame$counts))
  x <- tibble::new_tibble(columns, nrow = nrow(x))[frame$rows, ]
  group <- fiber_group_numbers(.subset(x, by), call)
  fiber_check_group_sizes(frame, max(tabulate(group)), call)
  order <- order(group)
  group <- group[order]
  starts <- cumsum(c(1, tabulate(group)))
  data <- fiber_fix_levels(x[order, !names(x) %in% by], frame$model, frame$counts)
  codes <- c(list(group), lapply(.subset(data, names(data) %in% frame$used), value_codes))
  table_check_response(frame, anyDuplicated(row_codes(codes, nrow(x))) > 0, call)
  list(
    keys = x[order[starts[-length(starts)]], by], model = frame$model,
    counts = frame$counts %||% FALSE,
    table = function(group) data[seq(starts[group], starts[group + 1] - 1), ],
    stack = function() fiber_stack_frame(data, frame$model, frame$counts, group, call)
  )
}

# Each row's group, in the order of the levels. Missing values form a group of their own.
fiber_group_numbers <- function(columns, call) {
  columns <- lapply(columns, date_as_label)
  check_column_kinds(columns, call)
  codes <- lapply(unname(columns), function(column) {
    values <- unclass(as_dag_column(column))
    match(values, sort(unique(values), na.last = TRUE))
  })
  order <- do.call(order, codes)
  is_first <- Reduce(`|`, lapply(codes, function(code) c(TRUE, diff(code[order]) != 0)))
  replace(order, order, cumsum(is_first))
}

fiber_check_group_sizes <- function(frame, largest, call) {
  if (largest == 1) {
    raise_error("counts", c(
      "Each group has one row, which is one case or one cell, and no table to test.",
      i = "If a row holds the counts of a whole table, reshape it to a row for each cell, or pass an
           array with a dimension for the groups."
    ), call)
  }
  table_check_long(frame, largest, call)
}

# Variables that are scored or weighed by their levels need all of those in every group.
fiber_fix_levels <- function(data, model, counts) {
  bare <- if (length(model$variables)) names(Filter(is.symbol, model$variables)) else names(data)
  inside <- unlist(lapply(Filter(Negate(is.symbol), model$variables), all.vars))
  for (name in setdiff(intersect(bare, names(data)), c(counts, inside))) {
    column <- data[[name]] <- date_as_label(data[[name]])
    if (!is.object(column) && is.null(dim(column)) && is.atomic(column)) {
      codes <- as_dag_column(column)
      data[[name]] <- if (is.factor(codes)) codes else factor(codes)
    }
  }
  data
}

fiber_stack_frame <- function(data, model, counts, group, call) {
  # A model for genotypes names no variables.
  if (!length(model$variables) %in% c(0, 2) || !all(vapply(model$variables, is.symbol, TRUE))) {
    return(NULL)
  }
  columns <- table_columns(.subset(data, !names(data) %in% counts), model, call)
  factors <- lapply(columns, table_factor)
  dim <- unname(vapply(factors, nlevels, 1L))
  count <- if (is.null(counts)) rep(1, length(group)) else table_numbers(data[[counts]])
  is_plain <- all(is.numeric(count), is.null(dim(count)), !is.object(count))
  if (is_plain && prod(dim) > 0 && prod(dim) <= table_max_cells) {
    cell <- table_cell_index(lapply(factors, as.integer), dim)
    levels <- lapply(factors, levels)
    shape <- list(
      dim = dim, levels = levels, attributes = list(dimnames = levels),
      form = list(values = columns)
    )
    list(model = model, shape = shape, group = group, cell = cell, count = count)
  }
}
