#' A score for ranks
#'
#' The Gaussian copula: behind each column is a normal variable, and the column shows only its
#' order. The graph is that of the normal variables. Use it for rating scales, for skewed numbers,
#' and for any mix of numbers, ordered factors and columns with two values. No increasing
#' transformation of a column changes the result, so there is no need to choose between a column and
#' its logarithm.
#'
#' The likelihood is the probability that the normal variables fall in the observed order, with no
#' order among ties (Hoff 2007). Their prior is that of [score_bge()] with its defaults.
#'
#' The normal values are sampled along with the graph, so [dag_posterior()] always samples with this
#' score, and [local_scores()] cannot list it. A sweep costs time in proportion to the number of
#' observations. With `na = "impute"` a missing value is a normal value with no known rank.
#' Effects by the graph are in standard deviations of the normal variables.
#'
#' A column with one rare value says little about its normal variable. The printout marks the
#' probabilities that then mostly reflect the prior.
#'
#' A factor or text column with three or more values must be an [ordered()] factor.
#'
#' @returns An object of class `exactmarkov_score`.
#' @references Hoff, P. D. (2007). Extending the rank likelihood for semiparametric copula
#'   estimation. *Annals of Applied Statistics*, 1.
#' @family local scores
#' @examples
#' set.seed(1)
#' dag_posterior(rock, score_copula(), precision = 0.03)
#' @export
score_copula <- function() {
  new_score("copula", "Gaussian copula", "ordered",
    traits = list(core = "bge", is_marginal = TRUE, imputation = "wishart")
  )
}

has_no_order <- function(x) {
  is.factor(x) && !is.ordered(x) && sum(levels_in_use(x)) > 2
}

fit_copula_to_data <- function(score, columns, call) {
  unordered <- names(Filter(has_no_order, columns))
  if (length(unordered) > 0) {
    raise_error("column", c(
      "The copula needs an order, but {.field {unordered}} {?has/have} three or more levels and
       none.",
      i = "If the levels have an order, give it with {.fn ordered}.",
      i = "If not, use {.fn score_mixed}, or {.fn score_bdeu} when every column is categorical."
    ), call)
  }
  score$parameters <- list(alpha_mu = 1, alpha_w = length(columns) + 2)
  score
}
