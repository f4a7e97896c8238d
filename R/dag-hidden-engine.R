# A fit whose engine holds draws of graphs with hidden causes. R/dag-engine.R describes its methods.
# An edge is a direct cause, and an adjacency is an edge either way. Such a fit has the class
# "exactmarkov_hidden" too, and check_posterior() refuses it unless a verb says that it takes one.

# `result` comes from run_hidden_chains().
new_hidden_posterior <- function(plan, prior, result, goal, run) {
  found <- lapply(result$features, `[`, c("probability", "std.error"))
  engine <- structure(class = "hidden_engine", c(
    result[c("trace", "converged", "errors", "rhats", "least_errors")],
    found[c("confounders", "links", "ancestors")],
    precision = goal$precision
  ))
  features <- list(
    edges = found$edges$probability, edge_errors = found$edges$std.error,
    adjacency_errors = found$adjacencies$std.error
  )
  fit <- new_posterior(dag_problem(plan), prior, features, engine, memory = run$memory)
  class(fit) <- c("exactmarkov_hidden", class(fit))
  fit
}

has_hidden_causes <- function(fit) {
  inherits(fit, "exactmarkov_hidden")
}

# For a verb whose answer needs a DAG on the observed variables.
stop_hidden_fit <- function(call) {
  verb <- rlang::call_name(rlang::frame_call(call) %||% quote(f())) %||% "This function"
  verb <- sub("[.]exactmarkov_.*", "", verb)
  raise_error("hidden", c(
    "{.fn {verb}} does not take a fit with {.code hidden = TRUE}.",
    x = "It assumes that a DAG on the observed variables tells the whole story.",
    i = "{.help hidden_causes} lists the functions that do."
  ), call)
}

# The `parents` and `siblings` of `n` draws, spread evenly over the trace, and their `chain`.
hidden_draws <- function(fit, n) {
  trace <- fit$engine$trace
  places <- ceiling(seq_len(n) * trace$size * trace$chains / n)
  c(hidden_graphs_at(trace, places), list(chain = as.integer((places - 1) %/% trace$size + 1)))
}

#' @export
engine_parent_sets.hidden_engine <- function(fit) {
  trace <- fit$engine$trace
  batch <- hidden_batches(trace)
  lapply(seq_along(fit$nodes), function(node) {
    sets <- sets_at(trace$parents, node + trace$nodes * (seq_along(batch) - 1))
    first <- match_sets(sets)
    seen <- unique(first)
    cells <- match(first, seen) + length(seen) * (batch - 1)
    counts <- matrix(tabulate(cells, length(seen) * max(batch)), length(seen))
    shares <- shares_of_batches(counts, trace)
    is_open <- any(fit$problem$allowed[, node] & !fit$problem$required[, node])
    list(
      sets = sets_at(sets, seen), probability = shares$probability,
      std.error = pmax(shares$std.error, is_open * fit$engine$least_errors[node])
    )
  })
}

#' @export
engine_ancestors.hidden_engine <- function(fit, run) {
  c(fit$engine$ancestors, error_bound = NA_real_)
}

#' @export
engine_draws.hidden_engine <- function(fit, n, run) {
  stop_hidden_fit(run$call)
}

#' @export
engine_best.hidden_engine <- function(fit, run) {
  stop_hidden_fit(run$call)
}

#' @export
engine_summary.hidden_engine <- function(fit) {
  engine <- fit$engine
  list(
    method = "sample", converged = engine$converged, rhat = max(engine$rhats),
    log_normalizer = NA_real_, error_bound = NA_real_, algorithm = NA_character_,
    kernel = NA_character_, draws = engine$trace$size * engine$trace$chains
  )
}

#' @export
engine_describe.hidden_engine <- function(fit) {
  engine <- fit$engine
  list(title = "Sampled posterior, with hidden causes,", accuracy = c(
    sprintf(
      "Sampling: %s draws from %d chains; standard errors at most %.2g; R-hat at most %.3f",
      big_number(engine_summary(fit)$draws), engine$trace$chains, max(engine$errors),
      max(engine$rhats)
    ),
    if (!engine$converged) "NOT CONVERGED. Raise time_limit."
  ))
}
