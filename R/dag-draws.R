# Draws of whole DAGs.

# `parents` holds, for each node, a list of sets with one for each draw. `chain` is NULL for
# independent draws. Otherwise it gives each draw's chain, whose draws are together and in order.
new_draws <- function(nodes, parents, chain = NULL) {
  new_result(list(nodes = nodes, parents = parents, chain = chain), "exactmarkov_draws")
}

#' @export
from_format_1.exactmarkov_draws <- function(x) {
  new_draws(x$nodes, lapply(seq_along(x$nodes), function(node) x$parents[, node]))
}

count_draws <- function(draws) {
  count_sets(draws$parents[[1]])
}

# The integer vectors `draw`, `from` and `to`, ordered by draw, then `to`, then `from`.
draws_edges <- function(draws) {
  members <- lapply(draws$parents, set_members)
  from <- lapply(members, `[[`, "member")
  draw <- unlist(lapply(members, `[[`, "set"))
  rows <- order(draw, method = "radix")
  list(draw = draw[rows], from = unlist(from)[rows], to = rep(seq_along(from), lengths(from))[rows])
}

#' @rdname dag_sample
#' @export
tidy.exactmarkov_draws <- function(x, ...) {
  x <- check_format_version(x)
  edges <- draws_edges(x)
  rows <- tibble::tibble(draw = edges$draw, from = x$nodes[edges$from], to = x$nodes[edges$to])
  rows$chain <- x$chain[edges$draw]
  rows
}

#' @rdname dag_sample
#' @export
as.array.exactmarkov_draws <- function(x, ...) {
  x <- check_format_version(x)
  size <- c(length(x$nodes), length(x$nodes), count_draws(x))
  if (4 * prod(size) > resolve_memory(NULL)) {
    raise_error("limit", c(
      "An array of these draws needs {format_bytes(4 * prod(size))}.",
      i = "{.fn tidy} lists their edges in much less."
    ))
  }
  edges <- draws_edges(x)
  dags <- array(FALSE, size, dimnames = list(from = x$nodes, to = x$nodes, draw = NULL))
  dags[cbind(edges$from, edges$to, edges$draw)] <- TRUE
  dags
}

#' @export
print.exactmarkov_draws <- function(x, ...) {
  draws <- check_format_version(x)
  edges <- Reduce(`+`, lapply(draws$parents, set_sizes))
  writeLines(c(
    cli::pluralize(
      "{length(edges)} {if (is.null(draws$chain)) 'independent ' else ''}",
      "{cli::qty(length(edges))}draw{?s} of a DAG on {length(draws$nodes)} variable{?s}"
    ),
    if (!is.null(draws$chain)) {
      cli::pluralize("They come from {length(unique(draws$chain))} chain{?s}, and are dependent.")
    },
    sprintf("Edges: %.1f on average, from %d to %d", mean(edges), min(edges), max(edges))
  ))
  invisible(x)
}
