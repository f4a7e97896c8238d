// Finds the likely parent sets of each node: first all the small ones, and then, again and again,
// those that differ by one member from a set that matters.
#pragma once

#include <cstdint>
#include <vector>

#include "dag/chain/set_list.h"
#include "dag/chain/target.h"
#include "support/parallel.h"

namespace exactmarkov::chain {

struct GrowthOptions {
  // What the chains have met, as the sets of one graph after another. Both are empty at first.
  ParentSets cold_graphs;
  ParentSets hot_graphs;
  double hot_beta;
  // For each node, sets to consider whatever their size.
  std::vector<ParentSets> known;
  // The most sets that a list keeps, if the target can score the others.
  std::size_t max_sets;
  // The scoring that is allowed, in the seconds that OnDemand guesses.
  double effort;
  // Scoring stops after this many real seconds.
  double seconds;
  std::uint64_t seed;
  // The other nodes keep their lists.
  std::vector<bool> is_grown;
};

struct Grown {
  // Each in decreasing order of importance.
  SetLists lists;
  // For each node, the first set that was found to fit it exactly, if any.
  std::vector<ParentSets> exact_fits;
};

// `lists` are empty at first, unless the target has no scores.
Grown grow_lists(const Target& target, SetLists lists, const GrowthOptions& options,
                 const Workers& workers);

}  // namespace exactmarkov::chain
