// A DAG together with hidden common causes, on variables that fit in a NodeSet.
#pragma once

#include <cstddef>
#include <vector>

#include "support/node_set.h"

namespace exactmarkov::hidden {

// A set for each node.
using NodeSets = std::vector<NodeSet>;

// An acyclic directed mixed graph. Two nodes are siblings if they share a hidden cause, and a pair
// may be siblings and be joined by an edge too. A node is one of its own ancestors.
struct MixedGraph {
  NodeSets parents;
  NodeSets siblings;
  NodeSets ancestors;

  std::size_t size() const { return parents.size(); }
};

// The union of the sets of some nodes.
inline NodeSet union_over(const NodeSets& sets, NodeSet nodes) {
  NodeSet all = 0;
  for (const std::size_t node : Members(nodes)) all |= sets[node];
  return all;
}

// Those of the nodes `among` whose set meets `nodes`: given the ancestors, the descendants.
inline NodeSet meeting(const NodeSets& sets, NodeSet nodes, NodeSet among) {
  NodeSet found = 0;
  for (const std::size_t node : Members(among)) {
    found |= static_cast<NodeSet>((sets[node] & nodes) != 0) << node;
  }
  return found;
}

// The nodes that paths of siblings join to `node`, without leaving `within`.
inline NodeSet district_of(const MixedGraph& graph, std::size_t node, NodeSet within) {
  NodeSet district = singleton(node);
  for (NodeSet added = district; added != 0; district |= added) {
    added = union_over(graph.siblings, added) & within & ~district;
  }
  return district;
}

// Computes the ancestors of the `stale` nodes, given those of the others. False if there is a
// cycle.
inline bool update_ancestors(MixedGraph& graph, NodeSet stale) {
  while (stale != 0) {
    const NodeSet before = stale;
    for (const std::size_t node : Members(before)) {
      if ((graph.parents[node] & stale) != 0) continue;
      graph.ancestors[node] = singleton(node) | union_over(graph.ancestors, graph.parents[node]);
      stale &= ~singleton(node);
    }
    if (stale == before) return false;
  }
  return true;
}

// `causes` holds the children of each hidden cause.
inline void set_siblings(MixedGraph& graph, const std::vector<NodeSet>& causes) {
  graph.siblings.assign(graph.size(), 0);
  for (const NodeSet children : causes) {
    for (const std::size_t node : Members(children)) {
      graph.siblings[node] |= children & ~singleton(node);
    }
  }
}

}  // namespace exactmarkov::hidden
