# Untidy text. Every reader of labels, categories or nodes cleans them here.

# The column, with labels that differ only in outer spaces or Unicode form merged. It stops if the
# column is numbers that were read as text. `categorical` says that the analysis has no use for
# numbers. A column that is neither text nor a factor comes back as it is.
clean_text <- function(x, name, call, categorical = FALSE) {
  if (!is.character(x) && !is.factor(x)) {
    return(x)
  }
  x <- merge_labels(x, name)
  labels <- labels_in_use(x)
  check_text_numbers(name, labels, categorical || is.factor(x), call)
  warn_of_missing_marks(name, labels)
  warn_of_similar_labels(name, labels)
  x
}

# The same for text that only names things, such as strata, blocks and nodes.
clean_labels <- function(x, name) {
  if (is.character(x) || is.factor(x)) {
    x <- merge_labels(x, name)
    warn_of_similar_labels(name, labels_in_use(x))
  }
  x
}

# A column with more labels than this is reported as an identifier, or shows its faults anyway.
max_checked_labels <- 10000

labels_in_use <- function(x) {
  labels <- if (is.factor(x)) levels(x)[levels_in_use(x)] else unique(as.vector(x))
  labels <- valid_text(utils::head(labels[!is.na(labels)], max_checked_labels))
  labels[!is_blank_text(labels)]
}

# Labels that are the same text have the same key.
label_keys <- function(labels) {
  utf8::utf8_normalize(trim_spaces(valid_text(labels)))
}

# A label with no other spelling is left as it is.
merge_labels <- function(x, name) {
  labels <- if (is.factor(x)) levels(x) else unique(as.vector(x))
  keys <- label_keys(labels)
  is_merged <- keys %in% keys[duplicated(keys)] & nzchar(keys) & !is.na(keys)
  if (!any(is_merged)) {
    return(x)
  }
  raise_message("merged_labels", "Merged the labels of {.field {name}} that differ only in outer
                                  spaces or Unicode form: {.val {unique(keys[is_merged])}}.")
  merged <- replace(labels, is_merged, keys[is_merged])
  if (!is.factor(x)) {
    return(replace(x, TRUE, merged[match(x, labels)]))
  }
  codes <- match(merged, unique(merged))[as.integer(x)]
  structure(codes, levels = unique(merged), class = class(x))
}

# Case may carry meaning, as in the genotypes Aa and aa, so these are not merged.
warn_of_similar_labels <- function(name, labels) {
  labels <- valid_text(labels)
  keys <- utf8::utf8_normalize(labels, map_case = TRUE, map_compat = TRUE, remove_ignorable = TRUE)
  keys <- gsub("\\s+|[.]$", "", keys, perl = TRUE)
  is_similar <- keys %in% keys[duplicated(keys)]
  if (any(is_similar)) {
    similar <- labels[is_similar][order(keys[is_similar], method = "radix")]
    # cli collapses runs of ordinary spaces, which are the point here.
    similar <- gsub(" ", "\u00a0", utils::head(similar, 10), fixed = TRUE)
    raise_warning("similar_labels", c(
      "{.field {name}} has labels that differ only in case, spaces or a final dot:
       {.val {similar}}.",
      i = "They are taken as different. If they are not, recode them, as with {.fn tolower}."
    ))
  }
}

# Numbers as people and spreadsheets write them: "1,5", "$1,200.00", "12 %".
written_number <- paste0(
  "^[-+\u2212]?[$\u20ac\u00a3]? ?[.,]?\\d[\\d.,' \u00a0\u202f]*",
  "([eE][-+]?\\d+)? ?[%\u20ac]?$"
)

# Up to this many numbers are ordinary labels of categories, such as ratings or doses.
max_number_labels <- 10

# `is_declared` says that the labels are meant as categories, as those of a factor are. Only many
# measurements beside something unreadable then show that a file was read wrongly.
check_text_numbers <- function(name, labels, is_declared, call) {
  text <- trim_spaces(labels)
  is_number <- grepl(written_number, text, perl = TRUE)
  is_plain <- is_number & !is.na(suppressWarnings(as.numeric(text)))
  is_mark <- is_missing_mark(text) | text %in% c("-", "--", ".")
  if (!any(is_number) || mean(is_number[!is_mark]) < 0.8) {
    return(invisible())
  }
  is_many <- sum(is_number) > max_number_labels
  is_measured <- any(is_mark, is_number & !is_plain, grepl(".", text[is_number], fixed = TRUE))
  is_misread <- if (is_declared) {
    is_many && is_measured && !all(is_plain)
  } else {
    is_measured || (is_many && !all(is_number)) || sum(is_number) > 2 * max_number_labels
  }
  if (is_misread) {
    stop_text_numbers(name, labels, c(labels[!is_number], labels[is_number & !is_plain]),
      is_declared, call
    )
  }
}

stop_text_numbers <- function(name, labels, odd, is_declared, call) {
  raise_error("text_numbers", c(
    "{.field {name}} looks like numbers that were read as text.",
    x = if (length(odd) > 0) "R does not read {.val {utils::head(odd, 5)}} as {?a number/numbers}.",
    x = if (length(odd) == 0) "It holds values such as {.val {utils::head(labels, 3)}}.",
    i = "If it is numeric, convert it, or read the file with the right {.arg dec} and
         {.arg na.strings}.",
    i = if (is_declared) {
      "If it is categorical, give it labels that are not numbers, as with {.fn make.names}."
    } else {
      "If it is categorical, convert it with {.fn factor}."
    }
  ), call)
}

is_missing_mark <- function(text) {
  text %in% c("NA", "NaN", "NULL", "?", "#DIV/0!", "#VALUE!", "#NULL!", "#REF!", "#NUM!") |
    tolower(text) %in% c("n/a", "#n/a", "n.a.")
}

# "Not applicable" and North America are real categories, so these are kept.
warn_of_missing_marks <- function(name, values) {
  marks <- values[is_missing_mark(trim_spaces(values))]
  if (length(marks) > 0) {
    raise_warning("missing_marks", c(
      "{.field {name}} has {.val {marks}}, taken as {?a category/categories}.",
      i = "If that means a missing value, replace it with {.code NA}."
    ))
  }
}

# A separator at the end of each line leaves a column with nothing in it, and perhaps no name.
# Those that the call has `named` stay.
drop_blank_columns <- function(columns, named = NULL) {
  is_blank <- !rlang::names2(columns) %in% named & vapply(columns, function(x) {
    rows <- seq_along(unclass(x))
    is.atomic(x) && length(rows) > 0 && is_blank_value(x, 1) && all(is_blank_value(x, rows))
  }, TRUE)
  if (!any(is_blank) || all(is_blank)) {
    return(columns)
  }
  names <- rlang::names2(columns)
  names <- ifelse(nzchar(names), names, seq_along(names))[is_blank]
  raise_message("blank_columns", "Dropped the wholly blank column{?s} {.field {names}}.")
  columns[!is_blank]
}

# Dates, times and durations as a factor, for a column that only tells groups apart.
date_as_label <- function(x) {
  if (!inherits(x, c("Date", "POSIXt", "difftime"))) {
    return(x)
  }
  x <- if (inherits(x, "POSIXlt")) as.POSIXct(x) else x
  values <- sort(x[!duplicated(x)])
  new_factor(match(as.double(x), as.double(values)), make.unique(format(values, trim = TRUE)))
}
