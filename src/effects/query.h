// The effects on one node in one network, and the ways to find them.
#pragma once

#include <cstddef>
#include <vector>

#include "effects/twin.h"
#include "mixture/mixture.h"

namespace exactmarkov::effects {

using mixture::Mixture;
using mixture::Network;

// A variable's changes as a cause: one unit, or each level against the first.
inline std::size_t contrasts(const Mixture& mixture, Node node) {
  return mixture.levels(node) == 0 ? 1 : mixture.levels(node) - 1;
}

struct Query {
  Network& network;
  Node to;
  bool is_direct;
  const std::vector<Node>& ancestors;    // of `to`, parents first
  const std::vector<bool>& is_affected;  // true at least of the sources and their descendants
  std::size_t max_terms;                 // a longer sum is simulated
};

// For each contrast of a source, one for each outcome of `to`.
using Effects = std::vector<Twin>;

// For each level of a source, the mean of each outcome of `to` when the source is set to it.
using Responses = std::vector<Twin>;

}  // namespace exactmarkov::effects
