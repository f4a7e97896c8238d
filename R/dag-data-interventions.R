# Which rows are left out of each node's score: NULL when none are, or else a list of
#   rows     per node, the places among the kept rows that target it
#   targets  the distinct sets of targets, with character() for observational rows
read_interventions <- function(interventions, data, call) {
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
      i = "Give each row's target, with {.code NA} for none, and keep that column out of
           {.arg data}."
    ), call)
  }
  read <- if (is_grid) targets_from_grid else targets_from_names
  rows <- read(interventions, nodes, data$rows, call)
  if (all(lengths(rows) == 0)) {
    return(NULL)
  }
  masks <- numeric(length(data$rows))
  for (i in seq_along(nodes)) {
    masks[rows[[i]]] <- masks[rows[[i]]] + 2^(i - 1)
  }
  list(rows = rows, targets = sets_to_names(sort(unique(masks)), nodes))
}

targets_from_names <- function(targets, nodes, kept, call) {
  if (!is.character(targets) && !is.factor(targets) && !all(is.na(targets))) {
    wanted <- "a variable's name for each row, or a logical matrix"
    stop_argument(targets, wanted, "interventions", call)
  }
  targets <- as.character(targets)
  check_known_nodes(setdiff(targets, c(NA, "")), nodes, "interventions", call,
    advice = "Use {.code NA} for a row with no target, and a logical matrix for several."
  )
  unname(split(seq_along(kept), new_factor(match(targets[kept], nodes), nodes)))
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
    flags <- if (node %in% names) grid[[match(node, names)]][kept] else logical()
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
