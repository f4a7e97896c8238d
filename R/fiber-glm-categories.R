# Outcomes with more than two categories. Their logit models are log-linear, so each becomes a
# Poisson regression with a pattern for each category, and with a stratum that fixes the number of
# trials of each pattern of covariates.

glm_category_families <- c("adjacent", "multinomial")

# As glm_response(), with a column of `events` for each category that occurs, and their `labels`.
# Their `scores` count the steps between them, over any category that does not occur.
glm_category_response <- function(y, name, family, call) {
  refuse <- function(...) raise_error("response", c(...), call, caller_env())
  if (is.matrix(y) && glm_is_counts(y, Inf)) {
    labels <- make.unique(rlang::names2(y[1, ]))
    labels <- ifelse(nzchar(rlang::names2(y[1, ])), labels, seq_len(ncol(y)))
    scores <- which(colSums(y) > 0)
    found <- list(events = round(y[, scores, drop = FALSE]), labels = labels[scores])
  } else {
    y <- glm_categories(y, name, family, refuse)
    scores <- sort(unique(as.numeric(y)))
    glm_check_size(0, length(scores) - 1, call)
    found <- list(
      events = outer(as.numeric(y), scores, `==`),
      labels = if (is.factor(y)) levels(y)[scores] else as.character(scores)
    )
  }
  if (length(scores) < 2) {
    refuse("The response {.field {name}} has only one category.")
  }
  c(found, list(scores = scores - scores[1], trials = rowSums(found$events), event = name))
}

# A factor, or whole numbers.
glm_categories <- function(y, name, family, refuse) {
  y <- if (is.character(y)) factor(y) else y
  if (!is.factor(y) && !glm_is_whole_vector(y)) {
    refuse("The response {.field {name}} must be a factor, whole numbers, or a matrix with a column
            of counts for each category.")
  }
  if (family == "adjacent" && is.factor(y) && !glm_has_order(y)) {
    refuse(
      "The categories of {.field {name}} have no order but the alphabet's: {.val {levels(y)}}.",
      i = "Give their order with {.code ordered(x, levels = ...)}."
    )
  }
  y
}

glm_is_whole_vector <- function(y) {
  (is.numeric(y) || is.logical(y)) && NCOL(y) == 1 && all(is.finite(y) & y == round(y))
}

# Whether the order of a factor's levels was chosen, or is that of the numbers that label them.
glm_has_order <- function(y) {
  numbers <- suppressWarnings(as.numeric(levels(y)))
  is_alphabetical <- !is.unsorted(levels(y)) || !is.unsorted(order(levels(y), method = "radix"))
  !anyNA(levels(y)) &&
    (is.ordered(y) || nlevels(y) <= 2 || !is_alphabetical || isFALSE(is.unsorted(numbers)))
}

# The `model` with its `patterns` and `term` for the Poisson regression. The patterns gain
# `intercepts`, the columns that fix each category's total in each of the user's strata.
glm_expand_categories <- function(model, response, call) {
  patterns <- model$patterns
  size <- length(response$labels)
  others <- diag(size)[, -1, drop = FALSE]
  contrasts <- if (model$family == "adjacent") cbind(response$scores) else others
  stratum <- match(patterns$stratum, unique(patterns$stratum))
  width <- ncol(contrasts) * ncol(patterns$design) + (size - 1) * max(stratum)
  glm_check_size(size * length(stratum), width, call)
  design <- kronecker(contrasts, patterns$design)
  colnames(design) <- if (model$family == "adjacent") {
    colnames(patterns$design)
  } else {
    paste0(rep(response$labels[-1], each = ncol(patterns$design)), ":", colnames(patterns$design))
  }
  intercepts <- kronecker(others, diag(max(stratum))[stratum, , drop = FALSE])
  colnames(intercepts) <- paste("(Intercept)", seq_len(ncol(intercepts)))
  model$patterns <- list(
    stratum = rep(seq_along(stratum), size), events = c(patterns$events),
    trials = rep(Inf, nrow(design)), offset = numeric(nrow(design)), design = design,
    intercepts = intercepts
  )
  model$term <- rep(model$term, ncol(contrasts))
  c(replace(model, "n_events", NA_real_), list(categories = response$labels))
}
