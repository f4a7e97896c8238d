// Scores every small parent set, to find those that no search by single steps would reach.
//
// A set is a record if it outweighs all its subsets. A record is isolated if no subset with one
// member fewer is one: the parents of a parity, say, tell nothing until all of them are known.
#pragma once

#include <cstddef>
#include <vector>

#include "dag/chain/target.h"
#include "support/budget.h"
#include "support/parallel.h"

namespace exactmarkov::chain {

struct Scan {
  // For each node, its most striking isolated records, and then its heaviest records.
  std::vector<ParentSets> records;
  // Every set with up to this many optional parents was scored.
  std::size_t whole_size;
};

// Goes up to the largest size that `effort` allows, in the seconds that OnDemand guesses.
Scan scan_small_sets(const Target& target, double effort, const Budget& budget,
                     const Workers& workers);

}  // namespace exactmarkov::chain
