#' Test whether a DAG fits the data
#'
#' A DAG implies that each variable is independent of its other non-descendants given its parents.
#' `dag_check()` tests these independences, and adjusts the p-values by Holm's method. A small
#' `p.adjusted` is evidence against the DAG, and its row says where an edge is missing. No test can
#' find an edge that is not needed.
#'
#' Each variable is tested against each of those non-descendants alone, which finds a missing edge
#' most readily. Where there are enough rows, it is also tested against all of them together, which
#' finds a dependence that shows only jointly.
#'
#' Given a result of [dag_posterior()], it checks [dag_consensus()] of that fit. The p-values assume
#' that the DAG was not chosen from the same rows, so for a strict test pass other rows as `data`.
#'
#' @section Tests:
#' | `test` | For | Assumes |
#' |---|---|---|
#' | `"exact"` | categories only | nothing: [fiber_test()] is valid however sparse the data |
#' | `"robust"` | a numeric variable, with at least 100 rows | a smooth regression on the parents |
#' | `"F"` | a numeric variable, with fewer | a linear regression with normal errors |
#' | `"score"` | any other | a multinomial logistic regression on the parents, and enough rows |
#'
#' The last three ask whether the other variables add to a regression on the parents. It has an
#' intercept for each combination of the categorical parents, and a slope for each numeric one.
#'
#' With at least 100 rows, numbers are replaced by the normal scores of their ranks. The regression
#' then gains curves and interactions of the parents, up to one term for every ten rows, and the
#' other variables enter with their squares. `"robust"` is a score test that also allows the spread
#' to vary from row to row. Skewed, curved or coded variables thus do not look like missing edges.
#'
#' With [clusters][dependent_rows], every test is `"robust"`, with a variance that comes from the
#' clusters' sums. It needs about 20 clusters to have power. A survival time gets the same test in a
#' Cox regression, against each variable that is not itself censored.
#'
#' @param dag A DAG in any [form][exactmarkov_graph]; a consistent result of [dag_class()], for
#'   which one of its DAGs stands; or a result of [dag_posterior()].
#' @param data A data frame, matrix or contingency table with a variable for each node. Other
#'   variables are not used. `NULL` takes the data of a result of [dag_posterior()].
#' @param ... Must be empty.
#' @param pairwise `TRUE` for only the tests against one variable, `FALSE` for only the joint tests,
#'   and `NULL` for both.
#' @param statistic A string: `"pearson"`, `"deviance"` or `"probability"`, as in [fiber_test()],
#'   for the exact tests.
#' @param interventions `NULL`, or each row's targets as for [dag_posterior()]. A node's tests leave
#'   out the rows that target it.
#' @param counts A string: the column of `data` that holds frequencies, as for [dag_posterior()].
#' @param na A string: `"fail"` stops at a missing value, and `"drop"` leaves out incomplete rows.
#' @param precision A number: the largest standard error allowed in a sampled p-value.
#' @param draws A whole number of draws for each test, in place of `precision`. No sampled p-value
#'   is below 1 / (draws + 1).
#' @param numbers A string: what the numeric columns hold. `"auto"` takes them as `"categories"` if
#'   all are whole numbers with few values (at most 20, and at most 10 or half the rows), and
#'   otherwise as `"amounts"`. Make a column a factor to decide for it alone.
#' @param exogenous A character vector of variables without parents that may depend on each other,
#'   which is then not tested. `NULL` takes those of the fit that `dag` comes from.
#' @param linear `TRUE` for linear regressions on the values as they are, however many the rows.
#' @param time_limit A number of seconds, or `Inf`. Tests that are not done by then get `NA`, with a
#'   warning.
#' @param cluster,time,lags How the rows of `data` depend on each other, as for [dag_posterior()].
#'   For a result of that function, the default is what it was given.
#' @inheritParams dag_best
#' @returns A tibble with a row per independence, and none for a complete DAG. It has `node`, the
#'   list columns `independent_of` and `given`, the columns `measure` to `p.asymptotic` of [tidy()]
#'   of a [fiber_test()], `p.adjusted`, `test`, `df.residual` for an F test, and `p.is.bound`, which
#'   is `TRUE` when `p.value` is only an upper bound. Two rows with the same test of one
#'   independence count once. `p.value` is `NA` where a regression has too few rows.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' # Does sex affect admission only through the choice of department?
#' dag <- data.frame(from = c("Gender", "Dept"), to = c("Dept", "Admit"))
#' checks <- dag_check(dag, UCBAdmissions, precision = 0.01)
#' checks[c("node", "statistic", "df", "p.value", "p.adjusted")]
#' checks$independent_of
#'
#' # Numbers: does a tree's height bear on its volume only through its girth?
#' dag <- data.frame(from = c("Height", "Girth"), to = c("Girth", "Volume"))
#' dag_check(dag, trees)[c("node", "test", "statistic", "p.value")]
#'
#' # Choose a DAG from half of the rows, and test it on the others.
#' half <- sample(1000, 500)
#' dag_check(dag_posterior(quakes[half, ]), quakes[-half, ])[c("node", "test", "p.adjusted")]
dag_check <- function(dag, data = NULL, ..., pairwise = NULL,
                      statistic = c("pearson", "deviance", "probability"), interventions = NULL,
                      counts = NULL, na = c("fail", "drop"), precision = 0.005, draws = NULL,
                      threads = NULL, progress = interactive(),
                      numbers = c("auto", "amounts", "categories"), exogenous = NULL,
                      linear = FALSE, time_limit = 600, cluster = NULL, time = NULL, lags = 1) {
  rlang::check_dots_empty()
  call <- current_env()
  local_time_limit(time_limit)
  if (!is.null(pairwise)) check_flag(pairwise)
  options <- list(
    statistic = rlang::arg_match(statistic), threads = resolve_threads(threads),
    precision = check_number(precision, above = 0, max = 0.5), progress = check_flag(progress),
    draws = if (!is.null(draws)) check_number(draws, min = 1, max = 1e12, whole = TRUE)
  )
  fit <- if (inherits(dag, "exactmarkov_posterior")) check_posterior(dag)
  design <- new_design(cluster, time, lags, call)
  is_stated <- !identical(design, independent_design)
  dag <- checked_dag(if (is.null(fit)) dag else summary_dag(fit, options), exogenous, call)
  frame <- if (is.null(data)) {
    frame_of_fit(fit, is_stated || !is.null(counts) || !is.null(interventions), call)
  } else {
    design <- (if (!is_stated) fit$problem$data[["design"]]) %||% design
    dag_frame(data, counts, Inf, call, interventions, dag$nodes, design = design)
  }
  if (!is.null(data)) mention_dependent_rows(frame)
  check_censored_last(dag, names(Filter(length, frame[["events"]])), call)
  dag$exogenous <- dag$exogenous | dag$nodes %in% frame[["lagged"]]
  data <- checked_data(frame, interventions, rlang::arg_match(na), rlang::arg_match(numbers), call)
  options$is_linear <- is_checked_linearly(data, check_flag(linear), call)
  claims <- independence_claims(dag, data, pairwise, options$is_linear)
  results <- test_claims(claims, data, options, call)
  warn_of_powerless_tests(dag$nodes[claims$node[results$powerless %in% TRUE]], pairwise)
  labels <- function(sets) lapply(sets, function(set) dag$nodes[set])
  tibble::tibble(
    node = dag$nodes[claims$node], independent_of = labels(claims$others),
    given = labels(claims$given), results[names(results) != "powerless"]
  )
}

# As a problem's data.
checked_data <- function(frame, interventions, na, numbers, call) {
  is_censored <- length(frame[["events"]]) > 0
  categorical <- !is_censored && takes_numbers_as_categories(frame, numbers)
  data <- clean_dag_frame(frame, na, TRUE, categorical, call, has_score = FALSE)
  targeted <- read_interventions(interventions, data, call)$rows
  data <- c(
    data[c("columns", "counts")], design_of_rows(frame, data$rows, call),
    list(targeted = targeted %||% rep(list(integer()), length(data$columns)))
  )
  # A lagged copy tells of its cluster's intercepts, so the DAG's independences need not hold.
  if (!is.null(data[["cluster"]]) && !is.null(data[["time"]])) {
    raise_error("cluster", c(
      "There is no test of a DAG that has both clusters and lags.",
      i = "{.fn dag_stability} shows which features of such a fit are stable."
    ), call)
  }
  with_cluster_rows(data)
}

check_censored_last <- function(dag, censored, call) {
  parents <- intersect(censored, dag$nodes[rowSums(dag$adjacency) > 0])
  if (length(parents) > 0) {
    raise_error("graph", "{.field {parents[1]}} is a censored time, so it has no children.", call)
  }
}

is_checked_linearly <- function(data, linear, call) {
  has_clusters <- !is.null(data[["cluster"]])
  if (linear && has_clusters) {
    raise_error("argument", "The tests of {.code linear = TRUE} need independent rows.", call)
  }
  linear || (sum(data$counts) < min_flexible_rows && !has_clusters)
}

summary_dag <- function(fit, options) {
  summarise <- if (is.null(engine_v_structures(fit))) dag_best else dag_consensus
  summarise(fit, threads = options$threads, progress = options$progress)
}

# The fit's own data, as dag_frame() would give them.
frame_of_fit <- function(fit, describes_data, call) {
  data <- fit$problem$data
  if (is.null(data)) {
    raise_error("data", "{.arg dag} holds no data. Pass them as {.arg data}.", call)
  }
  if (describes_data) {
    raise_error("argument", "Arguments that describe the rows go with {.arg data}.", call)
  }
  rows <- seq_along(data$counts)
  list(
    columns = data$columns, counts = data$counts, n_rows = length(rows), variables = fit$nodes,
    interventions = matrix(vapply(data$targeted, `%in%`, rows > 0, x = rows), length(rows)),
    cluster = data[["cluster"]], time = data[["time"]],
    events = if (!is.null(data[["events"]])) stats::setNames(data$events, fit$nodes)
  )
}

takes_numbers_as_categories <- function(frame, numbers) {
  if (numbers != "auto") {
    return(numbers == "categories")
  }
  values <- lapply(Filter(is.numeric, frame$columns), function(x) unique(x[is.finite(x)]))
  if (any(vapply(values, has_fractions, logical(1)))) {
    return(FALSE)
  }
  many <- names(values)[lengths(values) > min(20, max(10, sum(frame$counts) / 2))]
  if (length(many) > 0) {
    raise_message("amounts", c(
      "The numeric columns are taken as amounts, since {.field {many}} {?has/have} many values.",
      i = "Convert any that hold codes with {.fn factor}, or pass {.code numbers = \"categories\"}."
    ))
  }
  length(many) == 0
}

# The DAG, with a flag for each node that is `exogenous`. A fit's graphs put those in tier 0.
checked_dag <- function(x, exogenous, call) {
  dag <- read_dag_or_class(x, call)
  if (is.null(exogenous) && inherits(x, "exactmarkov_graph")) {
    exogenous <- x$nodes[x[["tier"]] == 0]
  }
  dag$exogenous <- exogenous_flags(exogenous, dag$nodes, call)
  children <- dag$nodes[dag$exogenous & colSums(dag$adjacency) > 0]
  if (length(children) > 0) {
    raise_error("graph", "{.field {children}} {?is/are} exogenous, but {?has/have} parents.", call)
  }
  dag
}

read_dag_or_class <- function(dag, call) {
  if (!inherits(dag, "exactmarkov_class")) {
    return(read_dag(dag, call = call))
  }
  dag <- check_format_version(dag, call)
  if (length(dag$conflicts) > 0) {
    raise_error("graph", c(
      "{.arg dag} is inconsistent, so it stands for no DAG.",
      i = "Check the result of {.fn dag_consensus} or {.fn dag_best} instead."
    ), call)
  }
  new_graph(dag$nodes, class_member(dag$adjacency))
}

warn_of_powerless_tests <- function(nodes, pairwise) {
  if (length(nodes) > 0) {
    raise_warning("constant", c(
      "The data are too sparse for a test of {.field {unique(nodes)}} to detect anything.",
      i = if (isFALSE(pairwise)) "Use {.code pairwise = TRUE} to test one variable at a time."
    ))
  }
}
