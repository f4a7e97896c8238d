# A regression's table of coefficients, by whichever method suits each, and its warnings.

glm_coefficients <- function(model, chosen, control) {
  grid <- glm_grid(model$patterns)
  find <- function(name) glm_coefficient(glm_fiber(grid, name), control)
  found <- coefficient_map(chosen, find, coefficient_unfinished, control$call)
  rows <- fiber_bind(Map(coefficient_row, chosen, found, grid$unit[chosen]))
  coefficient_warn(chosen, found)
  empty <- chosen[is.na(rows$estimate) & rows$converged]
  glm_warn_no_information(rlang::set_names(as.list(empty), empty), model, grid, control)
  rows
}

glm_coefficient <- function(fiber, control) {
  glm_choose_method(control,
    exact = function() glm_exact_coefficient(fiber, control),
    walk = function(has_fallback) glm_walk_coefficient(fiber, control, has_fallback),
    approximate = function() {
      coefficient_found(glm_saddlepoint(fiber, control), "saddlepoint", control)
    }
  )
}

# What was found by the method that `control` asks for. The three functions return a list with
# `values`, which are NA if there is no information; the first two return NULL if they cost too
# much. "auto" prefers them in their order, and passes over an answer that says nothing or cannot
# be trusted if the next is better.
glm_choose_method <- function(control, exact, walk, approximate) {
  if (control$method != "auto") {
    return(switch(control$method,
      recursion = exact(), walk = walk(FALSE), saddlepoint = approximate()
    ))
  }
  is_good <- function(found) !is.null(found) && !anyNA(found$values) && is.null(found$trouble)
  found <- exact()
  if (is_good(found)) {
    return(found)
  }
  fallback <- approximate()
  found <- found %||% until_time_limit(walk(is_good(fallback)))
  if (is_good(found) || !is_good(fallback)) found else fallback
}

# `empty` has the names of coefficients, for each result that is NA.
glm_warn_no_information <- function(empty, model, grid, control) {
  causes <- vapply(empty, glm_no_information_cause, "", model, grid, control)
  for (cause in unique(causes)) {
    raise_warning("no_information", c(
      "The data hold no information on {.field {names(empty)[causes == cause]}}.",
      i = "{cause}"
    ))
  }
}

glm_no_information_cause <- function(names, model, grid, control) {
  fiber <- glm_fiber(grid, names)
  others <- colnames(fiber$nuisance)
  term <- model$term[match(others, colnames(model$patterns$design))]
  # The columns that belong to no term are the intercepts of an outcome's categories.
  is_settled_by <- function(terms) {
    fiber$nuisance <- fiber$nuisance[, is.na(term) | term %in% terms, drop = FALSE]
    ncol(glm_free_part(fiber)$targets) == 0
  }
  terms <- unique(term[!is.na(term)])
  if (is_settled_by(NULL)) {
    return(if (is.null(model$strata)) {
      "The response does not vary."
    } else {
      "In each stratum, either the response or that covariate does not vary."
    })
  }
  if (is_settled_by(terms)) {
    alone <- Filter(is_settled_by, terms)
    terms <- if (length(alone) > 0) alone[1] else terms
    return(cli::pluralize(
      "The term{?s} {terms} separate{?s/} the response, which leaves nothing for another term to ",
      "explain. Adjusting for {?it/them} is not possible with these data."
    ))
  }
  if (glm_is_separated(fiber)) {
    return("The terms together separate the response. Adjust for fewer terms, or for grouped ones.")
  }
  if (control$method == "saddlepoint") {
    return("There are too few observations for each coefficient to approximate their distribution.")
  }
  "The sums of the other terms determine this one's. Adjust for fewer terms, or for grouped ones."
}
