#' Test whole terms of an exact regression
#'
#' Tests that all the coefficients of a term are 0, given the other terms. The statistic is Rao's
#' score statistic, as in `drop1(glm(...), test = "Rao")`, and the p-value is the exact conditional
#' probability of one at least as large. For a term with one coefficient it can differ from that of
#' [tidy()][tidy.fiber_glm], which doubles a tail. It counts ties by half if the fit has `mid_p`.
#'
#' Where [fiber_glm()] would use the saddlepoint approximation, the p-value comes from the
#' chi-squared distribution instead. It is then approximate, and `method` is `"asymptotic"`.
#'
#' @param object A result of [fiber_glm()].
#' @param scope A character vector of terms, or a formula such as `~ a + b`. By default, the terms
#'   that were inferred and are not part of an interaction.
#' @param ... These dots must be empty.
#' @inheritParams fiber_glm
#' @param method A string, as for [fiber_glm()]; `NULL` for the fit's own.
#' @returns A tibble with a row per term: `term`, `df`, `statistic`, `p.value`, `p.std.error`,
#'   `p.is.bound`, `method`, `ess` and `converged`. When no draw of a walk is as extreme as the
#'   data, `p.is.bound` is true and `p.value` is the upper end of its 95% interval.
#' @family exact tests
#' @examples
#' drop1(fiber_glm(am ~ factor(cyl) + vs, mtcars))
#' @importFrom stats drop1
#' @export
drop1.fiber_glm <- function(object, scope = NULL, ..., method = NULL, memory = NULL, threads = NULL,
                            progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  call <- current_env()
  object <- check_format_version(object)
  model <- object$model
  settings <- object$settings
  method <- method %||% settings$method
  settings$method <- rlang::arg_match(method, glm_methods)
  control <- glm_control(settings, memory, threads, progress, call)
  local_time_limit(time_limit, call)
  grid <- glm_grid(model$patterns)
  terms <- glm_scope(object, scope, call)
  columns <- split(colnames(model$patterns$design), model$term)[terms]
  test <- function(names) glm_joint_test(glm_fiber(grid, names), control)
  found <- coefficient_map(columns, test, coefficient_unfinished, call)
  rows <- fiber_bind(Map(glm_joint_row, terms, found))
  coefficient_warn(terms, found)
  glm_warn_no_information(columns[is.na(rows$p.value) & rows$converged], model, grid, control)
  rows
}

glm_joint_row <- function(term, found) {
  p <- found$values[1] %||% NA_real_
  fiber_frame(1, list(
    term = term, df = found$df %||% NA_integer_, statistic = found$statistic %||% NA_real_,
    p.value = max(p, fiber_least_p), p.std.error = found$errors[1] %||% (0 * p),
    p.is.bound = isTRUE(found$is_bound) || isTRUE(p < fiber_least_p), method = found$method,
    ess = found$ess %||% NA_real_, converged = is.null(found$trouble)
  ))
}

glm_scope <- function(fit, scope, call) {
  model <- fit$model
  terms_of <- function(names) unique(model$term[colnames(model$patterns$design) %in% names])
  if (is.null(scope)) {
    inferred <- terms_of(fit$coefficients$term)
    outer <- intersect(inferred, stats::drop.scope(model$formula))
    return(if (length(outer) > 0) outer else inferred)
  }
  if (rlang::is_formula(scope)) {
    scope <- glm_evaluate(labels(stats::terms(stats::update(model$formula, scope))), call)
  }
  terms_of(glm_chosen(scope, model, call, "scope"))
}

glm_joint_test <- function(fiber, control) {
  fit <- glm_ordinary_fit(fiber, fiber$nuisance)
  score <- glm_score(fiber, fit)
  # The share of each row of gaps that counts as extreme.
  extreme <- function(gaps) {
    excess <- score$of(gaps) - score$observed
    is_tie <- abs(excess) <= 1e-7 * (1 + score$observed) | rowSums(abs(gaps) > fiber$slack) == 0
    ifelse(is_tie, 1 - control$mid_p / 2, excess > 0)
  }
  labelled <- function(found, method) {
    if (!is.null(found)) c(found, list(df = score$df, statistic = score$observed, method = method))
  }
  glm_choose_method(control,
    exact = function() labelled(glm_exact_share(fiber, extreme, control), "recursion"),
    walk = function(has_fallback) {
      labelled(glm_walk_share(fiber, fit, extreme, control, has_fallback), "walk")
    },
    approximate = function() {
      found <- glm_score_approximation(fiber, control) %||% list(values = NA_real_)
      c(found, list(method = "asymptotic"))
    }
  )
}

glm_exact_share <- function(fiber, extreme, control) {
  law <- glm_joint_law(fiber, control)
  if (!is.null(law)) {
    weights <- proportions(exp(law$log_weight - max(law$log_weight)))
    list(values = if (length(weights) > 1) min(sum(weights * extreme(law$gaps)), 1) else NA_real_)
  }
}

glm_walk_share <- function(fiber, fit, extreme, control, has_fallback) {
  if (!glm_may_walk(fiber, control, has_fallback)) {
    return(NULL)
  }
  walker <- glm_walker(fiber, fit, control, has_fallback)
  pilot <- tilts_tune(walker, tilts_run_pilot(walker, 0))
  found <- tilts_rounds(walker, list(pilot), function(gaps) glm_share(gaps, extreme, control))
  if (found$values %in% 0) {
    # The upper 97.5% confidence limit, for no extreme draw among the effective ones.
    found[c("values", "errors", "is_bound")] <- list(1 - 0.025^(1 / found$ess), NA_real_, TRUE)
  }
  found
}

# The statistic's centre and scale come from the fit without the term, which is the same on the
# whole fiber. A walk therefore sees the same ties as the recursion.
glm_score <- function(fiber, fit) {
  span <- apply(fiber$targets, 2, max)
  parts <- eigen(crossprod(fit$residuals(sweep(fiber$targets, 2, span, "/"))), symmetric = TRUE)
  kept <- parts$values > 1e-8
  whiten <- sweep(parts$vectors[, kept, drop = FALSE], 2, sqrt(parts$values[kept]), "/") / span
  centre <- c((fiber$events - fit$mean) %*% fiber$targets %*% whiten)
  list(
    df = sum(kept), observed = sum(centre^2),
    of = function(gaps) colSums((t(gaps %*% whiten) + centre)^2)
  )
}

# The recursion carries one whole number, so the term's statistics become its digits.
glm_joint_law <- function(fiber, control) {
  targets <- fiber$targets
  total <- max(sum(fiber$events), 1)
  radix <- 1 + pmin(total * apply(targets, 2, max), c(fiber$most %*% targets))
  places <- cumprod(c(1, radix))[seq_along(radix)]
  fiber$targets <- (targets * (fiber$most > 0)) %*% places
  if (max(fiber$targets) * total >= 2^53) {
    return(if (control$method == "recursion") glm_refuse(control))
  }
  law <- glm_exact_law(fiber, control)
  if (!is.null(law)) {
    codes <- law$gap + sum(fiber$events * fiber$targets)
    digits <- outer(codes, places, `%/%`) %% rep(radix, each = length(codes))
    law$gaps <- sweep(digits, 2, c(fiber$events %*% targets))
  }
  law
}

# A few extreme draws give no honest error. So a run goes on until its error is small beside the
# p-value, or it has this many draws.
glm_patient_draws <- 2e5

glm_share <- function(gaps, extreme, control) {
  if (all(gaps == 0)) {
    return(list(values = NA_real_, errors = NA_real_, excess = 0))
  }
  shares <- colMeans(matrix(extreme(matrix(gaps, ncol = dim(gaps)[4])), ncol = tilts_chains))
  p <- mean(shares)
  error <- stats::sd(shares) / sqrt(tilts_chains)
  relative <- min(
    if (p > 0) error / p / tilts_relative_precision, sqrt(glm_patient_draws / prod(dim(gaps)[1:3]))
  )
  list(values = p, errors = error, excess = max(2 * error / control$precision, relative))
}
