# The built-in statistics of networks. Each is defined in src/fiber/graph/statistic/, and R knows
# it through the catalogue.

# The most that one draw's statistic may cost, in switches of two ties: about a second.
network_max_cost <- 5e7

network_is_blocks_alone <- function(problem) {
  identical(problem$terms, "blocks") && !problem$valued
}

# One that is not constant on the fiber, unless the fit shows that the data are alone on it.
# Pearson's has almost no power against too few blocks.
network_default_statistic <- function(problem) {
  if (!is.null(problem$membership)) {
    return("spectral")
  }
  is_alone <- problem$fit$log_likelihood > log(0.9)
  if (!problem$fit$fixes_pearson || is_alone || network_is_blocks_alone(problem)) {
    return("pearson")
  }
  if (!"degree" %in% problem$terms && !all(c("out", "in") %in% problem$terms)) {
    return("degree_pearson")
  }
  if (is.null(problem$side)) "triangles" else "c_score"
}

#' @export
problem_statistics.network_problem <- function(problem, names, call) {
  catalogue <- cpp_network_catalogue()
  core <- network_core(problem)
  do.call(rbind, lapply(names, function(name) {
    code <- network_statistic_code(name, catalogue)
    recipe <- catalogue$recipes[[code]]
    network_check_statistic(name, recipe, problem, catalogue, call)
    network_check_cost(code, core, call)
    parts <- switch(recipe$parts,
      one = stats::setNames(list(if (code == "spectral") network_spectral_ceiling(problem)), name),
      triads = network_triad_parts(name),
      pairs = network_pair_parts(name, problem, call),
      attribute = network_attribute_part(name, code, problem, call),
      decay = network_decay_part(name, code, call)
    )
    plan <- list(statistics = rep(code, length(parts)), details = unname(parts))
    observed <- run_core(cpp_network_statistics, core, plan, call = call)
    fiber_statistic_rows(
      names(parts), observed,
      tolerance = network_tolerance(observed, recipe), code = code, detail = plan$details,
      sides = network_tails(name, recipe)
    )
  }))
}

# A name that stands for several counts is two-sided, as a signed statistic is.
network_tails <- function(name, recipe) {
  if (recipe$values == "misfit") {
    return("omnibus")
  }
  is_vector <- recipe$parts %in% c("pairs", "triads") && !name %in% network_triad_names()
  if (is_vector || recipe$values == "signed") "both" else "upper"
}

network_triad_names <- function() {
  paste0("triad_", cpp_network_catalogue()$triads)
}

# A measure of misfit is the difference of much larger numbers, which come from an iterative fit.
network_tolerance <- function(observed, recipe) {
  switch(recipe$values,
    exact = 0,
    rounded = ,
    signed = 1e-11 * pmax(1, abs(observed)),
    misfit = pmax(1e-7, pmin(1e-7 * observed, 1e-5), 1e-11 * observed)
  )
}

network_statistic_code <- function(name, catalogue) {
  if (name %in% network_triad_names()) {
    return("triad_census")
  }
  code <- sub("(?s)\\[.*\\]$", "", name, perl = TRUE)
  if (any(catalogue$recipes[[code]]$parts == c("attribute", "decay"))) code else name
}

network_suits <- function(recipe, problem) {
  switch(recipe$needs,
    any = TRUE,
    directed = problem$directed,
    one_mode = is.null(problem$side),
    two_mode = !is.null(problem$side),
    valued = problem$valued,
    valued_or_nested = problem$valued || !is.null(problem$larger)
  )
}

network_check_statistic <- function(name, recipe, problem, catalogue, call) {
  fault <- if (!is.null(problem$larger) && name != "deviance") {
    "With {.arg against}, a network's statistic must be {.val deviance}."
  } else if (is.null(recipe)) {
    "Networks have no statistic {.val {name}}."
  } else if (!network_suits(recipe, problem)) {
    switch(recipe$needs,
      directed = "{.val {name}} needs a directed graph.",
      one_mode = "{.val {name}} needs a one-mode graph: tied nodes of two modes share no partner.",
      two_mode = "{.val {name}} needs a two-mode graph, such as a matrix of sites by species.",
      "{.val {name}} is the same for every graph of a fiber, so it tests nothing without valued
       ties, or a larger model in {.arg against}."
    )
  }
  if (!is.null(fault)) {
    suited <- names(Filter(function(each) network_suits(each, problem), catalogue$recipes))
    suited <- paste("one of", toString(dQuote(suited, FALSE)))
    advice <- if (is.null(problem$larger)) paste0("Use a function, or ", suited, ".")
    raise_error("statistic", c(fault, i = advice), call)
  }
}

network_check_cost <- function(code, core, call) {
  plan <- list(statistics = code, direct = FALSE)
  if (run_core(cpp_network_sampler, core, plan, call = call)$cost > network_max_cost) {
    raise_error("limit", c(
      "{.val {code}} would take too long on each draw of this graph.",
      i = if (code == "deviance") {
        "The model in {.arg against} may tell at most 1,000 kinds of node apart. Test a statistic
         that it fixes instead, such as {.val mutual}."
      } else {
        "Test a part of the graph."
      }
    ), call)
  }
}

# Each of these gives a list of details, named by measure: see Recipe::Parts.

network_triad_parts <- function(name) {
  triads <- network_triad_names()
  parts <- stats::setNames(as.list(seq_along(triads) - 1), triads)
  if (name %in% names(parts)) parts[name] else parts
}

network_pair_parts <- function(name, problem, call) {
  rows <- problem$labels[!problem$side]
  pairs <- choose(length(rows), 2)
  if (pairs == 0 || pairs > network_limits[["pairs"]]) {
    raise_error("limit", c(
      "{.val {name}} takes 1 to {big_number(network_limits[['pairs']])} pairs of rows, not
       {big_number(pairs)}.",
      i = "The pairs are those of the rows, so transpose {.arg x} for pairs of columns."
    ), call)
  }
  pair <- network_pairs(length(rows))
  measures <- paste0(name, "[", rows[pair$first], ", ", rows[pair$second], "]")
  stats::setNames(Map(c, pair$first - 1, pair$second - 1), measures)
}

# By default each further partner counts half as much as the last (Snijders and others 2006).
network_decay_part <- function(name, code, call) {
  text <- network_bracketed(name, code)
  decay <- if (name == code) log(2) else suppressWarnings(as.numeric(text))
  if (!isTRUE(decay >= 0)) {
    raise_error("statistic", c(
      "The decay in {.val {name}} must be a number of at least 0.",
      i = "Write it as in {.val {paste0(code, '[0.25]')}}."
    ), call)
  }
  stats::setNames(list(decay), name)
}

network_bracketed <- function(name, code) {
  substr(name, nchar(code) + 2, nchar(name) - 1)
}

network_attribute_part <- function(name, code, problem, call) {
  data <- problem$node_data
  attribute <- if (name == code) names(data) else network_bracketed(name, code)
  if (!rlang::is_string(attribute, names(Filter(is_plain_column, data)))) {
    raise_error("statistic", c(
      "{.val {name}} must name a node attribute with one value each, as in {.val {paste0(code,
       '[', c(names(data), 'group')[1], ']')}}.",
      i = if (ncol(data) > 0) "The nodes have {.val {names(data)}}.",
      i = "Attributes come from {.arg x}, or from the columns of a data frame in {.arg nodes}."
    ), call)
  }
  detail <- network_attribute_detail(data[[attribute]], attribute, problem$labels, call)
  stats::setNames(list(detail), paste0(code, "[", attribute, "]"))
}

network_attribute_detail <- function(values, attribute, labels, call) {
  is_category <- is.factor(values) || !typeof(values) %in% c("integer", "double") ||
    !is.null(attr(values, "labels", exact = TRUE))
  if (is_category) {
    text <- clean_labels(graph_labels(values), attribute)
    levels <- unique(text[!is.na(text) & trimws(text) != ""])
  }
  numbers <- if (is_category) match(text, levels) - 1 else graph_numbers(values)
  if (!all(is.finite(numbers))) {
    raise_error("statistic", c(
      "The attribute {.val {attribute}} is missing or infinite for
       {.val {labels[!is.finite(numbers)]}}.",
      i = "Give every node a value, or remove those nodes from the graph."
    ), call)
  }
  c(is_category, if (is_category) numbers else numbers / 2^round(log2(max(abs(numbers), 1e-300))))
}
