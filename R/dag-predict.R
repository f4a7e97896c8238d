#' Predict a variable from the others
#'
#' `predict()` gives the posterior predictive distribution of one variable in each new row, given
#' whatever else is known of that row. It averages over DAGs and their parameters, so no single
#' graph is chosen. `augment()` adds the predictions to the rows. `vignette("predictions")` has
#' worked examples.
#'
#' Any variable can be predicted from any others, whether they are its causes or its effects. A
#' column that `newdata` lacks is unknown, as is an `NA`, and is averaged over. The values of `node`
#' in `newdata` are used only for `type = "log_density"`, and as the past of later rows.
#'
#' @section Dependent rows:
#' * After a fit with `cluster`, each row is predicted as one from a new cluster.
#' * After a fit with `time`, lagged copies that `newdata` lacks are taken from its earlier rows, if
#'   it has the column of times.
#' * In a [survival::Surv()] column, a censored row says only that the event came later. Its density
#'   is the probability of that, and it has no residual. A plain number is the time of the event.
#'   Past the last event in the data, predicted times assume that the hazard stays as it was.
#'
#' @section Method:
#' Each of `n` draws is a DAG with parameters from their posterior. A draw's weight for a row is the
#' probability that it gives to the row's known values. Within a draw, the unknown values are summed
#' out exactly where they are categories, or are linear and Gaussian. Otherwise they are simulated,
#' with more effort for rows whose values are rare. A row that is out of the simulation's reach gets
#' `NA`, with a warning.
#'
#' The model says nothing of how `exogenous` variables go together. Those that are unknown take
#' their values from the observed rows that are most like the new one in the others. Densities are
#' conditional on the exogenous variables.
#'
#' A variable with tied values, such as a count or a rating, has a probability in place of a
#' density under the default score.
#'
#' Under [score_mixed()] a category's probabilities are those of linear discriminant analysis. Under
#' [score_copula()] a variable takes only its observed values, and a number has no density.
#'
#' @inheritParams dag_effects
#' @param object,x A result of [dag_posterior()].
#' @param newdata A data frame or matrix of the rows to predict. `NULL` takes the fit's own rows.
#' @param node A string: the variable to predict.
#' @param type A string. `"response"` gives a number's mean or a category's likeliest level, and
#'   `"prob"` the probability of each level. `"log_density"` gives the log density or probability of
#'   the row's value of `node` given its other values; or without `node`, of all its known values.
#' @param level A number between 0 and 1, for an equal-tailed prediction interval of a number.
#' @param data The fit's data, for a fit that does not hold them: one from a score file, or saved by
#'   version 0.1. `augment()` adds its columns to `data` when there is no `newdata`.
#' @param time_limit A number of seconds, after which the call stops with an error.
#' @returns A tibble with a row for each row of `newdata`, and the columns of tidymodels:
#' * `.pred` for a number, with `.pred_lower` and `.pred_upper` if `level` is given;
#' * `.pred_class` for a category, or with `type = "prob"`, `.pred_` and the name of each level;
#' * `.pred_log_density` for `type = "log_density"`, which is `NA` where `node` is missing.
#'
#' `augment()` puts the rows' own columns first. It gives a category both its class and its
#' probabilities, and a number its residual `.resid` if the rows have its values.
#' @family causal graphs
#' @importFrom stats predict
#' @export
#' @examples
#' set.seed(1)
#' fit <- dag_posterior(swiss[-(1:3), ])
#' predict(fit, swiss[1:3, ], "Fertility", level = 0.9)
#'
#' ship <- dag_posterior(Titanic)
#' women <- data.frame(Sex = "Female", Class = c("1st", "3rd", NA))
#' augment(ship, newdata = women, node = "Survived")
predict.exactmarkov_posterior <- function(object, newdata = NULL, node = NULL, ...,
                                          type = c("response", "prob", "log_density"),
                                          level = NULL, n = 200, data = NULL, memory = NULL,
                                          threads = NULL, progress = interactive(),
                                          time_limit = 600) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  local_time_limit(time_limit)
  fit <- check_posterior(object)
  run <- engine_run(fit, memory, threads, progress)
  fit <- fit_with_data(fit, data, run$call)
  rows <- new_rows(newdata, fit, run)
  predict_rows(fit, rows, node, type, level, n, run)
}

#' @rdname predict.exactmarkov_posterior
#' @export
augment.exactmarkov_posterior <- function(x, data = NULL, newdata = NULL, node, ..., level = NULL,
                                          n = 200, memory = NULL, threads = NULL,
                                          progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  rlang::check_required(node)
  local_time_limit(time_limit)
  fit <- check_posterior(x)
  run <- engine_run(fit, memory, threads, progress)
  fit <- fit_with_data(fit, if (is.null(fit$problem$data)) data, run$call)
  rows <- new_rows(newdata %||% data, fit, run)
  found <- predict_rows(fit, rows, node, "all", level, n, run)
  rows <- tibble::as_tibble(if (is.matrix(rows)) matrix_columns(rows) else rows,
    .name_repair = "minimal"
  )
  if (".pred" %in% names(found) && node %in% names(rows)) {
    found$.resid <- known_numbers(rows[[node]], node, run$call) - found$.pred
  }
  rows[names(found)] <- found
  rows
}

# A censored time is not known.
known_numbers <- function(x, name, call) {
  if (!inherits(x, "Surv")) {
    return(encode_numbers(plain_column(x), name, "newdata", call))
  }
  read <- read_survival(x, name, call)
  ifelse(read$is_event, read$time, NA_real_)
}

new_rows <- function(newdata, fit, run) {
  if (is.null(newdata)) {
    return(decode_observations(fit$problem$data$columns, fit$problem, run))
  }
  if (!is.data.frame(newdata) && (!is.matrix(newdata) || is.table(newdata))) {
    stop_argument(newdata, "a data frame or a matrix", "newdata", run$call)
  }
  # Each cell is encoded, and each row has a result in the core.
  check_rows_fit(nrow(newdata), length(fit$nodes) + 10, run, bytes_per_cell = 16)
  newdata
}

# A simulation spreads this many cases over the draws, and puts this many in each tail of an
# interval. Weighting leaves fewer of them effective, and the core adds more if it must.
cases_per_prediction <- 1600
cases_per_tail <- 80

# `type` may also be "all", for a category's class and probabilities.
predict_rows <- function(fit, newdata, node, type, level, n, run) {
  check_prediction(fit$problem, node, type, level, run$call)
  check_number(n, min = 1, max = 1e7, whole = TRUE, call = run$call)
  mixture <- draw_mixture(fit, n, run)
  tail <- (1 - level) / 2
  particles <- max(2, ceiling(max(cases_per_prediction, cases_per_tail / tail) / n))
  ignored <- if (type != "log_density") node
  evidence <- rows_evidence(newdata, mixture, fit$problem, ignored, run$call)
  if (type == "log_density") {
    logs <- log_densities(mixture, evidence, node, particles, run)
    return(tibble::tibble(.pred_log_density = logs))
  }
  found <- infer(mixture, evidence, node, run, particles, probabilities = c(tail, 1 - tail))
  check_evidence_possible(found, mixture, evidence, run)
  values <- found$values
  values[is_unreliable(found), ] <- NA
  labels <- mixture$labels[[node]]
  if (is.null(labels)) {
    return(named_columns(values, c(".pred", ".pred_lower", ".pred_upper")))
  }
  is_ordered <- is.ordered(fit$problem$data$columns[[node]])
  class <- factor(labels[max.col(values, "first")], labels, ordered = is_ordered)
  tibble::tibble(
    .pred_class = if (type != "prob") class,
    if (type != "response") named_columns(exp(values), paste0(".pred_", labels))
  )
}

named_columns <- function(values, names) {
  colnames(values) <- names[seq_len(ncol(values))]
  tibble::as_tibble(values)
}

check_prediction <- function(problem, node, type, level, call) {
  if (type != "log_density" || !is.null(node)) {
    check_one_node(node, problem$nodes, call)
  }
  is_number <- identical(unname(problem$types[match(node, problem$nodes)]), "numeric")
  if (type == "prob" && is_number) {
    raise_error("argument", c(
      "{.field {node}} is a number, so it has no probabilities of levels.",
      i = "Use {.arg level} for an interval, or {.code dag_query(breaks = )} for ranges."
    ), call)
  }
  if (!is.null(level)) {
    check_number(level, above = 0, max = 0.9999, call = call)
    if (!is_number || type == "log_density") {
      raise_error("argument", "{.arg level} is for the interval of a predicted number.", call)
    }
  }
}

# The log density of each row's value of `node` given the others, or without one, of the whole row.
log_densities <- function(mixture, evidence, node, particles, run) {
  at <- match(node, mixture$nodes)
  check_has_density(mixture, evidence, at, run$call)
  if (is.null(node)) {
    whole <- infer(mixture, evidence, NULL, run, particles)
    return(replace(whole$log_mass, is_unreliable(whole), NA))
  }
  others <- evidence_subset(evidence, seq_along(mixture$nodes)[-at])
  outcomes <- outcome_ranges(node, mixture)
  given <- infer(mixture, others, if (length(outcomes) > 0) node, run, particles)
  check_evidence_possible(given, mixture, others, run)
  value <- (evidence$low[[at]] + evidence$high[[at]]) / 2
  if (length(outcomes) > 0) {
    level <- findInterval(value, vapply(outcomes, `[`, numeric(1), 1))
    return(replace(given$values[cbind(seq_along(value), level)], is_unreliable(given), NA))
  }
  whole <- infer(mixture, evidence, NULL, run, particles)
  replace(whole$log_mass - given$log_mass, is.na(value) | is_unreliable(given, whole), NA)
}

check_has_density <- function(mixture, evidence, at, call) {
  if (length(at) > 0 && is.null(evidence$low[[at]])) {
    raise_error(
      "column", "{.arg newdata} has no values of {.field {mixture$nodes[at]}} to judge.", call
    )
  }
  if (length(at) > 0 && !is.null(mixture$labels[[at]])) {
    return(invisible())
  }
  if (!is.null(mixture$sorted)) {
    raise_error("score", c(
      "The copula models ranks, so it gives no density to a number or to a whole row.",
      i = "It does give the probability of a categorical {.arg node}."
    ), call)
  }
  if (any(mixture$is_exogenous[at])) {
    raise_error(
      "argument", "{.field {mixture$nodes[at]}} is exogenous, so the fit gives it no density.", call
    )
  }
}

# Which rows of some results of infer() have too few effective cases. Warns of them.
is_unreliable <- function(...) {
  is_poor <- Reduce(`|`, lapply(list(...), function(found) {
    found$effective_cases < least_effective_size & found$log_mass > -Inf
  }))
  rows <- as.character(which(is_poor))
  if (length(rows) > 0) {
    raise_warning("rare_evidence", c(
      "The {cli::qty(rows)}prediction{?s} for row{?s} {rows} {?is/are} {.code NA}.",
      x = "The values there are too rare under the fit for a simulation to reach them."
    ))
  }
  is_poor
}
