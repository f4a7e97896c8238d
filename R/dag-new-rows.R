#' Simulate new rows from a fit
#'
#' Draws data sets from the posterior predictive distribution. Each data set comes from one DAG and
#' its parameters, drawn from their posterior, so the differences between data sets show both
#' chance and what is not known. Compare them with the real data to check the model, or use `do` to
#' see what an experiment might give.
#'
#' `exogenous` variables are resampled together from the observed rows. Under [score_copula()] every
#' variable takes only its observed values. After a fit with `cluster`, each row is from a new
#' cluster of its own. Lagged copies are exogenous, so each row is one step from an observed past,
#' and the rows are no series. A survival time is that of the event, with no censoring.
#'
#' @inheritParams dag_query
#' @param object A result of [dag_posterior()].
#' @param nsim A whole number of data sets.
#' @param seed `NULL`, or a number for [set.seed()]. The random state is then restored afterwards.
#' @param rows A whole number: the rows in each data set. `NULL` takes as many as the fit had.
#' @returns A tibble with the variables of the fit, in the types that they had, or a list of `nsim`
#'   tibbles if that is more than 1. An integer column becomes double if its model is continuous.
#'   The attribute `seed` is that of [stats::simulate()].
#' @family causal graphs
#' @importFrom stats simulate
#' @export
#' @examples
#' fit <- dag_posterior(iris)
#' simulate(fit, rows = 3, seed = 1)
#' simulate(fit, rows = 3, seed = 1, do = list(Species = "setosa"))
simulate.exactmarkov_posterior <- function(object, nsim = 1, seed = NULL, ..., rows = NULL,
                                           do = NULL, data = NULL, memory = NULL, threads = NULL,
                                           progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  fit <- check_posterior(object)
  run <- engine_run(fit, memory, threads, progress)
  fit <- fit_with_data(fit, data, run$call)
  check_number(nsim, min = 1, max = 1e7, whole = TRUE)
  rows <- check_number(rows %||% sum(fit$problem$data$counts), min = 0, whole = TRUE, arg = "rows")
  check_rows_fit(nsim * rows, length(fit$nodes), run)
  state <- local_simulation_seed(seed)
  mixture <- draw_mixture(fit, nsim, run)
  settings <- listed_evidence(NULL, do, mixture, run$call)$low
  columns <- within_time_limit(run_core(
    cpp_simulate_rows, mixture, vapply(settings, `%||%`, numeric(1), NA_real_), rows,
    threads = run$threads, progress = run$progress
  ))
  # The copula would give the observed value that is nearest to a setting.
  for (name in names(do)) {
    value <- single_value(plain_column(do[[name]]), name, mixture, "do", run$call)
    columns[[match(name, fit$nodes)]][] <- value
  }
  all <- decode_columns(columns, mixture$labels, fit$problem)
  sets <- lapply(rows * (seq_len(nsim) - 1), function(before) all[before + seq_len(rows), ])
  structure(if (nsim == 1) sets[[1]] else sets, seed = state)
}

# Sets any `seed` until the function that owns `call` returns. Gives what stats::simulate() records.
local_simulation_seed <- function(seed, call = caller_env()) {
  if (!exists(".Random.seed", globalenv(), inherits = FALSE)) {
    stats::runif(1)
  }
  before <- get(".Random.seed", globalenv())
  if (is.null(seed)) {
    return(before)
  }
  limit <- .Machine$integer.max
  check_number(seed, min = -limit, max = limit, whole = TRUE, call = call)
  rlang::local_bindings(.Random.seed = before, .env = globalenv(), .frame = call)
  set.seed(seed)
  structure(seed, kind = as.list(RNGkind()))
}

#' Multiple imputation from a fit
#'
#' Fills in the missing values of the data behind a fit with `na = "impute"`, in `m` different ways.
#' Each imputation is a draw from the posterior of the missing values, together with a DAG and its
#' parameters. Analyse each completed data set, and pool the results by Rubin's rules with
#' `mice::pool()` or `mitools::MIcombine()`. See [missing_values] for the assumptions.
#'
#' The result has the variables of the fit, and a row for each observation: a row with a count is
#' repeated. Under [score_copula()] a missing value takes one of its column's observed values.
#'
#' @inheritParams dag_query
#' @param m A whole number of imputations, from 1 to 100.
#' @param format A string: `"list"`, or `"long"` for one table that `mice::as.mids()` reads.
#' @returns A list of `m` tibbles, as `mitools::imputationList()` takes it. The long format stacks
#'   the incomplete data and the imputations, which `.imp` numbers from 0, and `.id` numbers the
#'   rows.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' fit <- dag_posterior(airquality[1:4], na = "impute", precision = 0.03)
#' dag_impute(fit, m = 2)[[1]]
#' @examplesIf rlang::is_installed("mice")
#' imputed <- mice::as.mids(dag_impute(fit, format = "long"))
#' summary(mice::pool(with(imputed, lm(Ozone ~ Wind + Temp))))
dag_impute <- function(fit, m = 5, ..., format = c("list", "long"), memory = NULL, threads = NULL,
                       progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  format <- rlang::arg_match(format)
  local_time_limit(time_limit)
  fit <- check_posterior(fit)
  check_number(m, min = 1, max = 100, whole = TRUE)
  run <- engine_run(fit, memory, threads, progress)
  observed <- fit$problem$data$columns
  if (!anyNA(observed, recursive = TRUE) || inherits(fit$engine, "pooled_engine")) {
    raise_error("missing", c(
      "{.arg fit} has no missing values to impute.",
      i = "Pass incomplete data to {.fn dag_posterior}, with {.code na = \"impute\"}."
    ))
  }
  fit <- fit_with_data(fit, NULL, run$call)
  check_rows_fit(m * sum(fit$problem$data$counts), length(observed), run, bytes_per_cell = 64)
  completions <- within_time_limit(engine_completed(fit, m, run))$data
  fill <- if (is_copula(fit$problem$score)) fill_by_rank else fill_by_value
  sets <- lapply(completions, function(columns) Map(fill, observed, columns))
  if (format == "long") {
    sets <- c(list(observed), sets)
  }
  sets <- lapply(sets, decode_observations, fit$problem, run)
  if (format == "list") sets else stack_imputations(sets)
}

fill_by_value <- function(x, completed) {
  replace(x, is.na(x), completed[is.na(x)])
}

# Each missing value takes the observed value whose latent value is nearest to its own.
fill_by_rank <- function(x, latent) {
  donors <- which(!is.na(x))
  donors <- donors[order(latent[donors])]
  between <- (latent[donors[-1]] + latent[donors[-length(donors)]]) / 2
  replace(x, is.na(x), x[donors[findInterval(latent[is.na(x)], between) + 1]])
}

stack_imputations <- function(sets) {
  rows <- nrow(sets[[1]])
  numbers <- expand.grid(.id = seq_len(rows), .imp = seq_along(sets) - 1L)
  list2DF(c(numbers[2:1], do.call(rbind, sets)))
}
