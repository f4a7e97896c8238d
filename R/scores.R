#' Scores for parent sets
#'
#' A score says how well a set of parents accounts for a variable, as a natural logarithm. A
#' graph's score is the sum over its variables. Pass one to [dag_posterior()] or [local_scores()].
#'
#' | Score | Columns | What it is |
#' |---|---|---|
#' | `score_bge()` | numeric | the marginal likelihood of a linear Gaussian model |
#' | `score_bdeu()` | categorical | the marginal likelihood of a multinomial model |
#' | `score_mixed()` | any | BIC of a Gaussian model, with categories as indicators |
#' | `score_bic()` | any | BIC of a conditional Gaussian model |
#' | `score_kang()` | any | the same likelihood, with a prior of twice the penalty |
#'
#' These are textbook scores, each with one fixed model. The default is [score_auto()], which lets
#' the data choose. On observational data each score here gives the same total to any two Markov
#' equivalent graphs that it allows.
#'
#' @section Definitions:
#' There are \eqn{N} observations of \eqn{n} variables, and the node has \eqn{p} parents. With
#' interventions, a node's \eqn{N}, counts, means and cross-products come from the rows that do not
#' target it, and a node with no such rows scores 0.
#'
#' **BGe** (Kuipers, Moffa and Heckerman 2014). The prior mean is the column means. Let
#' \eqn{t = \alpha_\mu (\alpha_w - n - 1) / (\alpha_\mu + 1)} and \eqn{a = \alpha_w - n + p + 1},
#' and let \eqn{S} be \eqn{t I} plus the centred cross-products. The score is
#' \deqn{-\frac{N}{2} \log \pi + \frac{1}{2} \log \frac{\alpha_\mu}{\alpha_\mu + N} +
#'   \log \frac{\Gamma((a + N) / 2)}{\Gamma(a / 2)} + \frac{a + p}{2} \log t +
#'   \frac{a + N - 1}{2} \log |S_{parents}| - \frac{a + N}{2} \log |S_{family}|.}{
#' -N/2 log(pi) + log(alpha_mu / (alpha_mu + N)) / 2
#'   + lgamma((a + N)/2) - lgamma(a/2) + (a + p)/2 log(t)
#'   + (a + N - 1)/2 log|S[parents]| - (a + N)/2 log|S[family]|.}
#'
#' **BDeu** (Heckerman, Geiger and Chickering 1995). The node has \eqn{r} levels, and its parents
#' have \eqn{q} configurations, observed or not. \eqn{N_{jk}} counts level \eqn{k} in configuration
#' \eqn{j}, \eqn{N_j} is their sum, and \eqn{a = iss / (q r)}. The score is
#' \deqn{\sum_j \log \frac{\Gamma(r a)}{\Gamma(r a + N_j)} +
#'   \sum_{j, k} \log \frac{\Gamma(a + N_{jk})}{\Gamma(a)}.}{
#' sum over j of lgamma(r a) - lgamma(r a + N_j)
#'   + sum over j and k of lgamma(a + N_jk) - lgamma(a).}
#' Columns of whole numbers are taken as categories.
#'
#' **BIC** is the maximised log-likelihood less \eqn{\log(N) / 2} for each parameter. A categorical
#' node has \eqn{q (r - 1)} parameters. A numeric node with \eqn{g} numeric parents has a regression
#' with an intercept in each of the \eqn{q} configurations of its categorical parents, and
#' \eqn{q (g + 2)} parameters. This model has no edge from a numeric to a categorical column. A
#' family gets weight 0, which is a score of `-Inf`, when an observed configuration has at most
#' \eqn{g + 1} rows or is fitted exactly.
#'
#' **The mixed score** (the degenerate Gaussian score of Andrews, Ramsey and Cooper 2019) allows
#' every edge. Each categorical column is replaced by indicators for all its observed levels but
#' one. For a set that then has \eqn{d} columns with maximum-likelihood covariance \eqn{\Sigma}, let
#' \eqn{l = -N (\log |\Sigma| + d \log(2 \pi) + d) / 2}. A node of \eqn{k} columns whose parents
#' have \eqn{d} scores
#' \deqn{l_{family} - l_{parents} - \frac{\log N}{2} (k d + k + k (k + 1) / 2),}{
#' l(family) - l(parents) - log(N)/2 (k d + k + k (k + 1) / 2),}
#' or `-Inf` when \eqn{N \le d + k}. On numeric data this is BIC.
#'
#' **Kang, Shpitser and Eskin's score** (2010) is BIC's log-likelihood with their prior on
#' structures, equation 15, folded in: it is less \eqn{\log N} for each parameter that the parents
#' add. On numeric data that is one for each edge. As it holds a prior, [dag_posterior()] adds
#' none by default.
#'
#' @param alpha_mu A number from 1e-12 to 1e12: how many observations the prior mean is worth.
#' @param alpha_w A number above \eqn{n + 1}, for \eqn{n} variables: the degrees of freedom of the
#'   Wishart prior. `NULL` uses `n + alpha_mu + 1`.
#' @param standardize `TRUE` to centre and scale each column as [scale()] does, once and on all
#'   rows. With `FALSE` the result depends on the units of measurement.
#' @param iss A number from 1e-12 to 1e12: the imaginary sample size, which is spread evenly over
#'   each family's table. Larger values tend to give more edges.
#' @param variance A string. For a configuration of \eqn{m} rows, `"mle"` divides the residual sum
#'   of squares by \eqn{m}, as [BIC()] does, and `"unbiased"` by \eqn{m - g - 1}, as bnlearn does.
#' @returns An object of class `exactmarkov_score`.
#' @references
#' Andrews, B., Ramsey, J. and Cooper, G. F. (2019). Learning high-dimensional directed acyclic
#' graphs with mixed data-types. *Proceedings of Machine Learning Research*, 104.
#'
#' Heckerman, D., Geiger, D. and Chickering, D. M. (1995). Learning Bayesian networks: the
#' combination of knowledge and statistical data. *Machine Learning*, 20.
#'
#' Kang, E. Y., Shpitser, I. and Eskin, E. (2010). Respecting Markov equivalence in computing
#' posterior probabilities of causal graphical features. *AAAI*.
#'
#' Kuipers, J., Moffa, G. and Heckerman, D. (2014). Addendum on the scoring of Gaussian directed
#' acyclic graphical models. *Annals of Statistics*, 42.
#' @family local scores
#' @examples
#' local_scores(swiss, score_bge(alpha_mu = 0.25))
#' local_scores(Titanic, score_bdeu(iss = 10))
#' local_scores(iris, score_mixed())
#' local_scores(iris, score_bic())
#' local_scores(swiss, score_kang())
#' @name scores
NULL

#' @rdname scores
#' @export
score_bge <- function(alpha_mu = 1, alpha_w = NULL, standardize = TRUE) {
  check_number(alpha_mu, min = 1e-12, max = 1e12)
  if (!is.null(alpha_w)) {
    check_number(alpha_w, above = 2, max = 1e12)
  }
  check_flag(standardize)
  new_score("bge", "BGe", "numeric",
    alpha_mu = alpha_mu, alpha_w = alpha_w, standardize = standardize,
    traits = list(
      units = if (standardize) "standard" else "centred", is_marginal = TRUE, imputation = "wishart"
    )
  )
}

#' @rdname scores
#' @export
score_bdeu <- function(iss = 1) {
  check_number(iss, min = 1e-12, max = 1e12)
  new_score("bdeu", "BDeu", "categorical",
    iss = iss, traits = list(is_marginal = TRUE, imputation = "counts")
  )
}

#' @rdname scores
#' @export
score_mixed <- function() {
  new_score("mixed", "degenerate Gaussian BIC", "any",
    traits = list(has_indicators = TRUE, imputation = "regressions")
  )
}

#' @rdname scores
#' @export
score_bic <- function(variance = c("mle", "unbiased")) {
  variance <- rlang::arg_match(variance)
  new_score("bic", "BIC", "conditional",
    variance = variance, traits = list(imputation = c("counts", "regressions"))
  )
}

#' @rdname scores
#' @export
score_kang <- function() {
  new_score("kang", "Kang, Shpitser and Eskin's penalised likelihood", "conditional",
    traits = list(imputation = c("counts", "regressions"), has_prior = TRUE)
  )
}

# `name` is the constructor's, without "score_". `takes` is "numeric", "categorical", "ordered",
# "all", "any" for all with categories as indicators, or "conditional" for all but with no edge from
# a numeric to a categorical column. `...` are the user's parameters.
# The core gets those, and any that fit_score_to_data() puts in the list
# `prepared`. Other code asks a score for its `traits`, and never for its name:
#   core            the class in src/score/scores.cpp
#   units           the core gets numbers in "standard" units, only "centred", or in their "own"
#   is_marginal     whether it is a marginal likelihood, and so finite on collinear columns
#   has_indicators  whether a category is modelled as normal indicators of its levels
#   has_batches     whether the core can score many families at once
#   has_pilot       whether it must choose its models from the data first: see R/score-auto.R
#   is_equivalent   whether Markov equivalent DAGs have the same score
#   has_prior       whether it holds a prior over graphs, so that the default adds no other
#   imputation      the models of latent_form() that give this score's posterior with missing
#                   values. The first that suits the columns is used
new_score <- function(name, label, takes, ..., traits = list()) {
  defaults <- list(
    core = name, units = "standard", is_marginal = FALSE, has_indicators = FALSE,
    imputation = character(), has_batches = TRUE, has_pilot = FALSE, is_equivalent = TRUE,
    has_prior = FALSE
  )
  fields <- list(
    name = name, label = label, takes = takes, parameters = list(...),
    traits = utils::modifyList(defaults, traits)
  )
  new_result(fields, "exactmarkov_score")
}

# The score may be part of a result that an earlier release saved.
score_traits <- function(score) {
  check_format_version(score)$traits
}

#' @export
from_format_2.exactmarkov_score <- function(x) {
  constructor <- get(paste0("score_", x$name), topenv())
  arguments <- x$parameters[intersect(names(x$parameters), names(formals(constructor)))]
  x$traits <- do.call(constructor, arguments)$traits
  x
}

#' @export
format.exactmarkov_score <- function(x, ...) {
  values <- vapply(Filter(Negate(is.null), x$parameters), format, character(1))
  if (length(values) == 0) {
    return(x$label)
  }
  paste0(x$label, " (", paste(names(values), "=", values, collapse = ", "), ")")
}

#' @export
print.exactmarkov_score <- function(x, ...) {
  cat("Score: ", format(x), "\n", sep = "")
  invisible(x)
}
