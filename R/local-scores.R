#' Score every parent set
#'
#' Computes how well each possible set of parents accounts for each variable. [dag_posterior()] does
#' this itself, but it also takes the result. The scores hold no prior, so one computation serves
#' several priors and constraints.
#'
#' @section Columns:
#' Numbers are numeric variables, integers too, and so are `integer64` columns and those with units;
#' under [score_bdeu()] whole numbers are categories. Factors, text and logical values are
#' categorical, as are haven's vectors in which some value has a label. The default score reads an
#' [ordered()] factor as a rating, and a right-censored `Surv` column as a [survival
#' time][dependent_rows]. Blank text is a missing value.
#'
#' A constant, date, duration, list or matrix column is an error. So are numbers that were read as
#' text, and rows that are not cases, such as those of a correlation matrix. Numeric columns that
#' are exact linear functions of each other are an error too, except under [score_bge()], which
#' warns.
#'
#' Wholly blank rows and columns, and rows of totals, are dropped with a message. Labels that differ
#' only in outer spaces or Unicode form are merged, also with a message. There is a warning for
#' labels that differ only in case, and for columns that look like identifiers.
#'
#' @section Limits:
#' Every parent set is scored and kept, so wide data need a small `max_parents` here, though not in
#' [dag_posterior()]. See [exactmarkov_limits].
#'
#' @param data A data frame or matrix with a column for each variable, a contingency table, or a
#'   result of [local_scores()] or [read_local_scores()]. Scores that are already computed can only
#'   lose parent sets, through `max_parents`, `forbidden`, `required`, `tiers` and `exogenous`.
#' @param score A [score][scores] object. `NULL` uses [score_auto()], which chooses a model for each
#'   variable.
#' @param ... Must be empty, so that options are named.
#' @param max_parents A whole number or `Inf`: the most parents that a variable may have. `NULL`
#'   sets no limit up to 14 variables. Beyond that, a quick search finds for each variable a limit
#'   high enough to change no answer.
#' @param forbidden,required Edges that no graph has, and edges that every graph has: a data frame
#'   with columns `from` and `to`, a named from-by-to adjacency matrix, or an igraph, tidygraph,
#'   network, bn or dagitty object. An undirected edge stands for both directions. Constraints
#'   remove parent sets, and change the weight of no other.
#' @param tiers A list of character vectors, earliest first, with each variable in exactly one. An
#'   edge may run within a tier or to a later one. One tier may be `NULL`, for all the variables
#'   that the others do not name.
#' @param exogenous A character vector of variables that get no parents, such as design factors and
#'   lagged values. Their dependence on each other is not modelled, so the lack of an edge between
#'   two of them says nothing. They add parent sets but do not enlarge the sum over graphs, and
#'   need no tier.
#' @param interventions Which variables an experiment set in each row: a character vector or factor
#'   of variable names, with `NA` for none; the name of such a column of `data`; a list with each
#'   row's targets; or a logical matrix or data frame with a row per row of `data` and columns named
#'   after variables. Row names, if it has any, are matched. A row is left out of its targets' own
#'   scores.
#' @param counts A string: the column of `data` that says how often each row was observed. `FALSE`
#'   says that each row is one case. `NULL` takes a column named `n`, `count` or `Freq` if the other
#'   columns make a frequency table, and stops if that is in doubt.
#' @param na A string. `"fail"` stops at a missing or infinite value. `"drop"` leaves the incomplete
#'   rows out of every score. [dag_posterior()] can also impute.
#' @param keep_levels `TRUE` to count a factor's unused levels as possible values, which changes
#'   BDeu and BIC. `FALSE` drops them with a message.
#' @param memory A number: the bytes that the call may use. `NULL` reads the option
#'   `exactmarkov.memory`, and then uses 16e9, or three quarters of the machine's memory if that
#'   is less.
#' @param threads A whole number of threads. `NULL` reads the option `exactmarkov.threads`, then
#'   `Ncpus`, and then uses 2. The result does not depend on it.
#' @param progress `TRUE` to show a progress bar.
#' @param time_limit A number of seconds, or `Inf`, after which the call stops with an error.
#' @param cluster A string: the column of `data` that groups the rows, such as a school or a
#'   patient. See [dependent_rows].
#' @param time A string: the column of `data` that orders the rows in time.
#' @param lags A whole number: how many earlier times of each variable may be causes. 0 takes the
#'   rows of a series as independent.
#' @param x A result of `local_scores()` or [read_local_scores()].
#' @returns An object of class `exactmarkov_local_scores`.
#'
#'   `tidy()` gives a tibble with a row for each parent set: `node`, `parents` (a list of character
#'   vectors) and `log_score`, which is `-Inf` for a set of weight 0.
#'
#'   `glance()` gives one row: `n_variables`, `n_observations`, `n_parent_sets`, `max_parents` and
#'   `score`. What a file does not say is `NA`.
#' @family local scores
#' @examples
#' scores <- local_scores(swiss, max_parents = 2)
#' scores
#' tidy(scores)
#'
#' # A table, with what is known about the order of its variables.
#' local_scores(Titanic, tiers = list(c("Sex", "Age"), "Class", "Survived"))
#' @export
local_scores <- function(data, score = NULL, ..., max_parents = NULL, forbidden = NULL,
                         required = NULL, tiers = NULL, interventions = NULL, counts = NULL,
                         na = c("fail", "drop"), keep_levels = FALSE, memory = NULL,
                         threads = NULL, progress = interactive(), exogenous = NULL,
                         time_limit = Inf, cluster = NULL, time = NULL, lags = 1) {
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  if (identical(na, "impute") || (inherits(score, "exactmarkov_score") && is_copula(score))) {
    raise_error("argument", c(
      "Parent sets have no scores of their own when values are latent.",
      i = "Pass {.code na = \"impute\"} or {.fn score_copula} to {.fn dag_posterior}."
    ))
  }
  na <- rlang::arg_match(na)
  plan <- plan_scores(
    data, score, max_parents, forbidden, required, tiers, interventions, counts, na, keep_levels,
    memory, current_env(), exogenous, new_design(cluster, time, lags, current_env())
  )
  run <- list(
    threads = resolve_threads(threads), progress = check_flag(progress), call = current_env()
  )
  within_time_limit(compute_scores(prepare_plan(plan, run), threads, progress, run$call))
}

#' @rdname local_scores
#' @export
tidy.exactmarkov_local_scores <- function(x, ...) {
  rlang::check_dots_empty()
  x <- check_format_version(x)
  tibble::tibble(
    node = rep(x$nodes, lengths(x$log_scores)),
    parents = sets_to_names(join_sets(x$sets), x$nodes),
    log_score = unlist(x$log_scores)
  )
}

#' @rdname local_scores
#' @export
glance.exactmarkov_local_scores <- function(x, ...) {
  rlang::check_dots_empty()
  x <- check_format_version(x)
  tibble::tibble(
    n_variables = length(x$nodes), n_observations = x$n_observations,
    n_parent_sets = sum(as.double(lengths(x$log_scores))), max_parents = x$max_parents,
    score = if (is.null(x$score)) NA_character_ else format(x$score)
  )
}

#' @export
print.exactmarkov_local_scores <- function(x, ...) {
  facts <- glance(x)
  count <- function(n, noun) {
    paste0(big_number(n), " ", noun, if (n != 1) "s")
  }
  n <- facts$n_variables
  n_excluded <- n * (n - 1) - sum(x$allowed)
  targeted <- intersect(x$nodes, unlist(x$targets))
  by_type <- split(x$nodes, x$types %||% "variables")
  lines <- c(
    paste("Local scores of", count(facts$n_parent_sets, "parent set"), "for", count(n, "variable")),
    if (!is.null(x$score)) {
      paste0("Score: ", facts$score, ", on ", count(x$n_observations, "observation"))
    },
    paste0(sub("^(.)", "\\U\\1", names(by_type), perl = TRUE), ": ", vapply(by_type, toString, "")),
    paste("Parents:", if (x$max_parents < n - 1) paste("at most", x$max_parents) else "no limit"),
    if (n_excluded > 0 || any(x$required)) {
      paste("Edges:", n_excluded, "ruled out,", sum(x$required), "required")
    },
    if (any(x$exogenous)) paste("Exogenous:", toString(x$nodes[x$exogenous])),
    if (length(targeted) > 0) paste("Interventions on:", toString(targeted)),
    x$notes
  )
  writeLines(strwrap(lines, getOption("width"), exdent = 2))
  invisible(x)
}
