# The statistics of a test: built-in ones, which the core computes, and the user's functions.

# `statistic` as a list of strings and functions. `label` names a function that has no name.
fiber_wanted <- function(statistic, label, call) {
  wanted <- if (is.function(statistic)) list(statistic) else statistic
  is_valid <- function(one) is.function(one) || rlang::is_string(one)
  if (!is.vector(wanted) || length(wanted) == 0 || !all(vapply(wanted, is_valid, TRUE))) {
    stop_argument(statistic, "names, a function, or a list of both", "statistic", call)
  }
  wanted <- as.list(wanted)
  names(wanted) <- rlang::names2(wanted)
  names(wanted)[names(wanted) == "" & vapply(wanted, is.function, TRUE)] <- label
  wanted
}

# Returns `rows` for all the statistics, in the user's order; `built_in`, the rows that the core
# computes; and `evaluate(points, values)`, which completes the core's values for those points
# with the user's. `evaluate` is NULL when the core computes them all.
fiber_measures <- function(problem, wanted, call) {
  is_own <- vapply(wanted, is.function, TRUE)
  groups <- lapply(wanted[!is_own], problem_statistics, problem = problem, call = call)
  built_in <- do.call(rbind, c(list(fiber_statistic_rows(character(), numeric())), unname(groups)))
  own <- fiber_own_values(problem, wanted[is_own], call)
  rows <- rbind(built_in, fiber_statistic_rows(names(wanted)[is_own], c(own(list(problem$point)))))
  # One built-in name may stand for several statistics.
  sizes <- replace(rep(1, length(wanted)), !is_own, vapply(groups, nrow, 1))
  source <- c(rep(which(!is_own), sizes[!is_own]), which(is_own))
  is_named <- names(wanted)[source] != "" & sizes[source] == 1
  rows$measure[is_named] <- names(wanted)[source[is_named]]
  rows$measure <- make.unique(rows$measure, sep = "_")
  evaluate <- function(points, values) rbind(values, own(points))[order(source), , drop = FALSE]
  list(rows = rows[order(source), ], built_in = built_in, evaluate = if (any(is_own)) evaluate)
}

# A function from a list of points to a matrix with a row for each of `functions`.
fiber_own_values <- function(problem, functions, call) {
  if (length(functions) == 0) {
    return(function(points) matrix(0, 0, length(points)))
  }
  decode <- problem_decoder(problem, "statistic")
  function(points) {
    values <- matrix(0, length(functions), length(points))
    for (i in seq_along(functions)) {
      statistic <- functions[[i]]
      name <- names(functions)[i]
      found <- withCallingHandlers(
        lapply(points, function(point) statistic(decode(point))),
        error = function(error) {
          cli::cli_abort(
            "The statistic {.val {name}} failed on a {problem$unit} of the fiber.",
            class = condition_classes("error", "statistic"), parent = error, call = call
          )
        }
      )
      values[i, ] <- fiber_check_values(found, name, problem$unit, call)
    }
    values
  }
}

fiber_check_values <- function(found, name, unit, call) {
  is_number <- function(value) (is.numeric(value) || is.logical(value)) && length(value) == 1
  is_good <- vapply(found, is_number, TRUE)
  if (!all(is_good)) {
    raise_error("statistic", c(
      "The statistic {.val {name}} must return one number, not
       {.obj_type_friendly {found[[which.min(is_good)]]}}.",
      i = "For several statistics, pass a list of functions."
    ), call)
  }
  values <- unlist(found, use.names = FALSE)
  if (anyNA(values)) {
    raise_error("statistic", c(
      "The statistic {.val {name}} is {values[is.na(values)][1]} on a {unit} of the fiber.",
      i = "Give it a value on every {unit}, those with zero counts included."
    ), call)
  }
  values
}
