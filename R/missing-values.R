#' Missing values in causal graphs
#'
#' [dag_posterior()] has three ways to deal with missing values. `vignette("incomplete-data")` has
#' examples and the method.
#'
#' | Call | The posterior is given | It assumes |
#' |---|---|---|
#' | `na = "impute"` | every observed value | that values are missing at random |
#' | imputations as `data` | each imputation in turn, averaged | the imputation model |
#' | `na = "drop"` | the complete rows | that values are missing completely at random |
#'
#' Values are missing at random when the chance that one is missing depends only on values that were
#' observed. The data cannot confirm that. Dropping rows then selects on those values, and can join
#' variables that are independent.
#'
#' @section Imputing along with the graph:
#' With `na = "impute"` the chains draw the graph and the missing values in turn. The errors,
#' `precision` and `time_limit` are those of any sampled fit, and complete data give the same
#' result as without it. An edge and the values that were filled in under it hold each other in
#' place, so the chains slow down where much is missing. [dag_impute()] gives completed data.
#'
#' A graph's weight is its score, summed or integrated over all the missing values. Numeric
#' columns are scaled by their observed values. A row with a count has that many observations, each
#' with missing values of its own. Values that an experiment set have a distribution of their own,
#' which is learned from the other rows with that target.
#'
#' | Score | What is approximate |
#' |---|---|
#' | [score_auto()] | its curves and noise. It mostly fits a score below to rescaled columns |
#' | [score_bge()], [score_bdeu()], [score_copula()] | nothing |
#' | [score_bic()], [score_kang()] | BIC, as on complete data. They take numbers or categories |
#' | [score_mixed()] | BIC, and the model of a missing category |
#'
#' The mixed score treats a category's indicators as normal, which alone would nearly always fill in
#' the commonest level. So a missing category has its level's frequency, times the factor by which
#' the other columns change the normal density. With one categorical column that is linear
#' discriminant analysis.
#'
#' An infinite value is an error. So is a column with no observed value or, under BIC, with too few
#' for its regression. Two columns that are never observed in the same row draw a warning. The
#' printout marks a probability that mostly reflects the prior, because its columns are seldom
#' observed together. [dag_best()] gives the DAG that was drawn most often or, if none was drawn ten
#' times, the draw with the commonest parent sets.
#'
#' @section Imputations from elsewhere:
#' `data` may be a `mids` object from mice, or a list of two or more completed data frames. Each is
#' fitted, exactly where it can be, and they share `time_limit`. A probability is the mean over the
#' fits, and its `std.error` is their standard deviation over the root of their number. Graphs vary
#' much between imputations, so use 20 or more. The imputation model should allow every dependence
#' that the graph might have. The intervals of [dag_effects()] follow Rubin's rules.
#'
#' @family causal graphs
#' @name missing_values
#' @examples
#' set.seed(1)
#' dag_posterior(airquality[1:4], na = "impute", precision = 0.02)
#' @examplesIf rlang::is_installed("mice")
#' dag_posterior(mice::mice(airquality[1:4], m = 20, printFlag = FALSE))
NULL
