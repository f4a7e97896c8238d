# The model of a test as a formula, and a changed formula as a new test of the same table.

# The test's fit, if it is that of a table under a model of terms.
terms_fit <- function(test, call) {
  test <- check_format_version(test, call)
  fit <- test$fit
  if (!inherits(fit, "fitted_table") || !is.null(fit$design)) {
    raise_error("model", c(
      "Only a table's model that is a formula, or a list of margins, has terms.",
      i = "To compare two models, test the smaller with the larger as {.arg against}."
    ), call)
  }
  # Results before format 3 do not say which cells were ruled out or bounded.
  if (is.null(fit$given) && (any(fit$fitted == 0) || terms_is_restricted(test))) {
    raise_error("format", c(
      "This test was saved without its structural zeros, bounds and distribution.",
      i = "Run {.fn fiber_test} again."
    ), call)
  }
  fit
}

# Whether the table is not plainly Poisson. Results before format 3 say so only in their notes.
terms_is_restricted <- function(test) {
  isTRUE(test$fit$is_uniform) || any(grepl("bounds restrict|uniform", c(test$notes, test$method)))
}

# A variable's scores, if every term that scores it gives it the same.
terms_scores <- function(fit, variable) {
  scores <- unique(unlist(recursive = FALSE, lapply(fit$scored, function(term) {
    lapply(unname(term$scores[term$linear == variable]), terms_plain_scores)
  })))
  if (length(scores) == 1) scores[[1]]
}

terms_plain_scores <- function(scores) {
  as.vector(scores / (attr(scores, "unit") %||% 1))
}

# linear(x) stands for the scores that x has in the model.
terms_formula <- function(fit) {
  join <- function(parts, operator) Reduce(function(a, b) call(operator, a, b), parts)
  margins <- lapply(fit$margins, function(margin) join(rlang::syms(margin), "*") %||% 1)
  scored <- lapply(fit$scored, function(term) {
    linear <- Map(function(variable, scores) {
      explicit <- if (is.null(terms_scores(fit, variable))) list(terms_plain_scores(scores))
      rlang::call2("linear", as.name(variable), !!!explicit)
    }, term$linear, term$scores)
    join(c(rlang::syms(term$factors), linear), ":")
  })
  rlang::new_formula(NULL, join(c(margins, scored), "+"), baseenv())
}

# The scores in `change` are evaluated where it was written.
terms_update <- function(model, change) {
  changed <- stats::update.formula(model, rlang::new_formula(NULL, rlang::f_rhs(change)))
  rlang::new_formula(NULL, rlang::f_rhs(changed), rlang::f_env(change))
}

# The table model of `formula`. A variable that has lost its last term stays in the table, and its
# levels are then equally likely.
terms_model <- function(fit, formula, call) {
  variables <- names(fit$levels)
  model <- table_model(formula, variables, FALSE, "model", call)
  model$variables[variables] <- rlang::syms(variables)
  model$terms <- lapply(model$terms, function(term) {
    term$scores[] <- Map(function(given, variable) {
      kept <- terms_scores(fit, variable)
      given %||% if (!is.null(kept)) rlang::new_quosure(kept, baseenv())
    }, term$scores, names(term$scores))
    term
  })
  model
}

terms_test <- function(fit, model, options) {
  as_table <- function(cells) array(cells, lengths(fit$levels, FALSE), fit$levels)
  zeros <- fit$given$structural_zeros
  kept <- list(
    structural_zeros = if (!is.null(zeros)) as_table(seq_along(fit$observed) %in% zeros),
    upper = if (!is.null(fit$given$upper)) as_table(fit$given$upper),
    distribution = if (isTRUE(fit$is_uniform)) "uniform" else "hypergeometric"
  )
  run <- function(...) fiber_test(as_table(fit$observed), model, ...)
  do.call(run, c(options, kept[!names(kept) %in% names(options)]), quote = TRUE)
}

# The labels of the terms in `scope`.
terms_scope <- function(scope, model, call) {
  if (is.character(scope) && length(scope) > 0) {
    scope <- glm_evaluate(stats::reformulate(scope), call)
  }
  if (!rlang::is_formula(scope)) {
    stop_argument(scope, "a formula, or the names of terms", "scope", call)
  }
  glm_evaluate(labels(stats::terms(terms_update(model, scope))), call)
}

# The parts of each term, in an order that does not depend on how it was written.
terms_parts <- function(labels) {
  lapply(labels, function(label) {
    sort(rownames(attr(stats::terms(stats::reformulate(label)), "factors")))
  })
}

terms_keys <- function(labels) {
  vapply(terms_parts(labels), paste, "", collapse = ":")
}

# The terms whose variables are not among those of a larger term.
terms_outer <- function(model) {
  labels <- labels(stats::terms(model))
  variables <- lapply(labels, function(label) all.vars(str2lang(label)))
  is_inner <- function(own) {
    any(vapply(variables, function(other) length(other) > length(own) && all(own %in% other), NA))
  }
  labels[!vapply(variables, is_inner, NA)]
}

# Every term of at most one more variable than the model's largest margin.
terms_next <- function(fit) {
  variables <- vapply(rlang::syms(names(fit$levels)), deparse1, "", backtick = TRUE)
  order <- max(lengths(fit$margins)) + 1
  all <- paste0("(", paste(variables, collapse = " + "), ")", if (order > 1) paste0("^", order))
  labels(stats::terms(stats::reformulate(all)))
}
