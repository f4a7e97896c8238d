# The rows of a regression's data frame that are used, as a model frame.

# The model `frame`, each row's `stratum`, and each row's frequency in `counts`.
glm_rows <- function(columns, n_rows, terms, strata, counts, na, call) {
  used <- intersect(c(all.vars(terms), strata), names(columns))
  check_column_names(names(columns)[names(columns) %in% used], call)
  frequencies <- row_frequencies(columns, counts, n_rows, call)
  kept <- which(frequencies > 0)
  data <- lapply(glm_columns(columns[used], n_rows, strata, call), `[`, kept)
  is_complete <- glm_complete_rows(data, length(kept), terms, strata, na, call)
  if (!any(is_complete)) {
    raise_error("data", "No row of {.arg data} is left.", call)
  }
  data <- list2DF(lapply(data, `[`, is_complete), sum(is_complete))
  frame <- glm_evaluate(stats::model.frame(terms, data, na.action = stats::na.pass), call)
  if (nrow(frame) != nrow(data)) {
    raise_error("formula", "The formula's variables must have a value for each row of {.arg data}.",
      call
    )
  }
  check_column_kinds(Filter(glm_is_time, as.list(frame)), call)
  list(
    frame = frame, stratum = glm_groups(data[strata], nrow(data)),
    counts = as.double(frequencies[kept][is_complete])
  )
}

glm_is_time <- function(x) {
  inherits(x, c("Date", "POSIXt", "difftime"))
}

# Times are left as they are: they can be strata, and the formula can convert them.
glm_columns <- function(columns, n_rows, strata, call) {
  is_time <- vapply(columns, glm_is_time, NA)
  plain <- plain_columns(columns[!is_time], n_rows, call)
  columns[!is_time] <- Map(function(x, original, name) {
    x <- if (name %in% strata) clean_labels(x, name) else clean_text(x, name, call)
    glm_column(x, original)
  }, plain, columns[!is_time], names(plain))
  lapply(columns, function(x) if (inherits(x, "POSIXlt")) as.POSIXct(x) else x)
}

# Text becomes a factor, and blank text is missing. A factor keeps its contrasts, and a level NA
# that addNA() gave it.
glm_column <- function(x, original) {
  if (!is.character(x) && !is.factor(x)) {
    return(x)
  }
  levels <- if (is.factor(x)) levels(x) else sort(unique(valid_text(x)))
  levels <- unique(valid_text(levels[is.na(levels) | !is_blank_text(levels)]))
  codes <- replace(match(valid_text(as.character(x)), levels), is.na(x), NA)
  structure(codes,
    levels = levels, class = c(if (is.ordered(x)) "ordered", "factor"),
    contrasts = if (nlevels(original) == length(levels)) attr(original, "contrasts")
  )
}

# Whether each row has every value. If not, it is an error unless `na` is "drop".
glm_complete_rows <- function(data, n_rows, terms, strata, na, call) {
  variables <- as.list(attr(terms, "variables"))[-1]
  is_missing <- c(
    lapply(data[strata], is.na),
    rlang::set_names(
      lapply(variables, glm_is_missing, data, n_rows, environment(terms)),
      vapply(variables, deparse1, "")
    )
  )
  is_incomplete <- Reduce(`|`, is_missing, logical(n_rows))
  if (any(is_incomplete)) {
    text <- "{sum(is_incomplete)} row{?s} with missing values in
             {.field {names(Filter(any, is_missing))}}."
    if (na == "fail") {
      advice <- "Pass {.code na = \"drop\"} to leave them out."
      raise_error("missing", c(paste("{.arg data} has", text), i = advice), call)
    }
    raise_message("dropped_rows", paste("Dropped", text))
  }
  !is_incomplete
}

# The rows in which one variable of the formula is missing. It can fill in its columns' missing
# values, as addNA(x) does, or make its own, as cut() does. If it cannot be computed with missing
# values, as poly(x) and x - mean(x) cannot, it is missing where its columns are.
glm_is_missing <- function(variable, data, n_rows, env) {
  columns <- data[intersect(all.vars(variable), names(data))]
  is_given_missing <- Reduce(`|`, lapply(columns, is.na), logical(n_rows))
  # The model frame repeats any error or warning that matters.
  value <- tryCatch(suppressWarnings(eval(variable, data, env)), error = function(error) NULL)
  if (!is.atomic(value) || NROW(value) != n_rows) {
    return(is_given_missing)
  }
  # NaN, as from the log of a negative number, is an error of its own.
  is_missing <- rowSums(as.matrix(is.na(value) & (is_given_missing | !is.nan(value)))) > 0
  if (all(is_missing) && any(is_given_missing)) is_given_missing else is_missing
}
