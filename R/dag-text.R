# Pieces of the printouts for DAGs.

causal_caveat <- paste(
  "A causal reading assumes no hidden common causes, no feedback, faithfulness, exact measurement,",
  "and independent rows apart from any stated clusters and lags."
)

check_row_limit <- function(n, arg = caller_arg(n), call = caller_env()) {
  if (identical(n, Inf)) n else check_number(n, min = 0, whole = TRUE, arg = arg, call = call)
}

wrap_lines <- function(paragraphs, exdent = 0) {
  strwrap(paragraphs, getOption("width"), exdent = exdent)
}

# A named list of character vectors as aligned columns, the first to the left.
table_lines <- function(columns) {
  sides <- rep(c("left", "right"), c(1, length(columns) - 1))
  padded <- Map(
    function(x, name, side) format(c(name, x), justify = side), columns, names(columns), sides
  )
  trimws(paste0("  ", do.call(paste, c(unname(padded), sep = "  "))), "right")
}

more_rows_line <- function(count) {
  if (count > 0) sprintf("  and %s more: raise `n` to see them.", big_number(count))
}

# Names in a sentence, cut short when there are many.
list_names <- function(names, limit = 30) {
  if (length(names) <= limit) {
    return(toString(names))
  }
  shown <- min(10, limit)
  sprintf("%s and %d more", toString(names[seq_len(shown)]), length(names) - shown)
}

capitalise <- function(text) {
  paste0(toupper(substr(text, 1, 1)), substring(text, 2))
}

# `rows` has the columns of tidy() of a fit.
feature_labels <- function(rows) {
  labels <- paste(rows$node1, ifelse(rows$feature == "adjacency", "--", "->"), rows$node2)
  is_triple <- rows$feature == "v_structure"
  replace(labels, is_triple, paste(rows$node1, "->", rows$child, "<-", rows$node2)[is_triple])
}
