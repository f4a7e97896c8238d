# A network model: its `terms`, and what it says of the graph's kind.

network_reciprocations <- c("zero", "constant", "node")

network_model_terms <- function(degrees, reciprocation = "zero", has_blocks = FALSE) {
  network_tidy_terms(c(
    if (degrees == "both") c("out", "in") else degrees, if (has_blocks) "blocks",
    c(constant = "mutual", node = "node_mutual")[reciprocation]
  ))
}

new_network_model <- function(description, terms, blocks = NULL, k = NULL, valued = FALSE,
                              directed = NULL, bipartite = NULL, call = caller_env()) {
  if (!is.null(blocks) && (!is.atomic(blocks) || length(blocks) == 0 || length(dim(blocks)) > 1)) {
    wanted <- "a vector of each node's block, or the names of node attributes"
    stop_argument(blocks, wanted, "blocks", call)
  }
  model <- list(
    description = description, terms = terms, blocks = blocks, k = k, valued = valued,
    directed = if (!is.null(directed)) check_flag(directed, call = call),
    bipartite = if (!is.null(bipartite)) check_flag(bipartite, call = call)
  )
  fault <- network_model_fault(model)
  if (!is.null(fault)) {
    raise_error("argument", fault, call)
  }
  new_result(model, "network_model")
}

network_model_fault <- function(model) {
  has_mutual <- any(network_term_field(model$terms, "mutual"))
  faults <- c(
    "A {.arg bipartite} graph cannot be {.arg directed}." =
      isTRUE(model$directed & model$bipartite),
    "{.arg reciprocation} needs a directed graph, not an undirected or two-mode one." =
      has_mutual & (isFALSE(model$directed) | isTRUE(model$bipartite)),
    "{.arg reciprocation} counts mutual dyads, which {.arg valued} ties do not have." =
      has_mutual & model$valued,
    "An undirected graph's out-degrees and in-degrees cannot be fixed apart." =
      network_needs_direction(model$terms) & isFALSE(model$directed) & isFALSE(model$bipartite)
  )
  if (any(faults)) names(which.max(faults))
}

#' @export
from_format_1.network_model <- function(x) {
  degrees <- if (x$degrees) "both" else "none"
  terms <- network_model_terms(degrees, x$reciprocation, !is.null(x$blocks))
  new_network_model(x$description, terms, x$blocks, directed = x$directed, bipartite = x$bipartite)
}

#' @export
print.network_model <- function(x, ...) {
  writeLines(paste0("A model for networks: ", check_format_version(x)$description, "."))
  invisible(x)
}
