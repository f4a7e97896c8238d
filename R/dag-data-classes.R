# The classes of column that are understood. Nothing else reads a classed column's storage.

# Classes that only decorate their values, and those that plain_column() decodes.
known_column_classes <- c(
  "numeric", "double", "integer", "character", "logical", "matrix", "array", "table", "AsIs",
  "factor", "ordered", "units", "ts", "glue", "noquote", "labelled", "integer64", "haven_labelled",
  "haven_labelled_spss", "vctrs_vctr"
)

# The columns as factors and bare vectors of `n_rows` values.
plain_columns <- function(columns, n_rows, call) {
  check_column_kinds(columns, call, n_rows)
  for (name in names(columns)[vapply(columns, is.object, logical(1))]) {
    warn_of_unknown_class(name, columns[[name]])
    check_value_labels(name, columns[[name]], call)
  }
  lapply(columns, plain_column)
}

check_column_kinds <- function(columns, call, n_rows = NULL) {
  is_usable <- vapply(columns, function(x) is_usable_column(x, n_rows %||% NROW(x)), logical(1))
  if (!all(is_usable)) {
    x <- columns[[which.min(is_usable)]]
    raise_error("column", c(
      "{.field {names(which(!is_usable))}} cannot be used as {?a variable/variables}.",
      x = "{.field {names(which.min(is_usable))}} is {.obj_type_friendly {x}}.",
      i = if (inherits(x, "Surv")) {
        "Only {.fn dag_posterior}, its predictions and {.fn dag_check} take a censored time."
      } else {
        "A variable has one number or category in each row. Remove such a column, or convert it with
         {.fn as.numeric} or {.fn factor}."
      }
    ), call)
  }
}

# A class can change what length() says, so the storage is counted.
is_usable_column <- function(x, n_rows) {
  stored <- typeof(x) %in% c("double", "integer", "character", "logical")
  if (!stored || length(unclass(x)) != n_rows || prod(attr(x, "dim")[-1]) != 1) {
    return(FALSE)
  }
  if (is.factor(x)) {
    return(is.character(levels(x)) && sum(tabulate(x, nlevels(x)), is.na(unclass(x))) == n_rows)
  }
  if (inherits(x, "integer64")) {
    return(requireNamespace("bit64", quietly = TRUE))
  }
  !is.numeric(unclass(x)) || is_stored_number(x)
}

# Dates and durations say that they are not numbers, and packed classes convert to other values.
is_stored_number <- function(x) {
  is.numeric(x) && (all(class(x) %in% known_column_classes) || identical(
    tryCatch(as.double(x), error = function(error) NULL), as.double(unclass(x))
  ))
}

plain_column <- function(x) {
  if (is.factor(x)) {
    kept <- list(levels = levels(x), class = c(if (is.ordered(x)) "ordered", "factor"))
    if (!identical(attributes(x), kept)) attributes(x) <- kept
    x
  } else if (inherits(x, "haven_labelled")) {
    decode_labelled(x)
  } else if (inherits(x, "integer64")) {
    decode_integer64(x)
  } else {
    as.vector(unclass(x))
  }
}

# Doubles would merge integers past 2^53, which are identifiers or codes rather than amounts.
decode_integer64 <- function(x) {
  text <- bit64::as.character.integer64(x)
  values <- as.double(text)
  if (any(abs(values) >= 2^53, na.rm = TRUE)) text else values
}

# A factor if any value that is not missing has a label, and otherwise the values.
decode_labelled <- function(x) {
  values <- without_missing_codes(as.vector(unclass(x)), x)
  labels <- value_labels(x)
  if (length(labels) == 0) {
    return(values)
  }
  levels <- sort(unique(c(values, unname(labels))), method = "radix")
  text <- as.character(levels)
  text[levels %in% labels] <- names(labels)[match(levels[levels %in% labels], labels)]
  new_factor(match(values, levels), make.unique(valid_text(text)))
}

value_labels <- function(x) {
  labels <- attr(x, "labels", exact = TRUE)
  labels[!is.na(without_missing_codes(labels, x))]
}

# SPSS declares some codes of `column` to be missing.
without_missing_codes <- function(values, column) {
  blanks <- if (is.character(values)) "" else c(Inf, -Inf)
  is_missing <- values %in% c(attr(column, "na_values"), blanks)
  range <- attr(column, "na_range")
  if (!is.null(range)) {
    is_missing <- is_missing | (values >= range[1] & values <= range[2])
  }
  replace(values, which(is_missing), NA)
}

warn_of_unknown_class <- function(name, x) {
  unknown <- setdiff(class(x), known_column_classes)
  if (length(unknown) > 0 && is.numeric(x)) {
    raise_warning("column_class", c(
      "{.field {name}} has the unknown class {.cls {unknown}}, and is taken as plain numbers.",
      i = "Convert it with {.fn as.numeric} or {.fn factor} to say what it holds."
    ))
  }
}

# Surveys label the codes for "refused" on an age or an income, and leave the amounts bare.
check_value_labels <- function(name, x, call) {
  labels <- if (inherits(x, "haven_labelled") && is.numeric(x)) value_labels(x)
  if (length(labels) == 0) {
    return(invisible())
  }
  bare <- setdiff(without_missing_codes(as.vector(unclass(x)), x), c(labels, NA))
  if (length(bare) > max(max_number_labels, length(labels))) {
    raise_error("value_labels", c(
      "{.field {name}} has labels for {.val {names(labels)}}, but none for {length(bare)} other
       values.",
      i = "If it is a number, replace any codes for missing values with {.code NA}, and call
           {.fn haven::zap_labels}.",
      i = "If it is categorical, call {.fn haven::as_factor}."
    ), call)
  }
}
