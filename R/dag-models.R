#' The model that each variable was given
#'
#' Says which model [score_auto()] chose for each variable. The choice depends on the parents, so
#' each figure is a posterior probability, summed over the variable's sets of parents. A named score
#' has one model, which is reported in the same way.
#'
#' @param fit A result of [dag_posterior()].
#' @returns A tibble with a row for each variable:
#' * `node`;
#' * `family`: the most probable kind of model. `"normal"`, `"censored normal"` where tied values
#'   count as intervals, `"latent normal"` for a rating that is read as an interval of a normal
#'   variable, `"logistic"`, `"ordinal"`, `"multinomial"`, `"count"`, `"table"`, or
#'   `"proportional hazards"` for a censored time;
#' * `transformed`: the probability that the variable is on a transformed scale;
#' * `curved`: that some parent acts through a curve;
#' * `interactions`: that two parents act through their product. A table has all interactions, and
#'   counts as 0 here;
#' * `spread`: that the spread changes with the mean or with a parent;
#' * `noise`: that the noise is skewed, or has heavier or lighter tails than the normal;
#' * `model`: the same in words, for the features that are more likely than not.
#' @family causal graphs
#' @examples
#' dag_models(dag_posterior(airquality[1:4], na = "drop"))
#' @export
dag_models <- function(fit) {
  fit <- check_posterior(fit, takes_hidden = TRUE)
  if (is.null(fit$problem$score)) {
    raise_error("score", "The scores of {.arg fit} come from a file, which names no model.")
  }
  rows <- fitted_models(fit) %||% plain_models(fit$problem)
  is_likely <- as.matrix(rows[names(model_features)]) > 0.5
  rows$model <- vapply(seq_len(nrow(rows)), function(i) {
    toString(c(rows$family[i], model_features[is_likely[i, ]]))
  }, "")
  rows
}

model_features <- c(
  transformed = "transformed", curved = "curved", interactions = "with interactions",
  spread = "uneven spread", noise = "non-normal noise"
)

# In the order of the bits in src/auto/settings.h.
model_bits <- c(names(model_features), "tied", "latent")

# In the order of Family in src/forms/likelihood.h.
model_families <- c("normal", "ordinal", "multinomial", "count", "table", "proportional hazards")

# Sets that are less probable than this do not count towards a node's model.
least_described <- 1e-4

# NULL under a named score. Imputations are averaged, and the first names the families.
fitted_models <- function(fit) {
  each <- lapply(fit$engine[["fits"]] %||% list(fit), `[[`, "models")
  rows <- each[[1]]
  if (!is.null(rows)) {
    features <- names(model_features)
    rows[features] <- Reduce(`+`, lapply(each, `[`, features)) / length(each)
  }
  rows
}

plain_models <- function(problem) {
  is_tabled <- problem$types == "categorical" & !score_traits(problem$score)$has_indicators
  family <- if (is_copula(problem$score)) "latent normal" else ifelse(is_tabled, "table", "normal")
  tibble::tibble(
    node = problem$nodes, family = unname(family),
    !!!rlang::rep_named(names(model_features), list(0))
  )
}

with_models <- function(fit, run) {
  problem <- fit$problem
  if (score_traits(problem$score)$core != "auto") {
    fit$models <- plain_models(problem)
    return(fit)
  }
  likely <- lapply(engine_parent_sets(fit), function(node) {
    kept <- which(node$probability >= min(least_described, max(node$probability)))
    list(sets = sets_at(node$sets, kept), share = proportions(node$probability[kept]))
  })
  found <- run_core(cpp_describe_families,
    new_scoring(problem, own_units(problem)), lapply(likely, `[[`, "sets"),
    threads = run$threads, call = run$call
  )
  is_binary <- vapply(problem$data$columns, function(x) length(unique(x)) <= 2, NA)
  rows <- Map(describe_node, found$family, found$features, lapply(likely, `[[`, "share"), is_binary)
  fit$models <- tibble::tibble(node = fit$nodes, do.call(rbind, rows))
  fit
}

describe_node <- function(family, features, share, is_binary) {
  bits <- rlang::set_names(2^(seq_along(model_bits) - 1), model_bits)
  has <- outer(features, bits, function(features, bit) features %/% bit %% 2 == 1)
  family <- model_families[family + 1]
  family[family == "ordinal" & is_binary] <- "logistic"
  family[has[, "tied"]] <- "censored normal"
  family[has[, "latent"]] <- "latent normal"
  totals <- rowsum(share, family)
  shares <- as_probability(colSums(share * has))[names(model_features)]
  data.frame(family = rownames(totals)[which.max(totals)], as.list(shares))
}

# For the printout.
models_line <- function(fit) {
  rows <- fitted_models(fit)
  if (is.null(rows)) {
    return(NULL)
  }
  families <- sort(table(rows$family), decreasing = TRUE)
  counts <- colSums(rows[names(model_features)] > 0.5)
  paste0(
    "Models: ", toString(paste(families, names(families))),
    if (any(counts > 0)) paste0("; ", toString(paste(counts, model_features)[counts > 0])),
    ". See dag_models()."
  )
}
