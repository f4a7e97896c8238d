# read_graph() for matrices and data frames: adjacency matrices, incidence matrices and edge lists.

read_graph_frame <- function(x, arg, call) {
  x <- as.data.frame(x)
  entries <- frame_as_graph_matrix(x)
  if (is.null(entries)) {
    return(read_edge_list(x, "edge_list", arg, call))
  }
  graph <- read_graph_matrix(entries, arg, call)
  graph$form <- "matrix_frame"
  graph
}

# The matrix that a data frame holds, or NULL when it is an edge list.
frame_as_graph_matrix <- function(x) {
  if (has_edge_columns(x) || nrow(x) == 0 || ncol(x) < 2) {
    return(NULL)
  }
  is_number <- vapply(x, function(column) is.numeric(column) || is.logical(column), logical(1))
  if (!all(is_number[-1])) {
    return(NULL)
  }
  # read.csv() leaves a matrix's row names in the first column.
  first <- graph_labels(x[[1]])
  if (is_number[1] && !names_same_nodes(first, names(x)[-1])) {
    entries <- as.matrix(x, rownames.force = is.character(attr(x, "row.names")))
  } else {
    entries <- as.matrix(x[-1])
    rownames(entries) <- first
  }
  if (looks_like_ties(entries)) entries
}

# Whether numbers are the entries of a matrix, rather than the endpoints of edges.
looks_like_ties <- function(entries) {
  is_square <- nrow(entries) == ncol(entries)
  is_binary <- ncol(entries) > 1 && all(entries %in% c(0, 1, NA))
  names_same_nodes(rownames(entries), colnames(entries)) ||
    (is_binary && (is_square || ncol(entries) > 2 || !is.null(rownames(entries)))) ||
    (is_square && ncol(entries) > 3 && all(diag(entries) %in% c(0, NA)))
}

# read.csv() passes column names through make.names(), but not row names.
names_same_nodes <- function(rows, columns) {
  length(rows) == length(columns) &&
    (setequal(rows, columns) || setequal(make.names(rows, unique = TRUE), columns))
}

has_edge_columns <- function(x) {
  all(c("from", "to") %in% tolower(colnames(x))) && !setequal(rownames(x), colnames(x))
}

is_edge_matrix <- function(x) {
  is.character(x) || has_edge_columns(x) ||
    (ncol(x) == 2 && nrow(x) != 2 && is.null(rownames(x)) && !all(x %in% c(0, 1, NA)))
}

read_edge_matrix <- function(x, arg, call) {
  if (ncol(x) != 2 && !has_edge_columns(x)) {
    raise_error("graph", c(
      "{.arg {arg}} is a matrix of text with {ncol(x)} column{?s}.",
      i = "An edge list has two columns, and an adjacency matrix holds numbers."
    ), call)
  }
  read_edge_list(as.data.frame(x), "edge_matrix", arg, call)
}

# The endpoints are the columns `from` and `to`, or else the first two.
read_edge_list <- function(x, form, arg, call) {
  if (nrow(x) == 0) {
    return(graph_record(character(), integer(), integer(), form))
  }
  if (ncol(x) < 2) {
    raise_error("graph", c(
      "{.arg {arg}} needs columns {.field from} and {.field to}, but has only {.val {names(x)}}.",
      i = "If it was read from a file, check the separator."
    ), call)
  }
  ends <- if (has_edge_columns(x)) match(c("from", "to"), tolower(names(x))) else 1:2
  labels <- rbind(graph_labels(x[[ends[1]]]), graph_labels(x[[ends[2]]]))
  blank <- which(colSums(is.na(labels) | !nzchar(labels)) > 0)
  if (length(blank) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} lacks an endpoint in {cli::qty(length(blank))}row{?s} {blank}.",
      i = "Each row of an edge list must name two nodes."
    ), call)
  }
  nodes <- unique(c(labels))
  rest <- as.list(x)[-ends]
  is_weight <- tolower(names(rest)) == "weight"
  graph_record(nodes, match(labels[1, ], nodes), match(labels[2, ], nodes), form,
    weight = if (any(is_weight)) check_graph_weights(rest[[which.max(is_weight)]], arg, call),
    edge_data = rest[!is_weight]
  )
}

read_graph_matrix <- function(x, arg, call) {
  is_sparse <- inherits(x, "Matrix")
  if (!is_sparse && !is.numeric(x) && !is.logical(x)) {
    stop_argument(x, "a numeric or logical matrix", arg, call)
  }
  locate <- if (is_sparse) Matrix::which else which
  cells <- rbind(locate(x != 0, arr.ind = TRUE), locate(is.na(x), arr.ind = TRUE))
  layout <- graph_matrix_layout(x, arg, call)
  graph_record(layout$nodes, cells[, 1], layout$columns[cells[, 2]],
    form = if (is_sparse) "sparse_matrix" else "matrix",
    directed = if (is.null(layout$bipartite)) NA else FALSE,
    weight = if (nrow(cells) > 0) x[cells], named = length(unlist(dimnames(x))) > 0,
    bipartite = layout$bipartite
  )
}

# The nodes of a matrix, which start with its rows, and the node that each column stands for.
graph_matrix_layout <- function(x, arg, call) {
  rows <- rownames(x)
  columns <- colnames(x)
  if (nrow(x) == ncol(x) && (is.null(rows) || is.null(columns))) {
    return(list(nodes = rows %||% columns %||% seq_len(nrow(x)), columns = seq_len(ncol(x))))
  }
  if (!is.null(rows) && names_same_nodes(rows, columns)) {
    keys <- if (setequal(rows, columns)) rows else make.names(rows, unique = TRUE)
    return(list(nodes = rows, columns = match(columns, keys)))
  }
  if (any(rows %in% columns)) {
    raise_error("graph", c(
      "The rows and columns of {.arg {arg}} name different nodes.",
      x = "Not in both: {.val {c(setdiff(rows, columns), setdiff(columns, rows))}}.",
      i = "An adjacency matrix has the same names on both sides; a bipartite one shares none."
    ), call)
  }
  positions <- nrow(x) + seq_len(ncol(x))
  list(
    nodes = c(rows %||% seq_len(nrow(x)), columns %||% positions), columns = positions,
    bipartite = rep(c(FALSE, TRUE), dim(x))
  )
}
