#' The default score: a model for each variable, chosen by the data
#'
#' A posterior over graphs is only as good as its model of each variable given its parents. If that
#' model is wrong, further edges make up for it, and more rows make those false edges more certain.
#' `score_auto()` therefore gives each variable the model that its data support, and
#' [dag_models()] says what it chose.
#'
#' | A column that is | is modelled by |
#' |---|---|
#' | a number with many values | a normal regression, on its own scale or a transformed one |
#' | a number with a floor, a ceiling or heavy ties | the same, with tied values as intervals |
#' | a count | that, or a negative binomial regression |
#' | two-valued | a logistic regression |
#' | a rating: an [ordered()] factor, or a number with at most 12 values | an ordinal, or else a
#'   multinomial regression |
#' | any other category | a multinomial regression |
#'
#' A discrete variable whose parents are all discrete may have a table instead. Each regression has
#' a line for each parent. It gains curves, products of two parents, a spread that changes with the
#' mean or with a parent, and skewed or heavy-tailed noise, wherever one of these raises the
#' log-likelihood by more than half of log(rows) for each coefficient, plus 2.
#'
#' Plain data get a plain score, which is as fast as a [named score][scores]. If no family of a
#' pilot graph shows curves, products or uneven spread, numbers get a normal linear score, after any
#' transformation. Categories get BDeu, with the imaginary sample size that the data favour. Ratings
#' are read as intervals of normal variables, if a sparser graph fits those variables than fits the
#' ratings. `vignette("methods-models")` gives the definitions.
#'
#' No result depends on the seed, nor on the units or origin of a column.
#'
#' @section Directions:
#' Under curves or non-normal noise, two Markov equivalent DAGs can fit differently, and the better
#' fit is then a claim about direction. On real data such claims are often confident and wrong. So
#' by default each DAG's probability is shared evenly over its equivalence class, as far as
#' constraints and interventions allow. Adjacencies and v-structures are features of the class, and
#' stay exact. Edges, ancestors and parent sets are then estimated from 10,000 draws on a fixed
#' random stream, and have standard errors.
#'
#' A score file cannot say that its directions are to be shared. Pass `score_auto()` beside the
#' result of [read_local_scores()] to say so.
#'
#' @section Missing values:
#' With `na = "impute"` the data choose the transformations, the imaginary sample size, and whether
#' ratings are intervals of normal variables, as in [score_copula()]. The regressions are then
#' linear. If the complete rows show curves, products or uneven spread, there is a warning,
#' since further edges may make up for them: compare with `na = "drop"`, or pass imputations from
#' mice, each of which gets the whole of this score.
#'
#' If ratings are read as intervals, and every pair of columns is seen together in 90% of the rows,
#' their correlations are taken from 20 imputations. The graph is then fitted as for complete data.
#'
#' @param ... Must be empty.
#' @param directions A string. `"class"` shares each DAG's probability over its equivalence class.
#'   `"shape"` lets curves and noise direct edges.
#' @returns An object of class `exactmarkov_score`.
#' @family local scores
#' @examples
#' fit <- dag_posterior(trees)
#' dag_models(fit)
#'
#' # Only the shape of the curve can direct this edge.
#' set.seed(1)
#' x <- data.frame(a = rnorm(300))
#' x$b <- x$a^2 + rnorm(300)
#' dag_edges(dag_posterior(x))
#' dag_edges(dag_posterior(x, score_auto(directions = "shape")))
#' @export
score_auto <- function(..., directions = c("class", "shape")) {
  rlang::check_dots_empty()
  new_score("auto", "chosen by the data", "all",
    directions = rlang::arg_match(directions),
    traits = list(units = "own", has_pilot = TRUE, has_batches = FALSE)
  )
}

has_pilot <- function(problem) {
  !is.null(problem$score) && score_traits(problem$score)$has_pilot
}

# The score as it is before any pilot, with what Declared in src/auto/variables.h reads.
# `data` may hold each row's `cluster`, and the `events` of each censored time.
declare_columns <- function(score, columns, data = NULL) {
  score <- score_auto(directions = score$parameters$directions)
  events <- data[["events"]] %||% vector("list", length(columns))
  score$prepared <- list(
    is_ordered = as.double(vapply(columns, is.ordered, logical(1))),
    is_censored = as.double(lengths(events) > 0), events = as.double(unlist(events)),
    clusters = as.double(data[["cluster"]])
  )
  score$traits$is_marginal <- all(vapply(columns, is.factor, logical(1)))
  score
}

own_units <- function(problem) {
  scale_columns(problem$data$columns, problem$data$counts, "own", NULL)
}

# What cpp_pilot() finds, with the `score` that it has settled. `is_plain` asks for an equivalent
# score.
run_pilot <- function(plan, run, is_plain = FALSE) {
  plan$score <- declare_columns(plan$score, plan$data$columns, plan$data)
  check_pilot_memory(plan, run$call)
  scoring <- scoring_data(replace(plan, "scoring", NULL), run$progress, run$call)
  found <- within_time_limit(run_core(cpp_pilot,
    scoring, parent_choices(plan), is_plain, time_left() / 2,
    threads = run$threads, progress = run$progress, call = run$call
  ))
  if (found$is_late) {
    raise_warning("time_limit", c(
      "The search for each variable's model was cut short by {.arg time_limit}.",
      i = "Some good sets of parents may be underrated. Raise {.arg time_limit}."
    ))
  }
  score <- plan$score
  score$prepared <- c(score$prepared, found$settings)
  score$traits$is_equivalent <- found$settings$is_equivalent == 1
  if (score$traits$is_equivalent && score$traits$is_marginal && length(found$settings$iss) == 1) {
    score$traits[c("core", "has_batches")] <- list("bdeu", TRUE)
  }
  c(found, list(score = score))
}

# A number has up to ten columns of curves and about as many working copies. Each distinct set of
# targeted rows has its own cross-products.
check_pilot_memory <- function(plan, call) {
  levels <- vapply(plan$data$columns, nlevels, integer(1))
  lines <- sum(pmax(levels - 1, 1))
  if (lines > max_mixed_columns) {
    return(invisible())
  }
  groups <- length(unique(plan$data$targeted))
  bytes <- 8 * (length(plan$data$counts) * (lines + 20 * length(levels)) + groups * lines^2)
  memory <- plan$memory %||% Inf
  if (bytes > memory) {
    raise_error("limit", c(
      "Choosing a model for each variable needs {format_bytes(bytes)}, and {.arg memory} is
       {format_bytes(memory)}.",
      i = "Raise {.arg memory}, or name a score such as {.fn score_bge}."
    ), call)
  }
}

# The plan with the best score that is equivalent, and so a difference of the scores of two sets.
plain_plan <- function(plan, run) {
  prepare_plan(plan, run, is_plain = TRUE)
}
