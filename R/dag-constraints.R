# Adds what the user knows to `base`, which holds the from-by-to matrices `allowed` and `required`,
# `max_parents`, and `reason`: why `base` rules an edge out. It may hold an earlier `tier` and
# `exogenous`. Stops at any conflict.
add_constraints <- function(base, forbidden, required, tiers, exogenous, call) {
  nodes <- rownames(base$allowed)
  forbidden <- constraint_edges(forbidden, nodes, "forbidden", call)
  required <- constraint_edges(required, nodes, "required", call) | base$required
  exogenous <- exogenous_flags(exogenous, nodes, call) | (base$exogenous %||% FALSE)
  tier <- if (length(tiers) > 0) tier_numbers(tiers, nodes, exogenous, call) else base$tier
  tier <- tier %||% rep(1L, length(nodes))
  backwards <- outer(tier, tier, ">")
  inwards <- exogenous[col(backwards)]
  check_required_acyclic(required, call)
  stop_edge_conflict(required & forbidden, "It is forbidden as well.", call)
  stop_edge_conflict(required & inwards, "It ends at an exogenous variable.", call)
  stop_edge_conflict(required & backwards, "It runs from a later tier to an earlier one.", call)
  stop_edge_conflict(required & !base$allowed, base$reason, call)
  crowded <- which(colSums(required) > base$max_parents)
  if (length(crowded) > 0) {
    raise_error("constraint", c(
      "{.field {nodes[crowded[1]]}} has {sum(required[, crowded[1]])} required parent{?s}, but
       {.arg max_parents} is {base$max_parents}.",
      i = "Raise {.arg max_parents}, or require fewer edges."
    ), call)
  }
  list(
    allowed = base$allowed & !forbidden & !backwards & !inwards, required = required,
    max_parents = base$max_parents, tier = tier, exogenous = exogenous
  )
}

no_edges <- function(nodes) {
  matrix(FALSE, length(nodes), length(nodes), dimnames = list(nodes, nodes))
}

constraint_edges <- function(x, nodes, arg, call) {
  edges <- no_edges(nodes)
  if (is.null(x) || (!is.object(x) && length(x) == 0)) {
    return(edges)
  }
  graph <- read_graph(x, arg = arg, call = call)
  if (!graph$named && length(graph$from) > 0) {
    raise_error("constraint", c(
      "{.arg {arg}} does not name its nodes.",
      i = "Name them after the variables, so that they cannot be matched wrongly."
    ), call)
  }
  if (graph$named) {
    check_known_nodes(graph$nodes, nodes, arg, call)
  }
  ends <- cbind(match(graph$nodes[graph$from], nodes), match(graph$nodes[graph$to], nodes))
  is_matrix <- graph$form %in% c("matrix", "sparse_matrix", "matrix_frame")
  odd <- which(is.na(graph$weight) | graph$weight == 0 | (is_matrix & graph$weight != 1))
  if (length(odd) > 0) {
    raise_error("constraint", c(
      "{.arg {arg}} has the value {graph$weight[odd[1]]} for {edge_text(nodes[ends[odd[1], ]])}.",
      i = "An edge is either in {.arg {arg}} or not. For degrees of belief see {.fn prior_edges}."
    ), call)
  }
  edges[ends] <- TRUE
  if (isFALSE(graph$directed) && !is_matrix) edges | t(edges) else edges
}

edge_text <- function(path) {
  paste(path, collapse = " -> ")
}

exogenous_flags <- function(exogenous, nodes, call) {
  if (!is.character(exogenous) && !is.factor(exogenous) && length(exogenous) > 0) {
    stop_argument(exogenous, "a character vector of variables", "exogenous", call)
  }
  check_known_nodes(as.character(exogenous), nodes, "exogenous", call)
  nodes %in% exogenous
}

# Each node's tier. An exogenous node that no tier names comes before them all, in tier 0.
tier_numbers <- function(tiers, nodes, exogenous, call) {
  is_tier <- function(x) is.character(x) || is.factor(x) || length(x) == 0
  if (!is.list(tiers) || is.data.frame(tiers) || !all(vapply(tiers, is_tier, logical(1)))) {
    stop_argument(tiers, "a list of character vectors", "tiers", call)
  }
  rest <- which(vapply(tiers, is.null, logical(1)))
  tiers <- lapply(tiers, function(x) unique(as.character(x)))
  listed <- unlist(tiers, use.names = FALSE)
  check_known_nodes(listed, nodes, "tiers", call)
  advice <- c(i = "Put each variable in exactly one tier. One {.code NULL} tier takes the rest.")
  if (anyDuplicated(listed)) {
    headline <- "{.field {unique(listed[duplicated(listed)])}} {?is/are} in more than one tier."
    raise_error("constraint", c(headline, advice), call)
  }
  tier <- rep(seq_along(tiers), lengths(tiers))[match(nodes, listed)]
  tier[is.na(tier) & exogenous] <- 0L
  if (anyNA(tier) && length(rest) != 1) {
    headline <- "{.field {nodes[is.na(tier)]}} {?is/are} in no tier."
    raise_error("constraint", c(headline, advice), call)
  }
  replace(tier, is.na(tier), rest[1])
}

stop_edge_conflict <- function(conflicts, reason, call) {
  if (any(conflicts)) {
    ends <- which(conflicts, arr.ind = TRUE)
    raise_error("constraint", c(
      "The required edge {edge_text(rownames(conflicts)[ends[1, ]])} is impossible.",
      x = reason,
      i = if (nrow(ends) > 1) "The same holds for {nrow(ends) - 1} more required edge{?s}."
    ), call)
  }
}

check_required_acyclic <- function(required, call) {
  cycle <- find_directed_cycle(required)
  if (length(cycle) == 0) {
    return(invisible())
  }
  cycle <- c(cycle, cycle[1])
  raise_error("constraint", c(
    "The required edges form a cycle: {edge_text(rownames(required)[cycle])}.",
    i = if (length(cycle) == 3) "An undirected edge counts as both directions.",
    i = "A causal graph has no cycle. Remove one of these edges."
  ), call)
}

# The limit as a whole number, at most one less than the number of nodes.
resolve_max_parents <- function(max_parents, default, n_nodes, call) {
  if (!is.null(max_parents) && !identical(max_parents, Inf)) {
    check_number(max_parents, min = 0, whole = TRUE, call = call)
  }
  as.integer(min(max_parents %||% default, n_nodes - 1))
}

# Each node's number of parent sets.
count_parent_sets <- function(constraints) {
  fixed <- colSums(constraints$required)
  mapply(
    function(choices, room) sum(choose(choices, 0:room)),
    colSums(constraints$allowed) - fixed, parent_limits(constraints) - fixed
  )
}

# Each node's limit. A plan has `limits` of its own where a search set them.
parent_limits <- function(constraints) {
  pmin(constraints[["limits"]] %||% rep(Inf, nrow(constraints$allowed)), constraints$max_parents)
}

# As as_choices() in the core takes them.
parent_choices <- function(constraints) {
  list(
    required = constraints$required, optional = constraints$allowed & !constraints$required,
    limits = as.integer(parent_limits(constraints))
  )
}

# The edges, and the paths, that the constraints neither require nor rule out.
open_edges <- function(problem) {
  problem$allowed & !problem$required & !t(problem$required)
}

open_paths <- function(problem) {
  is_certain <- reachable(problem$required)
  reachable(problem$allowed) & !is_certain & !t(is_certain)
}
