// The size and the weight of an equivalence class, without listing its DAGs.
#pragma once

#include <vector>

#include "dag/weights.h"
#include "support/monitor.h"

namespace exactmarkov::dag {

// A class, as sets per node.
struct GraphClass {
  // The CPDAG that the adjacencies and v-structures alone determine.
  std::vector<NodeSet> parents;
  std::vector<NodeSet> neighbours;
  // The parents that every member has, which knowledge may have added to.
  std::vector<NodeSet> fixed_parents;
};

struct ClassTotal {
  double size;
  double log_weight;
};

// The members' weights need not be equal.
ClassTotal class_total(const GraphClass& graph, const Weights& weights, const Monitor& monitor);

}  // namespace exactmarkov::dag
