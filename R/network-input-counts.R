# Valued ties: counts from a matrix, an attribute of the edges, or repeated edges.

# The record, whose `weight` is now the counts, with the `weight_name` that draws are to give them.
network_choose_weight <- function(record, valued, counts, call) {
  data <- record$edge_data
  name <- if (is.null(counts)) network_count_attribute(record, valued, call) else counts
  name <- if (!isFALSE(name)) name
  if (!is.null(name) && !identical(tolower(name), "weight")) {
    if (!check_string(name, "counts", call) %in% names(data)) {
      raise_error("graph", c(
        "The edges of {.arg x} have no attribute {.val {name}}.",
        i = if (ncol(data) > 0) "They have {.val {names(data)}}."
      ), call)
    }
    record$weight <- replace(check_graph_weights(data[[name]], "x", call), is.na(record$weight), NA)
    data[[name]] <- NULL
  }
  if (is.null(c(name, counts)) && !record$has_weight) {
    network_check_attributes(record, valued, call)
  }
  network_mention_attributes(data, valued)
  record$weight_name <- if (valued) name %||% if (record$has_weight) "weight"
  record
}

# The attribute that is named like frequencies, if it matters: a count of 0 is no tie.
network_count_attribute <- function(record, valued, call) {
  if (valued && !record$has_weight) {
    check_counts_not_text(record$edge_data[is_count_name(names(record$edge_data))], call)
  }
  numbers <- Filter(is_number_column, record$edge_data)
  name <- names(numbers)[is_count_name(names(numbers))]
  if (record$has_weight || length(name) != 1 || !(valued || 0 %in% numbers[[name]])) {
    return(NULL)
  }
  raise_message("counts", "Taking {.field {name}} for the count of each tie.")
  name
}

# Stops where an attribute that would be ignored is likely to hold the ties: in a valued graph that
# lists each pair once, or a binary one that lists every pair.
network_check_attributes <- function(record, valued, call) {
  numbers <- Filter(is_number_column, record$edge_data)
  size <- length(record$nodes)
  if (valued) {
    is_doubtful <- !anyDuplicated(network_places(record$from, record$to, size))
  } else {
    numbers <- Filter(function(x) 0 %in% x, numbers)
    pairs <- network_places(pmin(record$from, record$to), pmax(record$from, record$to), size)
    is_doubtful <- length(unique(pairs[record$from != record$to])) == choose(size, 2)
  }
  if (is_doubtful && length(numbers) > 0) {
    raise_error("graph", c(
      "The edge attribute{?s} {.field {names(numbers)}} may hold the ties of {.arg x}.",
      i = "If one does, {if (valued) 'name it in `counts`' else 'rename it to weight'}.",
      i = "If each edge is one tie, {if (valued) 'pass `counts = FALSE`' else 'remove them'}."
    ), call)
  }
}

network_mention_attributes <- function(edge_data, valued) {
  ignored <- names(Filter(is_number_column, edge_data))
  if (length(ignored) > 0) {
    reason <- if (!valued) ": ties are binary"
    raise_message("graph", c(
      paste0("Ignoring the edge attribute{?s} {.field {ignored}}", reason, "."),
      i = if (valued) "If one holds the counts, name it in {.arg counts}.",
      i = if (length(ignored) > 1) "If {.arg x} is no list of edges, pass it as a numeric matrix."
    ))
  }
}

# `name(bad)` gives the ties at these positions as text.
network_check_counts <- function(count, name, call) {
  bad <- which(!is.finite(count) | count < 0 | count != round(count))
  if (length(bad) > 0) {
    raise_error("graph", c(
      "Valued ties are counts, but {.arg x} has fractional, negative or infinite weights:
       {name(bad)}.",
      i = "Pass whole numbers, or test the ties' presence with {.code valued = FALSE} and
           {.code simplify = TRUE}."
    ), call)
  }
  if (sum(count) > network_limits[["count"]]) {
    raise_error("limit", c(
      "Valued ties may add up to {big_number(network_limits[['count']])}, and these add up to
       {big_number(sum(count))}.",
      i = "Test the matrix as a table, with {.fn model_quasi_independence} or {.code list(1, 2)}."
    ), call)
  }
}

# For each row of `ties`, whether its arc has the total of the opposite one, or one is missing.
network_is_balanced <- function(ties, size) {
  arc <- network_places(ties$from, ties$to, size)
  total <- stats::ave(ties$count, arc, FUN = sum)
  opposite <- match(network_places(ties$to, ties$from, size), arc)
  !is.na(opposite) & (total == total[opposite]) %in% c(TRUE, NA)
}

# Counts add up, unless a matrix or an edge list gives every undirected tie both ways.
network_merge_counts <- function(ties, record, directed) {
  size <- length(record$nodes)
  edge <- network_places(pmin(ties$from, ties$to), pmax(ties$from, ties$to), size)
  if (directed || !is.na(record$directed) || nrow(ties) == 0) {
    return(ties)
  }
  if (!network_is_matrix(record)) {
    if (!all(network_is_balanced(ties, size))) {
      return(ties)
    }
    raise_message("graph", "{.arg x} lists every tie both ways, so each is counted one way only.")
  }
  ties[ties$missing | (ties$from < ties$to & !edge %in% edge[ties$missing]), ]
}
