#' Draws from the posterior over DAGs
#'
#' `dag_sample()` draws whole DAGs with their posterior probabilities. `dag_probability()` uses such
#' draws to estimate the probability of any feature that you can write as a function.
#'
#' The draws from an exact fit are independent: there is no burn-in and no autocorrelation. Each
#' call sums over the DAGs again, which takes about as long as a fit without v-structures. To ask
#' several questions, draw once and pass the draws to `dag_probability()`.
#'
#' The draws from a sampled fit come from its chains and are not independent. `dag_probability()`
#' allows for that, by comparing the chains and stretches of each.
#'
#' @inheritParams dag_adjacencies
#' @param fit A result of [dag_posterior()]; for `dag_probability()`, also one of `dag_sample()`.
#' @param n A whole number of draws, at most ten million.
#' @param feature A function that takes a DAG as a named logical from-by-to matrix, and returns
#'   `TRUE` or `FALSE`.
#' @param time_limit A number of seconds, or `Inf`. Drawing stops with an error after this long. If
#'   it passes while `dag_probability()` is calling `feature`, the result rests on the draws so far,
#'   with a warning.
#' @param x A result of `dag_sample()`.
#' @returns `dag_sample()` gives an object of class `exactmarkov_draws`. Its `tidy()` has a row for
#'   each edge of each draw: `draw`, `from` and `to`, and `chain` unless the draws are independent.
#'   A draw without edges has no row. Its `as.array()` is logical, from by to by draw.
#'
#'   `dag_probability()` gives a tibble of one row: `probability`, its `std.error`, a 95% interval
#'   in `conf.low` and `conf.high`, and the number of `draws`. The interval is Clopper and
#'   Pearson's, at the effective number of draws.
#' @references Talvitie, Vuoksenmaa and Koivisto (2019). Exact sampling of directed acyclic graphs
#'   from modular distributions. *UAI*.
#' @family causal graphs
#' @examples
#' fit <- dag_posterior(swiss)
#' set.seed(1)
#' draws <- dag_sample(fit, 1000)
#' draws
#' tidy(draws)
#'
#' # Has Fertility at least two direct causes?
#' dag_probability(draws, function(dag) sum(dag[, "Fertility"]) >= 2)
#' @export
dag_sample <- function(fit, n, ..., memory = fit$memory, threads = NULL, progress = interactive(),
                       time_limit = 600) {
  fit <- check_posterior(fit)
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  draws <- draw_dags(fit, n, memory, threads, progress, current_env())
  held <- engine_summary(fit)$draws %||% Inf
  if (n > held) {
    raise_message("repeated_draws", c(
      "This fit holds {big_number(held)} draws, so some of the {big_number(n)} are repeats.",
      i = "A smaller {.arg precision} in {.fn dag_posterior} gives more."
    ))
  }
  draws
}

draw_dags <- function(fit, n, memory, threads, progress, call) {
  check_number(n, min = 1, max = 1e7, whole = TRUE, call = call)
  run <- engine_run(fit, memory, threads, progress, call)
  bytes <- 24 * length(fit$nodes) + 72
  if (n * bytes > run$memory) {
    most <- floor(run$memory / bytes)
    raise_error("limit", c(
      "{big_number(n)} draws need {format_bytes(n * bytes)}, and {.arg memory} allows
       {format_bytes(run$memory)}.",
      i = if (most > 0) "Draw at most {big_number(most)} at a time.",
      i = "Raise {.arg memory} if the machine has more."
    ), call)
  }
  within_time_limit(engine_draws(fit, n, run))
}

#' @rdname dag_sample
#' @export
dag_probability <- function(fit, feature, ..., n = 10000, memory = fit$memory, threads = NULL,
                            progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  local_time_limit(time_limit)
  call <- current_env()
  fit <- check_class(
    fit, c("exactmarkov_posterior", "exactmarkov_draws"),
    "a result of `dag_posterior()` or `dag_sample()`"
  )
  if (!is.function(feature)) {
    stop_argument(feature, "a function of a from-by-to matrix", "feature", call)
  }
  is_drawn <- inherits(fit, "exactmarkov_draws")
  if (is_drawn && !missing(n)) {
    raise_error("argument", "{.arg n} has no use when {.arg fit} holds the draws.")
  }
  draws <- if (is_drawn) fit else draw_dags(fit, n, memory, threads, progress, call)
  hits <- draws_with_feature(draws, feature, call)
  chain <- draws$chain[!is.na(hits)]
  hits <- hits[!is.na(hits)]
  p <- mean(hits)
  error <- draws_std_error(hits, chain)
  size <- if (error > 0) p * (1 - p) / error^2 else length(hits)
  tibble::tibble(
    probability = p, std.error = error,
    conf.low = stats::qbeta(0.025, p * size, (1 - p) * size + 1),
    conf.high = stats::qbeta(0.975, p * size + 1, (1 - p) * size), draws = length(hits)
  )
}

# NA for the draws that there was no time for. The chains take turns, so that each has its share.
draws_with_feature <- function(draws, feature, call) {
  n <- length(draws$nodes)
  empty <- matrix(FALSE, n, n, dimnames = list(from = draws$nodes, to = draws$nodes))
  edges <- draws_edges(draws)
  cells <- edges$from + n * (edges$to - 1L)
  sizes <- tabulate(edges$draw, count_draws(draws))
  starts <- cumsum(as.double(sizes)) - sizes
  hits <- rep(NA, length(sizes))
  turns <- if (is.null(draws$chain)) seq_along(hits) else sequence(rle(draws$chain)$lengths)
  for (draw in order(turns)) {
    value <- feature(replace(empty, cells[starts[draw] + seq_len(sizes[draw])], TRUE))
    if (!rlang::is_bool(value)) {
      raise_error("argument", c(
        "{.arg feature} must return `TRUE` or `FALSE`.",
        x = "For draw {draw} it returned {.obj_type_friendly {value}}."
      ), call)
    }
    hits[draw] <- value
    if (time_left() <= 0) break
  }
  if (anyNA(hits)) {
    raise_warning("time_limit", c(
      "{.arg time_limit} passed after {big_number(sum(!is.na(hits)))} of the
       {big_number(length(hits))} draws.",
      i = "The result rests on those, and its interval is wider."
    ))
  }
  hits
}
