// Draws of whole DAGs, from R to the core.
#pragma once

#include <vector>

#include "bindings/dag/sets.h"

namespace exactmarkov {

// For each node, its set in each of at least one draw.
inline std::vector<ParentSets> as_drawn_parents(const Rcpp::List& parents) {
  std::vector<ParentSets> draws;
  for (SEXP sets : parents) {
    draws.push_back(as_parent_sets(sets, static_cast<std::size_t>(parents.size())));
    require_intact(draws.back().size() == draws.front().size());
  }
  require_intact(!draws.empty() && draws.front().size() > 0);
  return draws;
}

}  // namespace exactmarkov
