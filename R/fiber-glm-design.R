# A regression's response, design and offset, from its model frame.

glm_response <- function(y, name, family, call) {
  refuse <- function(cause) {
    raise_error("response", c(cause, i = if (family == "binomial") {
      "Use 0 and 1, a factor with two levels, or {.code cbind(events, others)}; for counts with no
       total, {.code family = poisson()}; for more categories, {.code family = \"adjacent\"} or
       {.code \"multinomial\"}."
    }), call, caller_env())
  }
  if (inherits(y, c("factor", "character")) && family == "binomial") {
    return(glm_factor_response(as.factor(y), name, refuse))
  }
  if (!glm_is_counts(y, 1 + (family == "binomial"))) {
    refuse("The response {.field {name}} must be counts: whole numbers that are not negative.")
  }
  y <- round(as.matrix(y))
  if (family == "poisson") {
    return(list(events = c(y), trials = Inf, event = name))
  }
  if (ncol(y) == 1 && any(y > 1)) {
    refuse("The response {.field {name}} has values above 1.")
  }
  list(events = y[, 1], trials = if (ncol(y) == 1) 1 else rowSums(y), event = glm_event(name))
}

glm_event <- function(name) {
  if (startsWith(name, "cbind(")) deparse1(str2lang(name)[[2]]) else name
}

glm_factor_response <- function(y, name, refuse) {
  levels <- levels(if (nlevels(y) > 2) y[drop = TRUE] else y)
  if (length(levels) != 2) {
    refuse("The response {.field {name}} has {length(levels)} level{?s}, not two.")
  }
  list(events = +(as.character(y) %in% levels[2]), trials = 1, event = paste(name, "=", levels[2]))
}

glm_is_counts <- function(y, max_columns) {
  (is.numeric(y) || is.logical(y)) && !inherits(y, "Surv") && NCOL(y) <= max_columns &&
    all(is.finite(y) & y >= 0 & abs(y - round(y)) < 1e-7)
}

# The model `matrix` without its intercept, for the distinct rows of the frame; the `place` in it of
# each row; each column's `term`; and the factors that have `polynomial` contrasts.
glm_design <- function(frame, call) {
  terms <- attr(frame, "terms")
  is_covariate <- rowSums(attr(terms, "factors")) > 0
  frame[is_covariate] <- Map(glm_covariate, frame[is_covariate], names(frame)[is_covariate],
    MoreArgs = list(call = call)
  )
  keys <- lapply(frame[is_covariate], function(x) {
    lapply(asplit(as.matrix(unclass(x)), 2), function(values) match(values, unique(values)))
  })
  place <- glm_groups(unlist(keys, recursive = FALSE), nrow(frame))
  glm_check_size(max(place), glm_count_coefficients(frame), call)
  distinct <- frame[match(seq_len(max(place)), place), , drop = FALSE]
  design <- glm_evaluate(stats::model.matrix(terms, distinct), call)
  odd <- colnames(design)[colSums(!is.finite(design)) > 0]
  if (length(odd) > 0) {
    raise_error("missing", "{.field {odd}} {?has/have} infinite or undefined values.", call)
  }
  twice <- unique(colnames(design)[duplicated(colnames(design))])
  if (length(twice) > 0) {
    raise_error("names", "Two coefficients are named {.val {twice}}. Rename a column.", call)
  }
  is_polynomial <- vapply(attr(design, "contrasts"), identical, NA, "contr.poly")
  list(
    matrix = design[, -1, drop = FALSE], place = place,
    term = labels(terms)[attr(design, "assign")], polynomial = names(which(is_polynomial))
  )
}

# Text becomes a factor, and a factor loses the levels that do not occur.
glm_covariate <- function(x, name, call) {
  x <- if (is.character(x)) factor(x) else x
  if (!is.factor(x)) {
    return(x)
  }
  is_used <- tabulate(x, nlevels(x)) > 0
  if (sum(is_used) < 2) {
    raise_error("aliased", "{.field {name}} has only one level.", call)
  }
  if (all(is_used)) x else x[drop = TRUE]
}

# The columns that the model matrix would have. A factor has one for each contrast in a term where
# its code is 1, and one for each level where it is 2.
glm_count_coefficients <- function(frame) {
  codes <- attr(attr(frame, "terms"), "factors")
  levels <- vapply(frame, function(x) if (is.logical(x)) 2 else nlevels(x), 1)
  widths <- ifelse(levels > 0, levels, vapply(frame, NCOL, 1)) - (levels > 0) * (codes == 1)
  sum(apply(replace(widths, codes == 0, 1), 2, prod))
}

# A Poisson row with no time at risk and no event says nothing.
glm_offset <- function(offset, response, family, call) {
  if (is.null(offset)) {
    return(numeric(NROW(response$events)))
  }
  if (family %in% glm_category_families) {
    raise_error("offset", "The family {.val {family}} takes no offset.", call)
  }
  offset <- as.vector(offset)
  used <- offset[!(offset %in% -Inf & response$events == 0 & family == "poisson")]
  if (length(used) == 0 || !all(is.finite(used)) || diff(range(used)) > 700) {
    raise_error("offset", c(
      "The offset must be finite, and span at most 700.",
      i = "It is on the log scale, as in {.code offset(log(time))}."
    ), call)
  }
  offset - max(used)
}
