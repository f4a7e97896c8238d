# Formulas and lists of margins, as table models of the kind "terms". Such a model has
#   variables   a named list of the expressions that give its variables
#   terms       for each term, `factors` (names) and `scores` (a named list of quosures or NULLs)
#   counts      the name on a formula's left side, or NULL

# `variables` are the names of the data's dimensions or columns.
table_model <- function(model, variables, is_frame, arg, call) {
  if (inherits(model, "table_model")) {
    return(check_format_version(model, call))
  }
  if (inherits(model, "formula")) {
    return(table_formula_model(model, variables, arg, call))
  }
  if (is.list(model) && !is.object(model)) {
    return(table_margins_model(model, variables, is_frame, arg, call))
  }
  raise_error("argument", c(
    "{.arg {arg}} must be a formula, a list of margins or a model for tables, not
     {.obj_type_friendly {model}}.",
    i = if (is.matrix(model)) "Wrap a design matrix in {.fn model_design}.",
    i = if (is.function(model)) "Call the function, as in {.code model_symmetry()}."
  ), call)
}

table_margins_model <- function(margins, variables, is_frame, arg, call) {
  margins <- lapply(margins, function(margin) {
    if (is.numeric(margin) && is_frame) {
      raise_error("model", c(
        "The margins of a data frame must be given by the names of its columns.",
        i = "If {.arg x} is itself a table of counts, convert it with {.fn as.matrix}."
      ), call)
    }
    if (is.numeric(margin) && all(margin %in% seq_along(variables), length(margin) > 0)) {
      return(unique(variables[margin]))
    }
    if (!is.character(margin) || length(margin) == 0) {
      raise_error("model", "Each margin in {.arg {arg}} must hold names of variables, or numbers
                            from 1 to {length(variables)}.", call)
    }
    check_known_nodes(margin, variables, arg, call)
    unique(margin)
  })
  text <- paste0("[", vapply(margins, toString, ""), "]", collapse = " ")
  new_table_model(
    "terms", paste("the log-linear model", text),
    variables = sapply(as.character(unique(unlist(margins))), as.name, simplify = FALSE),
    terms = lapply(margins, function(margin) list(factors = margin, scores = list()))
  )
}

table_formula_model <- function(formula, variables, arg, call) {
  left <- rlang::f_lhs(formula)
  if (!is.null(left) && !is.symbol(left)) {
    raise_error("model", "The left side of {.arg {arg}} must name a column of counts.", call)
  }
  counts <- if (!is.null(left)) as.character(left)
  right <- rlang::new_formula(NULL, rlang::f_rhs(formula))
  variables <- setdiff(variables[!is.na(variables) & nzchar(variables)], counts)
  parsed <- stats::terms(right, data = list2DF(lapply(rlang::set_names(variables), length)))
  if (!is.null(attr(parsed, "offset"))) {
    raise_error("model", c(
      "{.arg {arg}} cannot have an offset.",
      i = "Give the cells {.arg weights} in {.fn model_design}."
    ), call)
  }
  atoms <- lapply(as.list(attr(parsed, "variables"))[-1], table_atom, formula, variables, arg, call)
  is_used <- logical(length(atoms))
  terms <- list()
  for (j in seq_along(attr(parsed, "term.labels"))) {
    is_member <- attr(parsed, "factors")[, j] > 0
    is_used <- is_used | is_member
    names <- vapply(atoms[is_member], `[[`, "", "name")
    is_linear <- vapply(atoms[is_member], `[[`, TRUE, "is_linear")
    scores <- stats::setNames(lapply(atoms[is_member], `[[`, "scores"), names)
    terms[[j]] <- list(factors = names[!is_linear], scores = scores[is_linear])
  }
  used <- lapply(atoms[is_used], `[[`, "variable")
  names(used) <- vapply(atoms[is_used], `[[`, "", "name")
  new_table_model(
    "terms", paste("the log-linear model ~", deparse1(parsed[[2]], backtick = TRUE)),
    variables = used[!duplicated(names(used))], terms = terms, counts = counts,
    env = rlang::f_env(formula)
  )
}

# One variable of a formula, bare or inside linear().
table_atom <- function(expression, formula, variables, arg, call) {
  table_check_special(expression, arg, call)
  is_linear <- rlang::is_call(expression, "linear")
  scores <- NULL
  if (is_linear) {
    if (!length(expression) %in% 2:3) {
      raise_error("model", "{.fn linear} takes a variable and, optionally, its scores.", call)
    }
    scores <- if (length(expression) == 3) {
      rlang::new_quosure(expression[[3]], rlang::f_env(formula) %||% baseenv())
    }
    expression <- expression[[2]]
  }
  name <- if (is.symbol(expression)) as.character(expression) else deparse1(expression)
  if (!any(c(name, all.vars(expression)) %in% variables)) {
    check_known_nodes(all.vars(expression), variables, arg, call)
  }
  list(name = name, variable = expression, is_linear = is_linear, scores = scores)
}

# Other packages give these a meaning in formulas. Here each would be taken for one more variable.
table_check_special <- function(expression, arg, call) {
  is_bar <- rlang::is_call(expression, "|") && rlang::is_call(expression[[2]], c("+", "*"))
  if (is_bar || rlang::is_call(expression, c("strata", "cluster"))) {
    raise_error("model", c(
      "{.code {deparse1(expression)}} has no meaning in {.arg {arg}}.",
      i = "To compare cases only within strata {.field s}, write {.code ~ a * s + b * s}."
    ), call)
  }
}

# The terms on the dimensions of `shape`: `margins`, the largest that have no scores, as vectors
# of dimensions; and `scored`, the others, with `factors`, `linear` (dimensions) and `scores`.
table_resolve_terms <- function(model, shape, arg, call) {
  variables <- names(shape$levels)
  check_known_nodes(names(model$variables), variables, arg, call)
  unused <- setdiff(variables, names(model$variables))
  # With no variables, as in `~ 1`, every cell is equally likely.
  if (length(unused) > 0 && length(model$variables) > 0) {
    raise_error("model", c(
      "{.arg {arg}} leaves out {.val {unused}}.",
      i = "{cli::qty(unused)}Add {?it/them} to the model, or sum over {?it/them} first with
           {.fn marginSums}."
    ), call)
  }
  terms <- lapply(model$terms, function(term) {
    linear <- match(names(term$scores), variables)
    # The product of a term's scores may not pass a million.
    digits <- if (sum(lengths(term$scores) > 0) > 1) 3 else 4
    scores <- Map(function(given, name) {
      given <- if (!is.null(given)) table_eval_scores(given, name, shape, call)
      table_whole_scores(table_scores(given, name, shape, call), name, digits)
    }, term$scores, variables[linear])
    list(factors = which(variables %in% term$factors), linear = linear, scores = scores)
  })
  is_scored <- vapply(terms, function(term) length(term$linear) > 0, TRUE)
  margins <- unique(lapply(terms[!is_scored], `[[`, "factors"))
  is_largest <- vapply(seq_along(margins), function(i) {
    !any(vapply(margins[-i], function(other) all(margins[[i]] %in% other), TRUE))
  }, TRUE)
  # With no margin, the empty one fixes the total.
  list(
    margins = if (length(margins)) margins[is_largest] else list(integer()),
    scored = terms[is_scored]
  )
}
