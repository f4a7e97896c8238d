#' Independent draws from the posterior over DAGs
#'
#' `dag_sample()` draws whole DAGs with their posterior probabilities. There is no Markov chain, so
#' there is no burn-in and no autocorrelation. `dag_probability()` uses such draws to estimate the
#' probability of any feature that you can write as a function.
#'
#' Each call sums over the DAGs again, which takes about as long as the fit did without
#' v-structures. To ask several questions, draw once and pass the draws to `dag_probability()`.
#'
#' @inheritParams dag_adjacencies
#' @param fit A result of [dag_posterior()]; for `dag_probability()`, also one of `dag_sample()`.
#' @param n A whole number of draws, at most ten million.
#' @param feature A function that takes a DAG as a named logical from-by-to matrix, and returns
#'   `TRUE` or `FALSE`.
#' @param x A result of `dag_sample()`.
#' @returns `dag_sample()` gives an object of class `exactmarkov_draws`. Its `tidy()` has a row for
#'   each edge of each draw: `draw`, `from` and `to`. A draw without edges has no row. Its
#'   `as.array()` is logical, from by to by draw.
#'
#'   `dag_probability()` gives a tibble of one row: `probability`, its `std.error`, an exact 95%
#'   interval in `conf.low` and `conf.high`, and the number of `draws`.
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
dag_sample <- function(fit, n, ..., memory = fit$memory, threads = NULL, progress = interactive()) {
  check_posterior(fit)
  rlang::check_dots_empty()
  draw_dags(fit, n, memory, threads, progress, current_env())
}

draw_dags <- function(fit, n, memory, threads, progress, call) {
  check_number(n, min = 1, max = 1e7, whole = TRUE, call = call)
  settings <- refit_settings(fit, memory, call)
  bytes <- n * (24 * length(fit$nodes) + 72)
  if (bytes > settings$memory) {
    raise_error("limit", c(
      "{n} draws need {format_bytes(bytes)}, and {.arg memory} allows {format_bytes(memory)}.",
      i = "Draw fewer at a time."
    ), call)
  }
  parents <- run_core(
    cpp_sample_dags, fit$scores$sets, family_log_weights(fit$scores, fit$prior), n, draw_seed(),
    settings,
    threads = resolve_threads(threads, call), progress = check_flag(progress, call = call),
    call = call
  )
  new_result(list(nodes = fit$nodes, parents = matrix(parents, n)), "exactmarkov_draws")
}

#' @rdname dag_sample
#' @export
dag_probability <- function(fit, feature, ..., n = 10000, memory = fit$memory, threads = NULL,
                            progress = interactive()) {
  rlang::check_dots_empty()
  call <- current_env()
  check_class(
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
  n <- nrow(draws$parents)
  hits <- sum(vapply(seq_len(n), has_feature, logical(1), draws, feature, call))
  interval <- stats::binom.test(hits, n)$conf.int
  tibble::tibble(
    probability = hits / n, std.error = sqrt(hits / n * (1 - hits / n) / n),
    conf.low = interval[1], conf.high = interval[2], draws = n
  )
}

has_feature <- function(draw, draws, feature, call) {
  dag <- unpack_parents(draws$parents[draw, ], length(draws$nodes))
  dimnames(dag) <- list(from = draws$nodes, to = draws$nodes)
  value <- feature(dag)
  if (!rlang::is_bool(value)) {
    raise_error("argument", c(
      "{.arg feature} must return `TRUE` or `FALSE`.",
      x = "For draw {draw} it returned {.obj_type_friendly {value}}."
    ), call)
  }
  value
}

# A logical matrix with a row for each of n nodes and a column for each set.
unpack_parents <- function(sets, n) {
  matrix(floor(rep(sets, each = n) / 2^(seq_len(n) - 1)) %% 2 == 1, n)
}

#' @rdname dag_sample
#' @export
tidy.exactmarkov_draws <- function(x, ...) {
  check_format_version(x)
  n <- length(x$nodes)
  sets <- c(t(x$parents))
  distinct <- unique(sets)
  from <- sets_to_names(distinct, x$nodes)[match(sets, distinct)]
  cell <- rep(seq_along(sets) - 1L, lengths(from))
  tibble::tibble(
    draw = cell %/% n + 1L, from = as.character(unlist(from)), to = x$nodes[cell %% n + 1L]
  )
}

#' @rdname dag_sample
#' @export
as.array.exactmarkov_draws <- function(x, ...) {
  check_format_version(x)
  n <- length(x$nodes)
  array(unpack_parents(c(t(x$parents)), n), c(n, n, nrow(x$parents)),
    dimnames = list(from = x$nodes, to = x$nodes, draw = NULL)
  )
}

#' @export
print.exactmarkov_draws <- function(x, ...) {
  check_format_version(x)
  n <- length(x$nodes)
  edges <- rowSums(matrix(parent_counts(x$parents, n), ncol = n))
  writeLines(c(
    cli::pluralize("{length(edges)} independent draw{?s} of a DAG on {n} variable{?s}"),
    sprintf("Edges: %.1f on average, from %d to %d", mean(edges), min(edges), max(edges))
  ))
  invisible(x)
}
