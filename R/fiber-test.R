#' Exact conditional test of a model for a table or a network
#'
#' Tests a model for a table of counts, or for a network, without any large-sample approximation.
#' Fisher's exact test is the best-known case.
#'
#' The *fiber* of the data is the set of all tables, or graphs, that have the same sufficient
#' statistics under the model, such as the same margins. The model gives each member of the fiber a
#' probability that depends on no unknown parameter. The p-value is the total probability of the
#' members whose statistic is at least as extreme as the observed one. It is valid however small the
#' counts are.
#'
#' # Statistics of fit
#'
#' These grow with any kind of departure from the model. For counts \eqn{u} and fitted values
#' \eqn{m}:
#' * `"pearson"` is \eqn{\sum (u - m)^2 / m}.
#' * `"deviance"` is \eqn{2 \sum u \log(u / m)}.
#' * `"probability"` orders tables by their probability, as [fisher.test()] does. Its value is
#'   `-sum(dpois(u, m, log = TRUE))`, which is minus the log of that probability plus a constant.
#'
#' Cells that are fitted as 0 are 0 throughout the fiber. They are left out of the sums and of the
#' degrees of freedom. With `against`, the larger model is fitted to every table and its fit takes
#' the place of \eqn{u}.
#'
#' # Ordered categories, ranks and agreement
#'
#' These need a two-way table. The first three also work within strata `s`, under the model
#' `~ a * s + b * s`.
#'
#' * `"trend"` is the sum of row score times column score times count. It gives the exact
#'   Cochran-Armitage, linear-by-linear and Mantel-Haenszel tests, and with ranks as scores those of
#'   Wilcoxon and Spearman. Its effect size is the correlation of the scores within strata.
#' * `"concordance"` is the number of concordant pairs of cases less that of discordant ones, as in
#'   the tests of Jonckheere-Terpstra and Kendall. Its effect sizes are Kendall's tau-b, Somers' D
#'   of the second variable on the first, and gamma.
#' * `"kruskal"` is the Kruskal-Wallis statistic. The first variable gives the groups, and the
#'   second is ranked. Its effect size is epsilon squared. With ranks within strata it is Friedman's
#'   statistic, and the effect size is Kendall's W.
#' * `"kappa"` is Cohen's kappa, with levels paired by their labels. `"weighted_kappa"` gives
#'   partial credit, which falls linearly with the distance between the two scores.
#'
#' Levels are taken in the order of a factor or of a table's labels, and numbers in their own order.
#' Three or more words in alphabetical order are an error, since that order is usually an accident:
#' use an ordered factor, or give `scores`.
#'
#' # Other statistics
#'
#' * `"heterozygotes"` counts them under [model_hardy_weinberg()]. Its effect size is the inbreeding
#'   coefficient.
#' * `"cells"` is each cell's count, and shows where the model fails.
#' * [network_statistics] describes the statistics for networks.
#' * Any function of the table or graph can be a statistic.
#'
#' `"cells"`, and a function that returns a named vector, give a row of results for each element.
#' Their p-values are adjusted together by the step-down method of Westfall and Young, which uses
#' the elements' joint distribution on the fiber.
#'
#' Values tie with the observed one when they differ by rounding: a relative 1e-7, but at least
#' 1e-10 and at most 1e-6 or a relative 1e-12. Whole numbers tie only when equal. Take the log of a
#' statistic whose values are below 1e-8.
#'
#' # Tails
#'
#' The printout names the tail of each statistic. Without `alternative`:
#' * `"trend"`, `"concordance"`, `"heterozygotes"`, assortativity and the built-in vectors such as
#'   `"cells"` are two-sided.
#' * A statistic of fit and `"kruskal"` use the upper tail, which is their usual two-sided test. It
#'   is never doubled.
#' * Kappa, a single count such as `"triangles"`, and a function use the upper tail. The printout
#'   says so when the data lie far out in the lower one.
#'
#' For independence in a 2 x 2 table, `"greater"` and `"less"` refer to the odds ratio, as in
#' [fisher.test()], and each statistic of fit is then replaced by the count in the first cell. A
#' larger table has no one direction, so there `"probability"` takes neither.
#'
#' # Methods
#'
#' * `"recursion"` adds up the fiber's probabilities without visiting each table, so the p-value has
#'   no sampling error. It serves independence within any strata, a common odds ratio in 2 x 2
#'   strata, and two alleles. It needs built-in statistics other than `"cells"`, and no bounds.
#' * `"enumerate"` visits the whole fiber, and has no sampling error either.
#' * `"direct"` makes independent draws. It needs Hardy-Weinberg equilibrium or a decomposable
#'   model, such as conditional independence, with no structural zeros and no bounds. For 0/1
#'   tables, and under the uniform distribution, it needs a fiber that [fiber_size()] counts
#'   quickly.
#' * `"walk"` runs Markov chains that can reach the whole fiber. The printout says why they can.
#' * `"auto"` takes the first of these that applies. It uses the recursion if that is forecast to
#'   take about a second or less, and enumerates only a small fiber. The forecast counts operations,
#'   so the choice is the same on every machine. Less is allowed under a `time_limit` below 20.
#'
#' A fiber that holds the data alone is reported as enumerated, whatever `method` is.
#'
#' # Precision
#'
#' A sampled p-value is (exceedances + 1) / (draws + 1), and its standard error allows for the
#' autocorrelation of the chains. Sampling stops when the chains agree and that error is at most
#' `precision`. For the first ten million steps it must also be at most a tenth of `min(p, 1 - p)`.
#' A walk gives up with a warning after `getOption("exactmarkov.max_steps", 2e9)` steps. It also
#' warns when a cell or tie that should vary hardly did so.
#'
#' A p-value that is too small for those draws is estimated to `relative_precision` by a second
#' walk, which is tilted towards the data. That walk may take a quarter of `exactmarkov.max_steps`,
#' some seconds' work. If it would need more, `p.is.bound` is true and `p.value` is an upper
#' confidence limit. A statistic written in R is slow to compute, so it seldom gets below 1e-12.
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
#' @param alternative A string: the tail of the statistic that counts as extreme. The default
#'   depends on the statistic; see Tails.
#' @param method A string; see Methods.
#' @param counts A string: the column of a data frame that holds frequencies. The left side of a
#'   formula does the same. `FALSE` says that each row is one case. `NULL` takes a column named `n`,
#'   `count` or `Freq` if the other columns make a frequency table, and stops if that is in doubt.
#'   Totals, such as those of [addmargins()], are dropped with a message.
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
#' @param scores The scores of the two variables of an ordered statistic: one string for both, or a
#'   list with an entry for each, matched by name if it has names. An entry is `NULL` for 1, 2, ...;
#'   a number for each level; `"values"` for the levels' own numbers; `"ranks"` for midranks; or
#'   `"stratum_ranks"` for midranks within each stratum. `"concordance"` uses only the order of the
#'   scores, and `"kruskal"` ranks them unless they are `"values"`.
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
#' @param two_sided A string: how a two-sided p-value is formed. `"double"` doubles the smaller
#'   tail. `"distance"` adds up the values that are at least as far from the mean as the observed
#'   one, as SAS and coin do. The two agree when the null distribution is symmetric.
#' @returns An object of classes `fiber_test` and `htest`. Read it with
#'   [tidy()][tidy.fiber_test], [glance()][tidy.fiber_test], [fitted()][fitted.fiber_test],
#'   [fiber_null()] and [plot()][plot.fiber_test].
#' @references Diaconis, P. and Sturmfels, B. (1998). Algebraic algorithms for sampling from
#'   conditional distributions. *Annals of Statistics* 26, 363-397.
#'
#'   Diaconis, P. and Efron, B. (1985). Testing for independence in a two-way table: new
#'   interpretations of the chi-square statistic. *Annals of Statistics* 13, 845-874.
#'
#'   Mehta, C. R. and Patel, N. R. (1983). A network algorithm for performing Fisher's exact test in
#'   r x c contingency tables. *Journal of the American Statistical Association* 78, 427-434.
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
#' # A data frame of cases, and Fisher's exact test.
#' fiber_test(mtcars, ~ cyl + gear, c("pearson", "probability"))
#'
#' # A trend in ordered categories.
#' fiber_test(mtcars, ~ cyl + gear, "trend")
#'
#' # Wilcoxon's rank-sum test, with ties.
#' fiber_test(ToothGrowth, ~ supp + len, "trend", scores = "ranks")
#'
#' # The cells that are at fault.
#' fiber_test(mtcars, ~ cyl + gear, "cells")
#' @export
fiber_test <- function(x, model, statistic = "pearson", ..., against = NULL,
                       alternative = c("greater", "less", "two.sided"),
                       method = c("auto", "enumerate", "direct", "walk", "recursion"),
                       counts = NULL, structural_zeros = NULL, upper = NULL, nodes = NULL,
                       moves = NULL, simplify = FALSE, precision = 0.002, draws = NULL, chains = 4,
                       threads = NULL, progress = interactive(), relative_precision = 0.1,
                       scores = NULL, na = c("fail", "drop"),
                       distribution = c("hypergeometric", "uniform"), time_limit = 600,
                       two_sided = c("double", "distance")) {
  # Checking the options takes longer than a small test does.
  is_given <- !c(missing(x), missing(model), missing(statistic), missing(progress))
  test <- if (all(is_given[1:2], nargs() == sum(is_given))) {
    table_test_plainly(x, model, statistic, progress, fiber_data_name(substitute(x)))
  }
  if (!is.null(test)) {
    return(test)
  }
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
  method <- rlang::arg_match0(method, c("auto", "enumerate", "direct", "walk", "recursion"))
  method <- fiber_method(method, moves, call)
  control <- fiber_control(chains, threads, progress, call)
  alternative <- if (!missing(alternative)) rlang::arg_match0(alternative, fiber_tails)
  control <- c(control, fiber_precisions(precision, relative_precision, call))
  two_sided <- rlang::arg_match0(two_sided, c("double", "distance"))
  control$defers_null <- TRUE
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
  run <- if (two_sided == "distance") fiber_test_by_distance else problem_test
  new_fiber_test(problem, measures, run(problem, measures, method, control), data_name, two_sided)
}

# as_label() shortens well, but takes longer than a small test.
fiber_data_name <- function(expression) {
  if (is.symbol(expression)) {
    return(as.character(expression))
  }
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
  if (!is.null(scores) && !any(vapply(wanted, rlang::is_string, TRUE, table_scored_statistics))) {
    raise_error("argument", c(
      "{.arg scores} are for the statistics {.val {table_scored_statistics}}.",
      i = "Pass one of those as {.arg statistic}, or give a formula its scores in {.fn linear}."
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
