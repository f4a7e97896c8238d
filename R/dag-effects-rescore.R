# Whether data are those behind some scores, judged by scoring a few parent sets of each node again.

# `problem` has the data and the score to try. A file may be rounded, and may have added a constant
# for each node and a prior on the number of parents.
nodes_scored_otherwise <- function(scores, problem, call) {
  found <- lapply(seq_along(scores$nodes), rescore_node, scores, problem, call)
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

# The listed less the recomputed score, and the size, of the listed subsets of a node's best set.
rescore_node <- function(node, scores, problem, call) {
  sets <- scores$sets[[node]]
  listed <- scores$log_scores[[node]]
  best <- order(set_sizes(sets) == 0 | !is.finite(listed), -listed)[1]
  members <- set_members(sets_at(sets, best))$member
  is_member <- seq_along(scores$nodes) %in% members
  is_fixed <- seq_along(scores$nodes) %in% members[-(1:6)]
  chosen <- which(sets_between(sets, is_fixed, is_member) & is.finite(listed))
  plan <- family_plan(problem, node, members, is_fixed[members])
  again <- quietly(compute_scores(plan, 1L, FALSE, call))
  names_of <- function(sets, nodes) vapply(sets_to_names(sets, nodes), paste, "", collapse = "\r")
  at <- match(names_of(sets_at(sets, chosen), scores$nodes), names_of(again$sets[[1]], plan$nodes))
  list(gap = listed[chosen] - again$log_scores[[1]][at], size = set_sizes(sets_at(sets, chosen)))
}

# A plan on the node and then its `members`, in which only the node has parents.
family_plan <- function(problem, node, members, is_fixed) {
  kept <- c(node, members)
  plan <- list(
    nodes = problem$nodes[kept], score = problem$score, max_parents = length(members), memory = Inf,
    allowed = no_edges(problem$nodes[kept]), required = no_edges(problem$nodes[kept]),
    data = list(
      columns = problem$data$columns[kept], counts = problem$data$counts,
      targeted = problem$data$targeted[kept]
    )
  )
  plan$allowed[-1, 1] <- TRUE
  plan$required[-1, 1] <- is_fixed
  # BGe depends on the number of variables only through what alpha_w has above it.
  alpha_w <- plan$score$parameters$alpha_w
  if (!is.null(alpha_w)) {
    plan$score$parameters$alpha_w <- alpha_w - length(problem$nodes) + length(kept)
  }
  plan
}
