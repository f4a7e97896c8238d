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
#'
#' Cells that are fitted as 0 are 0 throughout the fiber. They are left out of the sums and of the
#' degrees of freedom. With `against`, the larger model is fitted to every table and its fit takes
#' the place of \eqn{u}. Values within a relative 1e-7 of the observed one tie with it; for
#' `"probability"` the tolerance is absolute. [model_p1()] describes the statistics for networks.
#'
#' # Methods
#'
#' * `"enumerate"` visits the whole fiber, so the p-value has no sampling error.
#' * `"direct"` makes independent draws. It needs a decomposable model, such as independence or
#'   conditional independence, with no structural zeros and no bounds.
#' * `"walk"` runs Markov chains that can reach the whole fiber. The printout says why they can.
#' * `"auto"` takes the first of these that applies, and enumerates only a small fiber.
#'
#' A fiber that holds the data alone is reported as enumerated, whatever `method` is.
#'
#' # Precision
#'
#' A sampled p-value is (exceedances + 1) / (draws + 1), and its standard error allows for the
#' autocorrelation of the chains. Sampling stops when that error is at most `precision`, the chains
#' agree, and either the error is at most a tenth of `min(p, 1 - p)` or ten million steps have
#' passed. A walk gives up with a warning after `getOption("exactmarkov.max_steps", 2e9)` steps.
#'
#' [set.seed()] fixes the result, whatever `threads` is. Under a [future::plan()], the chains run
#' on the plan's workers and give the same result.
#'
#' @param x A table, an array of counts, or a data frame of cases or of frequencies. For a network
#'   model, a graph object, an adjacency matrix or an edge list.
#' @param model A formula such as `~ a * b + c`, a list of margins as for [loglin()], or a model
#'   object. See [table_models] and [model_p1()].
#' @param statistic A character vector of built-in statistics; or a function that takes a table,
#'   or a graph in the form of `x`, and returns one number; or a list of both kinds, whose names
#'   label the results. With `against`, the default is `"deviance"`.
#' @param ... Must be empty.
#' @param against A larger model for the same table, in any form that `model` takes, for a test of
#'   `model` within it. `NULL` tests goodness of fit.
#' @param alternative A string: the tail of the statistic that counts as extreme. `"two.sided"`
#'   doubles the smaller tail. Lack of fit in any direction makes the built-in statistics for
#'   tables large, so `"greater"` is the usual two-sided test.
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
#' @param draws A whole number of draws to make, in place of sampling until `precision` is met.
#' @param chains A whole number: how many chains share the draws.
#' @param threads A whole number. `NULL` reads option `exactmarkov.threads`, then `Ncpus`, then
#'   uses 2.
#' @param progress A flag: show a progress bar.
#' @returns An object of classes `fiber_test` and `htest`. Read it with
#'   [tidy()][tidy.fiber_test], [glance()][tidy.fiber_test], [fitted()][fitted.fiber_test] and
#'   [plot()][plot.fiber_test].
#' @references Diaconis, P. and Sturmfels, B. (1998). Algebraic algorithms for sampling from
#'   conditional distributions. *Annals of Statistics* 26, 363-397.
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
#' fiber_test(mtcars, ~ cyl + gear, against = ~ cyl + gear + linear(cyl):linear(gear))
#' @export
fiber_test <- function(x, model, statistic = "pearson", ..., against = NULL,
                       alternative = c("greater", "less", "two.sided"),
                       method = c("auto", "enumerate", "direct", "walk"),
                       counts = NULL, structural_zeros = NULL, upper = NULL, nodes = NULL,
                       moves = NULL, simplify = FALSE, precision = 0.002, draws = NULL, chains = 4,
                       threads = NULL, progress = interactive()) {
  rlang::check_dots_empty()
  rlang::check_required(x)
  rlang::check_required(model)
  call <- current_env()
  data_name <- rlang::as_label(substitute(x))
  label <- substitute(statistic)
  if (missing(statistic) && !is.null(against)) {
    statistic <- "deviance"
  }
  wanted <- fiber_wanted(statistic, if (is.symbol(label)) as.character(label) else "custom", call)
  method <- rlang::arg_match(method)
  method <- fiber_method(method, moves, call)
  control <- fiber_control(chains, threads, progress, call)
  control$alternative <- rlang::arg_match(alternative)
  control$precision <- check_number(precision, above = 0, max = 0.5)
  control$draws <- if (!is.null(draws)) check_number(draws, min = 1, max = 1e12, whole = TRUE)

  options <- list(
    counts = counts, structural_zeros = structural_zeros, upper = upper, nodes = nodes,
    moves = moves, against = against, simplify = check_flag(simplify)
  )
  problem <- fiber_problem(model, x, c(options, control[c("threads", "progress")]), call)
  measures <- fiber_measures(problem, wanted, call)
  outcome <- fiber_exact(problem, measures, method, control) %||%
    fiber_sampled(problem, measures, method, control)
  new_fiber_test(problem, measures$rows, outcome, control$alternative, data_name)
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

# `outcome` comes from fiber_exact() or fiber_sampled().
new_fiber_test <- function(problem, rows, outcome, alternative, data_name) {
  limit <- fiber_tail(
    stats::pchisq(rows$observed, rows$df, lower.tail = FALSE),
    stats::pchisq(rows$observed, rows$df), alternative
  )
  limit[rows$df %in% 0] <- 1
  results <- tibble::tibble(
    measure = rows$measure, statistic = rows$observed, df = rows$df,
    outcome$estimates[c("p.value", "p.std.error", "p.conf.low", "p.conf.high")],
    p.asymptotic = limit
  )
  alone <- isTRUE(outcome$summary$fiber_size == 1)
  constant <- rows$measure[outcome$estimates$constant]
  if (length(constant) && !alone && !isTRUE(outcome$summary$acceptance == 0)) {
    raise_warning("constant", c(
      "{.val {constant}} took the same value on every {problem$unit}, so {?it tests/they test}
       nothing.",
      i = "Choose a {.arg statistic} that the model does not hold fixed."
    ))
  }
  notes <- c(problem$notes, if (alone) {
    paste("No other", problem$unit, "shares these statistics, so the test has no information.")
  })
  new_result(list(
    statistic = stats::setNames(rows$observed[1], rows$measure[1]),
    parameter = c(df = rows$df[1]), p.value = results$p.value[1], alternative = alternative,
    method = paste("Exact test of", problem$description), data.name = data_name,
    results = results, summary = outcome$summary, unseen = outcome$estimates$unseen,
    reason = outcome$reason, notes = notes, distribution = outcome$distribution, problem = problem
  ), c("fiber_test", "htest"))
}

fiber_tail <- function(greater, less, alternative) {
  switch(alternative,
    greater = greater,
    less = less,
    two.sided = pmin(1, 2 * pmin(greater, less))
  )
}
