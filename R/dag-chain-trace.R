# The draws of several chains, and the features that they estimate.
#
# A trace has `chains`, the `size` of each, the sweeps between draws in `thin`, and `parents`: for
# each node a list of sets, with the draws of one chain after those of another. With hidden causes
# it has `siblings` too, in the same form.

set_fields <- function(trace) {
  intersect(c("parents", "siblings"), names(trace))
}

# `runs` holds each chain's sets. Those that ran longer than others are cut.
new_trace <- function(runs, thin) {
  sizes <- vapply(runs, function(run) count_sets(run$parents[[1]]), numeric(1))
  trace <- list(chains = length(runs), size = min(sizes), thin = thin)
  at <- c(outer(seq_len(trace$size), cumsum(sizes) - sizes, "+"))
  join <- function(...) {
    joined <- join_sets(list(...))
    if (length(at) == sum(sizes)) joined else sets_at(joined, at)
  }
  for (field in set_fields(runs[[1]])) {
    trace[[field]] <- do.call(Map, c(join, lapply(runs, `[[`, field)))
  }
  trace
}

# The places of the draws `at` of each chain.
trace_places <- function(trace, at) {
  outer(at, trace$size * (seq_len(trace$chains) - 1), "+")
}

# `trace` without the first `count` draws of each chain.
drop_draws <- function(trace, count) {
  at <- c(trace_places(trace, seq(count + 1, trace$size)))
  trace$parents <- lapply(trace$parents, sets_at, at)
  trace$size <- trace$size - count
  trace
}

# The draws of `trace` at the spacing of `more`, and then those of `more`.
extend_trace <- function(trace, more) {
  if (is.null(trace)) {
    return(more)
  }
  kept <- rev(seq(trace$size, 1, by = -more$thin / trace$thin))
  added <- trace$size * trace$chains + trace_places(more, seq_len(more$size))
  at <- c(rbind(trace_places(trace, kept), added))
  join <- function(old, new) sets_at(join_sets(list(old, new)), at)
  for (field in set_fields(trace)) {
    more[[field]] <- Map(join, trace[[field]], more[[field]])
  }
  more$size <- length(kept) + more$size
  more
}

# The places of `n` draws that are spread evenly over the trace, and repeat if it has fewer.
spread_places <- function(trace, n) {
  ceiling(seq_len(n) * trace$size * trace$chains / n)
}

chain_of_places <- function(trace, places) {
  as.integer((places - 1) %/% trace$size + 1)
}

# The sets of the draws at `places`, one graph after another.
graphs_at <- function(trace, places, field = "parents") {
  by_node <- join_sets(lapply(trace[[field]], sets_at, places))
  sets_at(by_node, c(t(matrix(seq_len(count_sets(by_node)), length(places)))))
}

trace_graphs <- function(trace, n) {
  graphs_at(trace, spread_places(trace, n))
}

# The `features` that new_posterior() takes, and for each node the largest standard error and R-hat
# of a feature that it is in, as `node_errors` and `node_rhats`.
#
# A feature that never changed gets the least_errors() of its nodes. But all the draws count for one
# that did not change in `hot_edges` either: the edges' probabilities in chains that started apart
# and ran at a high temperature.
estimate_features <- function(trace, problem, run, has_modes = FALSE, hot_edges = NA) {
  n <- length(problem$nodes)
  found <- run_core(cpp_chain_features, trace$parents, trace$chains,
    threads = run$threads, progress = run$progress, call = run$call
  )
  by_node <- function(field) {
    triples <- lapply(found$triples, largest_by_group, found$v_structures[[field]], n)
    do.call(pmax, c(list(largest_by_node(found[c("edges", "adjacencies")], field, n)), triples))
  }
  errors <- by_node("std.error")
  least <- least_errors(errors, trace, has_modes)
  is_open <- open_edges(problem)
  edges <- matrix(found$edges$probability, n)
  is_steady <- function(p, hot) array((p == hot & p %in% 0:1) %in% TRUE, c(n, n))
  hot_edges <- array(hot_edges, c(n, n))
  steady_edges <- is_steady(edges, hot_edges)
  steady_pairs <- is_steady(round(edges + t(edges), 12), round(hot_edges + t(hot_edges), 12))
  floor_errors <- function(errors, least, is_steady, is_open = TRUE) {
    pmax(errors, is_open * replace(least, is_steady, 1 / (trace$size * trace$chains)))
  }
  least_of_pair <- outer(least, least, pmax)
  triples <- data.frame(found$triples, probability = found$v_structures$probability)
  at <- function(...) as.matrix(triples[c(...)])
  triples$std.error <- floor_errors(
    found$v_structures$std.error, least[triples$child],
    steady_edges[at("parent1", "child")] & steady_edges[at("parent2", "child")] &
      steady_pairs[at("parent1", "parent2")]
  )
  list(
    edges = found$edges$probability,
    edge_errors = floor_errors(found$edges$std.error, least_of_pair, steady_edges, is_open),
    adjacency_errors = floor_errors(
      found$adjacencies$std.error, least_of_pair, steady_pairs, is_open | t(is_open)
    ),
    v_structures = triples,
    least_errors = least, node_errors = pmax(errors, least), node_rhats = by_node("rhat")
  )
}

# A feature that never changed has no spread to go by. Its error is put at the least probability
# that the chains could be expected to show at its nodes: one over their effective number of draws.
# At a node that `has_modes`, no more draws count than there was time for changes of mode.
least_errors <- function(errors, trace, has_modes = FALSE) {
  spacing <- pmax(1, has_modes * pmin(mode_sweeps / trace$thin, trace$size))
  pmax(pmin(errors, 4 * errors^2), spacing / (trace$size * trace$chains))
}

# For each node, the largest `field` of any pair that it is in, over several `kinds` of estimate.
largest_by_node <- function(kinds, field, n) {
  pairs <- matrix(do.call(pmax, lapply(kinds, `[[`, field)), n)
  apply(pmax(pairs, t(pairs)), 2, max)
}

largest_by_group <- function(group, values, size) {
  rows <- order(values, method = "radix")
  replace(numeric(size), group[rows], values[rows])
}
