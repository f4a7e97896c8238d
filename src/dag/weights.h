// The input of every computation on DAGs.
#pragma once

#include <vector>

#include "support/node_set.h"

namespace exactmarkov::dag {

// A parent set that a node may have, with the log of its likelihood times its prior.
struct Family {
  NodeSet parents;
  double log_weight;
};

// Each node's families, with finite weights and no set twice. A set that is absent has weight 0.
// A DAG's weight is the product of its nodes' weights.
using Weights = std::vector<std::vector<Family>>;

}  // namespace exactmarkov::dag
