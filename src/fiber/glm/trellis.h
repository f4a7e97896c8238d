// The fiber as the paths through a layered graph (Hirji, Mehta and Patel 1987).
//
// A path picks the response at one pattern after another. Paths that leave the same sums to be made
// up meet in one state.
#pragma once

#include <cstdint>
#include <vector>

#include "fiber/glm/patterns.h"
#include "support/budget.h"

namespace exactmarkov::glm {

// The states before one pattern. Each has an edge for every response from its `least` up.
struct Level {
  std::vector<std::int32_t> least;
  std::vector<std::uint32_t> starts{0};  // of each state's edges, and then their number
  std::vector<std::uint32_t> targets;    // by edge: a state of the next level

  std::size_t size() const { return least.size(); }
};

// The first level has one state, and the edges of the last all lead to state 0. Other states may
// be dead ends.
struct Trellis {
  std::vector<Level> levels;
  double bytes = 0;
};

// Throws LimitError past the budget.
Trellis build_trellis(const Patterns& patterns, Budget& budget);

}  // namespace exactmarkov::glm
