// Compares graphs part by part, so that a wide graph is not judged by its total alone.
//
// Graphs come as the sets of one graph after another.
#pragma once

#include <vector>

#include "dag/chain/target.h"
#include "support/monitor.h"

namespace exactmarkov::chain {

// Two graphs can trade the sets of any part of their union, as in exchange.h. A part of one is
// outscored if the other's is heavier by more than `base`, and `per_node` for each set that
// differs.
struct Margin {
  double base;
  double per_node;
};

struct Mended {
  ParentSets graphs;
  // For each graph and node, whether it was in an outscored part.
  std::vector<bool> is_outscored;
};

// `graphs`, with the sets of each of the `rivals` in turn wherever those outscore their own.
Mended mend_graphs(const Target& target, const ParentSets& graphs, const ParentSets& rivals,
                   Margin margin, const Monitor& monitor);

}  // namespace exactmarkov::chain
