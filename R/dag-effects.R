#' How much one variable changes another
#'
#' Estimates causal effects without choosing a graph. Each DAG that is drawn from the posterior says
#' whether `from` comes before `to`, and which variables may be adjusted for. A regression on those
#' variables then gives the size of the effect. The result mixes the draws, so its intervals hold
#' both the sampling error and the doubt about the graph. `vignette("effects")` is a worked example.
#'
#' An effect compares the mean of `to` under two interventions on `from`, averaged over the rows of
#' the data.
#'
#' * If `from` is a factor, each level is compared with the first. Use [relevel()] before fitting to
#'   choose that level.
#' * If `from` is a number, the effect is the mean slope: the change for each unit, when every row's
#'   value is raised a little. With `at`, each of those values is compared with the first.
#' * If `to` is a factor, its means are the chances of its levels. Of two levels, only the second is
#'   reported.
#' * If `to` is a censored time, its mean is the chance of being free of the event at `horizon`.
#'
#' The direct effect is the change when the other possible causes of `to`, mediators among them, are
#' held at their observed values.
#'
#' The causal reading assumes no hidden common causes, no feedback, no selection of rows by the
#' variables, and faithfulness. Where the data cannot direct an edge, the probability is divided
#' between an effect and none, and more rows do not settle it. `tiers`, `exogenous`, `forbidden`,
#' `required` and `interventions` in [dag_posterior()] do.
#'
#' @section The method "adjust":
#' **Order.** The effect is 0 in a draw in which `to` is a cause of `from`, and wherever the
#' constraints rule out a path. Otherwise it is estimated, however weak it is: a missing edge is not
#' taken for an effect of 0. If neither a draw nor the constraints order the pair, each order gets
#' half of the draw's weight.
#'
#' **Adjustment.** The regression has every possible cause of `to` that is not a descendant of
#' `from` or of `to` in the draw, and is not known to come after `from`. If those would take more
#' than 500 columns, or more than half of the observations, it has the ones that predict `from` or
#' `to` (Belloni and others 2014). For a category, only the rows outside its commonest level count
#' here. [dag_adjustment()] lists the variables. Rows in which an experiment set `to`, or a variable
#' that may lie between `from` and `to`, are left out.
#'
#' **Model.** The mean of a number is fitted by least squares, or with a log link if it is never
#' negative and that fits better. A category gets logistic, proportional-odds or multinomial
#' regression. A censored time gets proportional hazards, fitted to the follow-up until `horizon`.
#' Curves and products of two variables enter if they help to predict either `to` or `from`. A curve
#' runs straight across a wide gap in the data, and a log link goes on as a line past the
#' largest value of `to`. None of this depends on the fit's score, except that effects under
#' [score_copula()] are in standard deviations of its latent variables.
#'
#' **Intervals.** Each regression gives a t distribution, for the log if the effect is a ratio. For
#' a number its variance is a sandwich, which allows uneven spread, with a correction for small
#' samples (Bell and McCaffrey 2002). If the fit has a `cluster`, every variance is a sandwich over
#' the clusters. A pair gets at most 60 regressions, and fewer if there are many pairs; the option
#' `exactmarkov.effect_fits` sets another number. Where the draws call for more, the rarer ones are
#' sampled, and `mc.error` includes the error of that.
#'
#' @section The method "graph":
#' Each draw takes a DAG's parameters from their posterior under the fit's score, and computes the
#' effect in that model. The effect is exactly 0 in a DAG with no path from `from` to `to`. Under a
#' linear score this is much faster for many pairs, and suits a search for the large effects of a
#' graph. But it drops weak confounders and shrinks weak effects to 0, so the interval of any one
#' effect can be far too short. It gives differences only.
#'
#' | Score | Parameters of each variable |
#' |---|---|
#' | [score_auto()] | those of the variable's own model, with their normal approximation |
#' | [score_bge()] | slopes from their multivariate t posterior |
#' | [score_bdeu()] | a table whose rows have Dirichlet posteriors |
#' | [score_mixed()] | least-squares slopes with their t distribution |
#' | [score_bic()], [score_kang()] | the same, in each configuration of the categorical parents |
#' | [score_copula()] | as for BGe, in standard deviations of the latent variables |
#'
#' Under the mixed score an effect on or through a category is a linear approximation. Under BIC a
#' category's table is drawn as for `score_bdeu(1)`, and a configuration with no rows takes the
#' regression on all rows. Effects on categories are exact sums in each draw. A sum of more than
#' 65,536 terms (the option `exactmarkov.effect_terms`) is replaced by 1,000 simulated cases, which
#' widens the interval slightly; the printout says when.
#'
#' @section Hidden common causes:
#' For a fit with `hidden = TRUE`, each drawn graph says whether it identifies the effect, and by
#' which linear regression. The result has the column `prob_identified`, and its estimates are over
#' the graphs that identify the effect. It gives differences only, and takes no `at`.
#'
#' @inheritParams dag_best
#' @param from,to Character vectors of variables, or `NULL` for all.
#' @param method A string: `"adjust"` or `"graph"`. See the sections below.
#' @param scale A string: how two means are compared. A `"ratio"` needs an outcome that is never
#'   negative, and an `"odds_ratio"` needs a chance.
#' @param at A numeric vector of two or more values of `from`, within the range of the data, or
#'   `NULL` for the mean slope. `from` must then be one numeric variable.
#' @param horizon A number: the time at which a censored `to` is read. `NULL` takes the median of
#'   its observed times.
#' @param type A string: `"total"` or `"direct"`.
#' @param level A number between 0 and 1: the probability in the interval.
#' @param n A whole number of draws, at least 2.
#' @param data The fit's data, for a fit that does not hold them: one from a score file, or saved by
#'   version 0.1. They are checked against the fit's scores.
#' @param counts,interventions As for [dag_posterior()], to go with `data`.
#' @param score The [score][scores] that a score file was made with. `NULL` tries the textbook score
#'   for `data`, and the default. If you name a score that the file does not match, it is used with
#'   a warning.
#' @param memory A number: the bytes that the call may use. `NULL` reads the option
#'   `exactmarkov.memory`, and then uses the fit's limit.
#' @param time_limit A number of seconds, or `Inf`. The call stops with an error when it has passed.
#' @returns A tibble with a row for each ordered pair of variables and each comparison, the
#'   likeliest causes first. It has [print(), plot() and tidy()][plot.exactmarkov_effects] methods,
#'   and [summary()][summary.exactmarkov_effects] says how sensitive each effect is to an unmeasured
#'   confounder.
#' * `from`, `to`, `from_level` and `to_level`: what is compared, with `NA` for a number.
#'   `from_reference` is the level or value that `from_level` is compared with.
#' * `estimate`: the posterior mean, in the data's units. For a ratio it is the geometric mean.
#' * `std.error`, and `sd`, which is the same: the posterior standard deviation. For a ratio it is
#'   that of the log, as in broom.
#' * `conf.low` and `conf.high`: the equal-tailed interval.
#' * `prob_positive` and `prob_negative`: the probabilities that the effect raises and lowers `to`.
#' * `prob_path` and `prob_reverse`: the shares of the draws with a path from `from` to `to`, and
#'   with one back. For direct effects, with an edge.
#' * `estimate_if_path`: the estimate over the draws with a path.
#' * `mc.error`: the Monte Carlo error of `estimate`, on the scale of `std.error`.
#'
#' The method `"adjust"` adds:
#' * `prob_first`: the probability that `from` comes first, and `estimate_if_first`: the estimate if
#'   it does.
#' * `at`: `from_level` as a number.
#' * `mean` and `mean_reference`: the mean or chance of `to` under each of the two settings.
#' * `extrapolated`: the share of the rows among whose like one of the two settings is hardly ever
#'   seen. For those rows the effect rests on the form of the model. It is `NA` for a slope.
#' @references
#' Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear regression
#' with multi-stage samples. *Survey Methodology*, 28.
#'
#' Belloni, A., Chernozhukov, V. and Hansen, C. (2014). Inference on treatment effects after
#' selection among high-dimensional controls. *Review of Economic Studies*, 81.
#'
#' Moffa, G. and others (2017). Using directed acyclic graphs in epidemiological research in
#' psychosis: an analysis of the role of bullying in psychosis. *Schizophrenia Bulletin*, 43.
#'
#' Viinikka, J., Hyttinen, A., Pensar, J. and Koivisto, M. (2020). Towards scalable Bayesian
#' learning of causal DAGs. *NeurIPS*.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' ship <- dag_posterior(Titanic, tiers = list(c("Sex", "Age"), "Class", "Survived"))
#' dag_effects(ship, "Sex", "Survived")
#' dag_effects(ship, "Class", "Survived", scale = "ratio")
#'
#' teeth <- dag_posterior(ToothGrowth, exogenous = c("supp", "dose"))
#' dag_effects(teeth, "dose", "len", at = c(0.5, 1, 2))
#'
#' dag_effects(dag_posterior(swiss), to = "Fertility")
dag_effects <- function(fit, from = NULL, to = NULL, ..., method = c("adjust", "graph"),
                        scale = c("difference", "ratio", "odds_ratio"), at = NULL, horizon = NULL,
                        type = c("total", "direct"), level = 0.95, n = 4000, data = NULL,
                        counts = NULL, interventions = NULL, score = NULL, memory = NULL,
                        threads = NULL, progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  call <- current_env()
  local_time_limit(time_limit)
  fit <- check_posterior(fit, takes_hidden = TRUE)
  request <- list(
    from = node_positions(from, fit$nodes), to = node_positions(to, fit$nodes),
    method = rlang::arg_match(method), scale = rlang::arg_match(scale), at = at, horizon = horizon,
    is_direct = rlang::arg_match(type) == "direct", level = check_number(level, above = 0, max = 1)
  )
  if (length(from) == 1 && identical(request$from, request$to)) {
    raise_error("argument", "{.arg from} and {.arg to} are both {.val {from}}. Name two variables.")
  }
  check_number(n, min = 2, max = 1e7, whole = TRUE)
  run <- engine_run(fit, memory, threads, progress)
  fit <- with_effect_data(fit, data, counts, interventions, score, call)
  check_effect_request(fit, request, call)
  estimator <- if (request$method == "graph") graph_effects else adjusted_effects
  if (has_hidden_causes(fit)) {
    estimator <- hidden_effects
  }
  within_time_limit(estimator(fit, request, n, run))
}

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

# `extra` is what the method needs beyond its rows and draws, in bytes.
check_effects_size <- function(fit, request, n, run, extra = 0) {
  widths <- pmax(1, vapply(fit$problem$data$columns, nlevels, integer(1)))
  contrasts <- max(sum(pmax(1, widths[request$from] - 1)), length(request$at))
  rows <- contrasts * sum(widths[request$to])
  bytes <- 1000 * rows + n * (72 * contrasts * max(widths[request$to]) + 32 * length(widths))
  bytes <- bytes + extra
  if (bytes > run$memory || rows > .Machine$integer.max) {
    raise_error("limit", c(
      "{big_number(rows)} effect{?s} on {big_number(n)} draws need
       {format_bytes(bytes)}, and {.arg memory} allows {format_bytes(run$memory)}.",
      i = "Name fewer variables in {.arg from} and {.arg to}, or lower {.arg n}."
    ), run$call)
  }
}

effect_keys <- c("from", "to", "from_level", "to_level")

effect_columns <- function(method) {
  c(
    effect_keys, "estimate", "sd", "conf.low", "conf.high", "prob_positive", "prob_negative",
    "std.error", "from_reference", "prob_path", "prob_reverse", "estimate_if_path", "mc.error",
    if (method == "adjust") {
      c("prob_first", "estimate_if_first", "at", "mean", "mean_reference", "extrapolated")
    }
  )
}

# `rows` has the columns of effect_columns() but `sd`, in any order. `shapes` has the posteriors of
# some rows, with their `keys` and `estimate`: `quantiles` of the values other than 0 for the method
# "graph", and `posteriors` as pool_contrast() gives them for "adjust".
new_effects <- function(rows, shapes, request, n, notes) {
  rows$sd <- rows$std.error
  rows <- rows[effect_columns(request$method)]
  about <- list(
    type = if (request$is_direct) "direct" else "total", level = request$level, draws = n,
    notes = notes, method = request$method, scale = request$scale, censored = request$censored
  )
  structure(rows,
    about = about, shapes = shapes, format_version = result_format,
    class = c("exactmarkov_effects", class(rows))
  )
}

#' @export
from_format_2.exactmarkov_effects <- function(x) {
  about <- attr(x, "about")
  if (all(c("sd", "std.error") %in% names(x))) {
    x[c("mc.error", "std.error")] <- list(x$std.error, x$sd)
  }
  structure(x, about = c(about, list(method = "graph", scale = "difference")))
}

# The place of each row of `x` among its shapes, or NA if it has none. Rows that were bound together
# from several results no longer match.
shape_places <- function(x, call = caller_env()) {
  shapes <- attr(x, "shapes")
  is_whole <- !is.null(shapes) && all(effect_columns(attr(x, "about")$method) %in% names(x))
  key <- function(rows) do.call(paste, c(unname(c(rows)[effect_keys]), sep = "\r"))
  places <- if (is_whole) match(key(x), key(shapes$keys))
  is_ours <- is_whole &&
    all(is.na(x$estimate) | no_effect_share(x) == 1 | shapes$estimate[places] == x$estimate)
  if (!isTRUE(is_ours)) {
    raise_error(
      "argument", "{.arg x} must be one or more whole rows of one result of {.fn dag_effects}.",
      call
    )
  }
  places
}

# The probability that the effect is exactly 0, or that a ratio is exactly 1.
no_effect_share <- function(rows) {
  1 - (rows[["prob_first"]] %||% rows$prob_path)
}

# The levels whose chances are reported, given all the levels of an outcome, or NULL for a number.
reported_levels <- function(levels) {
  if (length(levels) == 2) levels[2] else levels %||% NA_character_
}

warn_of_unknown_effects <- function(rows, reasons) {
  if (nrow(rows) > 0) {
    raise_warning("unidentified", c(
      "{nrow(rows)} effect{?s} {?is/are} {.code NA}, such as that of {.field {rows$from[1]}} on
       {.field {rows$to[1]}}.",
      reasons
    ))
  }
}
