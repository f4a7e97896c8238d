# The scores that linear() gives to levels, and what the user is told of them.

table_scores <- function(scores, name, levels, call) {
  scores <- scores %||% seq_len(levels)
  if (!is.numeric(scores) || !rlang::is_integerish(unname(scores), levels, finite = TRUE)) {
    raise_error("model", c(
      "The scores of {.field {name}} must be {levels} whole number{?s}, one for each level.",
      i = "Multiplying all the scores by a constant leaves the model as it is."
    ), call)
  }
  as.numeric(scores)
}

table_report_unordered <- function(model, shape, arg) {
  unscored <- lapply(model$terms, function(term) names(Filter(is.null, term$scores)))
  for (name in unique(unlist(unscored))) {
    labels <- as.character(shape$levels[[name]])
    if (table_order_is_doubtful(labels, shape$form$values[[name]])) {
      raise_message("order", c(
        "{.fn linear} in {.arg {arg}} scores {.field {name}} in alphabetical order:
         {.val {labels}}.",
        i = "Put its levels in the order that you mean, or pass scores as in
             {.code linear(x, c(2, 1, 3))}."
      ))
    }
  }
}

# `values` has the type of the data frame's column, and is NULL for a table. Two levels have only
# one order, up to its direction.
table_order_is_doubtful <- function(labels, values) {
  if (length(labels) <= 2 || is.ordered(values) || is.numeric(values)) {
    return(FALSE)
  }
  labels <- labels[!is.na(labels)]
  is_alphabetical <- !is.unsorted(labels) || !is.unsorted(order(labels, method = "radix"))
  numbers <- suppressWarnings(as.numeric(labels))
  is.character(values) || (is_alphabetical && (anyNA(numbers) || is.unsorted(numbers)))
}

# A sentence for each variable and its scores, among the `scored` terms of a spec.
table_score_notes <- function(scored, shape) {
  unique(unlist(lapply(scored, function(term) {
    Map(function(variable, scores) {
      pairs <- sprintf("%s = %.0f", as.character(shape$levels[[variable]]), scores)
      sprintf("Scores of %s: %s.", names(shape$levels)[variable], paste(pairs, collapse = ", "))
    }, term$linear, term$scores)
  }), use.names = FALSE))
}
