#' Test whether a DAG fits categorical data
#'
#' A distribution fits a DAG exactly when each variable is independent of its other non-descendants
#' given its parents. `dag_check()` tests each of these local Markov independences with
#' [fiber_test()], so the p-values are valid however sparse the data are, and adjusts them by Holm's
#' method. A small `p.adjusted` is evidence against the DAG, and its row says where edges are
#' missing.
#'
#' With many variables, most combinations of a node's non-descendants occur once at most, and a
#' joint test has little power. `pairwise = TRUE` tests each non-descendant alone instead. That
#' finds a missing edge far more readily, but not a dependence that shows only jointly.
#'
#' The p-values assume that the DAG was not chosen from the same data. To check a result of
#' [dag_best()], hold out some rows. No test can find an edge that is not needed.
#'
#' @param dag A DAG in any [form][exactmarkov_graph], or a consistent result of [dag_class()], for
#'   which one of its DAGs stands.
#' @param data A data frame, matrix or contingency table with a variable for each node. Whole
#'   numbers are taken as categories. Other variables are not used.
#' @param ... Must be empty.
#' @param pairwise `TRUE` for a test of each node against each of its other non-descendants.
#' @param statistic A string: `"pearson"`, `"deviance"` or `"probability"`, as in [fiber_test()].
#' @param interventions `NULL`, or each row's targets as for [dag_posterior()]. A node's tests leave
#'   out the rows that target it.
#' @param counts A string: the column of `data` that holds frequencies.
#' @param na A string: `"fail"` stops at a missing value, and `"drop"` leaves out incomplete rows.
#' @param precision A number: the largest standard error allowed in a sampled p-value.
#' @param draws A whole number of draws for each test, in place of `precision`. No sampled p-value
#'   is below 1 / (draws + 1).
#' @inheritParams dag_best
#' @returns A tibble with a row per independence, and none for a complete DAG. It has `node`, the
#'   list columns `independent_of` and `given`, the columns of [tidy()] of a [fiber_test()], and
#'   `p.adjusted`. Two rows that state the same independence share one test, which counts once.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' # Does sex affect admission only through the choice of department?
#' dag <- data.frame(from = c("Gender", "Dept"), to = c("Dept", "Admit"))
#' checks <- dag_check(dag, UCBAdmissions, precision = 0.01)
#' checks[c("node", "statistic", "df", "p.value", "p.adjusted")]
#' checks$independent_of
dag_check <- function(dag, data, ..., pairwise = FALSE,
                      statistic = c("pearson", "deviance", "probability"), interventions = NULL,
                      counts = NULL, na = c("fail", "drop"), precision = 0.005, draws = NULL,
                      threads = NULL, progress = interactive()) {
  rlang::check_dots_empty()
  call <- current_env()
  check_flag(pairwise)
  check_flag(progress)
  options <- list(
    statistic = rlang::arg_match(statistic), threads = resolve_threads(threads),
    precision = check_number(precision, above = 0, max = 0.5),
    draws = if (!is.null(draws)) check_number(draws, min = 1, max = 1e12, whole = TRUE)
  )
  dag <- read_dag_or_class(dag)
  data <- read_dag_data(data, counts, rlang::arg_match(na),
    keep_levels = TRUE, categorical = TRUE, nodes = dag$nodes
  )
  targeted <- read_interventions(interventions, data, call)$rows
  claims <- local_independences(dag$adjacency, pairwise)
  keys <- independence_keys(claims, targeted)
  distinct <- which(!duplicated(keys))

  bar <- if (progress) cli::cli_progress_bar("Testing independences", total = length(distinct))
  tests <- lapply(distinct, function(i) {
    if (progress) cli::cli_progress_update(id = bar)
    table <- independence_table(claims[i, ], data, targeted[[claims$node[i]]], call)
    test_independence(table, options, dag$nodes[claims$node[i]], call)
  })
  results <- do.call(rbind, c(list(no_independence_tests()), tests))
  results$p.adjusted <- stats::p.adjust(results$p.value, "holm")
  results <- results[match(keys, keys[distinct]), ]
  warn_of_powerless_tests(dag$nodes[claims$node[results$powerless]], pairwise)
  labels <- function(sets) lapply(sets, function(set) dag$nodes[set])
  tibble::tibble(
    node = dag$nodes[claims$node], independent_of = labels(claims$others),
    given = labels(claims$given), results[names(results) != "powerless"]
  )
}

read_dag_or_class <- function(dag, call = caller_env()) {
  if (!inherits(dag, "exactmarkov_class")) {
    return(read_dag(dag, call = call))
  }
  if (length(check_format_version(dag, call)$conflicts) > 0) {
    raise_error("graph", c(
      "{.arg dag} is inconsistent, so it stands for no DAG.",
      i = "Check the result of {.fn dag_best} instead."
    ), call)
  }
  new_graph(dag$nodes, class_member(dag$adjacency))
}

# A row per independence of `node` and `others` given `given`, all as positions.
local_independences <- function(dag, pairwise) {
  dag <- unname(dag)
  separated <- !dag_reach(dag) & graph_gaps(dag)
  pairs <- graph_pairs(separated)
  group <- if (pairwise) seq_len(nrow(pairs)) else pairs[, 1]
  node <- pairs[!duplicated(group), 1]
  tibble::tibble(
    node = node, others = unname(split(pairs[, 2], group)),
    given = lapply(node, function(child) which(dag[, child]))
  )
}

# Equal for the rows that state one independence, either way round, on the same rows of data.
independence_keys <- function(claims, targeted) {
  vapply(seq_len(nrow(claims)), function(i) {
    node <- claims$node[i]
    sides <- sort(c(toString(node), toString(claims$others[[i]])))
    rlang::hash(list(sides, claims$given[[i]], as.integer(targeted[[node]])))
  }, "")
}

# Numbers the combinations that occur of some factors, from 1.
combination_codes <- function(columns, size) {
  Reduce(function(codes, column) {
    joined <- (codes - 1) * nlevels(column) + as.integer(column)
    match(joined, unique(joined))
  }, columns, rep(1, size))
}

# The table of the node by the others by the parents. The strata are tested apart, so each may
# number its own combinations of the others, which keeps the table small.
independence_table <- function(claim, data, left_out, call) {
  weights <- replace(data$counts, left_out, 0L)
  codes <- function(nodes) combination_codes(data$columns[nodes], length(weights))
  stratum <- codes(claim$given[[1]])
  others <- stats::ave(codes(claim$others[[1]]), stratum, FUN = function(x) match(x, unique(x)))
  cells <- cbind(codes(claim$node), others, stratum)
  size <- unname(apply(cells, 2, max))
  if (prod(size) > 5e6) {
    raise_error("limit", c(
      "The test for {.field {names(data$columns)[claim$node]}} needs over 5 million cells.",
      i = "Use {.code pairwise = TRUE}, or merge rare categories."
    ), call)
  }
  cell <- drop((cells - 1) %*% cumprod(c(1, size[1:2]))) + 1
  replace(array(0L, size), unique(cell), rowsum(weights, cell, reorder = FALSE))
}

test_independence <- function(table, options, node, call) {
  if (sum(table) == 0) {
    raise_error("interventions", "Every row targets {.field {node}}, so it cannot be tested.", call)
  }
  is_constant <- FALSE
  test <- withCallingHandlers(
    fiber_test(table, list(c(1, 3), c(2, 3)), options$statistic,
      precision = options$precision, draws = options$draws, threads = options$threads,
      progress = FALSE
    ),
    exactmarkov_warning_constant = function(warning) {
      is_constant <<- TRUE
      invokeRestart("muffleWarning")
    },
    exactmarkov_error_limit = function(error) {
      raise_error("limit", c(
        "The test for {.field {node}} is too large.",
        x = "{rlang::cnd_header(error)}",
        i = "Use {.code pairwise = TRUE}, or merge rare categories."
      ), call)
    }
  )
  tibble::tibble(tidy(test), powerless = is_constant || glance(test)$fiber_size %in% 1)
}

no_independence_tests <- function() {
  tibble::tibble(
    measure = character(), statistic = numeric(), df = numeric(), p.value = numeric(),
    p.std.error = numeric(), p.conf.low = numeric(), p.conf.high = numeric(),
    p.asymptotic = numeric(), powerless = logical()
  )
}

warn_of_powerless_tests <- function(nodes, pairwise) {
  if (length(nodes) > 0) {
    raise_warning("constant", c(
      "The data are too sparse for a test of {.field {unique(nodes)}} to detect anything.",
      i = if (!pairwise) "Use {.code pairwise = TRUE} to test one variable at a time."
    ))
  }
}
