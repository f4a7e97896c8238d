# The scores that linear() and "trend" give to levels, and what the user is told of them.

# A number for each level of the variable `name`. `scores` may be NULL, for 1, 2, ...
table_scores <- function(scores, name, shape, call) {
  labels <- shape$levels[[name]]
  if (is.null(scores)) {
    table_check_order(name, shape, call)
    table_report_spacing(name, labels, shape$form$values[[name]])
    return(as.numeric(seq_along(labels)))
  }
  scores <- table_numbers(scores)
  if (table_is_array(scores)) {
    wanted <- table_labels(shape)[match(name, names(shape$levels))]
    scores <- scores[table_match(names(scores), wanted, "the scores", call) %||% TRUE]
  }
  if (!table_are_scores(scores, labels)) {
    raise_error("model", c(
      "The scores of {.field {name}} must be {length(labels)} number{?s}, one for each level.",
      i = "The levels are {.val {labels}}."
    ), call)
  }
  as.numeric(scores)
}

table_are_scores <- function(scores, labels) {
  table_is_array(scores) && is.numeric(scores) && length(scores) == length(labels) &&
    all(is.finite(scores))
}

# The value of linear()'s second argument, a quosure or NULL. In it, the variable stands for its
# levels, and another column for its value at each.
table_eval_scores <- function(quosure, name, shape, call) {
  attempt <- function(data) tryCatch(rlang::eval_tidy(quosure, data), error = identity)
  labels <- shape$levels[[name]]
  numbers <- suppressWarnings(as.numeric(labels))
  mask <- lapply(rlang::set_names(all.vars(quosure)), function(column) {
    if (column == name) {
      if (anyNA(numbers)) labels else numbers
    } else if (!is.null(shape$by_level)) {
      shape$by_level(column, name, labels)
    }
  })
  mask <- mask[lengths(mask) > 0]
  outside <- attempt(NULL)
  inside <- if (length(mask) > 0) attempt(mask)
  # A vector that shares the variable's name is meant, unless it is the data themselves.
  is_other <- table_are_scores(outside, labels) && is.numeric(inside) && !setequal(outside, inside)
  scores <- if (is.numeric(inside) && !is_other) inside else outside
  if (inherits(scores, "error")) {
    cli::cli_abort(c(
      "The scores of {.field {name}} could not be worked out.",
      i = "Give a number for each of {.val {labels}}."
    ), class = condition_classes("error", "model"), parent = scores, call = call)
  }
  scores
}

# The model's design needs whole numbers. Returns the scores times their `unit`.
table_whole_scores <- function(scores, name) {
  largest <- max(abs(scores))
  units <- if (all(scores == round(scores))) 1 else c(seq_len(min(1e5, 1e6 / largest)), 1e6)
  for (score in scores) {
    units <- units[abs(units * score - round(units * score)) < 1e-9]
  }
  unit <- units[1]
  if (is.na(unit) || all(round(scores * unit) == 0) != all(scores == 0)) {
    unit <- 10^(2 - floor(log10(largest)))
    raise_message("scores", c(
      "The scores of {.field {name}} are rounded to {.val {round(scores * unit) / unit}}.",
      i = "A model can hold only scores that are fractions. Round them yourself to keep more."
    ))
  }
  structure(round(scores * unit), unit = unit)
}

# Refuses levels whose order may be an accident of their spelling. Two levels have only one order, up
# to its direction, which the printout gives.
table_check_order <- function(name, shape, call) {
  values <- shape$form$values[[name]]
  labels <- as.character(shape$levels[[name]])
  labels <- labels[!is.na(labels)]
  if (length(labels) <= 2 || is.ordered(values) || is.numeric(values)) {
    return(invisible())
  }
  is_alphabetical <- !is.unsorted(labels) || !is.unsorted(order(labels, method = "radix"))
  if ((is.character(values) || is_alphabetical) && !table_spells_order(labels)) {
    raise_error("order", c(
      "The levels of {.field {name}} are in alphabetical order, which need not be their own:
       {.val {labels}}.",
      i = "Make it an ordered factor with {.code ordered(x, levels = ...)}, or give each level a
           number, in {.arg scores} or in {.code linear(x, c(2, 1, 3))}."
    ), call)
  }
}

# Whether the labels themselves rise: as letters, as Roman numerals, or by the numbers in them, as
# in "2020-01" or "10-19 g".
table_spells_order <- function(labels) {
  roman <- c("0", as.character(utils::as.roman(1:20)))
  rises <- function(x) !anyNA(x) && !is.unsorted(x, strictly = TRUE)
  pattern <- "(?<![[:alnum:].])-?[0-9]*[.]?[0-9]+|[0-9]*[.]?[0-9]+"
  found <- regexpr(pattern, labels, perl = TRUE)
  first <- if (all(found > 0)) as.numeric(regmatches(labels, found)) else NA
  is_date <- all(grepl("^[0-9]{4}-[0-9]{2}(-[0-9]{2})?$", labels)) && !is.unsorted(labels)
  # "dose 1" and "placebo 2" are not one scale.
  prefixes <- unique(gsub("[^[:alpha:]]", "", substring(labels, 1, found - 1)))
  is_date || (rises(first) && length(prefixes) == 1) || rises(match(labels, roman)) ||
    identical(toupper(labels), LETTERS[seq_along(labels)])
}

# Numbers that are unevenly spaced are still scored 1, 2, ... That is a valid test, but it may not
# be the one that was meant.
table_report_spacing <- function(name, labels, values) {
  numbers <- suppressWarnings(as.numeric(labels[!is.na(labels)]))
  if (length(numbers) > 2 && !is.ordered(values) &&
    isTRUE(diff(range(diff(numbers))) > 1e-9 * max(abs(numbers)))) {
    raise_message("ranks", c(
      "{.field {name}} is scored by its ranks 1 to {length(numbers)}, not by its values
       {.val {numbers}}.",
      i = "To use the values, write {.code linear({name}, {name})}, or pass them as {.arg scores}."
    ))
  }
}

# A sentence for each variable and its scores, among the `scored` terms of a spec.
table_score_notes <- function(scored, shape) {
  unique(unlist(lapply(scored, function(term) {
    Map(function(variable, scores) {
      values <- vapply(scores / (attr(scores, "unit") %||% 1), format, "", scientific = 10)
      pairs <- paste(as.character(shape$levels[[variable]]), "=", values, collapse = ", ")
      sprintf("Scores of %s: %s.", names(shape$levels)[variable], pairs)
    }, term$linear, term$scores)
  }), use.names = FALSE))
}
