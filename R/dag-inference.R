# What predictions, queries and simulations share: the drawn networks, and inference in them.
# src/predict/ does the work.

# With fewer effective draws or simulated cases, neither an average nor its error can be trusted.
least_effective_size <- 10

# The fit with the data that its parameters need. `data` is for one that does not hold them.
fit_with_data <- function(fit, data, call) {
  fit <- with_effect_data(fit, data, NULL, NULL, NULL, call)
  note <- unconverged_note(fit)
  if (!is.null(note)) {
    raise_warning("convergence", "{note}")
  }
  fit
}

check_one_node <- function(node, nodes, call) {
  check_known_nodes(check_string(node, call = call), nodes, "node", call)
  node
}

# `n` networks: the fields of mixture_source(), with the DAGs' `parents` and `chain`, each one's
# `completion`, and the `seed` of their parameters. `labels` are those of the user's columns. The
# copula adds those columns as `margins`, and their `sorted` values.
draw_mixture <- function(fit, n, run) {
  bytes <- n * (200 * length(fit$nodes) + 1000)
  if (bytes > run$memory) {
    raise_error("limit", c(
      "{big_number(n)} draws need {format_bytes(bytes)}, and {.arg memory} allows
       {format_bytes(run$memory)}."
    ), run$call)
  }
  drawn <- within_time_limit(engine_completed(fit, n, run))
  mixture <- c(mixture_source(drawn$data, fit$problem), list(
    nodes = fit$nodes, parents = drawn$draws$parents, chain = drawn$draws$chain,
    completion = drawn$completion, seed = draw_seed(), margins = list()
  ))
  if (is_copula(fit$problem$score)) {
    mixture$labels <- column_labels(fit$problem$data$columns)
    mixture$margins <- lapply(fit$problem$data$columns, as.double)
    mixture$sorted <- lapply(mixture$margins, sort)
  }
  names(mixture$labels) <- fit$nodes
  mixture
}

# A drawn node's parameters take about this much, for a table of a few dozen rows.
bytes_per_drawn_node <- 4000

# The answer to a Question of src/predict/question.h, about `node` or about none. For each row it
# has the `log_mass` of the evidence, the `effective_cases` of any simulation, and a row of
# `values`. For a single row it has a row of `by_network` for each draw.
infer <- function(mixture, evidence, node, run, particles, outcomes = NULL,
                  probabilities = numeric(), is_predictive = TRUE, repeat_number = 0) {
  question <- list(
    target = match(node, mixture$nodes), probabilities = probabilities, particles = particles,
    outcomes = outcomes %||% if (is.null(node)) list() else outcome_ranges(node, mixture),
    is_predictive = is_predictive, repeat_number = repeat_number
  )
  n <- length(mixture$completion)
  has_room <- bytes_per_drawn_node * n * length(mixture$nodes) < run$memory / 2
  found <- within_time_limit(run_core(
    cpp_predict, mixture, evidence, question, has_room && evidence$rows > 1,
    threads = run$threads, progress = run$progress, call = run$call
  ))
  width <- if (is.null(node)) 0 else max(length(question$outcomes), 1 + length(probabilities))
  found$values <- matrix(found$values, evidence$rows, width, byrow = TRUE)
  found$by_network <- matrix(found$by_network, n, byrow = TRUE)
  is_possible <- !found$log_mass %in% -Inf
  if (anyNA(found$log_mass) || anyNA(found$values[is_possible, ])) {
    raise_error("unidentified", c(
      "In some DAGs, the rows that do not target a variable cannot determine its parameters.",
      i = "{.fn score_bge} and {.fn score_bdeu} have priors that can."
    ), run$call)
  }
  found
}

# Stops at the first row whose evidence is impossible, and names the values that are so alone.
check_evidence_possible <- function(found, mixture, evidence, run) {
  row <- match(-Inf, found$log_mass)
  if (is.na(row)) {
    return(invisible())
  }
  known <- which(vapply(evidence$low, function(x) !is.null(x) && !is.na(x[row]), logical(1)))
  observed <- known[!evidence$is_set[known]]
  is_impossible <- vapply(observed, function(node) {
    alone <- evidence_subset(evidence, c(node, which(evidence$is_set)), row)
    infer(mixture, alone, NULL, run, particles = 2)$log_mass == -Inf
  }, logical(1))
  stop_impossible(
    mixture$nodes[if (any(is_impossible)) observed[is_impossible] else observed],
    "Check the values against the data, or leave them out.", run$call, if (evidence$rows > 1) row
  )
}
