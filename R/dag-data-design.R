#' Clusters, time series and survival times
#'
#' [dag_posterior()] takes the rows for independent observations unless you say otherwise. If they
#' come in groups or in a series, unrelated variables move together, and more rows make the false
#' edges more certain. `vignette("dependent-rows")` has examples on real data.
#'
#' @section Clusters:
#' `cluster` names the column that groups the rows, such as a school, a site or a patient. Each
#' variable then gets a random intercept for each cluster, independent of the other variables'.
#'
#' A variable that is constant within clusters, such as the treatment in a cluster-randomised trial,
#' is observed once per cluster. Only other such variables can be its parents.
#'
#' At least 5 clusters are needed. With fewer, keep the column as a factor and name it in
#' `exogenous`.
#'
#' @section Time series and panels:
#' `time` names the column that orders the rows: numbers, dates, date-times or an ordered factor.
#' The rows may be in any order. A `ts` or `zoo` object needs no `time`. With `cluster` as well,
#' each cluster is a series of its own.
#'
#' Each variable `x` gains the copies `x_lag1`, `x_lag2` and so on up to `lags`. They are exogenous,
#' so an edge from one runs forward in time, and [dag_effects()] can start from one. A variable
#' whose past follows from its present, such as sex or age in a panel, gets no copies.
#'
#' One step is the median gap between successive times, and a gap of more than 1.5 steps is a hole.
#' The first `lags` rows of a series, and those after each hole, serve only as the past of others.
#' The printout says how many there are.
#'
#' @section Survival times:
#' A right-censored [survival::Surv()] column is a variable with no children, and gets a
#' proportional hazards model. Censoring may depend on its parents. Its effects are on the chance of
#' being free of the event at the `horizon` of [dag_effects()].
#'
#' @section What goes with what:
#' Clusters and survival times need [score_auto()], the default, and do not go with `hidden = TRUE`
#' or with values left to `na = "impute"`. Pass imputations from mice instead. `time` alone goes
#' with everything.
#'
#' [dag_stability()] resamples whole clusters, or stretches of time. [dag_check()] allows for
#' clusters, lags and censoring, but not for clusters and lags together.
#' @name dependent_rows
#' @family causal graphs
#' @examples
#' # Fifty chicks, each weighed up to twelve times.
#' dag_posterior(ChickWeight, cluster = "Chick", exogenous = c("Time", "Diet"))
#'
#' # Daily returns of four stock indices.
#' dag_posterior(diff(log(EuStockMarkets)), score_bge())
NULL

# A *design* says how the rows depend on each other: the names `cluster` and `time`, or NULL, and
# the number of `lags`. That of a fit with lags also has the `step` from one time to the next.
new_design <- function(cluster, time, lags, call) {
  if (!is.null(cluster)) check_string(cluster, call = call)
  if (!is.null(time)) check_string(time, call = call)
  if (!is.null(time) && identical(cluster, time)) {
    raise_error("argument", "{.arg cluster} and {.arg time} both name {.field {time}}.", call)
  }
  check_number(lags, min = 0, max = max_dag_nodes, whole = TRUE, call = call)
  list(cluster = cluster, time = time, lags = lags)
}

independent_design <- list(cluster = NULL, time = NULL, lags = 1)

# The frame of dag_frame(), with plain columns and
#   cluster, time   a code or a number for each row, or NULL
#   events          by name, for each censored column, whether each row's time is that of an event
#   lagged, step    the names of the lagged copies that it has gained, and the time between them
# `index` holds the columns that the design names.
with_design <- function(frame, index, design, series_times, call) {
  is_censored <- vapply(frame$columns, inherits, TRUE, "Surv")
  for (name in names(which(is_censored))) {
    censored <- read_survival(frame$columns[[name]], name, call)
    if (length(censored$time) != length(frame$counts) || !any(censored$is_event, na.rm = TRUE)) {
      raise_error("censoring", c(
        "{.field {name}} cannot be used as a survival time.",
        i = "It needs a time for each row, and at least one event."
      ), call)
    }
    frame$columns[[name]] <- censored$time
    frame$events[[name]] <- censored$is_event
  }
  frame$columns <- plain_columns(frame$columns, length(frame$counts), call)
  if (!is.null(design$cluster)) {
    frame$cluster <- read_clusters(index[[design$cluster]], design$cluster, frame$counts, call)
  }
  time <- series_times
  if (!is.null(design$time)) {
    time <- read_times(index[[design$time]], design$time, frame$counts, call)
  }
  if (is.null(time) && design$lags > 1) {
    raise_error("time", "{.arg lags} needs {.arg time}, the column that orders the rows.", call)
  }
  if (!is.null(time) && design$lags > 0) with_lags(frame, time, design$lags, call) else frame
}

read_survival <- function(x, name, call) {
  type <- attr(x, "type")
  if (!identical(type, "right")) {
    raise_error("censoring", c(
      "{.field {name}} is a {.cls Surv} of type {.val {type}}, and only right censoring is
       modelled.",
      i = "Use {.code Surv(time, event)}, with an event that is true or false."
    ), call)
  }
  x <- unclass(x)
  if (any(x[, 1] < 0 | x[, 1] == Inf, na.rm = TRUE)) {
    raise_error("censoring", "The times of {.field {name}} must be finite, and 0 or more.", call)
  }
  list(time = unname(replace(x[, 1], is.na(x[, 2]), NA)), is_event = unname(x[, 2] == 1))
}

read_clusters <- function(x, name, counts, call) {
  x <- date_as_label(x)
  check_column_kinds(rlang::set_names(list(x), name), call, length(counts))
  values <- as.vector(unclass(as_dag_column(clean_labels(plain_column(x), name))))
  check_index_known(is.na(values), name, "cluster", counts, call)
  match(values, sort(unique(values)))
}

check_index_known <- function(is_missing, name, arg, counts, call) {
  rows <- which(is_missing & counts > 0)
  if (length(rows) > 0) {
    raise_error(c(arg, "missing"), c(
      "The {arg} {.field {name}} is missing in {length(rows)} row{?s}, first in row {rows[1]}.",
      i = "Fill it in, or remove those rows."
    ), call)
  }
}

# The variance between fewer clusters cannot be estimated.
min_clusters <- 5

# The `cluster`, `time` and `events` of the frame's `rows`, as a problem's data hold them. Clusters
# of one row each are independent rows.
design_of_rows <- function(frame, rows, call) {
  cluster <- frame[["cluster"]][rows]
  cluster <- if (anyDuplicated(cluster) || any(frame$counts[rows] > 1)) cluster
  n_clusters <- length(unique(cluster))
  if (n_clusters %in% seq_len(min_clusters - 1)) {
    raise_error("cluster", c(
      "{.arg cluster} gives {n_clusters} cluster{?s}, and random intercepts need {min_clusters}.",
      i = "Keep the column as a factor instead, and name it in {.arg exogenous}."
    ), call)
  }
  events <- lapply(names(frame$columns), function(name) frame[["events"]][[name]][rows])
  Filter(Negate(is.null), list(
    cluster = if (n_clusters > 0) match(cluster, sort(unique(cluster))),
    time = frame[["time"]][rows], events = if (sum(lengths(events)) > 0) events
  ))
}

is_constant_within <- function(x, cluster) {
  x <- as.vector(unclass(x))
  seen <- !is.na(x)
  all(x[seen] == x[seen][match(cluster[seen], cluster[seen])])
}

# Whether each variable of a problem's data is constant within clusters, and whether it is censored.
is_cluster_level <- function(data) {
  cluster <- data[["cluster"]]
  vapply(data$columns, function(x) !is.null(cluster) && is_constant_within(x, cluster), TRUE)
}

is_censored_node <- function(data) {
  seq_along(data$columns) %in% which(lengths(data[["events"]]) > 0)
}

# Gives each observation a row, and leaves a variable of the clusters one row in each.
with_cluster_rows <- function(data) {
  if (is.null(data[["cluster"]])) {
    return(data)
  }
  data <- copy_rows(data, data$counts)
  rows <- seq_along(data$counts)
  for (node in which(is_cluster_level(data))) {
    open <- setdiff(rows, data$targeted[[node]])
    data$targeted[[node]] <- setdiff(rows, open[!duplicated(data$cluster[open])])
  }
  data
}

# Gives the variables `nodes` back the rows that with_cluster_rows() took from them.
without_cluster_rows <- function(data, nodes) {
  for (node in intersect(nodes, which(is_cluster_level(data)))) {
    open <- setdiff(seq_along(data$counts), data$targeted[[node]])
    data$targeted[[node]] <- which(!data$cluster %in% data$cluster[open])
  }
  data
}

# `base` is as add_constraints() takes it.
with_design_constraints <- function(base, data) {
  is_level <- is_cluster_level(data)
  is_censored <- is_censored_node(data)
  if (any(is_censored)) {
    raise_message("censored", "{.field {names(data$columns)[is_censored]}} {?is/are} censored, and
                               so taken to cause nothing else.")
  }
  base$allowed <- base$allowed & !is_censored & !outer(!is_level, is_level, "&")
  base$reason <- paste(collapse = " ", c(
    if (any(is_censored)) "A censored time has no children.",
    if (any(is_level)) "A variable that is constant within clusters has only such parents."
  ))
  base
}

# NULL, or the words for what the problem has that only the default score models.
modelled_design <- function(data) {
  if (!is.null(data[["cluster"]])) "clusters" else if (!is.null(data[["events"]])) "survival times"
}

check_design_suits_score <- function(data, score, call) {
  what <- modelled_design(data)
  if (!is.null(what) && !score_traits(score)$has_pilot) {
    raise_error("score", c(
      "{format(score)} has no model for {what}, as {.arg cluster} and {.cls Surv} columns need.",
      i = "Leave {.arg score} out, for {.fn score_auto}."
    ), call)
  }
  if (!is.null(what) && anyNA(data$columns, recursive = TRUE)) {
    raise_error("missing", c(
      "{.code na = \"impute\"} has no model for {what}.",
      i = "Pass imputations from {.pkg mice} as {.arg data}, or use {.code na = \"drop\"}."
    ), call)
  }
}

design_notes <- function(data, design) {
  nodes <- names(data$columns)
  is_level <- is_cluster_level(data)
  c(
    if (!is.null(data[["cluster"]])) {
      sprintf("Random intercepts: %s clusters of %s", big_number(max(data$cluster)), design$cluster)
    },
    if (any(is_level)) paste("Constant within clusters:", list_names(nodes[is_level])),
    sprintf(
      "%s is a survival time, with %s events", nodes[is_censored_node(data)],
      big_number(vapply(Filter(length, data[["events"]]), function(x) sum(data$counts[x]), 1))
    )
  )
}
