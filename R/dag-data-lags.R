# Lagged copies of the variables, for rows that are ordered in time. See ?dependent_rows.

# A gap of more than this many steps has skipped one. Months and days of unequal length have not.
max_steps_in_gap <- 1.5

# The times of a series that carries its own, or NULL.
series_times <- function(data) {
  if (inherits(data, "zoo")) {
    as.double(attr(data, "index"))
  } else if (inherits(data, "ts")) {
    as.double(seq_len(NROW(data)))
  }
}

read_times <- function(x, name, counts, call) {
  x <- if (inherits(x, "POSIXlt")) as.POSIXct(x) else x
  is_time <- is.numeric(x) || inherits(x, c("ordered", "Date", "POSIXct", "difftime", "yearmon"))
  if (!is_time || length(unclass(x)) != length(counts)) {
    raise_error("time", c(
      "The time {.field {name}} must hold numbers, dates or date-times, not
       {.obj_type_friendly {x}}.",
      i = "Convert it, as with {.fn as.Date}, {.fn as.POSIXct} or {.fn ordered}."
    ), call)
  }
  time <- as.double(graph_numbers(x))
  check_index_known(!is.finite(time), name, "time", counts, call)
  time
}

# The frame, with lagged copies of its columns, and a count of 0 for each row that lacks them.
with_lags <- function(frame, time, lags, call) {
  before <- previous_rows(time, frame[["cluster"]], frame$counts, NULL, call)
  sources <- frame$columns[!names(frame$columns) %in% names(frame[["events"]])]
  sources <- Filter(function(x) has_own_past(x, before), sources)
  check_node_count(length(frame$columns) + lags * length(sources), max_dag_nodes, call)
  at <- seq_along(time)
  for (lag in seq_len(lags)) {
    at <- before[at]
    names <- sprintf("%s_lag%d", names(sources), lag)
    check_lag_names(names, frame$variables, call)
    frame$columns[names] <- lapply(sources, `[`, at)
    frame$lagged <- c(frame[["lagged"]], names)
  }
  lost <- sum(is.na(at) & frame$counts > 0)
  frame$counts[is.na(at)] <- 0L
  if (sum(frame$counts) < 2) {
    raise_error("time", c(
      "{sum(frame$counts)} row{?s} ha{?s/ve} {lags} earlier time{?s} without a hole.",
      i = "Lower {.arg lags}, or check the column in {.arg time}."
    ), call)
  }
  frame[c("time", "step")] <- list(time, attr(before, "step"))
  frame$notes <- sprintf(
    "Lags: up to %d; rows left out for want of earlier ones: %s", lags, big_number(lost)
  )
  frame
}

# For each row, that of the same series one `step` earlier, or NA. A step of NULL is the median gap,
# which the result has as an attribute.
previous_rows <- function(time, cluster, counts, step, call) {
  has_clusters <- !is.null(cluster)
  series <- cluster %||% rep(1L, length(time))
  rows <- which(counts > 0)
  rows <- rows[order(series[rows], time[rows])]
  gaps <- replace(diff(time[rows]), diff(series[rows]) != 0, NA)
  repeated <- c(rows[which(gaps == 0) + 1], which(counts > 1))
  if (length(repeated) > 0) {
    raise_error("time", c(
      "Row {repeated[1]} repeats a time{if (has_clusters) ' within its cluster' else ''}.",
      i = if (!has_clusters) "If the rows are several series, name their column in {.arg cluster}.",
      i = "Otherwise keep one row for each time, or their mean."
    ), call)
  }
  step <- step %||% stats::median(gaps, na.rm = TRUE)
  is_step <- which(gaps <= max_steps_in_gap * step)
  structure(replace(rep(NA_integer_, length(time)), rows[is_step + 1], rows[is_step]), step = step)
}

# The `columns` of `newdata`, with the lagged copies of a fit that they lack and their times give.
with_new_lags <- function(columns, newdata, problem, call) {
  design <- problem$data[["design"]]
  wanted <- setdiff(problem$nodes[is_lagged_node(problem$nodes, problem$exogenous)], names(columns))
  sources <- sub("_lag[0-9]+$", "", wanted)
  is_known <- sources %in% names(columns)
  counts <- rep(1L, nrow(newdata))
  index <- function(name, read) {
    if (isTRUE(name %in% names(columns))) read(columns[[name]], name, counts, call)
  }
  time <- if (!is.null(design$step) && any(is_known)) {
    if (is.null(design$time)) series_times(newdata) else index(design$time, read_times)
  }
  if (is.null(time)) {
    return(columns)
  }
  before <- previous_rows(time, index(design$cluster, read_clusters), counts, design$step, call)
  for (i in which(is_known)) {
    lag <- as.integer(sub(".*_lag", "", wanted[i]))
    columns[[wanted[i]]] <- Reduce(function(x, step) x[before], seq_len(lag), columns[[sources[i]]])
  }
  columns
}

# A lagged copy of a constant of the series, or of a clock such as age, would repeat the column.
has_own_past <- function(x, before) {
  x <- as.vector(unclass(as_dag_column(x)))
  rows <- which(is.finite(x + x[before]))
  left <- if (length(rows) > 2) stats::.lm.fit(cbind(1, x[rows] - x[rows[1]]), x[before][rows])
  is.null(left) || sum(left$residuals^2) > 1e-14 * sum((x[rows] - mean(x[rows]))^2)
}

check_lag_names <- function(names, variables, call) {
  taken <- intersect(names, variables)
  if (length(taken) > 0) {
    raise_error("names", c(
      "{.arg data} already has {.field {taken}}, which {.arg time} would make.",
      i = "Remove or rename {cli::qty(taken)}{?it/them}."
    ), call)
  }
}

# By name, so that graphs, which keep no data, can tell too.
is_lagged_node <- function(nodes, is_exogenous) {
  is_exogenous & grepl("_lag[0-9]+$", nodes)
}
