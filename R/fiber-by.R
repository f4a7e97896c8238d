#' An exact test in each group
#'
#' Runs [fiber_test()] on each group of a data frame, or each slice of an array, and adjusts the
#' p-values over the groups.
#'
#' Two kinds of scan run on all threads, at tens of thousands of small tables a second: independence
#' in two-way tables, and Hardy-Weinberg equilibrium with two alleles. They need a statistic of fit,
#' `"heterozygotes"`, or `"trend"` without ranks. Any other group takes the time of its own call to
#' [fiber_test()]. Variables keep the levels that they have in the whole of `x`, so default scores
#' mean the same in every group.
#'
#' For [model_hardy_weinberg()], `x` may have a row for each marker and a column of counts for each
#' genotype, named as in `AA`, `AB` and `BB`.
#'
#' A group that cannot be tested, such as one with a negative count or no cases, gets `NA`, and one
#' warning names those groups.
#'
#' @param x A data frame of cases or of frequencies, or an array of counts.
#' @param by The names of the columns that define the groups; for an array, the names or numbers of
#'   those dimensions. `NULL` takes the groups of a grouped data frame.
#' @param model A model for each group's table, as for [fiber_test()]. It does not mention `by`.
#' @inheritParams fiber_test
#' @param ... Named options of [fiber_test()], such as `alternative`, `counts`, `scores` and `na`.
#' @param time_limit A number of seconds for all the groups together, or `Inf`. Groups that are not
#'   tested by then get `NA`, with a warning.
#' @param adjust A string: a method of [p.adjust()].
#' @returns A tibble with the columns `by`, and then those of [tidy()][tidy.fiber_test], with rows
#'   in the order of the groups' levels. `p.adjusted` is adjusted over the groups that were tested,
#'   for each statistic separately; a vector statistic is adjusted over all its rows.
#' @family exact tests
#' @examples
#' fiber_test_by(UCBAdmissions, "Dept", ~ Admit + Gender, "probability")
#' fiber_test_by(mtcars, "am", ~ cyl + vs, adjust = "BH")
#'
#' markers <- data.frame(snp = c("rs1", "rs2"), AA = c(68, 40), AB = c(28, 20), BB = c(4, 40))
#' fiber_test_by(markers, "snp", model_hardy_weinberg(), "probability")
#' @export
fiber_test_by <- function(x, by = NULL, model, statistic = "pearson", ..., adjust = "holm",
                          threads = NULL, progress = interactive(), time_limit = 600) {
  rlang::check_required(x)
  rlang::check_required(model)
  call <- current_env()
  local_time_limit(time_limit)
  adjust <- rlang::arg_match0(adjust, stats::p.adjust.methods)
  options <- fiber_by_options(list(...), call)
  is_default <- missing(statistic)
  if (missing(statistic) && !is.null(options$against)) {
    statistic <- "deviance"
  }
  label <- substitute(statistic)
  wanted <- fiber_wanted(statistic, if (is.symbol(label)) as.character(label) else "custom", call)
  fiber_check_scores(options$scores, wanted, call)
  control <- fiber_control(4, threads, progress, call)
  groups <- (if (is.null(options$counts)) fiber_split_markers(x, by, model, call)) %||%
    fiber_split(x, by, model, options$counts, call)
  quick <- fiber_test_quickly(groups, model, wanted, options, control)
  slow <- which(tabulate(quick$group %||% integer(), nrow(groups$keys)) == 0)
  options$counts <- groups$counts %||% options$counts
  arguments <- c(
    list(groups$model %||% model, threads = control$threads, progress = FALSE, time_limit = Inf),
    if (!is_default) list(wanted), options
  )
  rows <- fiber_test_slowly(groups, slow, arguments, control)
  rows <- fiber_bind(c(if (!is.null(quick)) list(quick), rows))
  if (length(slow) > 0) {
    rows <- fiber_take(rows, order(rows$group))
  }
  fiber_by_results(rows, groups$keys, adjust)
}

fiber_by_options <- function(options, call) {
  known <- setdiff(names(formals(fiber_test)), c("x", "model", "statistic", "..."))
  unknown <- setdiff(rlang::names2(options), known)
  if (length(unknown) > 0) {
    raise_error("argument", c(
      "{.arg ...} must hold named options of {.fn fiber_test}.",
      x = if (unknown[1] == "") "One has no name." else "It has no option {.arg {unknown[1]}}."
    ), call)
  }
  # The core's sums never reach fiber_test(), which would check these.
  fiber_precisions(options[["precision"]] %||% 0.1, options[["relative_precision"]], call)
  rlang::arg_match0(options[["na"]] %||% "fail", c("fail", "drop"), "na", call)
  if (!is.null(options[["alternative"]])) {
    rlang::arg_match0(options[["alternative"]], fiber_tails, "alternative", call)
  }
  options
}

# For each of the groups `which`, the rows of tidy() with their `group` and `family`. What the tests
# say is passed on once, and errors become rows of NA.
fiber_test_slowly <- function(groups, which, arguments, control) {
  said <- list()
  hold <- function(group, condition) {
    said[[length(said) + 1]] <<- list(group = group, condition = condition)
    if (!inherits(condition, "error")) rlang::cnd_muffle(condition)
  }
  if (control$progress && length(which) > 0) {
    bar <- cli::cli_progress_bar("Testing the groups", total = length(which))
  }
  run <- function(group) {
    note <- function(condition) hold(group, condition)
    if (control$progress) cli::cli_progress_update(id = bar)
    table <- groups$table(group)
    tryCatch(
      withCallingHandlers(
        fiber_by_rows(rlang::inject(fiber_test(table, !!!arguments)), group),
        exactmarkov_warning = note, exactmarkov_message = note
      ),
      exactmarkov_error = function(error) {
        note(error)
        fiber_by_rows(NULL, group)
      }
    )
  }
  found <- lapply(which, function(group) if (time_left() > 0) run(group))
  fiber_by_report(said, groups$keys, control$call)
  is_late <- lengths(found) == 0
  c(found[!is_late], if (any(is_late)) list(fiber_by_late(which[is_late], groups$keys, control)))
}

# Rows of NA for the groups `which`, that `time_limit` left untested.
fiber_by_late <- function(which, keys, control) {
  if (length(which) == nrow(keys)) {
    check_time_limit(control$call)
  }
  raise_warning("time_limit", c(
    "{length(which)} of the {nrow(keys)} groups were not tested within {.arg time_limit}, and have
     {.code NA}.",
    i = "Raise {.arg time_limit}, or pass {.code Inf} for none."
  ))
  fiber_by_rows(NULL, which)
}

# `test` is NULL for groups that have no result.
fiber_by_rows <- function(test, group) {
  tails <- sapply(c("greater", "less", "tied", "mean", "sd"), function(name) 1, simplify = FALSE)
  blank <- function() {
    rows <- c(fiber_statistic_rows("", 0), alternative = "greater")
    fiber_take(fiber_results(rows, fiber_exact_estimates(tails, "greater"), ""), NA_integer_)
  }
  results <- test$results %||% blank()
  family <- test$statistics$family %||% NA_integer_
  fiber_frame(max(nrow(results), length(group)), c(list(group = group, family = family), results))
}

fiber_by_report <- function(said, keys, call) {
  conditions <- lapply(said, `[[`, "condition")
  is_error <- vapply(conditions, inherits, TRUE, "error")
  # A fault that no group escapes is the call's.
  if (sum(is_error) == nrow(keys)) {
    error <- conditions[[which(is_error)[1]]]
    error$call <- rlang::frame_call(call)
    stop(error)
  }
  kind <- ifelse(is_error, "failed", vapply(conditions, function(one) class(one)[1], ""))
  for (at in split(seq_along(said), kind)) {
    groups <- unique(vapply(said[at], `[[`, 1, "group"))
    names <- do.call(paste, c(unname(lapply(keys[groups, ], as.character)), sep = ", "))
    first <- conditions[[at[1]]]
    fiber_by_relay(first, gsub("\\s+", " ", cli::ansi_strip(rlang::cnd_header(first))[1]), names)
  }
}

# Passes on `condition`, whose first line is `text`, for the groups `names`.
fiber_by_relay <- function(condition, text, names) {
  if (inherits(condition, "error")) {
    return(raise_warning("groups", c(
      "The group{?s} {.val {names}} could not be tested, and {?has/have} {.code NA}.",
      x = "In {.val {names[1]}}: {text}"
    )))
  }
  raise <- if (inherits(condition, "warning")) raise_warning else raise_message
  kind <- sub("^exactmarkov_[a-z]+_", "", class(condition)[1])
  raise(kind, c("{text}", i = "This holds for the group{?s} {.val {names}}."))
}

fiber_by_results <- function(rows, keys, adjust) {
  columns <- unclass(rows)[-(1:2)]
  for (family in seq_len(max(rows$family, 0, na.rm = TRUE))) {
    at <- which(rows$family == family)
    p <- rows$p.value[at]
    columns$p.adjusted[at] <- stats::p.adjust(p, adjust)
    columns$p.adjusted.std.error[at] <- rows$p.std.error[at] * columns$p.adjusted[at] / p
  }
  tibble::as_tibble(c(keys[rows$group, ], columns), .name_repair = "unique")
}
