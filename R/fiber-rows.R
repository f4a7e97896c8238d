# *Rows* describe the statistics of a test, a row for each number:
#   measure, observed   its label, and its value on the data
#   df                  that of its chi-squared limit, or NA when it has none
#   low, high           the values that tie with the observed one
#   code, detail        a string and any R value, by which the binding knows it
#   sides               its default tail: "both" for a statistic with a sign, which is two-sided;
#                       "upper" for one count; "omnibus" if any lack of fit makes it large, so that
#                       its upper tail is two-sided already
#   about               NULL, or a list with any of: `effects`, named effect sizes, of which tidy()
#                       gives the first; `notes` for the printout; the statistic's exact mean as its
#                       `centre`; and the `scale` of the terms from which that was summed
# fiber_measures() adds its `alternative`, and its `family`: the rows that are adjusted together.

fiber_statistic_rows <- function(measure, observed, df = NA_real_,
                                 tolerance = fiber_tolerance(observed), code = measure,
                                 detail = NULL, sides = NULL, about = NULL) {
  fiber_frame(length(measure), list(
    measure = measure, observed = observed, df = as.numeric(df), low = observed - tolerance,
    high = observed + tolerance, code = code, detail = detail %||% list(NULL),
    sides = sides %||%
      c("upper", "omnibus")[1 + code %in% c("pearson", "deviance", "probability")],
    about = list(about)
  ))
}

# A relative 1e-7, which narrows as values grow so that whole numbers never tie.
fiber_tolerance <- function(observed) {
  size <- abs(observed)
  tolerance <- pmin(pmax(1e-7 * size, 1e-10), pmax(1e-6, 1e-12 * size))
  is_whole <- size < 2^53 & observed == round(observed)
  tolerance[is_whole] <- pmin(tolerance[is_whole], 0.25)
  replace(tolerance, !is.finite(observed), 0)
}

# What a binding needs to know of the rows.
fiber_plan <- function(rows) {
  rows <- unclass(rows)
  list(statistics = rows$code, details = rows$detail, low = rows$low, high = rows$high)
}

fiber_census_plan <- function(rows, keep_points = FALSE, max_size = Inf, max_work = Inf,
                              keep_values = FALSE) {
  c(fiber_plan(rows), list(
    keep_points = keep_points, keep_values = keep_values, max_size = max_size, max_work = max_work
  ))
}

# These do what tibble(), `[`, `[<-` and rbind() do, which would take most of a small test's time.
fiber_frame <- function(size, columns) {
  cpp_fiber_frame(size, columns)
}

fiber_take <- function(rows, at) {
  columns <- lapply(unclass(rows), `[`, at)
  fiber_frame(length(columns[[1]]), columns)
}

fiber_set <- function(rows, at, values) {
  columns <- unclass(rows)
  columns[names(values)] <- Map(replace, columns[names(values)], list(at), values)
  fiber_frame(nrow(rows), columns)
}

fiber_bind <- function(frames) {
  if (length(frames) == 1) {
    return(frames[[1]])
  }
  names <- rlang::set_names(names(frames[[1]]))
  columns <- lapply(names, function(name) do.call(c, unname(lapply(frames, .subset2, name))))
  fiber_frame(length(columns[[1]]), columns)
}
