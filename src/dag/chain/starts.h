// Searches for heavy graphs, with which to start the chains and to test them.
//
// Graphs come as the sets of one graph after another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "dag/chain/target.h"
#include "support/budget.h"
#include "support/parallel.h"

namespace exactmarkov::chain {

struct SearchOptions {
  // One search starts from the order of each of these graphs, and `fresh` more from random orders.
  ParentSets graphs;
  std::size_t fresh;
  // For each node, sets that single steps might not reach.
  std::vector<ParentSets> known;
  std::uint64_t seed;
};

struct Searched {
  // The last graph of each search, best first.
  ParentSets graphs;
  // For each node, the heaviest of the sets that were the best for some order.
  std::vector<ParentSets> sets;
};

// Once the time is up, the searches end among the sets that they have scored.
Searched search_graphs(const Target& target, const SearchOptions& options, const Budget& budget,
                       const Workers& workers);

}  // namespace exactmarkov::chain
