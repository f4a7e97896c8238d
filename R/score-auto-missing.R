# The default score with missing values. The pilot chooses the scales and a named score, and the
# engine for latent values fits those.

# The pilot reads the complete rows if there are this many, and this share of all.
least_complete_rows <- 50
least_complete_share <- 0.1

# The mixed score's penalty needs this many rows for each column. BGe serves with fewer.
rows_per_mixed_column <- 5

fit_rescaled <- function(plan, run, engine) {
  pilot <- pilot_rows(plan)
  found <- quietly(run_pilot(pilot, run, is_plain = TRUE))
  if (found$has_structure && pilot$is_complete) {
    notes <- "The complete rows show curves, interactions or uneven spread, which are not modelled."
    plan$notes <- c(plan$notes, notes)
    raise_warning("imputed_shape", c(
      notes, i = "Some edges may make up for them. Compare with {.code na = \"drop\"}."
    ))
  }
  inner <- rescaled_plan(plan, found, run$call)
  if (is_copula(inner$score) && min(pair_shares(plan$data)) >= least_stacked_share) {
    fit <- fit_stacked(plan, inner, found$score, run, engine)
    fit$models <- rescaled_models(plan, inner, found)
    return(fit)
  }
  fit <- fit_within_limits(prepare_plan(inner, run), engine)
  fit$engine$rescaled <- c(list(problem = fit$problem), found[c("origins", "widths")])
  class(fit$engine) <- c("rescaled_engine", class(fit$engine))
  fit$models <- rescaled_models(plan, inner, found)
  fit$problem$score <- found$score
  fit$problem$types <- plan$types
  fit$problem$data[c("columns", "counts", "targeted")] <-
    copy_rows(plan$data, row_copies(inner))[c("columns", "counts", "targeted")]
  fit$problem$data$prototypes <- plan$data$prototypes
  fit
}

# The plan on its complete rows, or else on all rows with the missing values filled at random.
pilot_rows <- function(plan) {
  data <- plan$data
  is_kept <- !is_incomplete_row(data)
  kept <- copy_rows(data, as.integer(is_kept))
  kept$counts <- data$counts[is_kept]
  plan$is_complete <- all(vapply(kept$columns, function(x) any(x != x[1]), logical(1))) &&
    sum(kept$counts) >= max(least_complete_rows, least_complete_share * sum(data$counts))
  plan$data <- if (plan$is_complete) kept else replace(data, "columns", list(filled_columns(data)))
  plan$score$traits$is_marginal <- TRUE
  plan
}

rescaled_plan <- function(plan, found, call) {
  settings <- found$settings
  columns <- plan$data$columns
  is_latent <- settings$latent_share > 0 && !any(vapply(columns, has_no_order, logical(1)))
  if (is_latent) {
    score <- score_copula()
  } else if (length(settings$iss) > 0) {
    score <- score_bdeu(settings$iss[1])
    columns <- lapply(columns, function(x) if (is.factor(x)) x else as_coded_factor(x))
  } else {
    for (j in which(settings$is_transformed == 1)) {
      columns[[j]] <- asinh((columns[[j]] - found$origins[j]) / found$widths[j])
    }
    seen <- vapply(columns, function(x) sum(plan$data$counts[!is.na(x)]), numeric(1))
    is_wide <- min(seen) < rows_per_mixed_column * length(columns)
    score <- if (is_wide && all(plan$types == "numeric")) score_bge() else score_mixed()
  }
  plan$data$columns <- columns
  plan$types <- dag_column_types(columns)
  plan$score <- fit_score_to_data(score, columns, plan, call)
  plan
}

# A level for each value, in increasing order.
as_coded_factor <- function(x) {
  factor(match(x, sort(unique(x))))
}

rescaled_models <- function(plan, inner, found) {
  is_rating <- vapply(plan$data$columns, function(x) length(unique(x)) <= 13, logical(1))
  is_latent <- is_copula(inner$score)
  rows <- plain_models(inner)
  rows$family[is_latent & !is_rating] <- "normal"
  rows$transformed <- found$settings$is_transformed * !is_latent + (is_latent & !is_rating)
  rows
}

#' @export
engine_completed.rescaled_engine <- function(fit, n, run) {
  own <- fit$problem$data$columns
  rescaled <- fit$engine$rescaled
  is_transformed <- fit$problem$score$prepared$is_transformed == 1
  fit$problem <- rescaled$problem
  class(fit$engine) <- class(fit$engine)[-1]
  completed <- engine_completed(fit, n, run)
  in_own_terms <- function(x, filled, origin, width, is_transformed) {
    missing <- which(is.na(x))
    seen <- x[!is.na(x)]
    is_rounded <- !is.factor(x) && (!has_fractions(x) || 2 * length(unique(seen)) <= length(seen))
    x[missing] <- if (is.factor(filled)) {
      if (is.factor(x)) filled[missing] else sort(unique(seen))[as.integer(filled[missing])]
    } else if (is_copula(fit$problem$score) || is_rounded) {
      fill_by_rank(x, filled)[missing]
    } else if (is_transformed) {
      origin + width * sinh(filled[missing])
    } else {
      filled[missing]
    }
    x
  }
  completed$data <- lapply(completed$data, function(columns) {
    Map(in_own_terms, own, columns, rescaled$origins, rescaled$widths, is_transformed)
  })
  completed
}
