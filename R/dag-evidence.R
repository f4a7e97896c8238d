# Users' values of the variables, to and from the numbers that the core takes. A category is its
# level's position. Under the copula every value is its position among the observed ones.
#
# *Evidence* has the number of `rows`; for each node the `low` and `high` ends of its range in each
# row, which are NA where it is unknown, or NULL if it always is; and whether each node `is_set`.

# `ranges` is a named list, with the two ends for each node in it.
new_evidence <- function(mixture, rows, ranges = list(), set = character()) {
  ends <- function(side) unname(lapply(ranges[mixture$nodes], `[[`, side))
  list(rows = rows, low = ends(1), high = ends(2), is_set = mixture$nodes %in% set)
}

# The evidence that is left when only the nodes at `kept` and the rows at `rows` are known.
evidence_subset <- function(evidence, kept, rows = seq_len(evidence$rows)) {
  for (side in c("low", "high")) {
    evidence[[side]] <- lapply(evidence[[side]], `[`, rows)
    evidence[[side]][!seq_along(evidence$is_set) %in% kept] <- list(NULL)
  }
  replace(evidence, "rows", length(rows))
}

# The columns of `newdata` that are variables of the fit, but for those `ignored`.
rows_evidence <- function(newdata, mixture, problem, ignored, call) {
  columns <- if (is.matrix(newdata)) matrix_columns(newdata) else as.list(newdata)
  check_new_names(names(columns), mixture$nodes, call)
  columns <- with_new_lags(columns, newdata, problem, call)
  columns <- columns[setdiff(intersect(mixture$nodes, names(columns)), ignored)]
  is_censored <- vapply(columns, inherits, TRUE, "Surv")
  check_censored_in_fit(names(columns)[is_censored], problem, call)
  censored <- Map(censored_range, columns[is_censored], names(columns)[is_censored], list(call))
  columns <- plain_columns(columns[!is_censored], nrow(newdata), call)
  ranges <- Map(function(x, name) {
    value_range(encode_values(x, name, mixture, "newdata", call), name, mixture)
  }, columns, names(columns))
  new_evidence(mixture, nrow(newdata), c(ranges, censored))
}

check_censored_in_fit <- function(names, problem, call) {
  others <- setdiff(names, problem$nodes[is_censored_node(problem$data)])
  if (length(others) > 0) {
    raise_error("column", "{.field {others[1]}} is a {.cls Surv} in {.arg newdata}, but not in the
                           fit.", call)
  }
}

# The event of a censored row comes at any later time.
censored_range <- function(x, name, call) {
  read <- read_survival(x, name, call)
  list(read$time, replace(read$time, which(!read$is_event & !is.na(read$time)), Inf))
}

# An absent column is unknown, so one that is misnamed must not pass for absent.
check_new_names <- function(names, nodes, call) {
  check_column_names(names[names %in% nodes], call)
  others <- setdiff(names, nodes)
  spelling <- function(x) make.names(tolower(valid_text(x)))
  misnamed <- others[spelling(others) %in% spelling(setdiff(nodes, names))]
  check_known_nodes(if (any(names %in% nodes)) misnamed else others, nodes, "newdata", call)
}

# One row, from the named lists `given` and `do`.
listed_evidence <- function(given, do, mixture, call) {
  given <- check_value_list(given, mixture$nodes, "given", call)
  do <- check_value_list(do, mixture$nodes, "do", call)
  both <- intersect(names(given), names(do))
  if (length(both) > 0) {
    raise_error("argument", "{.field {both}} {?is/are} in both {.arg given} and {.arg do}.", call)
  }
  observed <- Map(function(x, name) {
    if (length(x) == 2 && is.numeric(x) && is.null(mixture$labels[[name]])) {
      return(given_range(x, name, mixture, call))
    }
    value_range(single_value(x, name, mixture, "given", call), name, mixture)
  }, given, names(given))
  set <- Map(function(x, name) {
    value_range(single_value(x, name, mixture, "do", call), name, mixture, as_point = TRUE)
  }, do, names(do))
  new_evidence(mixture, 1, c(observed, set), names(do))
}

check_value_list <- function(x, nodes, arg, call) {
  if (length(x) == 0) {
    return(list())
  }
  if (!(is.list(x) || is.atomic(x)) || !rlang::is_dictionaryish(x)) {
    stop_argument(x, "a list that names each of its variables once", arg, call)
  }
  check_known_nodes(names(x), nodes, arg, call)
  check_column_kinds(as.list(x), call)
  lapply(x, plain_column)
}

single_value <- function(x, name, mixture, arg, call) {
  value <- encode_values(x, name, mixture, arg, call)
  if (length(value) != 1 || is.na(value)) {
    may_be_range <- arg == "given" && is.null(mixture$labels[[name]])
    raise_error("argument", c(
      "{.field {name}} in {.arg {arg}} must be one value that is not missing.",
      i = if (may_be_range) "Or give the two ends of a range, such as {.code c(0, Inf)}."
    ), call)
  }
  value
}

given_range <- function(x, name, mixture, call) {
  if (anyNA(x) || x[1] >= x[2]) {
    raise_error("argument", c(
      "The range of {.field {name}} in {.arg given} must run from a lower to a higher number.",
      x = "It is {x[1]} to {x[2]}."
    ), call)
  }
  if (is.null(mixture$sorted)) {
    return(as.list(as.double(x)))
  }
  sorted <- mixture$sorted[[name]]
  ends <- c(findInterval(x[1], sorted, left.open = TRUE), findInterval(x[2], sorted))
  if (ends[1] == ends[2]) {
    stop_impossible(name, "Under the copula a variable takes only its observed values.", call)
  }
  as.list(as.double(ends))
}

# The numbers, or the positions of the levels. Blank text is missing, as it is in the data.
encode_values <- function(x, name, mixture, arg, call) {
  labels <- mixture$labels[[name]]
  if (is.null(labels)) {
    return(encode_numbers(x, name, arg, call))
  }
  distinct <- unique(x)
  text <- valid_text(as.character(distinct))
  if (is.numeric(x)) {
    codes <- match(distinct, suppressWarnings(as.double(labels)), incomparables = NA)
  } else {
    text[is.na(text) & !is.na(distinct)] <- "<NA>"
    codes <- match(text, labels)
    codes[is.na(codes)] <- match(trim_spaces(text[is.na(codes)]), trim_spaces(labels))
  }
  unseen <- text[is.na(codes) & !is.na(distinct) & !is_blank_text(text)]
  if (length(unseen) > 0) {
    raise_error("level", c(
      "{.field {name}} in {.arg {arg}} has the {cli::qty(unseen)}level{?s} {.val {unseen}}, which
       the fit has not seen.",
      i = "Its levels are {.val {labels}}."
    ), call)
  }
  as.double(codes[match(x, distinct)])
}

encode_numbers <- function(x, name, arg, call) {
  if (all(is.na(x))) {
    return(rep(NA_real_, length(x)))
  }
  if (!is.numeric(x)) {
    raise_error("column", c(
      "{.field {name}} is a number in the fit, but {.obj_type_friendly {x}} in {.arg {arg}}."
    ), call)
  }
  if (any(is.infinite(x))) {
    raise_error("column", c(
      "{.field {name}} in {.arg {arg}} has an infinite value.",
      i = "Replace it with {.code NA} if it is unknown."
    ), call)
  }
  as.double(x)
}

# Under the copula, a value that this share of the rows have stands for a range of the latent
# variable. A rarer one is taken as the middle of its range, which lets algebra replace simulation.
least_tied_share <- 0.02

# The two ends of the range that each encoded value stands for.
value_range <- function(values, name, mixture, as_point = FALSE) {
  sorted <- mixture$sorted[[name]]
  if (is.null(sorted)) {
    return(list(values, values))
  }
  low <- findInterval(values, sorted, left.open = TRUE)
  high <- findInterval(values, sorted)
  middle <- pmin(pmax((low + high) / 2, 0.5), length(sorted) - 0.5)
  is_range <- !as_point & high - low >= max(3, least_tied_share * length(sorted))
  list(as.double(ifelse(is_range, low, middle)), as.double(ifelse(is_range, high, middle)))
}

# The range of each outcome of a node: its levels, or the intervals between a number's `breaks`.
outcome_ranges <- function(name, mixture, breaks = NULL) {
  sorted <- mixture$sorted[[name]]
  levels <- seq_along(mixture$labels[[name]])
  if (length(levels) + length(breaks) == 0 || (is.null(sorted) && is.null(breaks))) {
    return(lapply(levels, rep, 2))
  }
  ends <- c(-Inf, breaks %||% utils::head(levels, -1), Inf)
  if (!is.null(sorted)) {
    ends <- findInterval(ends, sorted)
  }
  low <- utils::head(ends, -1)
  just_above <- low + pmax(abs(low) * .Machine$double.eps, .Machine$double.xmin)
  Map(c, if (is.null(sorted)) replace(just_above, 1, -Inf) else low, ends[-1])
}

stop_impossible <- function(nodes, advice, call, row = NULL) {
  raise_error("evidence", c(
    "The evidence on {.field {nodes}}{if (is.null(row)) '' else paste(' in row', row)} is impossible
     under the fit, or too rare to compute with.",
    i = advice
  ), call)
}

# Encoded columns as a data frame with the types that the user's data had. Whole numbers stay
# integers only if the new values are whole too.
decode_columns <- function(columns, labels, problem) {
  decoded <- Map(function(x, labels, name) {
    prototype <- problem$data$prototypes[[name]] %||% problem$data$columns[[name]]
    if (is.null(labels)) {
      is_whole <- is.integer(prototype) && all(x == round(x) & abs(x) < 2^31, na.rm = TRUE)
      return(if (is_whole) as.integer(x) else x)
    }
    if (!is.factor(prototype)) {
      return(as.vector(labels, typeof(prototype))[x])
    }
    if (anyNA(levels(prototype))) {
      labels[labels == "<NA>"] <- NA
    }
    levels <- if (all(labels %in% levels(prototype))) levels(prototype) else labels
    structure(match(labels, levels)[x], levels = levels, class = class(prototype))
  }, columns, labels, problem$nodes)
  tibble::new_tibble(rlang::set_names(decoded, problem$nodes), nrow = length(columns[[1]]))
}

# Columns with a value for each row of a fit's data, decoded, with a row for each observation.
decode_observations <- function(columns, problem, run) {
  counts <- problem$data$counts
  check_rows_fit(sum(as.double(counts)), length(columns), run)
  rows <- rep(seq_along(counts), counts)
  values <- lapply(columns, function(x) as.double(x)[rows])
  decoded <- decode_columns(values, column_labels(columns), problem)
  for (node in which(is_censored_node(problem$data))) {
    times <- cbind(time = values[[node]], status = problem$data$events[[node]][rows])
    decoded[[node]] <- structure(times, type = "right", class = "Surv")
  }
  decoded
}

# A new cell is held by the core, by R, and in its final type.
check_rows_fit <- function(rows, columns, run, bytes_per_cell = 32) {
  bytes <- bytes_per_cell * rows * columns
  if (bytes > run$memory || rows > .Machine$integer.max) {
    raise_error("limit", c(
      "{big_number(rows)} rows need {format_bytes(bytes)}, and {.arg memory} allows
       {format_bytes(run$memory)}.",
      i = "Take fewer rows at a time."
    ), run$call)
  }
}
