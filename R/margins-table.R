#' A table with given margins, or a graph with given degrees
#'
#' Finds one table that has the given margins, or shows that there is none. The other functions on
#' fibers need such a table to start from, so this lets you count, sample or bound a fiber of which
#' only the margins were published.
#'
#' @details
#' The result is always the same, and is no typical member of its fiber. For random ones, pass it to
#' [fiber_sample()].
#'
#' Three cases are built directly, and take moments at any size: decomposable margins without
#' bounds, two-way tables of 0 and 1, and graphs without structural zeros. The others are solved by
#' integer programming, which is quick for hundreds of cells and can take very long for thousands.
#'
#' @inheritParams fiber_bounds
#' @param margins A list of vectors or tables of totals. A vector is the margin of a variable of its
#'   own, so two vectors are the row and column sums of a matrix. Tables name their dimensions, as
#'   those from [marginSums()] do, and may share variables. `NA` is a total that is not known.
#' @param upper The largest count that a cell may have: one number, or an array shaped like the
#'   result. `NULL` is no bound for a table, and 1 for a graph.
#' @param structural_zeros The cells or ties that must be empty: a logical array shaped like the
#'   result, or a data frame with a row for each.
#' @param degrees In place of `margins`, the degrees of a graph without loops: a vector for an
#'   undirected graph, or a list of the out-degrees and the in-degrees for a directed one. A list
#'   with names may be in either order, and one name must hold the word `out`.
#' @param time_limit A number: the seconds after which to stop with an error, or `Inf`.
#' @returns An integer array with a dimension for each variable, in the order in which they first
#'   appear. It is a table if the margins have names. For `degrees` it is an adjacency matrix with
#'   the senders in its rows.
#'
#'   If there is no such table or graph, the error has the class `exactmarkov_error_no_table`.
#' @references
#' Kleitman and Wang (1973), Algorithms for constructing graphs and digraphs with given valences and
#' factors, *Discrete Mathematics* 6.
#' @family exact tests
#' @examples
#' # A matrix of 0 and 1 with these row and column sums, and how many there are
#' x <- fiber_table(list(c(4, 3, 2, 1), c(3, 3, 2, 1, 1)), upper = 1)
#' x
#' fiber_size(x, list(1, 2), upper = 1)
#'
#' # A three-way table from its two-way margins
#' margins <- lapply(list(1:2, c(1, 3), 2:3), marginSums, x = UCBAdmissions)
#' ftable(fiber_table(margins))
#'
#' fiber_table(degrees = c(ann = 3, bo = 2, cy = 2, di = 1))
#' try(fiber_table(degrees = c(3, 3, 1, 1)))
#' @export
fiber_table <- function(margins, ..., upper = NULL, structural_zeros = NULL, degrees = NULL,
                        time_limit = 600, progress = interactive()) {
  rlang::check_dots_empty()
  call <- current_env()
  local_time_limit(time_limit)
  control <- fiber_control(1, 1, progress, call)
  if (missing(margins) == is.null(degrees)) {
    raise_error("argument", "Give either the {.arg margins} of a table or the {.arg degrees} of a
                             graph.")
  }
  if (!is.null(degrees)) {
    return(margins_graph(degrees, upper %||% 1, structural_zeros, control))
  }
  published <- margins_alone(margins, call)
  shape <- published$shape
  most <- margins_most(upper, structural_zeros, shape, call)
  x <- array(as.integer(margins_fill(published, numeric(length(most)), most, control)), shape$dim)
  is_named <- !is.null(names(margins)) || any(lengths(lapply(margins, function(margin) {
    dimnames(margin) %||% names(margin)
  })) > 0)
  if (is_named) structure(x, dimnames = shape$levels, class = "table") else x
}

# The largest count of each cell.
margins_most <- function(upper, zeros, shape, call) {
  ifelse(table_zeros(zeros, shape, call), 0, table_upper(upper, shape, call))
}

margins_graph <- function(degrees, upper, zeros, control) {
  call <- control$call
  is_directed <- is.list(degrees)
  ends <- margins_read_degrees(degrees, call)
  size <- length(ends[[1]])
  labels <- rep(list(names(ends[[1]]) %||% names(ends[[2]])), 2)
  shape <- margins_shape(c(size, size), labels, call)
  names(shape$levels) <- c("from", "to")
  published <- margins_on_shape(ends, list(1L, 2L), shape, call)
  most <- matrix(margins_most(upper, zeros, shape, call), size)
  diag(most) <- 0
  x <- tryCatch(
    if (is_directed) {
      margins_fill(published, numeric(size^2), c(most), control)
    } else {
      margins_undirected(round(published$totals[[1]]), pmin(most, t(most)), control)
    },
    exactmarkov_error_no_table = function(error) margins_stop_none(call, "graph")
  )
  matrix(as.integer(x), size, dimnames = if (!is.null(labels[[1]])) labels)
}

# The out-degrees and the in-degrees, which are the same in an undirected graph.
margins_read_degrees <- function(degrees, call) {
  ends <- if (is.list(degrees)) as.list(degrees) else list(degrees, degrees)
  is_out <- grepl("out", names(ends), ignore.case = TRUE)
  if (length(is_out) == 2) {
    if (sum(is_out) != 1) {
      raise_error("argument", c(
        "The names {.val {names(ends)}} do not say which {.arg degrees} are the out-degrees.",
        i = "Name them {.val out} and {.val in}, or give the out-degrees first with no names."
      ), call)
    }
    ends <- ends[order(!is_out)]
  }
  ends <- lapply(unname(ends), table_numbers)
  is_degrees <- function(x) {
    all(table_is_array(x), is.numeric(x), length(dim(x)) < 2, length(x) > 0) && !anyNA(x)
  }
  if (length(ends) != 2 || !all(vapply(ends, is_degrees, TRUE)) || diff(lengths(ends)) != 0) {
    wanted <- "a vector of degrees, or a list of as many out-degrees as in-degrees, with no NA"
    stop_argument(degrees, wanted, "degrees", call)
  }
  ends
}

margins_undirected <- function(degrees, most, control) {
  if (sum(degrees) %% 2 == 1 || any(degrees > rowSums(most))) {
    margins_stop_none(control$call)
  }
  if (all(most == 1 - diag(length(degrees)))) {
    return(margins_havel_hakimi(degrees) %||% margins_stop_none(control$call))
  }
  pairs <- which(upper.tri(most) & most > 0)
  table_check_general(length(pairs), "cells", control$call)
  nodes <- c(arrayInd(pairs, dim(most)))
  design <- count_rows(nodes, rep(seq_along(pairs), 2))
  design$cells <- length(pairs)
  upper <- as.integer(pmin(most[pairs], max(degrees)))
  equations <- list(design = design, totals = degrees[unique(nodes)], upper = upper)
  x <- replace(array(0, dim(most)), pairs, margins_search(equations, control))
  x + t(x)
}

# Each node in turn is tied to those that lack the most (Havel 1955; Hakimi 1962). NULL if that
# fails, as no simple graph then has these degrees.
margins_havel_hakimi <- function(degrees) {
  x <- matrix(0L, length(degrees), length(degrees))
  for (node in seq_along(degrees)) {
    chosen <- setdiff(order(-degrees), node)[seq_len(degrees[node])]
    if (any(degrees[chosen] == 0)) {
      return(NULL)
    }
    x[node, chosen] <- x[chosen, node] <- 1L
    degrees[c(node, chosen)] <- c(0, degrees[chosen] - 1)
  }
  x
}
