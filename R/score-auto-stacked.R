# Ratings with few missing values. The default score reads ratings through the correlations of their
# normal variables alone. So it is enough to take those from many imputations, stacked, and to count
# the rows for less. The graph then needs no latent values, and can be summed over exactly.

# Every pair of columns must be observed together in this share of the rows, since one number of
# rows stands for all the pairs.
least_stacked_share <- 0.9

# With a tenth of the information missing, these leave a noise of 0.07 standard errors.
stacked_imputations <- 20L

# Updates of the latent values before the first imputation, and between imputations.
first_stacked_updates <- 30L
stacked_updates <- 3L

# For each pair of columns, the share of the observations that have both.
pair_shares <- function(data) {
  seen <- vapply(data$columns, Negate(is.na), logical(length(data$counts)))
  crossprod(sqrt(data$counts) * seen) / sum(data$counts)
}

# `copula` is the plan under score_copula(), and `score` is what the pilot chose.
fit_stacked <- function(plan, copula, score, run, engine) {
  affordable_rungs(copula, 1, run)
  share <- mean(pair_shares(plan$data)) / stacked_imputations
  plan$notes <- c(plan$notes, latent_notes(plan))
  plan$data <- copula$data <- copy_rows(plan$data, row_copies(copula))
  filled <- with_fixed_seed(impute_by_copula(copula, stacked_imputations, run))
  is_open <- is_incomplete_row(plan$data)
  stacked <- plan
  stacked$data$columns <- do.call(Map, c(function(whole, ...) {
    do.call(c, c(list(whole[!is_open]), lapply(list(...), `[`, is_open)))
  }, list(plan$data$columns), filled))
  stacked$data$counts <- rep(
    c(stacked_imputations, 1L), c(sum(!is_open), stacked_imputations * sum(is_open))
  )
  stacked$score <- score
  stacked$score$prepared$latent_share <- share * score$prepared$latent_share
  stacked$score$traits$has_pilot <- FALSE
  fit <- fit_within_limits(prepare_plan(stacked, run), engine)
  fit$problem[c("score", "data")] <- list(score, plan$data)
  fit$engine$copula <- copula$score
  class(fit$engine) <- c("stacked_engine", class(fit$engine))
  fit
}

# A list of `count` completed sets of columns, under a copula with no independences.
impute_by_copula <- function(problem, count, run) {
  columns <- latent_columns(problem, run$call)
  values <- first_latent_values(columns, problem$data$counts)
  complete <- new_sets(sequence(seq_along(columns) - 1), seq_along(columns) - 1)
  target <- latent_target(problem, columns, values, complete)
  target$latent$rate <- 1
  filled <- vector("list", count)
  for (i in seq_len(count)) {
    values <- within_time_limit(run_core(cpp_complete_data,
      list(list(values = list(values), graphs = complete)), target,
      if (i == 1) first_stacked_updates else stacked_updates, draw_seed(),
      call = run$call
    ))[[1]][[1]]
    filled[[i]] <- Map(fill_by_rank, problem$data$columns, fill_columns(columns, values))
  }
  filled
}

#' @export
engine_completed.stacked_engine <- function(fit, n, run) {
  count <- min(n, 5L * stacked_imputations)
  list(
    draws = engine_draws(fit, n, run), completion = as.integer(ceiling(seq_len(n) * count / n)),
    data = impute_by_copula(replace(fit$problem, "score", list(fit$engine$copula)), count, run)
  )
}
