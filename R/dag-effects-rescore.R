# Whether data are those behind some scores, judged by scoring a few parent sets of each node again.

# `problem` has the data and the score to try. A file may be rounded, and may have added a constant
# for each node and a prior on the number of parents.
nodes_scored_otherwise <- function(scores, problem, call) {
  found <- rescore_best_sets(scores, problem, call)
  tolerance <- 1e-6
  if (is.null(scores$score)) {
    tolerance <- 0.01
    found <- lapply(found, function(x) {
      list(gap = x$gap - x$gap[which.min(x$size)], size = paste(min(x$size), x$size))
    })
  }
  gap <- unlist(lapply(found, `[[`, "gap"))
  if (is.null(scores$score)) {
    gap <- gap - stats::ave(gap, unlist(lapply(found, `[[`, "size")), FUN = stats::median)
  }
  node <- rep(scores$nodes, lengths(lapply(found, `[[`, "gap")))
  unique(node[is.na(gap) | abs(gap) > tolerance])
}

# The listed less the recomputed score, and the size, of the listed subsets of each node's best set.
rescore_best_sets <- function(scores, problem, call) {
  nodes <- seq_along(scores$nodes)
  plan <- c(problem, memory = Inf)
  for (node in nodes) {
    sets <- scores$sets[[node]]
    listed <- scores$log_scores[[node]]
    best <- order(set_sizes(sets) == 0 | !is.finite(listed), -listed)[1]
    members <- set_members(sets_at(sets, best))$member
    plan$allowed[, node] <- nodes %in% members
    plan$required[, node] <- nodes %in% members[-seq_len(most_rescored_parents)]
  }
  plan$max_parents <- max(colSums(plan$allowed))
  again <- quietly(compute_scores(plan, 1L, FALSE, call))
  keys <- function(sets) vapply(sets_to_names(sets, scores$nodes), paste, "", collapse = "\r")
  lapply(nodes, function(node) {
    listed <- scores$log_scores[[node]]
    is_chosen <- sets_between(scores$sets[[node]], plan$required[, node], plan$allowed[, node])
    chosen <- which(is_chosen & is.finite(listed))
    sets <- sets_at(scores$sets[[node]], chosen)
    at <- match(keys(sets), keys(again$sets[[node]]))
    list(gap = listed[chosen] - again$log_scores[[node]][at], size = set_sizes(sets))
  })
}

# The subsets of a larger set all keep its other members.
most_rescored_parents <- 6
