// An upper bound on the weight that the nodes not yet placed in an order can add: the static
// pattern database of Yuan and Malone (UAI 2012). Cycles are forbidden within each group of
// nodes, and allowed between groups.
#pragma once

#include <cstddef>
#include <vector>

#include "dag/best/parents.h"
#include "support/parallel.h"

namespace exactmarkov::dag {

// Two ways to split `nodes` into groups of at most `size`, keeping together those that want each
// other most: by merging small groups, and by peeling loose nodes off a large one.
std::vector<NodeSet> merged_groups(const std::vector<BestParents>& parents, NodeSet nodes,
                                   std::size_t size);
std::vector<NodeSet> peeled_groups(const std::vector<BestParents>& parents, NodeSet nodes,
                                   std::size_t size);

class RestBound {
 public:
  RestBound(const std::vector<BestParents>& parents, const std::vector<NodeSet>& groups,
            const Workers& workers);

  static double bytes(const std::vector<NodeSet>& groups);

  // No way for the nodes of `rest` to choose parents without a cycle has a greater log weight.
  double operator()(NodeSet rest) const {
    NodeSet positions = 0;
    for (std::size_t byte = 0; byte < positions_.size() / 256; ++byte) {
      positions |= positions_[256 * byte + ((rest >> (8 * byte)) & 255U)];
    }
    double bound = 0;
    for (const std::vector<double>& table : tables_) {
      bound += table[positions & (table.size() - 1)];
      positions >>= lowest(table.size());
    }
    return bound;
  }

 private:
  // Per group, the best log weight of each of its subsets, with all other nodes as candidates.
  std::vector<std::vector<double>> tables_;
  // Per byte of a set and value of that byte, its members renumbered group by group.
  std::vector<NodeSet> positions_;
};

}  // namespace exactmarkov::dag
