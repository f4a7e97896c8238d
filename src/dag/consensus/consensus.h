// The DAG of least expected loss, where each wrong adjacency and each wrong v-structure is charged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/parallel.h"
#include "support/parent_sets.h"

namespace exactmarkov::dag {

using Arrow = std::pair<Node, Node>;

// What each feature adds to the expected loss of the empty graph. The matrices are from-by-to, by
// columns.
struct Loss {
  std::size_t nodes;
  std::vector<double> arrows;  // infinite where an edge is ruled out
  std::vector<bool> required;
  std::size_t max_parents;
  std::unordered_map<std::size_t, double> v_structures;  // by key()
  double unlisted_v_structure;
  std::vector<Arrow> candidates;  // the pairs that the search may join

  std::size_t cell(Node from, Node to) const { return to * nodes + from; }

  std::size_t key(Node a, Node b, Node child) const {
    return (a < b ? cell(a, b) : cell(b, a)) * nodes + child;
  }
};

// Anneals from the best of the `draws`, which hold a set for each draw at each node and obey the
// constraints, and splices the results. The result is no worse than any draw.
std::vector<Arrow> find_consensus(const Loss& loss, const std::vector<ParentSets>& draws,
                                  std::uint64_t seed, const Workers& workers);

}  // namespace exactmarkov::dag
