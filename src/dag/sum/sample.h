// Independent draws from the posterior over DAGs, layer by layer (Talvitie, Vuoksenmaa and
// Koivisto, UAI 2019). A layer is the nodes whose parents have all been placed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "dag/sum/solve.h"

namespace exactmarkov::dag {

// [draw, node]: the node's parents, with the first index running fastest.
std::vector<NodeSet> sample_dags(const Weights& weights, std::size_t count, std::uint64_t seed,
                                 const FastOptions& options, const Workers& workers);

// The same for the nodes of one part, whose sums are at hand. The other `nodes` have no parents.
std::vector<NodeSet> sample_part(const Sums& sums, std::size_t nodes, std::size_t count,
                                 double tolerance, const Workers& workers);

}  // namespace exactmarkov::dag
