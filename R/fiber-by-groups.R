# The groups of fiber_test_by().

# Returns the groups' `keys`, a tibble; `table(group)`, which gives a group's data; and `stack()`,
# which reads all the data for fiber_test_quickly().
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
  check_column_kinds(.subset(x, by), call)
  table_warn_pooled(x, c(by, if (inherits(model, "formula")) all.vars(model) else unlist(model)))
  x <- tibble::new_tibble(.subset(x, TRUE), nrow = nrow(x))
  blank <- table_blank_rows(x)
  if (length(blank) > 0) {
    x <- x[-blank, ]
    table_check_cells(min(nrow(x), 1), call)
  }
  # Missing values form a group of their own.
  codes <- lapply(unname(.subset(x, by)), function(column) {
    values <- unclass(as_dag_column(column))
    match(values, sort(unique(values), na.last = TRUE))
  })
  order <- do.call(order, codes)
  is_first <- Reduce(`|`, lapply(codes, function(code) c(TRUE, diff(code[order]) != 0)))
  starts <- c(which(is_first), nrow(x) + 1)
  data <- x[order, !names(x) %in% by]
  model <- table_model(model, setdiff(names(data), counts), TRUE, "model", call)
  is_named <- !is.null(counts)
  counts <- table_count_column(data, unique(c(counts, model$counts)), call)
  data <- fiber_fix_levels(data, model, counts)
  list(
    keys = x[order[is_first], by], table = function(group) {
      data[seq(starts[group], starts[group + 1] - 1), ]
    },
    stack = function() fiber_stack_frame(data, model, counts, is_named, cumsum(is_first), call)
  )
}

# Variables that are scored or weighed by their levels need all of those in every group.
fiber_fix_levels <- function(data, model, counts) {
  bare <- if (length(model$variables)) names(Filter(is.symbol, model$variables)) else names(data)
  inside <- unlist(lapply(Filter(Negate(is.symbol), model$variables), all.vars))
  for (name in setdiff(intersect(bare, names(data)), c(counts, inside))) {
    column <- data[[name]]
    if (!is.object(column) && is.null(dim(column)) && is.atomic(column)) {
      codes <- as_dag_column(column)
      data[[name]] <- if (is.factor(codes)) codes else factor(codes)
    }
  }
  data
}

fiber_stack_frame <- function(data, model, counts, is_named, group, call) {
  if (length(model$variables) != 2 || !all(vapply(model$variables, is.symbol, TRUE))) {
    return(NULL)
  }
  columns <- table_columns(.subset(data, !names(data) %in% counts), model, call)
  factors <- Map(table_factor, columns, names(columns))
  dim <- unname(vapply(factors, nlevels, 1L))
  count <- if (is.null(counts)) rep(1, length(group)) else table_numbers(data[[counts]])
  is_plain <- all(is.numeric(count), is.null(dim(count)), !is.object(count))
  if (is_plain && prod(dim) > 0 && prod(dim) <= table_max_cells) {
    cell <- table_cell_index(lapply(factors, as.integer), dim)
    table_warn_frequencies(data, names(columns), counts, is_named, count, cell + prod(dim) * group)
    levels <- lapply(factors, levels)
    shape <- list(
      dim = dim, levels = levels, attributes = list(dimnames = levels),
      form = list(values = columns)
    )
    list(model = model, shape = shape, group = group, cell = cell, count = count)
  }
}
