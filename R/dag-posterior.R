#' Posterior probabilities of the features of a causal graph
#'
#' Sums over all directed acyclic graphs (DAGs) on the columns of `data`, to give the posterior
#' probability of every adjacency, v-structure, edge and parent set. Where the sum is too large, it
#' samples DAGs from the same posterior, says so, and gives each probability a standard error.
#'
#' Observational data identify a DAG only up to its Markov equivalence class, so an edge often
#' splits its probability between its two directions. Adjacencies and v-structures (`a -> v <- b`
#' with `a` and `b` not adjacent) determine the class, and each tends to 0 or 1 as rows are added:
#' read those first.
#'
#' A causal reading assumes that there are no hidden common causes (see [hidden_causes]) and no
#' feedback; that dependences do not cancel exactly, which is called faithfulness; that variables
#' are measured without error; and that the rows are independent, apart from any [clusters and
#' lags][dependent_rows] that you state.
#'
#' # Accuracy
#'
#' For an exact sum, `error_bound`, in the printout and in [glance()], bounds the absolute error of
#' every probability, from pruning and from rounding together. A warning is given if it exceeds both
#' `tolerance` and 1e-6. A probability below the bound is known only to be that small.
#' `vignette("methods-dags")` gives the algorithms and the proof, and `vignette("methods-chains")`
#' those of sampling.
#'
#' # Size
#'
#' A sum's time and memory grow exponentially with the number of variables, and less when the data
#' are decisive. Tiers and forbidden edges split the sum into parts, and only the largest part
#' counts. See [exactmarkov_limits]. Under a [future::plan()] with workers, the v-structures are
#' shared out among them, and so are the chains.
#'
#' # Sampling
#'
#' Sampling takes up to 1,000 variables. The chains start from graphs that separate searches find,
#' and run until no known graph is far better than theirs, and every edge, adjacency and
#' v-structure has a standard error of at most `precision` and a split R-hat below 1.05. Halving
#' `precision` takes about four times as long. At `time_limit` you get what they have, with a
#' warning that names the unsettled variables, and `converged` is `FALSE` in [glance()].
#'
#' A feature that the chains never saw change still has an error: about the least probability that
#' they could have shown. Only what the constraints fix has error 0. No check can reveal a group of
#' graphs that every search and chain missed, so on an answer that matters, compare two seeds with
#' [dag_compare()], or use more `chains`.
#'
#' [set.seed()] fixes a run that converges, whatever the threads and workers. The fit keeps its
#' draws, from which [dag_sample()], [dag_ancestors()] and the other verbs work.
#'
#' @inheritParams local_scores
#' @param data A data frame, a matrix, a contingency table, or the result of [local_scores()] or
#'   [read_local_scores()], in which case `score` must be `NULL`. Or imputations: a `mids` object
#'   from mice, a list of data frames, or one that stacks them by a column such as `.imp`.
#' @param na A string. `"fail"` stops at a missing value, `"drop"` leaves out the incomplete rows,
#'   and `"impute"` uses every observed value: see [missing_values].
#' @param prior A prior over DAGs: see [priors]. With a score that holds a prior of its own, as
#'   [score_kang()] does, the default is [prior_uniform()].
#' @param ... These dots must be empty.
#' @param v_structures `TRUE` or `FALSE`: whether to compute the v-structures, which take most of
#'   the time.
#' @param algorithm A string. `"published"` runs the recurrences of Kang, Shpitser and Eskin as
#'   written, for checking and teaching. It gives the same answer as `"fast"`, and takes minutes at
#'   15 variables.
#' @param tolerance A number: the absolute error that pruning may add to any probability. 0 turns
#'   pruning off.
#' @param method A string. `"auto"` sums if a forecast says that the sum fits in `memory` and takes
#'   at most about two minutes, and otherwise samples. Where only the v-structures would be slow, it
#'   estimates those in part from independent draws, with standard errors. `"sample"` always
#'   samples. `"exact"` sums everything, and without v-structures trades time for memory if it must.
#' @param precision A number from 1e-4 to 0.25: the standard error at which sampling stops.
#' @param chains A whole number of chains, at least 2. Each runs on one thread.
#' @param time_limit A number of seconds, or `Inf`, for the whole call. Sampling then returns what
#'   it has, with a warning. An exact sum has no partial result, and stops with an error.
#' @param hidden `TRUE` or `FALSE`: whether to allow [hidden common causes][hidden_causes]. Graphs
#'   are then always sampled.
#' @returns An object of class `exactmarkov_posterior`. Read it with
#'   [tidy()][tidy.exactmarkov_posterior], [dag_adjacencies()] and its relatives, [dag_class()],
#'   [dag_best()], [dag_sample()] and [plot()][plot.exactmarkov_posterior].
#' @references Kang, Shpitser and Eskin (2010). Respecting Markov equivalence in computing posterior
#'   probabilities of causal graphical features. *AAAI*.
#'
#'   Tian and He (2009). Computing posterior probabilities of structural features in Bayesian
#'   networks. *UAI*.
#' @family causal graphs
#' @examples
#' fit <- dag_posterior(swiss)
#' fit
#' dag_adjacencies(fit)
#'
#' # Class, sex and age were settled before the ship sank.
#' dag_posterior(Titanic, tiers = list(c("Class", "Sex", "Age"), "Survived"))
#'
#' set.seed(1)
#' dag_posterior(swiss, method = "sample", precision = 0.05)
#' @export
dag_posterior <- function(data, score = NULL, prior = prior_fair(), ..., max_parents = NULL,
                          forbidden = NULL, required = NULL, tiers = NULL, interventions = NULL,
                          counts = NULL, na = c("fail", "drop", "impute"), keep_levels = FALSE,
                          v_structures = TRUE, algorithm = c("fast", "published"),
                          tolerance = 1e-9, memory = NULL, threads = NULL,
                          progress = interactive(), method = c("auto", "exact", "sample"),
                          precision = 0.01, chains = 4, time_limit = 600, exogenous = NULL,
                          hidden = FALSE, cluster = NULL, time = NULL, lags = 1) {
  rlang::check_dots_empty()
  call <- current_env()
  if (missing(prior) && holds_prior(data, score, call)) {
    prior <- prior_uniform()
  }
  check_class(prior, "exactmarkov_prior", "a prior such as `prior_fair()`")
  settings <- list(
    algorithm = rlang::arg_match(algorithm), kernel = resolve_kernel(),
    tolerance = check_number(tolerance, min = 0, max = 0.1), memory = resolve_memory(memory),
    v_structures = check_flag(v_structures), ancestors = FALSE
  )
  method <- rlang::arg_match(method)
  settings$in_windows <- method == "exact"
  goal <- list(
    precision = check_number(precision, min = 1e-4, max = 0.25),
    chains = check_number(chains, min = 2, max = 1000, whole = TRUE),
    time_limit = local_time_limit(time_limit),
    v_structures = v_structures
  )
  run <- list(
    memory = settings$memory, threads = resolve_threads(threads), progress = check_flag(progress),
    call = call
  )
  na <- rlang::arg_match(na)
  design <- new_design(cluster, time, lags, call)
  plan_of <- function(data) {
    plan_scores(
      data, score, max_parents, forbidden, required, tiers, interventions, counts, na, keep_levels,
      settings$memory, call, exogenous, design
    )
  }
  if (check_flag(hidden)) {
    check_hidden_request(data, method, settings$algorithm, call)
    plan <- plan_of(data)
    if (!is.null(modelled_design(plan$data))) {
      stop_with_hidden(modelled_design(plan$data), "Fit them with `hidden = FALSE`.", call)
    }
    return(hidden_posterior(plan, prior, goal, run))
  }
  fit_of <- function(plan, share = 1) {
    own_goal <- replace(goal, "time_limit", share * time_limit)
    fit_plan(plan, run, function(plan) fit_by_method(plan, prior, method, settings, own_goal, run))
  }
  if (is_imputed_data(data)) {
    pooled_posterior(data, plan_of, fit_of, call)
  } else {
    fit_of(plan_of(data))
  }
}

holds_prior <- function(data, score, call) {
  if (inherits(data, "exactmarkov_local_scores")) {
    score <- check_format_version(data, call)$score
  }
  inherits(score, "exactmarkov_score") && score_traits(score)$has_prior
}

# All the steps around `engine(plan)`, which gives a fit of the plan's score as it stands.
fit_plan <- function(plan, run, engine) {
  if (has_pilot(plan) && is.null(plan$ready) && has_latent_data(plan)) {
    return(fit_rescaled(plan, run, engine))
  }
  fit <- fit_within_limits(prepare_plan(plan, run), engine)
  if (has_pilot(plan)) {
    fit <- with_models(fit, run)
  }
  if (shares_directions(fit$problem, plan$ready)) with_shared_directions(fit, run) else fit
}
