# A sampled fit whose draws have hidden causes. An edge is a direct cause, and an adjacency is an
# edge either way. Such a fit has the class "exactmarkov_hidden" too, and check_posterior() refuses
# it unless a verb says that it takes one.

# `result` comes from run_hidden_chains().
new_hidden_posterior <- function(plan, prior, result, goal, run) {
  fit <- new_sampled_posterior(plan, prior, result, goal, best = NULL, run)
  fit$engine[c("confounders", "links")] <- result$features[c("confounders", "links")]
  class(fit$engine) <- c("hidden_engine", class(fit$engine))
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
  places <- spread_places(trace, n)
  list(
    parents = graphs_at(trace, places), siblings = graphs_at(trace, places, "siblings"),
    chain = chain_of_places(trace, places)
  )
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
engine_describe.hidden_engine <- function(fit) {
  replace(NextMethod(), "title", "Sampled posterior, with hidden causes,")
}
