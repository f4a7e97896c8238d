# Signs that data were entered or read wrongly. Nothing here changes a value.

# A file read with the wrong separator has all its fields in one column.
check_separator <- function(columns, call) {
  name <- names(columns)[1]
  values <- valid_text(as.character(utils::head(columns[[1]], 100)))
  values <- values[!is.na(values) & nzchar(values)]
  separators <- c(";", "\t", "|", ",")
  # read.csv() turns the separators in a name into dots.
  found <- Filter(function(separator) {
    grepl(paste0("[.", separator, "]"), name) && all(grepl(separator, values, fixed = TRUE))
  }, separators)
  if (length(found) > 0 && length(values) > 0 && length(columns) == 1) {
    raise_error("separator", c(
      "{.field {name}} holds several fields at once, such as {.val {values[1]}}.",
      i = "If it was read from a file, read it again with the separator {.val {found[1]}}."
    ), call)
  }
}

warn_of_identifiers <- function(columns, n_observations) {
  is_identifier <- mapply(function(x, name) {
    if (is.factor(x)) {
      return(sum(levels_in_use(x)) > max(10, n_observations / 2))
    }
    is_row_number <- x[1] %in% 0:1 && isTRUE(x[2] == x[1] + 1 && all(diff(x) == 1))
    is_named_so <- grepl("(^|[._ ])(id|Id|ID)$|[a-z](Id|ID)$", name)
    length(x) > 10 && (is_row_number || (is_named_so && !anyDuplicated(x)))
  }, columns, names(columns))
  if (any(is_identifier)) {
    raise_warning("identifier", c(
      "{.field {names(columns)[is_identifier]}} look{?s/} like {?an identifier/identifiers}: most
       rows have a value of their own.",
      i = "Remove a column that only labels the rows. Name one that groups them in {.arg cluster},
           and one that orders them in {.arg time}."
    ))
  }
}
