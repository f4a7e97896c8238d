# The statistics of a test: built-in ones, which the core computes, and the user's functions.

fiber_max_statistics <- 5e4

# `statistic` as a list of strings and functions. `label` is for a function that has no name.
fiber_wanted <- function(statistic, label, call) {
  if (inherits(statistic, "fiber_wanted")) {
    return(statistic)
  }
  wanted <- if (is.function(statistic)) list(statistic) else statistic
  is_valid <- function(one) is.function(one) || rlang::is_string(one)
  if (!is.vector(wanted) || length(wanted) == 0 || !all(vapply(wanted, is_valid, TRUE))) {
    stop_argument(statistic, "names, a function, or a list of both", "statistic", call)
  }
  wanted <- as.list(wanted)
  names(wanted) <- rlang::names2(wanted)
  structure(wanted, label = label, class = "fiber_wanted")
}

# Returns `rows` for all the statistics, in the user's order; `built_in`, the rows that the core
# computes; and `evaluate(points, values)`, which completes the core's values for those points
# with the user's. `evaluate` is NULL when the core computes them all. `own` has, for each of the
# user's rows, a function that gives its value at a point. `alternative` is NULL unless the user
# gave it.
fiber_measures <- function(problem, wanted, call, alternative = NULL) {
  wanted <- unclass(wanted)
  is_own <- vapply(wanted, is.function, TRUE)
  found <- Map(function(statistic, name) {
    if (is.function(statistic)) {
      return(fiber_own_measure(problem, statistic, name, attr(wanted, "label"), call))
    }
    rows <- problem_statistics(problem, statistic, call)
    if (name != "" && nrow(rows) == 1) {
      rows$measure <- name
    }
    list(rows = rows)
  }, wanted, names(wanted))
  rows <- fiber_bind(lapply(found, `[[`, "rows"))
  fiber_check_width(nrow(rows), call)
  family <- rep(seq_along(found), vapply(found, function(one) nrow(one$rows), 1L))
  rows <- fiber_frame(nrow(rows), c(
    replace(unclass(rows), "measure", list(make.unique(rows$measure, sep = "_"))),
    list(family = family, alternative = fiber_alternatives(rows, alternative))
  ))
  place <- order(order(is_own[family]))
  evaluate <- function(points, values) {
    own <- lapply(found[is_own], function(one) one$values(points))
    do.call(rbind, c(list(values), own))[place, , drop = FALSE]
  }
  own <- function(row) {
    values <- found[[family[row]]]$values
    element <- row - match(family[row], family) + 1
    if (!is.null(values)) function(point) values(list(point))[element]
  }
  list(
    rows = rows, built_in = fiber_take(rows, !is_own[family]), own = own,
    evaluate = if (any(is_own)) evaluate,
    names = unlist(replace(wanted, is_own, NA_character_), use.names = FALSE)[family]
  )
}

fiber_check_width <- function(count, call) {
  if (count > fiber_max_statistics) {
    raise_error("limit", c(
      "The test has {big_number(count)} statistics, and the limit is
       {big_number(fiber_max_statistics)}.",
      i = "Pass a function that returns the ones you need."
    ), call)
  }
}

fiber_tails <- c("greater", "less", "two.sided")

# The tail of each row. A statistic of fit is two-sided as it is, so its tail is never doubled.
fiber_alternatives <- function(rows, alternative) {
  if (is.null(alternative)) {
    return(c("greater", "two.sided")[1 + (rows$sides == "both")])
  }
  is_omnibus <- rows$sides == "omnibus"
  if (alternative == "less" && any(is_omnibus)) {
    raise_message("lower_tail", c(
      "The lower tail of {.val {rows$measure[is_omnibus]}} asks whether the model fits too well.",
      i = "To test for association in one direction, use a statistic that has a sign, such as
           {.val trend} for a two-way table."
    ))
  }
  replace(rep(alternative, nrow(rows)), is_omnibus & alternative == "two.sided", "greater")
}

# The `rows` of a function of the user's, and `values(points)`, a matrix with a column per point.
fiber_own_measure <- function(problem, statistic, name, label, call) {
  decode <- problem_decoder(problem, "statistic")
  title <- if (name == "") label else name
  evaluate <- function(points) {
    withCallingHandlers(
      lapply(points, function(point) statistic(decode(point))),
      error = function(error) {
        cli::cli_abort(
          "The statistic {.val {title}} failed on a {problem$unit} of the fiber.",
          class = condition_classes("error", "statistic"), parent = error, call = call
        )
      }
    )
  }
  run <- function(points) fiber_in_slices(points, evaluate, call)
  first <- run(list(problem$point))
  size <- length(first[[1]])
  elements <- if (size > 1) names(first[[1]])
  check <- function(found) fiber_check_values(found, size, elements, title, problem$unit, call)
  observed <- c(check(first))
  if (size > 1 && !rlang::is_named(first[[1]])) {
    raise_error("statistic", c(
      "The statistic {.val {title}} must return one number, or a vector whose elements are named.",
      x = "It returned {size} numbers without names."
    ), call)
  }
  measure <- if (size == 1) title else paste0(name, if (name != "") ".", elements)
  list(
    rows = fiber_statistic_rows(measure, observed, code = "", sides = "upper"),
    values = function(points) check(run(points))
  )
}

# The longest that a user's statistic should run between looks at the clock, in seconds.
fiber_slice_seconds <- 0.1

# evaluate(points), in slices that grow while they are quick, so that `time_limit` holds however
# slow the statistic is.
fiber_in_slices <- function(points, evaluate, call) {
  found <- vector("list", length(points))
  done <- 0
  size <- 1
  while (done < length(points)) {
    check_time_limit(call)
    at <- (done + 1):min(done + size, length(points))
    start <- elapsed_seconds()
    found[at] <- evaluate(points[at])
    done <- done + size
    size <- if (elapsed_seconds() - start < fiber_slice_seconds) 2 * size else size
  }
  found
}

fiber_check_values <- function(found, size, elements, name, unit, call) {
  is_like <- function(value) {
    (is.numeric(value) || is.logical(value)) && length(value) == size && size > 0 &&
      (is.null(elements) || identical(names(value), elements))
  }
  is_good <- vapply(found, is_like, TRUE)
  if (!all(is_good)) {
    raise_error("statistic", c(
      "The statistic {.val {name}} must return one number, or numbers with the same names on every
       {unit}.",
      x = "It returned {.obj_type_friendly {found[[which.min(is_good)]]}}."
    ), call)
  }
  # A class such as integer64 does not store its value.
  values <- as.double(unlist(if (is.object(found[[1]])) lapply(found, as.double) else found))
  if (anyNA(values)) {
    raise_error("statistic", c(
      "The statistic {.val {name}} is {values[is.na(values)][1]} on a {unit} of the fiber.",
      i = "Give it a value on every {unit}, those with zero counts included."
    ), call)
  }
  matrix(values, size)
}
