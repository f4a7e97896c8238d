# Algorithms on partly directed graphs. A graph is a logical from-by-to matrix in which an
# undirected edge is TRUE both ways.

directed_part <- function(graph) graph & !t(graph)

undirected_part <- function(graph) graph & t(graph)

graph_skeleton <- function(graph) graph | t(graph)

# Pairs of different nodes with no edge between them.
graph_gaps <- function(graph) {
  gaps <- !graph_skeleton(graph)
  diag(gaps) <- FALSE
  gaps
}

# The positions of the TRUE cells, a row each, sorted by their first column and then their second.
graph_pairs <- function(cells) {
  unname(which(t(cells), arr.ind = TRUE)[, 2:1, drop = FALSE])
}

# A row per v-structure: the earlier parent, the later parent and the child.
graph_v_structures <- function(graph) {
  directed <- directed_part(graph)
  gaps <- graph_gaps(graph) & upper.tri(graph)
  found <- lapply(which(colSums(directed) > 1), function(child) {
    parents <- which(directed[, child])
    pairs <- graph_pairs(gaps[parents, parents])
    cbind(parents[pairs[, 1]], parents[pairs[, 2]], rep(child, nrow(pairs)))
  })
  unname(do.call(rbind, c(list(matrix(integer(), 0, 3)), found)))
}

v_structure_arrows <- function(triples, size) {
  arrows <- matrix(FALSE, size, size)
  arrows[rbind(triples[, c(1, 3)], triples[, c(2, 3)])] <- TRUE
  arrows
}

# Directs the edges that `arrows` marks in one direction only.
direct_edges <- function(graph, arrows) {
  graph & !t(directed_part(arrows))
}

# The four rules of Meek (UAI 1995), applied to the `open` edges until none fits. Each round uses
# all rules at once, so that the order of the nodes never matters.
apply_meek_rules <- function(graph, open = TRUE) {
  gaps <- graph_gaps(graph)
  repeat {
    directed <- directed_part(graph)
    undirected <- undirected_part(graph)
    pairs <- graph_pairs(undirected & open)
    forced <- array(FALSE, dim(graph))
    forced[pairs] <- vapply(seq_len(nrow(pairs)), function(i) {
      meek_rule_fits(pairs[i, 1], pairs[i, 2], directed, undirected, gaps)
    }, logical(1))
    if (!any(directed_part(forced))) {
      return(graph)
    }
    graph <- direct_edges(graph, forced)
  }
}

# Whether rule 1, 2, 3 or 4 turns a -- b into a -> b.
meek_rule_fits <- function(a, b, directed, undirected, gaps) {
  between <- undirected[, a] & directed[, b]
  any(directed[, a] & gaps[, b]) ||
    any(directed[a, ] & directed[, b]) ||
    any(gaps[between, between]) ||
    any(directed[undirected[, a] & gaps[, b], !gaps[, a] & directed[, b]])
}

# The CPDAG of a DAG, directed further where `known` says that the DAG's direction is known.
dag_to_class <- function(dag, known = FALSE) {
  arrows <- v_structure_arrows(graph_v_structures(dag), nrow(dag)) | (dag & known)
  apply_meek_rules(direct_edges(graph_skeleton(dag), arrows))
}

# The nodes of a directed graph that lie before no cycle, the last one first.
sinks_first <- function(graph) {
  children <- rowSums(graph)
  removed <- integer()
  while (length(sinks <- which(children == 0)) > 0) {
    removed <- c(removed, sinks)
    children <- replace(children, sinks, NA) - rowSums(graph[, sinks, drop = FALSE])
  }
  unname(removed)
}

# Whether each node is the other, or has a path to it.
reachable <- function(edges) {
  reach <- edges | diag(nrow(edges)) == 1
  for (via in seq_len(nrow(edges))) {
    if (!all(reach)) reach[reach[, via], reach[via, ]] <- TRUE
  }
  unname(reach)
}

# The nodes of one cycle of a directed graph; empty if it has none.
find_directed_cycle <- function(graph) {
  left <- setdiff(seq_len(nrow(graph)), sinks_first(graph))
  path <- utils::head(left, 1)
  while (length(path) > 0) {
    back <- which(graph[path[length(path)], path])
    if (length(back) > 0) {
      return(path[max(back):length(path)])
    }
    path <- c(path, left[which.max(graph[path[length(path)], left])])
  }
  path
}

# One DAG of a class.
class_member <- function(graph) {
  position <- order(rev(call_core(cpp_peel_sinks, graph)))
  graph & outer(position, position, "<")
}
