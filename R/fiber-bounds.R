#' Sharp bounds on the cells of a table
#'
#' What does a publication reveal about the counts that it holds back? `fiber_bounds()` gives the
#' least and the greatest count that each cell has among all tables that agree with what was
#' published. A cell whose two bounds are equal is disclosed.
#'
#' # What was published
#'
#' | You have | Call | Hidden cells |
#' |---|---|---|
#' | the whole table, and plan to publish some margins | `fiber_bounds(x, model)` | all |
#' | only the margins | `fiber_bounds(margins = )` | all |
#' | a table with suppressed cells, and its margins | `fiber_bounds(x, model, margins = )` | `NA` |
#' | such a table with its totals, in levels named `Total` or `Sum` | `fiber_bounds(x)` | `NA` |
#'
#' `lower` and `upper` say what a reader knows of the hidden cells beforehand. If counts from 1 to 4
#' are suppressed, and no others, pass `lower = 1, upper = 4`. Margins that disagree with each other
#' or with the known cells are an error of class `exactmarkov_error_no_table`.
#'
#' # Method
#'
#' Decomposable margins have a formula when all cells are hidden and none has a bound (Dobra and
#' Fienberg 2000). Anything else needs integer programs, since the bounds over tables of real
#' numbers can be too wide. They are solved by branch and bound, which is quick for hundreds of
#' hidden cells and can take very long for thousands. Each bound is reached by a table that was
#' checked in whole numbers.
#'
#' @inheritParams fiber_test
#' @param x A table, array or data frame, as for [fiber_test()]. A count of `NA` is suppressed.
#' @param model A formula, a list of margins or a model for tables; see [table_models]. It says
#'   which statistics are published.
#' @param margins A list of vectors or tables: the published totals of each margin of `model`, in
#'   the model's order, with `NA` for a total that is suppressed. Tables that name their dimensions
#'   may come in any order. Without `x`, they are read as in [fiber_table()].
#' @param lower,upper Whole numbers: the least and the greatest count that a hidden cell may have.
#'   Each is one number, or an array shaped like the table.
#' @param time_limit A number of seconds, or `Inf`. Cells that are not finished by then get `NA`,
#'   with a warning. If none is finished, that is an error.
#' @returns A tibble of class `fiber_bounds`, with a row for each cell in the table's order:
#' * a factor for each variable, whose name gets a suffix if it is one of those below;
#' * the integers `observed`, `lower` and `upper`. `upper` is `Inf`, and so not an integer, for a
#'   cell that lies in no published total;
#' * `hidden`, which is `FALSE` for a published cell and for a structural zero.
#'
#' The printout lists the hidden cells that are disclosed.
#' @references
#' Dobra and Fienberg (2000), Bounds for cell entries in contingency tables given marginal totals
#' and decomposable graphs, *Proceedings of the National Academy of Sciences* 97.
#' @family exact tests
#' @examples
#' fiber_bounds(UCBAdmissions, ~ .^2)
#' fiber_bounds(Titanic, ~ .^3)
#'
#' # Counts from 1 to 9 are suppressed, and the totals are published.
#' x <- marginSums(HairEyeColor, 1:2)
#' published <- replace(x, x < 10, NA)
#' bounds <- fiber_bounds(published, ~ Hair + Eye, margins = list(rowSums(x), colSums(x)))
#' bounds[bounds$hidden, ]
#' @export
fiber_bounds <- function(x, model, ..., counts = NULL, structural_zeros = NULL, upper = NULL,
                         na = c("fail", "drop"), time_limit = 600, threads = NULL,
                         progress = interactive(), margins = NULL, lower = NULL) {
  rlang::check_dots_empty()
  call <- current_env()
  local_time_limit(time_limit)
  control <- fiber_control(1, threads, progress, call)
  if (!missing(model) && inherits(model, "network_model")) {
    raise_error("model", c(
      "{.fn fiber_bounds} takes models for tables.",
      i = "For the ties that degrees force, pass the adjacency matrix with {.code list(1, 2)} and
           {.code upper = 1}."
    ))
  }
  options <- list(
    counts = counts, structural_zeros = structural_zeros, upper = upper, lower = lower,
    na = rlang::arg_match(na)
  )
  publication <- bounds_publication(x, model, margins, options, call)
  if (!is.null(publication)) {
    return(bounds_of_publication(publication, options, control))
  }
  if (missing(model)) {
    raise_error("argument", c(
      "{.arg model} must say which margins are published.",
      i = bounds_totals_advice
    ))
  }
  bounds_of_table(x, model, options, control)
}

bounds_totals_advice <- "To audit a table with its own totals, pass a numeric matrix or table that
                         has {.code NA} for suppressed cells, and levels named {.val Total} or
                         {.val Sum}. {.code xtabs(..., na.action = na.pass)} makes one from a data
                         frame with a row for each cell."

bounds_of_table <- function(x, model, options, control) {
  call <- control$call
  problem <- bounds_problem(x, model, c(options, control[c("threads", "progress")]), call)
  shape <- problem$shape
  spread <- function(values) as.vector(table_spread(problem, values))
  counts <- spread(problem$point)
  hidden <- !replace(table_zeros(options$structural_zeros, shape, call), problem$spec$zeros, TRUE)
  least <- hidden * bounds_read_lower(options$lower, shape, call)
  bounds_check_range(counts, least, Inf, shape, call)
  floor <- as.integer(least[problem$cells])
  found <- if (!is.null(problem$edges) && !problem$is_bounded) {
    bounds_by_formula(counts - least, problem$cells, shape$dim, problem$spec$margins, problem$edges)
  } else {
    equations <- problem_equations(problem, call)
    equations[c("point", "upper")] <- lapply(equations[c("point", "upper")], `-`, floor)
    bounds_by_search(equations, control, is_alone = problem$dimension == 0)
  }
  new_fiber_bounds(shape, counts, spread(floor + found$lower), spread(floor + found$upper), hidden)
}

bounds_problem <- function(x, model, options, call) {
  advise <- function(error) {
    if (anyNA(x)) {
      raise_error(c("margins", "counts"), c(
        "{conditionMessage(error)}",
        i = "If {.code NA} is a suppressed cell, give the published totals in {.arg margins}.",
        i = bounds_totals_advice
      ), call)
    }
  }
  withCallingHandlers(
    within_time_limit(fiber_problem(model, x, options, call)),
    exactmarkov_error_counts = advise
  )
}

# One number, or one for each cell.
bounds_read_lower <- function(lower, shape, call) {
  lower <- table_numbers(lower %||% 0)
  is_numbers <- table_is_array(lower) && is.numeric(lower) && length(lower) > 0
  if (!is_numbers || !all(is.finite(lower) & lower >= 0 & lower == round(lower))) {
    stop_argument(lower, "whole numbers, 0 or more", "lower", call)
  }
  if (length(lower) == 1) as.vector(lower) else table_by_cell(lower, shape, "lower", call, 0)
}

bounds_check_range <- function(counts, least, most, shape, call) {
  cell <- match(TRUE, counts < least | counts > most)
  if (!is.na(cell)) {
    is_low <- counts[cell] < least[cell]
    fault <- if (is_low) "is below {.arg lower}." else "passes {.arg upper}."
    raise_error("counts", paste("The count of cell {table_cell_names(shape, cell)}", fault), call)
  }
}

bounds_by_formula <- function(counts, cells, dim, margins, edges) {
  totals <- function(sets) lapply(sets, table_margin_counts, counts, cells, dim)
  cliques <- totals(margins)
  separators <- totals(lapply(edges, `[[`, "separator"))
  lower <- pmax(0, Reduce(`+`, cliques, 0) - Reduce(`+`, separators, 0))
  # A cell can hand its whole count to another level of a variable that is in no margin.
  if (any(dim[setdiff(seq_along(dim), unlist(margins))] > 1)) {
    lower[] <- 0
  }
  list(lower = lower, upper = do.call(pmin, cliques))
}

bounds_by_search <- function(equations, control, is_alone = length(equations$point) == 0) {
  if (is_alone) {
    return(list(lower = equations$point, upper = equations$point))
  }
  limits <- list(seconds = time_left(), bytes = resolve_memory(NULL, control$call))
  found <- run_core(cpp_count_bounds, equations, limits,
    threads = control$threads, progress = control$progress, call = control$call
  )
  is_unfinished <- found$lower < 0
  if (any(is_unfinished)) {
    if (all(is_unfinished | found$upper == 0)) {
      check_time_limit(control$call)
    }
    raise_warning("time_limit", c(
      "The bounds of {big_number(sum(is_unfinished))} cells were not found within {.arg time_limit},
       and are {.code NA}.",
      i = "Raise {.arg time_limit}, or pass {.code Inf} for none."
    ))
  }
  lapply(found, replace, is_unfinished, NA)
}

new_fiber_bounds <- function(shape, observed, lower, upper, hidden) {
  as_counts <- function(x) if (any(x > .Machine$integer.max, na.rm = TRUE)) x else as.integer(x)
  columns <- lapply(list(observed = observed, lower = lower, upper = upper), as_counts)
  columns$hidden <- hidden
  grid <- table_grid(shape)
  names(grid) <- make.unique(c(names(columns), names(grid)))[-seq_along(columns)]
  tibble::new_tibble(c(grid, columns), class = "fiber_bounds")
}

#' @export
print.fiber_bounds <- function(x, ...) {
  NextMethod()
  if (all(c("observed", "lower", "upper") %in% names(x))) {
    writeLines(strwrap(bounds_disclosures(x), getOption("width"), exdent = 2))
  }
  invisible(x)
}

bounds_disclosures <- function(x, shown = 5) {
  is_hidden <- if (is.logical(x[["hidden"]])) x$hidden else rep(TRUE, nrow(x))
  is_settled <- is_hidden & !is.na(x$lower)
  pinned <- which(is_settled & x$lower == x$upper)
  cells <- cli::pluralize("these {sum(is_settled)} hidden cell{?s}")
  unknown <- if (any(is_hidden & !is_settled)) "Those without bounds may be disclosed too."
  if (length(pinned) == 0) {
    verdict <- paste0("What is published pins down none of ", cells, ".")
    return(if (any(is_hidden)) c(verdict, unknown))
  }
  # A count of 1 or 2 points to individuals, so the least positive counts come first.
  pinned <- pinned[order(x$lower[pinned] == 0, x$lower[pinned])]
  first <- utils::head(pinned, shown)
  levels <- Filter(is.factor, as.list(x))
  labels <- Map(function(name, level) paste0(name, "=", level[first]), names(levels), levels)
  labels <- if (length(labels) > 0) do.call(paste, c(unname(labels), sep = ", ")) else first
  c(
    sprintf(
      "What is published pins down %d of %s, %d of them at a positive count:",
      length(pinned), cells, sum(x$lower[pinned] > 0)
    ),
    sprintf("* %s: %d", labels, x$lower[first]),
    if (length(pinned) > shown) sprintf("* and %d more", length(pinned) - shown), unknown
  )
}
