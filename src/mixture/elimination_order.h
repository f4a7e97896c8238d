// The order in which variable elimination sums over its variables.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "support/parent_sets.h"

namespace exactmarkov::mixture {

// The variables of a factor.
using Scope = std::vector<Node>;

inline bool holds(const Scope& scope, Node node) {
  return std::find(scope.begin(), scope.end(), node) != scope.end();
}

template <class Nodes>
void join(Scope& into, const Nodes& nodes) {
  for (const Node node : nodes) {
    if (!holds(into, node)) into.push_back(node);
  }
}

// The `variables` of the `scopes`, each time the one whose sum is smallest. `sizes` has each node's
// number of values. There is none if the sums pass `max_terms`.
std::optional<Scope> elimination_order(Scope variables, const std::vector<Scope>& scopes,
                                       const std::vector<std::size_t>& sizes, double max_terms);

}  // namespace exactmarkov::mixture
