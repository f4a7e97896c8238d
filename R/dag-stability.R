#' Which features survive resampling
#'
#' A posterior probability says how sure a feature is if the model is right. On real data a feature
#' can be sure in one sample and absent from the next. `dag_stability()` fits the model again to
#' random halves of the rows, and gives each adjacency and v-structure its mean probability there.
#'
#' Trust a feature whose probability and stability are both high. A high probability with a low
#' stability means that the feature needs all the rows, or rests on a few of them. Stability cannot
#' reveal an error that every sample shares, such as a hidden common cause.
#'
#' Each half keeps every observation with probability one half, so it is a true sample of a smaller
#' size. The bootstrap is not used, because its repeated rows count as evidence for false edges.
#'
#' A fit with [clusters][dependent_rows] is resampled by whole clusters, and a time series by
#' stretches of successive rows.
#'
#' The halves get the fit's score, prior, constraints and interventions, and [score_auto()] chooses
#' its models afresh in each. Imputations take turns. Expect up to `n` times the time of the fit.
#'
#' @inheritParams dag_best
#' @param fit A result of [dag_posterior()] that holds its data.
#' @param n A whole number of halves, at least 2.
#' @param time_limit A number of seconds, or `Inf`. After it, the halves that are done are used,
#'   with a warning.
#' @returns The tibble of [tidy()][tidy.exactmarkov_posterior], with the further columns `stability`
#'   and `stability.std.error`, its Monte Carlo error.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' dag_stability(dag_posterior(swiss), n = 20)
dag_stability <- function(fit, ..., n = 50, memory = NULL, threads = NULL, progress = interactive(),
                          time_limit = 600) {
  rlang::check_dots_empty()
  fit <- check_posterior(fit)
  check_number(n, min = 2, max = 1e5, whole = TRUE)
  local_time_limit(time_limit)
  run <- engine_run(fit, memory, threads, progress)
  if (is.null(fit$problem$data)) {
    raise_error("data", c(
      "{.arg fit} holds no rows to resample.",
      i = "Pass {.fn dag_posterior} the data rather than a file of scores."
    ))
  }
  rows <- tidy(fit)
  sums <- sum_over_resamples(fit, n, run, function(half) feature_probabilities(half, rows))
  rows$stability <- sums$values / sums$n
  variance <- pmax(sums$squares - sums$n * rows$stability^2, 0) / (sums$n - 1)
  rows$stability.std.error <- sqrt(variance / sums$n)
  rows
}

# The unit of resampling to which each row belongs, or NULL if observations are drawn singly. The
# stretches of a series are as many as they are long.
resampling_units <- function(data) {
  time <- data[["time"]]
  data[["cluster"]] %||% if (!is.null(time)) ceiling(rank(time) / sqrt(length(time)))
}

resampled_problem <- function(problem) {
  data <- problem$data
  units <- resampling_units(data)
  counts <- if (is.null(units)) {
    stats::rbinom(length(data$counts), data$counts, 0.5)
  } else {
    data$counts * units %in% sample.int(max(units), ceiling(max(units) / 2))
  }
  for (x in data$columns) {
    counts <- with_two_values(x, counts, data$counts, units %||% seq_along(x))
  }
  problem$data <- copy_rows(data, as.integer(counts > 0))
  problem$data$counts <- counts[counts > 0]
  problem$n_observations <- sum(counts)
  problem
}

# A constant column cannot be fitted, so it gets back a unit that has another value.
with_two_values <- function(x, counts, all_counts, units) {
  while (length(seen <- unique(x[counts > 0 & !is.na(x)])) < 2) {
    others <- which(!is.na(x) & !x %in% seen)
    counts[units == units[others[sample.int(length(others), 1, prob = all_counts[others])]]] <- 1L
  }
  counts
}

# The error of a sampled refit averages out with that of resampling, which is larger.
resample_precision <- 0.05

refit <- function(fit, problem, run) {
  has_triples <- !is.null(engine_v_structures(fit))
  method <- if (engine_summary(fit)$method == "exact") "auto" else "sample"
  settings <- list(
    algorithm = "fast", kernel = resolve_kernel(run$call), tolerance = 1e-6, memory = run$memory,
    v_structures = has_triples, ancestors = FALSE, in_windows = FALSE
  )
  goal <- list(
    precision = resample_precision, chains = 4, time_limit = time_left(), v_structures = has_triples
  )
  plan <- with_first_limit(c(problem, memory = run$memory), isTRUE(problem$has_default_limit))
  plan$n_parent_sets <- sum(count_parent_sets(plan))
  # Sharing directions takes time, and changes no adjacency or v-structure.
  if (has_pilot(plan)) {
    plan$score <- declare_columns(score_auto(directions = "shape"), plan$data$columns)
  }
  fit_plan(plan, run, function(plan) fit_by_method(plan, fit$prior, method, settings, goal, run))
}

# The probability in `fit` of each feature in `rows`, which are as those of tidy().
feature_probabilities <- function(fit, rows) {
  at <- matrix(match(c(rows$node1, rows$node2, rows$child), fit$nodes), ncol = 3)
  p <- engine_adjacencies(fit)$probability[at[, 1:2, drop = FALSE]]
  is_triple <- rows$feature == "v_structure"
  if (any(is_triple)) {
    triples <- at[is_triple, , drop = FALSE]
    p[is_triple] <- listed_v_structures(engine_v_structures(fit), triples)$probability
  }
  p
}

# The sums of the `values` and `squares` of `read(fit)` over the `n` resamples that could be fitted.
sum_over_resamples <- function(fit, n, run, read) {
  sources <- fit$engine[["fits"]] %||% list(fit)
  quiet_run <- replace(run, "progress", FALSE)
  sums <- list(values = 0, squares = 0, n = 0)
  failures <- list()
  if (run$progress) cli::cli_progress_bar("Fitting halves of the rows", total = n)
  for (i in seq_len(n)) {
    source <- sources[[1 + i %% length(sources)]]
    half <- tryCatch(
      quietly(refit(source, resampled_problem(source$problem), quiet_run)),
      exactmarkov_error = identity
    )
    if (time_left() <= 0) break
    if (inherits(half, "error")) {
      failures <- c(failures, list(half))
    } else {
      p <- read(half)
      sums <- Map(`+`, sums, list(p, p^2, 1))
    }
    if (run$progress) cli::cli_progress_update()
  }
  report_lost_resamples(sums$n, n, failures, run$call)
  sums
}

report_lost_resamples <- function(done, n, failures, call) {
  if (length(failures) > 0) {
    lines <- c(
      "{length(failures)} of the halves could not be fitted.",
      x = "{rlang::cnd_header(failures[[1]])}"
    )
    if (length(failures) > done) {
      raise_error("data", c(lines, i = "The model needs more than half of these rows."), call)
    }
    raise_warning("resamples", c(lines, i = "The stability is that of the other {done}."))
  }
  if (done < 2) {
    check_time_limit(call)
    raise_error("data", "Only one half could be fitted. Raise {.arg n}.", call)
  }
  if (done + length(failures) < n) {
    raise_warning("time_limit", c(
      "Only {done} of {n} halves were fitted within {.arg time_limit}.",
      i = "{.field stability.std.error} allows for that."
    ))
  }
}
