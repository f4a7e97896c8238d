// Moves drawn DAGs evenly over their Markov equivalence classes. Any two DAGs of a class are joined
// by reversals of covered edges: those whose ends have the same other parents (Chickering 1995).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/parallel.h"
#include "support/parent_sets.h"

namespace exactmarkov::dag {

struct SharingOptions {
  // From-by-to, column by column: the log prior odds of each edge. An edge that may not be reversed
  // into has minus infinity.
  std::vector<double> log_odds;
  std::uint64_t seed;
};

// `parents` holds, for each node, a set for each draw; and so does the result. Each DAG of a class
// has a probability in proportion to its edges' odds.
std::vector<ParentSets> share_over_classes(const std::vector<ParentSets>& parents,
                                           const SharingOptions& options, const Workers& workers);

}  // namespace exactmarkov::dag
