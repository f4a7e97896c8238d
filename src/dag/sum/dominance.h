// Removes the families that a much heavier subset of their parents makes improbable.
#pragma once

#include <cstddef>
#include <vector>

#include "dag/weights.h"
#include "support/parallel.h"

namespace exactmarkov::dag {

struct Survivors {
  // For each node, the positions of the families that stay.
  std::vector<std::vector<std::size_t>> kept;
  // A bound on the posterior probability of the DAGs that use any other.
  double lost = 0;
};

// Taking parents away keeps a graph acyclic, so a family's probability is at most its weight over
// that of any subset. `lost` adds up those ratios, and is at most `budget`.
Survivors drop_dominated(const Weights& weights, double budget, const Workers& workers);

}  // namespace exactmarkov::dag
