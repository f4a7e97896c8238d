#' How much one variable changes another
#'
#' Estimates causal effects without choosing a graph. Each draw takes a DAG from the posterior,
#' takes that DAG's parameters from theirs, and computes the effect in the resulting model. The
#' effect is exactly 0 in a DAG with no path from `from` to `to`, so its posterior is a mass at 0
#' together with a spread of other values. [plot()][plot.exactmarkov_effects] shows both.
#'
#' An effect is the change in the mean of `to`, or in the chance of one of its levels, when an
#' intervention raises `from` by one unit or moves it from its first level to another. Use
#' [relevel()] before fitting to choose that level. The direct effect is the change through the edge
#' `from -> to` alone, with the other parents of `to` distributed as without the intervention.
#'
#' The causal reading assumes no hidden common causes, no feedback, no selection of rows by the
#' variables, faithfulness, and the score's model for each variable. Where the data cannot direct an
#' edge, the prior divides the probability between an effect and none, and more rows do not settle
#' it. `tiers`, `forbidden`, `required` and `interventions` do.
#'
#' @section Parameters:
#' | Score | Parameters of each variable |
#' |---|---|
#' | [score_bge()] | slopes from their multivariate t posterior |
#' | [score_bdeu()] | a table whose rows have Dirichlet posteriors |
#' | [score_mixed()] | least-squares slopes with their normal approximation |
#' | [score_bic()], [score_kang()] | the same, in each configuration of the categorical parents |
#' | `score_copula()` | as for BGe, in standard deviations of the latent variables |
#'
#' Under the mixed score an effect on or through a category is a linear approximation. Under BIC a
#' category's table is drawn as for `score_bdeu(1)`, which agrees with the normal approximation in
#' large samples and stays between 0 and 1; a configuration with no rows takes the regression on all
#' rows. The rows that an intervention targets at a variable stay out of its parameters.
#'
#' Effects on categories are exact sums in each draw. A sum of more than 65,536 terms (the option
#' `exactmarkov.effect_terms`) is replaced by 1,000 simulated cases, which widens the interval
#' slightly; the printout says when.
#'
#' @inheritParams dag_best
#' @param from,to Character vectors of variables, or `NULL` for all.
#' @param type A string: `"total"` or `"direct"`.
#' @param level A number between 0 and 1: the probability in the interval.
#' @param n A whole number of draws, at least 2.
#' @param data The fit's data, for a fit that does not hold them: one from a score file, or saved by
#'   version 0.1. They are checked against the fit's scores.
#' @param counts,interventions As for [dag_posterior()], to go with `data`.
#' @param score The [score][scores] that a score file was made with. `NULL` tries the default for
#'   `data`. If you name a score that the file does not match, it is used with a warning.
#' @param memory A number: the bytes that the call may use. `NULL` reads the option
#'   `exactmarkov.memory`, and then uses the fit's limit.
#' @returns A tibble with a row for each ordered pair of variables and pair of levels, the likeliest
#'   causes first:
#' * `from`, `to`, and `from_level` and `to_level`, which are `NA` for numbers;
#' * `estimate` and `sd`: the posterior mean and standard deviation, in the data's units;
#' * `conf.low` and `conf.high`: the equal-tailed credible interval;
#' * `prob_positive` and `prob_negative`;
#' * `std.error`: the Monte Carlo error of `estimate`;
#' * `from_reference`: the level that `from_level` is compared with;
#' * `prob_path` and `prob_reverse`: the shares of the draws with a path from `from` to `to`, and
#'   with one back. For direct effects, with an edge;
#' * `estimate_if_path`: the mean over the draws with a path.
#' @references
#' Moffa, G. and others (2017). Using directed acyclic graphs in epidemiological research in
#' psychosis: an analysis of the role of bullying in psychosis. *Schizophrenia Bulletin*, 43.
#'
#' Viinikka, J., Hyttinen, A., Pensar, J. and Koivisto, M. (2020). Towards scalable Bayesian
#' learning of causal DAGs. *NeurIPS*.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' fit <- dag_posterior(swiss)
#' dag_effects(fit, to = "Fertility")
#'
#' ship <- dag_posterior(Titanic, tiers = list(c("Sex", "Age"), "Class", "Survived"))
#' dag_effects(ship, "Sex", "Survived")
#' dag_effects(ship, "Sex", "Survived", type = "direct")
dag_effects <- function(fit, from = NULL, to = NULL, ..., type = c("total", "direct"), level = 0.95,
                        n = 4000, data = NULL, counts = NULL, interventions = NULL, score = NULL,
                        memory = NULL, threads = NULL, progress = interactive()) {
  rlang::check_dots_empty()
  call <- current_env()
  fit <- check_posterior(fit)
  request <- list(
    from = node_positions(from, fit$nodes), to = node_positions(to, fit$nodes),
    is_direct = rlang::arg_match(type) == "direct",
    level = check_number(level, above = 0, max = 1), shape_points = effect_shape_points
  )
  if (length(from) == 1 && identical(request$from, request$to)) {
    raise_error("argument", "{.arg from} and {.arg to} are both {.val {from}}. Name two variables.")
  }
  check_number(n, min = 2, max = 1e7, whole = TRUE)
  run <- engine_run(fit, memory, threads, progress)
  fit <- with_effect_data(fit, data, counts, interventions, score, call)
  model <- effect_model(fit$problem, call)
  check_effects_size(fit, request, n, run)

  drawn <- engine_completed(fit, n, run)
  source <- effect_source(drawn$data, fit$problem, model)
  request$groupings <- draws_groupings(drawn$draws$chain)
  request$max_values <- min(4e7, run$memory / 100)
  found <- run_core(cpp_effects, source, model, drawn$draws$parents, drawn$completion, request,
    draw_seed(),
    threads = run$threads, progress = run$progress
  )
  new_effects(found, fit, request, source$labels, model, count_draws(drawn$draws))
}

# How many quantiles stand for the values other than 0, in the plot.
effect_shape_points <- 50L

# The places among `nodes` of the names in `x`; all of them for NULL.
node_positions <- function(x, nodes, arg = caller_arg(x), call = caller_env()) {
  if (is.null(x)) {
    return(seq_along(nodes))
  }
  if (!(is.character(x) || is.factor(x)) || length(x) == 0 || anyNA(x)) {
    stop_argument(x, "the names of variables", arg, call)
  }
  check_known_nodes(as.character(x), nodes, arg, call)
  match(unique(as.character(x)), nodes)
}

check_effects_size <- function(fit, request, n, run) {
  widths <- pmax(1, vapply(fit$problem$data$columns, nlevels, integer(1)))
  contrasts <- sum(pmax(1, widths[request$from] - 1))
  rows <- contrasts * sum(widths[request$to])
  bytes <- 1000 * rows + n * (72 * contrasts * max(widths[request$to]) + 32 * length(widths))
  if (bytes > run$memory || rows > .Machine$integer.max) {
    raise_error("limit", c(
      "{big_number(rows)} effect{?s} on {big_number(n)} draws need
       {format_bytes(bytes)}, and {.arg memory} allows {format_bytes(run$memory)}.",
      i = "Name fewer variables in {.arg from} and {.arg to}, or lower {.arg n}."
    ), run$call)
  }
}

# `labels` holds each variable's levels, or NULL. The core's rows are in the order of effect_rows().
new_effects <- function(found, fit, request, labels, model, n) {
  grid <- effect_rows(request, labels)
  values <- found$rows
  unknown <- is.na(values$estimate)
  has_shape <- values$prob_path > 0 & !unknown
  keys <- tibble::tibble(
    from = fit$nodes[grid$from], to = fit$nodes[grid$to], from_level = grid$from_level,
    to_level = grid$to_level
  )
  rows <- tibble::tibble(keys,
    !!!lapply(values[names(values) != "prob_path"], replace, unknown, NA),
    from_reference = grid$reference, prob_path = values$prob_path,
    prob_reverse = found$reversed[grid$pair] / n,
    estimate_if_path = ifelse(has_shape, values$estimate / values$prob_path, NA_real_)
  )
  warn_of_unknown_effects(rows[unknown, ])
  listed <- order(-rows$prob_path, grid$from, grid$to)
  shapes <- list(
    keys = keys[has_shape, ], estimate = values$estimate[has_shape],
    quantiles = matrix(found$shapes, effect_shape_points)
  )
  rows <- rows[listed[grid$from[listed] != grid$to[listed]], ]
  about <- list(
    type = if (request$is_direct) "direct" else "total", level = request$level, draws = n,
    notes = effect_notes(fit, model, found$simulated / n)
  )
  structure(rows,
    about = about, shapes = shapes, format_version = result_format,
    class = c("exactmarkov_effects", class(rows))
  )
}

# For each `to`, each contrast of each `from`, and each outcome of `to`.
effect_rows <- function(request, labels) {
  outcomes <- lapply(labels[request$to], function(x) x %||% NA_character_)
  contrasts <- lapply(labels[request$from], function(x) x[-1] %||% NA_character_)
  references <- vapply(labels[request$from], function(x) x[1] %||% NA_character_, "")
  cause <- rep(seq_along(contrasts), lengths(contrasts))
  target <- rep(seq_along(outcomes), lengths(outcomes) * length(cause))
  contrast <- unlist(lapply(lengths(outcomes), function(k) rep(seq_along(cause), each = k)))
  list(
    from = request$from[cause[contrast]], to = request$to[target],
    from_level = unlist(contrasts)[contrast],
    to_level = unlist(lapply(outcomes, rep, length(cause))),
    reference = references[cause[contrast]],
    pair = (target - 1) * length(contrasts) + cause[contrast]
  )
}

warn_of_unknown_effects <- function(rows) {
  if (nrow(rows) > 0) {
    raise_warning("unidentified", c(
      "{nrow(rows)} effect{?s} {?is/are} {.code NA}, such as that of {.field {rows$from[1]}} on
       {.field {rows$to[1]}}.",
      x = "In some DAGs, the rows that do not target a variable cannot determine its slopes.",
      i = "{.fn score_bge} and {.fn score_bdeu} have priors that can."
    ))
  }
}
