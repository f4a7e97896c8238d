# From a formula and a data frame to a regression's patterns. The result has
#   formula, family, strata  as given, but for the formula's dot and environment
#   event                    words for what the response counts
#   term                     the term of each column of the design
#   polynomial               the ordered factors, which get polynomial contrasts as in glm()
#   patterns                 see glm_patterns()
#   n, n_events, n_strata    the sizes of the data
#   categories               the labels of the outcome's categories, in those families that have any

glm_model <- function(formula, data, family, strata, counts, na, call) {
  if (!is.data.frame(data)) {
    stop_argument(data, "a data frame", "data", call)
  }
  if (!rlang::is_formula(formula, lhs = TRUE)) {
    stop_argument(formula, "a formula with a response, such as `case ~ exposed`", "formula", call)
  }
  if (nrow(data) == 0) {
    raise_error("data", "{.arg data} has no rows.", call)
  }
  columns <- .subset(data, seq_along(data))
  glm_check_strata(strata, names(columns), call)
  named <- c(all.vars(formula), strata)
  check_not_stacked(columns, named, call)
  counts <- find_counts(columns, counts, named, call)
  terms <- glm_terms(formula, columns[!names(columns) %in% c(strata, counts)], call)
  glm_mention_groups(data, c(all.vars(terms), strata, counts))
  rows <- glm_rows(columns, nrow(data), terms, strata, counts, na, call)
  formula <- stats::formula(terms)
  environment(formula) <- baseenv()
  glm_tabulate(list(formula = formula, family = family, strata = strata), rows, call)
}

# Completes the `model` from the `rows` of glm_rows().
glm_tabulate <- function(model, rows, call) {
  frame <- rows$frame
  has_categories <- model$family %in% glm_category_families
  read <- if (has_categories) glm_category_response else glm_response
  response <- read(frame[[1]], names(frame)[1], model$family, call)
  design <- glm_design(frame, call)
  offset <- glm_offset(stats::model.offset(frame), response, model$family, call)
  patterns <- glm_patterns(
    response, offset, rows$stratum, design$matrix, design$place, rows$counts, call
  )
  glm_check_aliases(patterns, !is.null(model$strata), call)
  model <- c(model, list(
    event = response$event, term = design$term, polynomial = design$polynomial,
    patterns = patterns, n_events = sum(patterns$events), n_strata = max(rows$stratum),
    n = sum(if (model$family == "poisson") rows$counts else patterns$trials)
  ))
  if (has_categories) glm_expand_categories(model, response, call) else model
}

glm_check_strata <- function(strata, columns, call) {
  if (!is.null(strata) && (!is.character(strata) || length(strata) == 0)) {
    stop_argument(strata, "the names of columns", "strata", call)
  }
  unknown <- setdiff(strata, columns)
  if (length(unknown) > 0) {
    raise_error("strata", c(
      "{.arg strata} names {.val {unknown}}, which {?is/are} not in {.arg data}.",
      i = "Its columns are {.val {columns}}."
    ), call)
  }
}

# Other packages give these a meaning of their own in a formula. Here they would be covariates.
glm_grouping_specials <- c("strata", "cluster", "frailty", "Error")
glm_smooth_specials <- c("s", "te", "lo", "pspline", "ridge", "tt")

# A dot stands for `columns`.
glm_terms <- function(formula, columns, call) {
  names <- if ("." %in% all.vars(formula)) names(drop_blank_columns(columns, all.vars(formula)))
  shape <- list2DF(sapply(names[nzchar(names)], function(name) NA, simplify = FALSE))
  terms <- glm_evaluate(stats::terms(formula, data = shape, simplify = TRUE), call)
  # A second pass forgets the variables that were subtracted.
  terms <- stats::terms(stats::formula(terms))
  variables <- as.list(attr(terms, "variables"))[-(1:2)]
  used <- function(names) Find(function(x) rlang::is_call(x, names), variables)
  is_random <- function(x) {
    rlang::is_call(x, c("|", "||")) && (is.symbol(x[[3]]) || rlang::is_call(x[[3]], c("/", ":")))
  }
  special <- used(c(glm_grouping_specials, glm_smooth_specials)) %||% Find(is_random, variables)
  fault <- if (rlang::is_call(special, glm_smooth_specials)) {
    "{.code {deparse1(special)}} is a penalised or time-varying term, which has no exact inference."
  } else if (rlang::is_call(special, c("|", "||"))) {
    "{.code {deparse1(special)}} is a random effect. Name its groups in {.arg strata} to condition
     them away. For a logical or, write {.code I(a | b)}."
  } else if (!is.null(special)) {
    "The formula cannot hold {.code {deparse1(special)}}. Name the groups in the argument
     {.arg strata}, which conditions their intercepts away."
  } else if (attr(terms, "intercept") == 0) {
    "The model needs its intercept, which is conditioned away. Remove {.code 0 +} or {.code - 1}."
  } else if (length(labels(terms)) == 0) {
    "The formula has no term to infer."
  }
  if (!is.null(fault)) {
    raise_error("formula", fault, call)
  }
  terms
}

glm_evaluate <- function(code, call) {
  tryCatch(code, error = function(error) {
    raise_error("formula", c("The formula cannot be used.", x = "{conditionMessage(error)}"), call)
  })
}

glm_mention_groups <- function(data, used) {
  groups <- setdiff(names(attr(data, "groups")), c(".rows", used))
  if (inherits(data, "grouped_df") && length(groups) > 0) {
    raise_warning("groups", c(
      "The groups of {.arg data}, by {.field {groups}}, are pooled.",
      i = "To adjust for them, name them in {.arg strata}."
    ))
  }
}
