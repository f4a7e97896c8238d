# Totals among the rows of a data frame or the levels of a table, which would count cases twice.

# A level with one of these names is a total if it holds the sum of the other levels.
total_labels <- "^((grand|row|column|sub)[ ._-]?)?(sums?|totals?)$"

# These are also ordinary categories, so one sum that happens to agree proves nothing.
doubtful_total_labels <- "^[(]?(all|overall|n)[)]?$"

# With fewer cases, the last level of every dimension can equal the sum of the others by chance.
min_cases_for_unnamed_totals <- 5

# The place of the last label that could name a total; empty if none does.
total_label_at <- function(labels, pattern = paste0(total_labels, "|", doubtful_total_labels)) {
  labels <- trim_spaces(valid_text(as.character(labels)))
  utils::tail(grep(pattern, labels, ignore.case = TRUE), 1)
}

# Whether the level `label` of the variable `name` is a total. It has the counts `totals` where the
# other levels add up to `sums`.
is_total_level <- function(totals, sums, label, name, call) {
  is_known <- !is.na(totals) & !is.na(sums) & totals + sums > 0
  excess <- (totals - sums)[is_known]
  is_sure <- grepl(total_labels, trim_spaces(label), ignore.case = TRUE)
  if (all(excess == 0)) {
    return(length(excess) > 1 || is_sure && length(excess) == 1)
  }
  if (is_sure && (all(excess >= 0) || mean(excess == 0) >= 0.5)) {
    raise_error("totals", c(
      "The level {.val {label}} of {.field {name}} looks like a total, but is not the sum of the
       other levels.",
      i = "Remove it if it is a total, and give it another name if it is a category."
    ), call)
  }
  FALSE
}

report_totals <- function(names, labels) {
  raise_message("totals", "Dropped the totals {.val {paste(names, '=', labels)}}.")
}

# An array of counts without its totals, and with untidy labels merged.
clean_array <- function(x, call, finds_unnamed = TRUE) {
  for (k in seq_along(dimnames(x))) {
    x <- merge_array_levels(x, k)
  }
  at <- lapply(seq_along(dim(x)), named_total_at, x = x, call = call)
  if (finds_unnamed && sum(lengths(at)) == 0 && ends_with_totals(x)) {
    at <- as.list(dim(x))
  }
  found <- which(lengths(at) > 0)
  if (length(found) == 0) {
    return(x)
  }
  labels <- vapply(found, function(k) (dimnames(x)[[k]] %||% paste(seq_len(at[[k]])))[at[[k]]], "")
  report_totals(dimension_names(x)[found], labels)
  kept <- Map(function(size, total) setdiff(seq_len(size), total), dim(x), at)
  do.call(`[`, c(list(x), unname(kept), drop = FALSE))
}

dimension_names <- function(x) {
  names <- rlang::names2(dimnames(x) %||% dim(x))
  ifelse(nzchar(names), names, paste0("Var", seq_along(names)))
}

# A matrix with a row for each level of dimension `k`.
level_rows <- function(x, k) {
  matrix(as.double(aperm(x, c(k, seq_along(dim(x))[-k]))), dim(x)[k])
}

merge_array_levels <- function(x, k) {
  labels <- dimnames(x)[[k]]
  merged <- if (!anyDuplicated(labels)) merge_labels(labels %||% character(), dimension_names(x)[k])
  if (!anyDuplicated(merged)) {
    return(x)
  }
  first <- c(k, seq_along(dim(x))[-k])
  dimnames <- replace(dimnames(x), k, list(unique(merged)))
  sums <- rowsum(level_rows(x, k), match(merged, merged))
  sums <- array(sums, replace(dim(x), k, nrow(sums))[first], dimnames[first])
  structure(aperm(sums, order(first)), class = if (is.table(x)) "table")
}

named_total_at <- function(x, k, call) {
  at <- if (dim(x)[k] > 2) total_label_at(dimnames(x)[[k]])
  if (length(at) == 0) {
    return(NULL)
  }
  rows <- level_rows(x, k)
  sums <- colSums(rows[-at, , drop = FALSE])
  if (is_total_level(rows[at, ], sums, dimnames(x)[[k]][at], dimension_names(x)[k], call)) at
}

ends_with_totals <- function(x) {
  is_total <- function(k) {
    rows <- level_rows(x, k)
    isTRUE(all(2 * rows[nrow(rows), ] == colSums(rows)))
  }
  corner <- x[length(x)]
  length(dim(x)) > 1 && all(dim(x) > 2) &&
    isTRUE(corner >= min_cases_for_unnamed_totals && corner * 2^length(dim(x)) == sum(x)) &&
    all(vapply(seq_along(dim(x)), is_total, TRUE))
}

# The rows of a data frame that hold totals of the others. `columns` are all but that of the
# `frequencies`, which are NULL if each row is one case.
total_rows <- function(columns, frequencies, call) {
  columns <- Filter(function(x) is_usable_column(x, NROW(x)), columns)
  if (is.null(frequencies)) {
    return(column_sums_row(columns))
  }
  keys <- Filter(function(x) !is.numeric(x) || !has_fractions(unclass(x)), columns)
  labels <- lapply(seq_along(keys), frame_total_label, keys, frequencies, call)
  found <- which(lengths(labels) > 0)
  if (length(found) > 0) {
    report_totals(names(keys)[found], unlist(labels))
  }
  which(Reduce(`|`, Map(`%in%`, keys[found], labels[found]), FALSE))
}

frame_total_label <- function(j, keys, frequencies, call) {
  x <- keys[[j]]
  labels <- if (is.character(x) || is.factor(x)) labels_in_use(x) else character()
  label <- labels[total_label_at(labels)]
  if (length(label) == 0 || length(labels) < 3) {
    return(NULL)
  }
  is_total <- x %in% label
  group <- row_codes(lapply(keys[-j], value_codes), length(x))
  # One row of grand totals shares its other labels with no row.
  if (!any(group[is_total] %in% group[!is_total])) {
    group[] <- 1L
  }
  frequencies[is.na(frequencies) & is_blank_value(x, seq_along(x))] <- 0
  sums <- tapply(frequencies, list(group, is_total), sum)
  if (is_total_level(sums[, "TRUE"], sums[, "FALSE"], label, names(keys)[j], call)) label
}

# A spreadsheet's last row may hold the sum of each numeric column.
column_sums_row <- function(columns) {
  numbers <- Filter(rlang::is_bare_numeric, columns)
  last <- if (length(numbers) > 1) length(numbers[[1]]) else 0
  while (last > 0 && all(vapply(numbers, function(x) is.na(x[last]), TRUE))) last <- last - 1
  numbers <- Filter(function(x) last > 3 && !is.na(x[last]), numbers)
  is_not_sum <- function(x) {
    others <- as.double(x[-last])
    !isTRUE(abs(sum(others, na.rm = TRUE) / x[last] - 1) < 1e-9) || x[last] %in% others
  }
  if (length(numbers) < 2 || !is.null(Find(is_not_sum, numbers))) {
    return(integer())
  }
  raise_message("totals", "Dropped row {last}, which holds the totals of the columns.")
  last
}
