// The DAG of greatest weight.
#pragma once

#include <cstddef>
#include <vector>

#include "dag/weights.h"
#include "support/parallel.h"

namespace exactmarkov::dag {

// The last two change the time that the search takes, but not the weight of what it finds.
struct BestOptions {
  double max_bytes;
  std::size_t group_size;  // of the groups of nodes within which the bound forbids cycles
  std::size_t beam_width;  // of the first, inexact search
};

// A family per node. Throws InputError if every DAG has weight 0, and LimitError before the search
// outgrows `max_bytes`.
std::vector<Family> best_dag(const Weights& weights, const BestOptions& options,
                             const Workers& workers);

}  // namespace exactmarkov::dag
