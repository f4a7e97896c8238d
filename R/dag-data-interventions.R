# Which rows are left out of each node's score: NULL when none are, or else a list of
#   rows     per node, the places among the kept rows that target it
#   targets  the distinct sets of targets, with character() for observational rows
read_interventions <- function(interventions, data, call) {
  interventions <- data$interventions %||% interventions
  if (is.null(interventions)) {
    return(NULL)
  }
  if (is.na(data$n_rows)) {
    raise_error("interventions", c(
      "{.arg interventions} describes rows, which a contingency table does not have.",
      i = "Pass a data frame of frequencies with {.arg counts}."
    ), call)
  }
  nodes <- names(data$columns)
  is_grid <- is.matrix(interventions) || is.data.frame(interventions)
  if (NROW(interventions) != data$n_rows) {
    raise_error("interventions", c(
      "{.arg interventions} describes {NROW(interventions)} row{?s}, but {.arg data} has
       {data$n_rows}.",
      i = "Give each row's target, with {.code NA} for none, or the name of such a column of
           {.arg data}."
    ), call)
  }
  read <- if (is_grid) targets_from_grid else targets_from_names
  rows <- read(interventions, data$variables, data$rows, call)[match(nodes, data$variables)]
  # Lagged copies are not among the variables.
  rows <- lapply(rows, as.integer)
  if (all(lengths(rows) == 0)) {
    return(NULL)
  }
  list(rows = rows, targets = distinct_targets(rows, nodes, length(data$rows)))
}

# Sorted by their last members, so that the order of the rows does not show.
distinct_targets <- function(rows, nodes, n_rows) {
  row <- unlist(rows)
  sets <- new_sets(rep(seq_along(rows), lengths(rows))[order(row)], tabulate(row, n_rows))
  targets <- sets_to_names(sets_at(sets, unique(match_sets(sets))), nodes)
  last_first <- vapply(targets, function(x) toString(sprintf("%04d", rev(match(x, nodes)))), "")
  targets[order(last_first, method = "radix")]
}

# The column that `interventions` names, or `interventions` with its rows in the data's order.
interventions_by_row <- function(interventions, data, columns, call) {
  if (rlang::is_string(interventions)) {
    return(target_column(interventions, columns, call))
  }
  is_grid <- is.matrix(interventions) || is.data.frame(interventions)
  theirs <- if (is_grid) own_row_names(interventions) else names(interventions)
  ours <- own_row_names(data)
  # Names that repeat, or that belong to no row, come from a look-up table and label nothing.
  if (anyDuplicated(theirs) || anyDuplicated(ours) || !any(theirs %in% ours)) {
    return(interventions)
  }
  if (!all(ours %in% theirs)) {
    raise_error("interventions", c(
      "{.arg interventions} is named after the rows of {.arg data}, but lacks
       {.val {setdiff(ours, theirs)}}.",
      i = "Name every row, or remove the names to match by position."
    ), call)
  }
  at <- match(ours, theirs)
  if (is_grid) interventions[at, , drop = FALSE] else interventions[at]
}

target_column <- function(name, columns, call) {
  check_known_nodes(name, names(columns), "interventions", call,
    advice = "One string names the column of {.arg data} that holds each row's target."
  )
  column <- columns[[name]]
  if (rlang::is_bare_numeric(column) && !all(is.na(column))) {
    raise_error("interventions", c(
      "{.arg interventions} names the column {.field {name}}, which holds numbers.",
      i = "One string names the column that holds each row's target. To target
           {.field {name}} itself, give its name for each such row, and {.code NA} for
           the others."
    ), call)
  }
  column
}

# `targets` has a name for each row, or is a list with any number of names for each.
targets_from_names <- function(targets, nodes, kept, call) {
  row <- seq_along(targets)
  if (rlang::is_bare_list(unclass(targets))) {
    row <- rep(row, lengths(targets))
    targets <- unlist(lapply(targets, as.vector))
  } else if (is_usable_column(targets, length(row))) {
    targets <- plain_column(targets)
  }
  if (length(targets) != length(row) || !is_target_text(targets)) {
    wanted <- "a variable's name for each row, or a logical matrix"
    stop_argument(targets, wanted, "interventions", call)
  }
  targets <- as.character(targets)
  named <- setdiff(targets, NA)
  check_known_nodes(named[!is_blank_text(named)], nodes, "interventions", call,
    advice = "Use {.code NA} for a row with no target, and a list or a logical matrix for several."
  )
  places <- match(row, kept)
  node <- new_factor(replace(match(targets, nodes), is.na(places), NA), nodes)
  unname(lapply(split(places, node), unique))
}

is_target_text <- function(x) {
  is.character(x) || is.factor(x) || all(is.na(x))
}

targets_from_grid <- function(grid, nodes, kept, call) {
  names <- colnames(grid) %||% if (ncol(grid) == length(nodes)) nodes
  if (is.null(names) || anyDuplicated(names)) {
    raise_error("interventions", c(
      "The columns of {.arg interventions} do not match the variables.",
      i = "Name each column after a different variable."
    ), call)
  }
  check_known_nodes(names, nodes, "interventions", call)
  grid <- as.data.frame(grid)
  lapply(nodes, function(node) {
    column <- if (node %in% names) grid[[match(node, names)]] else logical(nrow(grid))
    check_column_kinds(rlang::set_names(list(column), node), call, nrow(grid))
    flags <- (if (is.numeric(column)) counts_as_numbers(column, call) else column)[kept]
    bad <- which(!(is.logical(flags) || is.numeric(flags)) | !flags %in% 0:1)
    if (length(bad) > 0) {
      raise_error("interventions", c(
        "{.arg interventions} has {.val {flags[bad[1]]}} for {.field {node}} in row
         {kept[bad[1]]}.",
        i = "Each entry must be {.code TRUE} or {.code FALSE}."
      ), call)
    }
    which(flags == 1)
  })
}
