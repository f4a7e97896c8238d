# Signs that the rows of `data` are not observations. Nothing here changes a value.
check_rows_are_cases <- function(data, columns, call) {
  check_not_stacked(columns, NULL, call)
  check_not_square_summary(columns, own_row_names(data), call)
  check_not_bare_table(data, call)
}

# NULL for the numbers that a data frame gets by default.
own_row_names <- function(x) {
  if (!is.data.frame(x) || .row_names_info(x) > 0) rownames(x)
}

check_not_square_summary <- function(columns, row_names, call) {
  # read.csv() leaves a matrix's row names in the first column.
  if (is.character(columns[[1]]) || is.factor(columns[[1]])) {
    columns <- columns[-1]
  }
  size <- length(columns)
  is_side <- function(x) is.numeric(x) && length(unclass(x)) == size
  if (size < 2 || !all(vapply(columns, is_side, logical(1)))) {
    return(invisible())
  }
  x <- vapply(columns, function(x) as.double(unclass(x)), numeric(size), USE.NAMES = FALSE)
  is_named_alike <- setequal(row_names, names(columns))
  is_mirrored <- is.na(x) | is.na(t(x)) | abs(x - t(x)) <= 1e-6 * abs(x)
  if (is_named_alike || isTRUE(all(is_mirrored))) {
    raise_error("square", c(
      "{.arg data} is a correlation, covariance or adjacency matrix, whose rows are not
       observations.",
      i = "Pass the observations themselves. For {.code n} observations with the covariance matrix
           {.code S}, {.code MASS::mvrnorm(n, numeric(ncol(S)), S, empirical = TRUE)} gives the same
           result under {.fn score_bge}."
    ), call)
  }
}

# A matrix of counts whose two dimensions have names is a table that lost its class.
check_not_bare_table <- function(data, call) {
  is_crossed <- is.matrix(data) && is.numeric(data) && sum(nzchar(names(dimnames(data)))) == 2
  if (is_crossed && isTRUE(all(data >= 0 & data == round(data)))) {
    raise_error("bare_table", c(
      "{.arg data} may be a table of counts by {.field {names(dimnames(data))}}.",
      i = "If it is, pass {.code as.table(data)}.",
      i = "If each row is one case, pass {.code as.data.frame(data)}."
    ), call)
  }
}
