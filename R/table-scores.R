# The scores that linear() and the ordered statistics give to levels, and what the user is told of
# them.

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

table_score_rules <- c("values", "ranks", "stratum_ranks")

table_is_ranking <- function(given) {
  rlang::is_string(given, c("ranks", "stratum_ranks"))
}

# What the argument `scores` says for each of two dimensions: NULL, numbers, or a rule.
table_given_scores <- function(scores, shape, dimensions, call) {
  if (rlang::is_string(scores)) {
    scores <- list(scores, scores)
  }
  is_named <- rlang::is_named(scores) && !anyDuplicated(names(scores))
  if (!is.null(scores) && !all(is.list(scores), is_named | length(scores) == 2)) {
    wanted <- "a string such as \"ranks\", or a list with an entry for each of the two variables"
    stop_argument(scores, wanted, "scores", call)
  }
  variables <- names(shape$levels)[dimensions]
  named <- rlang::names2(scores)
  if (!is.null(names(shape$attributes$dimnames)) || length(scores) == 1) {
    check_known_nodes(named[named != ""], variables, "scores", call)
  }
  place <- match(variables, named)
  place[is.na(place)] <- setdiff(seq_along(scores), place)[seq_len(sum(is.na(place)))]
  lapply(as.list(scores)[place], function(given) {
    if (rlang::is_string(given)) {
      rlang::arg_match0(given, table_score_rules, "scores", call)
    }
    given
  })
}

# A number for each level of a dimension. Under a rule they are the levels' own values if those are
# numbers, and else 1, 2, ...; two levels get 0 and 1 in place of ranks.
table_level_scores <- function(given, dimension, shape, call) {
  name <- names(shape$levels)[dimension]
  if (!rlang::is_string(given)) {
    return(table_scores(given, name, shape, call))
  }
  values <- shape$form$values[[name]]
  numbers <- if (is.numeric(values)) values else suppressWarnings(as.numeric(shape$levels[[name]]))
  if (given == "values" && all(is.finite(numbers))) {
    return(as.numeric(numbers))
  }
  table_check_order(name, shape, call)
  seq_along(numbers) - (length(numbers) <= 2)
}

# For the variables `which` of a pair (R/table-ordered.R): their scores by cell as `values`, and
# `notes` for the printout. `rule` ranks whatever is not given a rule of its own. With `is_order`,
# only the order of the scores matters.
table_pair_scores <- function(problem, pair, which, rule, call, is_order = FALSE) {
  shape <- problem$shape
  all_given <- table_given_scores(problem$scores, shape, pair$variables, call)
  found <- Map(function(given, dimension) {
    ranking <- if (rlang::is_string(given)) given else rule
    scores <- table_level_scores(given %||% if (is_order) "ranks" else rule, dimension, shape, call)
    values <- scores[table_coordinate(problem$cells, shape$dim, dimension)]
    name <- names(shape$levels)[dimension]
    if (is_order || !table_is_ranking(ranking) || (length(scores) <= 2 && is.null(rule))) {
      return(list(values, table_describe_scores(name, shape$levels[[name]], scores, is_order)))
    }
    table_require_margins(ranking, problem, dimension, call)
    stratum <- if (ranking == "ranks") rep(1L, length(values)) else pair$stratum
    within <- if (length(pair$strata) == 0) "" else if (ranking == "ranks") " over all strata" else
      " within each stratum"
    list(table_midranks(values, pair$count, stratum), sprintf("%s has midranks%s.", name, within))
  }, all_given[which], pair$variables[which])
  list(values = unname(lapply(found, `[[`, 1)), notes = unname(unlist(lapply(found, `[[`, 2))))
}

# For each cell, the mean rank of its cases among those of its stratum.
table_midranks <- function(values, count, stratum) {
  tie <- table_joint_codes(table_dense_ranks(values), stratum)
  size <- table_sum_by(count, tie, max(tie, 0))
  totals <- table_sum_by(count, stratum, max(stratum, 0))
  (cumsum(size) - (size - 1) / 2)[tie] - (cumsum(totals) - totals)[stratum]
}

# The most levels whose scores the printout lists.
table_max_listed_levels <- 12

table_describe_scores <- function(name, labels, scores, is_order = FALSE) {
  labels <- as.character(labels)
  pairs <- paste(labels, "=", sprintf("%.7g", scores))
  shown <- if (is_order) labels[order(scores)] else pairs
  if (length(shown) > table_max_listed_levels) {
    shown <- c(shown[1:3], "...", shown[length(shown)])
  }
  sprintf("%s of %s: %s.", if (is_order) "Order" else "Scores", name, toString(shown))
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
# Those that are not fractions keep `digits` digits.
table_whole_scores <- function(scores, name, digits) {
  largest <- max(abs(scores))
  units <- if (all(scores == round(scores))) 1 else c(seq_len(min(1e5, 1e6 / largest)), 1e6)
  for (score in scores) {
    units <- units[abs(units * score - round(units * score)) < 1e-9]
  }
  unit <- units[1]
  if (is.na(unit) || all(round(scores * unit) == 0) != all(scores == 0)) {
    unit <- 10^(digits - 1 - floor(log10(largest)))
    scores <- table_round_together(scores * unit) / unit
    raise_message("scores", c(
      "The scores of {.field {name}} are rounded to {.val {scores}}.",
      i = "A model can hold only scores that are fractions. Round them yourself to keep more."
    ))
  }
  structure(round(scores * unit), unit = unit)
}

# Whole numbers near `x`. A fiber is defined by equal sums, so sums that are equal stay so: log 2 +
# log 5 is still log 10.
table_round_together <- function(x) {
  values <- sort(unique(x))
  coordinates <- if (length(values) > 2) glm_coordinates(values)
  if (is.null(coordinates)) {
    return(round(x))
  }
  above <- coordinates %*% round(qr.solve(coordinates, values - values[1]))
  round(values[1]) + above[match(x, values)]
}

# Refuses levels whose order may be an accident of their spelling. Two levels have only one order,
# up to its direction, which the printout gives.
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
  any(
    is_date, rises(suppressWarnings(as.numeric(labels))), rises(first) & length(prefixes) == 1,
    rises(match(labels, roman)), identical(toupper(labels), LETTERS[seq_along(labels)])
  )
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
      i = "To use the values, write {.code linear({name}, {name})}, or {.code scores = \"values\"}."
    ))
  }
}

# A sentence for each variable and its scores, among the `scored` terms of a spec.
table_score_notes <- function(scored, shape) {
  unique(unlist(lapply(scored, function(term) {
    Map(function(variable, scores) {
      unit <- attr(scores, "unit") %||% 1
      table_describe_scores(names(shape$levels)[variable], shape$levels[[variable]], scores / unit)
    }, term$linear, term$scores)
  }), use.names = FALSE))
}
