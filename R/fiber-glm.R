#' Exact logistic, Poisson and multinomial regression
#'
#' Estimates odds ratios or rate ratios, with intervals and p-values that need no large counts and
#' stay finite where [glm()] diverges. Each coefficient is inferred from the distribution of its
#' sufficient statistic, given those of all the others and the number of events in each stratum.
#'
#' # What is reported
#'
#' The estimate maximises the conditional likelihood. When the statistic is the least or the
#' greatest possible, as under separation, that maximum is infinite. The estimate is then *median
#' unbiased*, the value at which the data have probability 1/2, and that end of the interval is
#' infinite. Each end of the interval sets one tail to `(1 - level) / 2`, and the p-value is twice
#' the smaller tail, so the two agree. The intervals cover at least `level`; with `mid_p` they are
#' shorter, and cover about `level`.
#'
#' A coefficient is `NA`, with a warning that gives the cause, if the data hold no information on
#' it. That happens when another term separates the response.
#'
#' # Outcomes with several categories
#'
#' * `family = "adjacent"` is for ordered categories. Each coefficient is the log odds ratio of any
#'   category against the one below it, taken to be the same for all such pairs.
#' * `family = "multinomial"` is for unordered ones. Each category after the first has its own log
#'   odds ratios against the first, named as in `"Marked:TreatmentTreated"`.
#'
#' # Methods
#'
#' * `"recursion"` sums over all the data sets that have the observed sums of the other covariates.
#'   It is exact.
#' * `"walk"` samples those data sets with Markov chains. It is exact but for Monte Carlo errors,
#'   which it reports.
#' * `"saddlepoint"` approximates the same distribution from ordinary fits. It is quick however many
#'   values the covariates have, and is usually close, but its coverage is not guaranteed.
#' * `"auto"` chooses for each coefficient. It uses the recursion if that takes about a second, or
#'   up to seven when a walk would be slower. Otherwise it walks, if that is forecast to converge in
#'   a few seconds, and otherwise it approximates. It also approximates when covariates with
#'   many values leave the exact distribution with only the observed value.
#'
#' A walk that cannot reach `precision` within `time_limit`, or in
#' `getOption("exactmarkov.max_steps", 2e9)` steps, gives a warning and `converged = FALSE`.
#' `vignette("regression")` has examples and describes the methods.
#'
#' @param formula A formula, as for [glm()], with an intercept. The response is 0 or 1, logical, a
#'   factor or text with two levels of which the second is the event, or `cbind(events, others)`.
#'   For `poisson()` it is counts, and `offset(log(time))` makes them rates. For several
#'   categories it is a factor, whole numbers, or a matrix with a column of counts for each.
#' @param data A data frame.
#' @param family `binomial()` or `poisson()`, with its usual link, or the name of either; or
#'   `"adjacent"` or `"multinomial"`.
#' @param ... These dots must be empty.
#' @param terms A character vector of the terms or coefficients to infer, or `NULL` for all. The
#'   others are still adjusted for.
#' @param strata A character vector of columns, or `NULL`. Each combination of their values, such as
#'   a matched set, has an intercept of its own, which is conditioned away.
#' @param level A number between 0.5 and 1: the intervals' confidence level.
#' @param mid_p `TRUE` to count only half of the observed value's probability in each tail.
#' @param alternative A string. `"less"` and `"greater"` give one-sided p-values and intervals.
#' @param counts A string, the column that says how often each row was seen. `NULL` uses a
#'   column such as `Freq` or `n` if the data are plainly a frequency table, with a message. `FALSE`
#'   says that each row is one case.
#' @param na A string. `"drop"` drops the rows with a missing value, with a message.
#' @param method A string; see Methods.
#' @param precision A number. A walk runs until the Monte Carlo error of each estimate and limit is
#'   at most this share of the estimate's standard error, and that of each p-value at most half of
#'   this and a tenth of the p-value.
#' @param memory A number: the bytes that the recursion may use. See [exactmarkov_limits].
#' @param threads A whole number: the threads for a walk. They change no result.
#' @param progress `TRUE` to show a progress bar.
#' @param time_limit A number of seconds, or `Inf`. When it has passed, what has been found is
#'   returned with a warning. It is an error if that is nothing.
#' @returns An object of class `fiber_glm`. Read it with [tidy()][tidy.fiber_glm], `coef()`,
#'   `confint()`, [drop1()][drop1.fiber_glm] and [plot()][plot.fiber_glm].
#' @references Hirji, Mehta and Patel (1987). Computing distributions for exact logistic regression.
#'   *Journal of the American Statistical Association*, 82.
#'
#'   Hirji, Tsiatis and Mehta (1989). Median unbiased estimation for binary data. *The American
#'   Statistician*, 43.
#'
#'   Davison (1988). Approximate conditional inference in generalized linear models. *Journal of the
#'   Royal Statistical Society B*, 50.
#' @family exact tests
#' @examples
#' # Every car with five gears has a manual gearbox, so glm() has no finite estimate.
#' fiber_glm(am ~ I(gear == 5) + vs, mtcars)
#'
#' # Matched sets of one case and two controls.
#' fit <- fiber_glm(case ~ spontaneous + induced, infert, strata = "stratum")
#' tidy(fit, exponentiate = TRUE)
#'
#' # A rate ratio.
#' deaths <- data.frame(exposed = c(TRUE, FALSE), deaths = c(11, 23), years = c(800, 3011))
#' fiber_glm(deaths ~ exposed + offset(log(years)), deaths, poisson())
#'
#' # An ordered outcome.
#' fiber_glm(ordered(gear) ~ vs, mtcars, "adjacent")
#' @importFrom stats binomial
#' @export
fiber_glm <- function(formula, data, family = binomial(), ..., terms = NULL, strata = NULL,
                      level = 0.95, mid_p = FALSE, alternative = c("two.sided", "less", "greater"),
                      counts = NULL, na = c("fail", "drop"),
                      method = c("auto", "recursion", "walk", "saddlepoint"), precision = 0.01,
                      memory = NULL, threads = NULL, progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  call <- current_env()
  settings <- coefficient_settings(
    level, mid_p, rlang::arg_match(alternative), rlang::arg_match(method), precision, call
  )
  control <- glm_control(settings, memory, threads, progress, call)
  local_time_limit(time_limit, call)
  family <- glm_family(family, call)
  model <- glm_model(formula, data, family, strata, counts, rlang::arg_match(na), call)
  coefficients <- glm_coefficients(model, glm_chosen(terms, model, call), control)
  new_result(list(model = model, settings = settings, coefficients = coefficients), "fiber_glm")
}

glm_methods <- c("auto", "recursion", "walk", "saddlepoint")

# Format 2 had no `p.is.bound`, and let p-values underflow.
#' @export
from_format_2.fiber_glm <- function(x) {
  p <- x$coefficients$p.value
  x$coefficients$p.value <- pmax(p, fiber_least_p)
  x$coefficients$p.is.bound <- (p < fiber_least_p) %in% TRUE
  x
}

glm_control <- function(settings, memory, threads, progress, call) {
  control <- coefficient_control(settings, threads, progress, call)
  c(control, list(memory = resolve_memory(memory, call)))
}

glm_family <- function(family, call) {
  if (rlang::is_string(family, c("binomial", "poisson", glm_category_families))) {
    return(family)
  }
  if (is.function(family)) {
    family <- tryCatch(family(), error = function(error) family)
  }
  if (!inherits(family, "family")) {
    wanted <- "`binomial()`, `poisson()`, \"adjacent\" or \"multinomial\""
    stop_argument(family, wanted, "family", call)
  }
  if (!paste(family$family, family$link) %in% c("binomial logit", "poisson log")) {
    raise_error("family", c(
      "There is no exact inference for the {family$family} family with the {family$link} link.",
      i = "Use {.code binomial()} or {.code poisson()}: only their own links let the other
           coefficients be conditioned away."
    ), call)
  }
  family$family
}

# The names of the coefficients that `terms` asks for.
glm_chosen <- function(terms, model, call, arg = "terms") {
  all <- colnames(model$patterns$design)
  if (is.null(terms)) {
    return(all)
  }
  if (!is.character(terms) || length(terms) == 0) {
    stop_argument(terms, "the names of terms or coefficients", arg, call)
  }
  bare <- function(names) gsub("[` ]", "", names)
  unknown <- terms[!bare(terms) %in% bare(c(all, model$term))]
  if (length(unknown) > 0) {
    raise_error("terms", c(
      "The model has no term {.val {unknown}}.",
      i = "Its terms are {.val {unique(model$term)}}."
    ), call)
  }
  all[bare(all) %in% bare(terms) | bare(model$term) %in% bare(terms)]
}
