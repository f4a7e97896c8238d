# Whether the rows of a data frame are cases or frequencies. Every reader of frames asks here.

# As dplyr, data.table, plyr and as.data.frame() name a column of frequencies.
is_count_name <- function(names) {
  tolower(names) %in% c("n", "nn", "count", "counts", "freq", "frequency", "frequencies")
}

# The name of the column that holds each row's frequency, or NULL if each row is one case.
#   columns  all the columns of the frame, as a named list
#   counts   the user's argument: a name, FALSE for none, or NULL to decide from the columns
#   named    the columns to which the call gives another role by name; a formula's dot names none
find_counts <- function(columns, counts, named, call) {
  if (isFALSE(counts)) {
    return(NULL)
  }
  if (!is.null(counts)) {
    if (!rlang::is_string(counts)) {
      stop_argument(counts, "the name of a column, or `FALSE`", "counts", call)
    }
    check_known_nodes(counts, names(columns), "counts", call)
    return(counts)
  }
  at <- which(is_count_name(names(columns)) & !names(columns) %in% named)
  check_counts_not_text(columns[at], call)
  at <- at[vapply(at, function(j) could_be_counts(columns[[j]], names(columns)[j]), TRUE)]
  if (length(at) == 0) {
    return(NULL)
  }
  name <- names(columns)[at[1]]
  kind <- kind_of_rows(columns[-at], columns[[at[1]]], name, named)
  if (kind == "cases") {
    return(NULL)
  }
  if (kind == "doubtful" || length(at) > 1) {
    raise_error("counts", c(
      "{.field {name}} may hold the frequency of each row.",
      i = "If it does, pass {.code counts = \"{name}\"}.",
      i = "If each row is one case, pass {.code counts = FALSE}."
    ), call)
  }
  raise_message("counts", c(
    "Taking {.field {name}} for the frequency of each row.",
    i = "If each row is one case, pass {.code counts = FALSE}."
  ))
  name
}

# One unreadable cell turns a column of counts into text. A factor of plain numbers is deliberate.
check_counts_not_text <- function(columns, call) {
  for (name in names(Filter(function(x) is.character(x) || is.factor(x), columns))) {
    labels <- labels_in_use(columns[[name]])
    odd <- labels[is.na(suppressWarnings(as.numeric(labels)))]
    is_deliberate <- is.factor(columns[[name]]) && length(odd) == 0
    if (length(odd) < length(labels) && mean(columns[[name]] %in% odd) < 0.5 && !is_deliberate) {
      raise_error("counts", c(
        "{.field {name}} looks like counts that were read as text.",
        x = if (length(odd) > 0) "R does not read {.val {odd[1]}} as a number.",
        i = "Convert it to numbers, or pass {.code counts = FALSE} if it holds no frequencies."
      ), call)
    }
  }
}

# R's own `Freq` always could, so that proportions in it are refused rather than ignored.
could_be_counts <- function(x, name) {
  if (!is.numeric(x) || !is_usable_column(x, NROW(x))) {
    return(FALSE)
  }
  x <- counts_as_numbers(x, NULL)
  name == "Freq" || (!all(is.na(x)) && all(x >= 0 & x == round(x), na.rm = TRUE))
}

# "frequencies", "cases" or "doubtful". A frequency table crosses its `others` columns: their values
# recur, and their combinations do not. Cases have a column of measurements or identifiers, and
# share their combinations of the rest.
kind_of_rows <- function(others, frequencies, name, named) {
  others <- Filter(function(x) is.atomic(x) && length(unclass(x)) == length(frequencies), others)
  others <- Filter(function(x) !all(is_blank_value(x, seq_along(frequencies))), others)
  codes <- lapply(others, function(x) value_codes(x)[!is.na(frequencies)])
  if (length(codes) == 0) {
    return("doubtful")
  }
  n_rows <- length(codes[[1]])
  has_repeated_rows <- function(codes) anyDuplicated(row_codes(codes, n_rows)) > 0
  n_values <- vapply(codes, function(x) length(unique(x)), 1L)
  is_number <- vapply(others, is.numeric, TRUE)
  most <- ifelse(is_number, n_rows / 2, n_rows - (length(codes) > 1))
  is_fractional <- vapply(others, function(x) is.numeric(x) && has_fractions(unclass(x)), TRUE)
  is_crossed <- n_values <= most & !(is_fractional & n_values > max_number_labels)
  if (!all(is_crossed)) {
    is_shared <- name != "Freq" && has_repeated_rows(codes[is_crossed | names(codes) %in% named])
    return(if (is_shared) "cases" else "doubtful")
  }
  # A number that no row needs to be told from the others is an outcome, such as a count of events.
  is_needed <- function(j) n_values[j] == 1 || has_repeated_rows(codes[-j])
  is_plain <- !has_repeated_rows(codes) && all(vapply(which(is_number), is_needed, TRUE))
  if (is_plain || name == "Freq") "frequencies" else "doubtful"
}

value_codes <- function(x) {
  x <- if (is_usable_column(x, NROW(x))) plain_column(x) else as.vector(unclass(x))
  match(x, unique(x))
}

# Numbers the distinct rows of `codes`, a list of columns from value_codes().
row_codes <- function(codes, n_rows) {
  Reduce(function(rows, x) value_codes(as.double(rows) * max(x, 0) + x), codes, rep(1L, n_rows))
}

# The columns in which mice, SAS, SPSS and Stata number the copies of stacked imputations.
imputation_columns <- c(".imp", "_Imputation_", "X_Imputation_", "Imputation_", "_mi_m", "X_mi_m")

# Stops if the frame stacks imputations by a column that the call has not `named`.
check_not_stacked <- function(columns, named, call) {
  found <- setdiff(intersect(names(columns), imputation_columns), named)
  if (length(found) > 0 && length(unique(columns[[found[1]]])) > 1) {
    raise_error("imputations", c(
      "The rows are several imputed data sets, numbered by {.field {found[1]}}, so each case would
       count several times.",
      i = "Analyse one data set at a time. {.fn dag_posterior} pools them, and {.fn fiber_test_by}
           tests each."
    ), call)
  }
}
