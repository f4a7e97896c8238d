# The data that a fit's parameters come from: its own, or the user's once they prove to be the same.

# `n` DAGs with complete data for their parameters: the `draws`; `data`, a list of complete sets of
# columns; and `completion`, which says for each draw the set that it was drawn with.
engine_completed <- function(fit, n, run) {
  UseMethod("engine_completed", fit$engine)
}

#' @export
engine_completed.default <- function(fit, n, run) {
  draws <- engine_draws(fit, n, run)
  list(
    draws = draws, data = list(fit$problem$data$columns), completion = rep(1L, count_draws(draws))
  )
}

# The fit, with data and a score in its problem.
with_effect_data <- function(fit, data, counts, interventions, score, call) {
  problem <- fit$problem
  if (!is.null(score) && !is.null(problem$score)) {
    raise_error(
      "argument", "{.arg score} is for a fit from a score file, and {.arg fit} has its own.", call
    )
  }
  if (is.null(data)) {
    check_fit_has_data(problem, counts, interventions, call)
    return(fit)
  }
  without_lags <- replace(independent_design, "lags", 0)
  design <- if (!is.null(problem$data)) problem$data[["design"]] %||% without_lags
  frame <- dag_frame(data, counts, Inf, call, interventions, fit$nodes, "fit", design)
  if (is.null(problem$data)) {
    fit$problem <- problem_with_data(fit, frame, interventions, score, call)
  } else {
    check_same_rows(problem, frame, interventions, call)
  }
  fit
}

check_fit_has_data <- function(problem, counts, interventions, call) {
  if (is.null(problem$data)) {
    raise_error("data", c(
      "{.arg fit} holds no data to draw parameters from.",
      x = if (is.null(problem$score)) "Its scores come from a file.",
      i = "Pass the data that it was scored on as {.arg data}."
    ), call)
  }
  if (!is.null(counts) || !is.null(interventions)) {
    raise_error("argument", "{.arg counts} and {.arg interventions} go with {.arg data}.", call)
  }
}

# As `problem$data`. What was said of the data when they were fitted is not said again.
read_effect_data <- function(frame, interventions, score, na, keep_levels, call) {
  data <- quietly(clean_dag_frame(frame, na, keep_levels, score$takes == "categorical", call))
  targeted <- read_interventions(interventions, data, call)$rows
  list(
    columns = data$columns, counts = data$counts,
    targeted = targeted %||% rep(list(integer()), length(data$columns))
  )
}

quietly <- function(code) {
  suppressWarnings(suppressMessages(code, "exactmarkov_message"), "exactmarkov_warning")
}

check_same_rows <- function(problem, frame, interventions, call) {
  na <- if (anyNA(problem$data$columns, recursive = TRUE)) "impute" else "drop"
  given <- read_effect_data(frame, interventions, problem$score, na, FALSE, call)
  tally <- function(data) {
    columns <- lapply(unname(data$columns), as.character)
    targets <- lapply(data$targeted[!is.null(interventions)], tabulate, length(data$counts))
    rowsum(data$counts, do.call(paste, c(columns, targets, sep = "\r")))
  }
  if (!identical(tally(given), tally(problem$data))) {
    raise_error("data", c(
      "{.arg data} differs from the data that {.arg fit} holds.",
      i = "Leave {.arg data} out, or fit the new data with {.fn dag_posterior}."
    ), call)
  }
}

# A file does not name its score. The textbook one is tried before the default, since it is quick.
problem_with_data <- function(fit, frame, interventions, score, call) {
  is_numeric <- vapply(frame$columns, is.numeric, logical(1))
  if (!is.null(score)) {
    check_class(score, "exactmarkov_score", "a score such as `score_bge()`", call = call)
  }
  known <- fit$problem$score %||% score
  for (tried in if (is.null(known)) list(plain_score(is_numeric), score_auto()) else list(known)) {
    check_score_suits_file(fit, tried, is_numeric, call)
    for (keep_levels in c(TRUE, FALSE)) {
      problem <- scored_problem(fit$problem, frame, interventions, tried, keep_levels, call)
      differing <- nodes_scored_otherwise(fit$scores, problem, call)
      if (length(differing) == 0) {
        return(problem)
      }
    }
  }
  report_other_data(fit$problem, problem, differing, !is.null(score), call)
  problem
}

scored_problem <- function(problem, frame, interventions, score, keep_levels, call) {
  problem$data <- read_effect_data(frame, interventions, score, "drop", keep_levels, call)
  problem$types <- dag_column_types(problem$data$columns)
  problem$score <- fit_score_to_data(score, problem$data$columns, problem, call)
  if (has_pilot(problem)) {
    run <- list(threads = resolve_threads(NULL, call), progress = FALSE, call = call)
    problem$score <- quietly(run_pilot(problem, run))$score
  }
  problem
}

check_score_suits_file <- function(fit, score, is_numeric, call) {
  if (is_copula(score)) {
    raise_error(
      "score", "A score file has no latent values to draw the copula's parameters from.", call
    )
  }
  if (score$takes == "conditional" && any(fit$edges[is_numeric, !is_numeric] > 0)) {
    raise_error("score", c(
      "{.arg fit} has edges that this score rules out.", x = no_numeric_parents
    ), call)
  }
}

report_other_data <- function(fitted, given, differing, is_chosen, call) {
  rows <- sum(given$data$counts)
  lines <- c(
    "With {format(given$score)}, {.arg data} does not give the fit's scores for
     {.field {differing}}.",
    x = if (isTRUE(rows != fitted$n_observations)) {
      "It has {rows} complete row{?s}, and the fit had {fitted$n_observations}."
    }
  )
  if (is_chosen) {
    return(
      raise_warning("data", c(
        lines, i = "The DAGs come from the file, and the parameters from this score."
      ))
    )
  }
  raise_error("data", c(lines,
    i = "Pass the same rows, {.arg counts} and {.arg interventions} that were scored.",
    i = if (is.null(fitted$score)) "If the file has another score, pass that as {.arg score}."
  ), call)
}
