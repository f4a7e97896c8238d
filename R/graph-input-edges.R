# read_graph() for edge lists, in data frames and in matrices.

read_graph_frame <- function(x, arg, call) {
  if (inherits(x, "grouped_df")) {
    raise_message("graph", c(
      "The groups of {.arg {arg}} are ignored: all its rows make one graph.",
      i = "For a graph in each group, {.fn split} it first."
    ))
  }
  x <- as.data.frame(x)
  entries <- frame_as_graph_matrix(x)
  if (is.null(entries)) {
    return(read_edge_list(x, "edge_list", arg, call))
  }
  graph <- read_graph_matrix(entries, arg, call)
  graph$form <- "matrix_frame"
  graph
}

edge_column_names <- list(
  c("from", "to"), c("source", "target"), c("sender", "receiver"), c("snd", "rec"),
  c("tail", "head"), c(".tail", ".head"), c("parent", "child"), c("ego", "alter")
)

# The positions of the columns that are named as endpoints, or NULL.
named_edge_columns <- function(x) {
  if (!setequal(rownames(x), colnames(x))) {
    Find(Negate(anyNA), lapply(edge_column_names, match, tolower(colnames(x))))
  }
}

has_edge_columns <- function(x) {
  !is.null(named_edge_columns(x))
}

edge_columns <- function(x) {
  named_edge_columns(x) %||% 1:2
}

# The edge lists of the sna and network packages give their number of nodes in the attribute `n`.
is_numbered_edge_matrix <- function(x) {
  is.numeric(x) && ncol(x) %in% 2:3 && rlang::is_scalar_integerish(attr(x, "n", exact = TRUE))
}

is_edge_matrix <- function(x) {
  is.character(x) || has_edge_columns(x) || is_numbered_edge_matrix(x) ||
    (ncol(x) == 2 && nrow(x) != 2 && is.null(rownames(x)) && !all(x %in% c(0, 1, NA)))
}

read_edge_matrix <- function(x, arg, call) {
  if (is_numbered_edge_matrix(x)) {
    edges <- as.data.frame(matrix(x, ncol = ncol(x)))
    names(edges) <- c("from", "to", "weight")[seq_len(ncol(x))]
    graph <- read_edge_list(edges, "edge_matrix", arg, call)
    return(widen_graph(graph, union(graph_labels(seq_len(attr(x, "n"))), graph$nodes), call))
  }
  if (ncol(x) != 2 && !has_edge_columns(x)) {
    raise_error("graph", c(
      "{.arg {arg}} is a matrix of text with {ncol(x)} column{?s}.",
      i = "An edge list has two columns, and an adjacency matrix holds numbers."
    ), call)
  }
  read_edge_list(as.data.frame(x), "edge_matrix", arg, call)
}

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
  ends <- edge_columns(x)
  labels <- read_endpoints(x, call)
  check_no_header_row(labels, arg, call)
  kept <- filled_edge_rows(x, labels, arg, call)
  labels <- array(merge_labels(c(labels[, kept]), arg), c(2, length(kept)))
  nodes <- unique(c(labels))
  rest <- graph_attribute_rows(graph_attributes(as.list(x)[-ends], nrow(x)), kept)
  is_weight <- tolower(names(rest)) == "weight"
  graph_record(nodes, match(labels[1, ], nodes), match(labels[2, ], nodes), form,
    weight = if (any(is_weight)) check_graph_weights(rest[[which.max(is_weight)]], arg, call),
    edge_data = as.list(rest)[!is_weight]
  )
}

# A column of two labels for each row, with NA for a blank.
read_endpoints <- function(x, call) {
  labels <- do.call(rbind, lapply(edge_columns(x), function(end) {
    what <- paste("The endpoints in column", encodeString(names(x)[end], quote = '"'))
    read_graph_labels(x[[end]], what, call)
  }))
  distinct <- unique(c(labels))
  replace(labels, labels %in% distinct[is_blank_text(distinct)], NA)
}

# A title above the header of a file leaves the header among the first rows.
check_no_header_row <- function(labels, arg, call) {
  first <- labels[, seq_len(min(ncol(labels), 5)), drop = FALSE]
  rows <- tolower(valid_text(paste(first[1, ], first[2, ])))
  found <- which(rows %in% c("from to", "source target", "sender receiver"))
  if (length(found) > 0) {
    raise_error("graph", c(
      "Row {found[1]} of {.arg {arg}} is {.val {first[, found[1]]}}, which looks like a header.",
      i = "If it was read from a file, {.arg skip} the lines above the header."
    ), call)
  }
}

# Spreadsheets leave rows that are wholly blank.
filled_edge_rows <- function(x, labels, arg, call) {
  lacking <- which(colSums(is.na(labels)) > 0)
  is_blank <- function(row) {
    is_empty <- function(value) all(is.na(value) | is_blank_text(graph_labels(value)))
    all(vapply(x[row, ], is_empty, TRUE))
  }
  partial <- Filter(Negate(is_blank), lacking)
  if (length(partial) > 0) {
    raise_error("graph", c(
      "{.arg {arg}} lacks an endpoint in {cli::qty(length(partial))}row{?s} {partial}.",
      i = "Each row of an edge list must name two nodes."
    ), call)
  }
  if (length(lacking) > 0) {
    raise_message("blank_rows", "Dropping {length(lacking)} blank row{?s} of {.arg {arg}}.")
  }
  setdiff(seq_len(nrow(x)), lacking)
}
