#' Exact conditional test of a model for a table or a network
#'
#' The *fiber* of the data is the set of all tables, or graphs, with the same sufficient statistics
#' under the model. Given those, the model gives each member of the fiber a probability that is
#' free of parameters. The p-value is the probability of a statistic at least as extreme as the
#' observed one, ties included. It is valid however small the counts are.
#'
#' # Statistics
#'
#' For tables, with counts \eqn{u} and fitted values \eqn{m}:
#' * `"pearson"` is \eqn{\sum (u - m)^2 / m}.
#' * `"deviance"` is \eqn{2 \sum u \log(u / m)}.
#' * `"probability"` orders tables by their probability, as [fisher.test()] does. Its value is
#'   `-sum(dpois(u, m, log = TRUE))`, which is minus the log of that probability plus a constant.
#' * `"trend"`, for a two-way table, is the sum of row score times column score times count. Under
#'   independence it gives the exact Cochran-Armitage and linear-by-linear tests.
#' * `"cells"` is each cell's count, and shows where the model fails.
#'
#' Cells that are fitted as 0 are 0 throughout the fiber. They are left out of the sums and of the
#' degrees of freedom. With `against`, the larger model is fitted to every table and its fit takes
#' the place of \eqn{u}. [network_statistics] describes the statistics for networks.
#'
#' `"cells"`, and a function that returns a named vector, give a row of results for each element.
#' Their p-values are adjusted together by the step-down method of Westfall and Young, which uses
#' the elements' joint distribution on the fiber.
#'
#' Values tie with the observed one when they differ by rounding: a relative 1e-7, but at least
#' 1e-10 and at most 1e-6 or a relative 1e-12. Whole numbers tie only when equal. Take the log of a
#' statistic whose values are below 1e-8.
#'
#' # Methods
#'
#' * `"enumerate"` visits the whole fiber, so the p-value has no sampling error.
#' * `"direct"` makes independent draws. It needs a decomposable model, such as independence or
#'   conditional independence, with no structural zeros and no bounds. For 0/1 tables, and under the
#'   uniform distribution, it needs a fiber that [fiber_size()] counts quickly.
#' * `"walk"` runs Markov chains that can reach the whole fiber. The printout says why they can.
#' * `"auto"` takes the first of these that applies, and enumerates only a small fiber. It walks on
#'   a 0/1 table of more than 2,000 cells.
#'
#' A fiber that holds the data alone is reported as enumerated, whatever `method` is.
#'
#' # Precision
#'
#' A sampled p-value is (exceedances + 1) / (draws + 1), and its standard error allows for the
#' autocorrelation of the chains. Sampling stops when that error is at most `precision`, the chains
#' agree, and either the error is at most a tenth of `min(p, 1 - p)` or ten million steps have
#' passed. A walk gives up with a warning after `getOption("exactmarkov.max_steps", 2e9)` steps.
#' It also warns when a cell or tie that the fit leaves room to vary hardly did so.
#'
#' A p-value that is too small for those draws is estimated to `relative_precision` by a walk that
#' is tilted towards the data. That gets a quarter of `exactmarkov.max_steps`, some seconds' work.
#' If it would need more, `p.is.bound` is true and `p.value` is an upper bound. A statistic written
#' in R is slow to compute, so it seldom gets below 1e-12.
#'
#' [set.seed()] fixes the result, whatever `threads` is. Under a [future::plan()], the chains run
#' on the plan's workers and give the same result.
#'
#' @param x A table, an array of counts, or a data frame of cases or of frequencies. For a network
#'   model, a graph object, an adjacency matrix or an edge list.
#' @param model A formula such as `~ a * b + c`, a list of margins as for [loglin()], or a model
#'   object. See [table_models] and [model_p1()].
#' @param statistic A character vector of built-in statistics; or a function that takes a table,
#'   or a graph in the form of `x`, and returns one number or a named vector; or a list of both
#'   kinds, whose names label the results. With `against`, the default is `"deviance"`.
#' @param ... Must be empty.
#' @param against A larger model for the same table, in any form that `model` takes, for a test of
#'   `model` within it. `NULL` tests goodness of fit.
#' @param alternative A string: the tail of the statistic that counts as extreme. `"two.sided"`
#'   doubles the smaller tail, and is the default for `"cells"`. Lack of fit in any direction makes
#'   `"pearson"`, `"deviance"` and `"probability"` large, so their upper tail is the usual two-sided
#'   test, and is never doubled.
#' @param method A string; see Methods.
#' @param counts A string: the column of a data frame that holds frequencies. The left side of a
#'   formula does the same.
#' @param structural_zeros Cells or ties that cannot occur: a logical array shaped like the table
#'   or the adjacency matrix, or a data frame with a row for each.
#' @param upper The largest count that a cell can hold: a number, or an array shaped like the
#'   table. Bounds restrict the fiber and leave the fitted values as they are.
#' @param nodes For an edge list, a vector or data frame of all the nodes, isolates included.
#' @param moves Moves for the walk on a table: a result of [markov_basis()], or an integer matrix
#'   with a row per cell and a column per move. `NULL` finds them.
#' @param simplify A flag: drop a graph's loops, repeated edges and weights, which are otherwise
#'   errors.
#' @param precision A number: the largest standard error allowed in a sampled p-value.
#' @param relative_precision A number: the largest standard error allowed, as a share of the
#'   p-value. `NULL` keeps to plain sampling.
#' @param draws A whole number of plain draws to make, in place of sampling until the precisions
#'   are met.
#' @param scores For `"trend"`, a list with a numeric vector for each of the two dimensions. Names
#'   of the list and of the vectors are matched to the table's. `NULL`, for either or both, scores
#'   the levels 1, 2, ...
#' @param na A string. `"fail"` refuses the rows of a data frame that lack a value that the model
#'   uses. `"drop"` drops them, and a table's `NA` levels, with a message. Wholly blank rows are
#'   always dropped with a message.
#' @param distribution A string: the law on a fiber of tables. `"hypergeometric"` is that of the
#'   model. `"uniform"` weighs all tables alike, which with `alternative = "less"` gives the volume
#'   test of Diaconis and Efron (1985): the share of tables that fit as well as the data. Statistics
#'   keep their definitions. Graphs are equally likely under either.
#' @param chains A whole number: how many chains share the draws.
#' @param threads A whole number. `NULL` reads option `exactmarkov.threads`, then `Ncpus`, then
#'   uses 2.
#' @param progress A flag: show a progress bar.
#' @param time_limit A number of seconds, or `Inf`. When it has passed, a sampled test returns the
#'   estimate from its draws so far, with a warning. Any other work stops with an error.
#' @returns An object of classes `fiber_test` and `htest`. Read it with
#'   [tidy()][tidy.fiber_test], [glance()][tidy.fiber_test], [fitted()][fitted.fiber_test],
#'   [fiber_null()] and [plot()][plot.fiber_test].
#' @references Diaconis, P. and Sturmfels, B. (1998). Algebraic algorithms for sampling from
#'   conditional distributions. *Annals of Statistics* 26, 363-397.
#'
#'   Diaconis, P. and Efron, B. (1985). Testing for independence in a two-way table: new
#'   interpretations of the chi-square statistic. *Annals of Statistics* 13, 845-874.
#'
#'   Westfall, P. H. and Young, S. S. (1993). *Resampling-Based Multiple Testing*. Wiley.
#' @family exact tests
#' @examples
#' set.seed(1)
#' # Are hair and eye colour associated in the same way in both sexes?
#' test <- fiber_test(HairEyeColor, ~ (Hair + Eye + Sex)^2)
#' test
#' tidy(test)
#'
#' # A data frame of cases, and a fiber small enough to enumerate.
#' fiber_test(mtcars, ~ cyl + gear, c("pearson", "probability"))
#'
#' # A trend in ordered categories.
#' fiber_test(mtcars, ~ cyl + gear, "trend", alternative = "two.sided")
#'
#' # The cells that are at fault.
#' fiber_test(mtcars, ~ cyl + gear, "cells")
#' @export
fiber_test <- function(x, model, statistic = "pearson", ..., against = NULL,
                       alternative = c("greater", "less", "two.sided"),
                       method = c("auto", "enumerate", "direct", "walk"),
                       counts = NULL, structural_zeros = NULL, upper = NULL, nodes = NULL,
                       moves = NULL, simplify = FALSE, precision = 0.002, draws = NULL, chains = 4,
                       threads = NULL, progress = interactive(), relative_precision = 0.1,
                       scores = NULL, na = c("fail", "drop"),
                       distribution = c("hypergeometric", "uniform"), time_limit = 600) {
  rlang::check_dots_empty()
  rlang::check_required(x)
  rlang::check_required(model)
  call <- current_env()
  local_time_limit(time_limit)
  data_name <- fiber_data_name(substitute(x))
  label <- substitute(statistic)
  is_default <- missing(statistic) && is.null(against)
  if (missing(statistic) && !is.null(against)) {
    statistic <- "deviance"
  }
  wanted <- fiber_wanted(statistic, if (is.symbol(label)) as.character(label) else "custom", call)
  method <- rlang::arg_match0(method, c("auto", "enumerate", "direct", "walk"))
  method <- fiber_method(method, moves, call)
  control <- fiber_control(chains, threads, progress, call)
  alternative <- if (!missing(alternative)) rlang::arg_match0(alternative, fiber_tails)
  control <- c(control, fiber_precisions(precision, relative_precision, call))
  control$draws <- if (!is.null(draws)) check_number(draws, min = 1, max = 1e12, whole = TRUE)

  options <- list(
    counts = counts, structural_zeros = structural_zeros, upper = upper, nodes = nodes,
    moves = moves, against = against, scores = scores, simplify = check_flag(simplify),
    na = rlang::arg_match0(na, c("fail", "drop"))
  )
  fiber_check_scores(scores, wanted, call)
  options <- c(options, control[c("threads", "progress")])
  problem <- within_time_limit(fiber_problem(model, x, options, call))
  problem$alternative <- alternative
  if (is_default) {
    wanted[[1]] <- problem$default_statistic %||% "pearson"
  }
  problem <- fiber_distribute(problem, distribution, call)
  measures <- fiber_measures(problem, wanted, call, alternative)
  new_fiber_test(problem, measures, problem_test(problem, measures, method, control), data_name)
}

# as_label() shortens well, but takes longer than a small test.
fiber_data_name <- function(expression) {
  text <- if (is.language(expression)) deparse(expression, 60, nlines = 2)
  if (length(text) == 1) text else rlang::as_label(expression)
}

fiber_precisions <- function(precision, relative_precision, call) {
  if (!is.null(relative_precision)) {
    check_number(relative_precision, above = 0, max = 1, call = call)
  }
  check_number(precision, above = 0, max = 0.5, call = call)
  list(precision = precision, relative_precision = relative_precision)
}

fiber_check_scores <- function(scores, wanted, call) {
  if (!is.null(scores) && !any(vapply(wanted, identical, TRUE, "trend"))) {
    raise_error("argument", c(
      "{.arg scores} are for the statistic {.val trend}, which was not asked for.",
      i = "Pass {.code statistic = \"trend\"}, or give a formula its scores in {.fn linear}."
    ), call)
  }
}

fiber_control <- function(chains, threads, progress, call) {
  max_steps <- getOption("exactmarkov.max_steps", 2e9)
  list(
    chains = check_number(chains, min = 1, max = 1024, whole = TRUE, call = call),
    threads = resolve_threads(threads, call), progress = check_flag(progress, call = call),
    max_steps = check_number(max_steps, min = 1, arg = "exactmarkov.max_steps", call = call),
    call = call
  )
}

fiber_method <- function(method, moves, call) {
  if (is.null(moves)) {
    return(method)
  }
  if (!method %in% c("auto", "walk")) {
    raise_error("argument", "{.arg moves} are for the walk, not for method {.val {method}}.", call)
  }
  "walk"
}
