# Whether a fit can answer what dag_effects() was asked.

check_effect_request <- function(fit, request, call) {
  extras <- c(
    scale = request$scale != "difference", at = !is.null(request$at),
    horizon = !is.null(request$horizon)
  )
  extra <- sprintf("{.arg %s}", names(extras)[extras])[1]
  if (has_hidden_causes(fit) && (any(extras) || request$method == "graph")) {
    stop_with_hidden(
      if (any(extras)) extra else "{.code method = \"graph\"}",
      "Its effects are differences, from linear regressions.", call
    )
  }
  if (request$method == "graph") {
    check_graph_request(fit$problem$data, request, if (any(extras)) extra, call)
  }
  if (is_copula(fit$problem$score) && any(extras)) {
    raise_error("score", c(
      paste0("Effects under {.fn score_copula} do not take ", extra, "."),
      i = "They are differences in its latent variables. The default score keeps the data's units."
    ), call)
  }
  check_effect_scale(fit$problem$data, request, call)
  check_effect_values(fit$problem$data, request, call)
  check_horizon(fit$problem$data, request, call)
}

# `extra` names an argument that only the other method takes, or is NULL.
check_graph_request <- function(data, request, extra, call) {
  lacking <- c(
    extra, if (!is.null(data[["cluster"]])) "a fit with {.arg cluster}",
    if (any(is_censored_node(data)[request$to])) "a censored outcome"
  )
  if (length(lacking) > 0) {
    raise_error("argument", c(
      paste0("{.code method = \"graph\"} does not take ", lacking[1], "."),
      i = "{.code method = \"adjust\"} does."
    ), call)
  }
}

# Whether the mean of each variable is a chance.
chance_nodes <- function(data) {
  is_chance <- function(x) is.factor(x) || all(x %in% c(0, 1, NA))
  vapply(data$columns, is_chance, logical(1), USE.NAMES = FALSE) | is_censored_node(data)
}

check_effect_scale <- function(data, request, call) {
  outcomes <- if (length(request$from) == 1) setdiff(request$to, request$from) else request$to
  is_signed <- function(x) !is.factor(x) && any(x < 0, na.rm = TRUE)
  signed <- names(Filter(is_signed, data$columns[outcomes]))
  if (request$scale == "ratio" && length(signed) > 0) {
    raise_error("argument", c(
      "A ratio of the means of {.field {signed}} has no meaning, since {?it has/they have} negative
       values.",
      i = "Use {.code scale = \"difference\"}, or name other variables in {.arg to}."
    ), call)
  }
  amounts <- names(data$columns)[outcomes[!chance_nodes(data)[outcomes]]]
  if (request$scale == "odds_ratio" && length(amounts) > 0) {
    raise_error("argument", c(
      "An odds ratio compares two chances, and {.field {amounts}} {?is a number/are numbers}.",
      i = "Use another {.arg scale}, or name other variables in {.arg to}."
    ), call)
  }
}

is_settings <- function(at) {
  is.numeric(at) && !is.object(at) &&
    all(is.finite(at), length(at) >= 2, !duplicated(as.character(at)))
}

check_effect_values <- function(data, request, call) {
  at <- request$at
  if (is.null(at)) {
    return()
  }
  if (!is_settings(at)) {
    stop_argument(at, "two or more different finite numbers", "at", call)
  }
  name <- names(data$columns)[request$from]
  values <- data$columns[[request$from[1]]]
  if (length(name) > 1 || is.factor(values)) {
    raise_error("argument", c(
      "{.arg at} needs {.arg from} to be one numeric variable.",
      i = if (length(name) == 1) "Each level of {.field {name}} is compared with its first."
    ), call)
  }
  ends <- range(values, na.rm = TRUE)
  outside <- as.character(at[at < ends[1] | at > ends[2]])
  if (length(outside) > 0) {
    raise_error("argument", c(
      "{.arg at} has {outside}, outside the range of {.field {name}}.",
      i = "The data say nothing of values below {signif(ends[1], 6)} or above {signif(ends[2], 6)}."
    ), call)
  }
}

check_horizon <- function(data, request, call) {
  if (is.null(request$horizon)) {
    return()
  }
  check_number(request$horizon, above = 0, arg = "horizon", call = call)
  times <- data$columns[intersect(request$to, which(is_censored_node(data)))]
  if (length(times) == 0) {
    raise_error("argument", "{.arg horizon} needs a censored time in {.arg to}.", call)
  }
  longest <- vapply(times, max, numeric(1), na.rm = TRUE)
  if (request$horizon > min(longest)) {
    raise_error("argument", c(
      "{.arg horizon} is {request$horizon}, past the end of {.field {names(which.min(longest))}}.",
      i = "No row was followed for longer than {signif(min(longest), 6)}."
    ), call)
  }
}
