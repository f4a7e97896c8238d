// Chooses each node's model before the sum or the chains start. A quick search under the plainest
// score gives a graph, and that graph's families are checked. If they pass, the plain score serves.
// If not, the sets that good orders of the nodes need are fitted to the rows, and become anchors.
#pragma once

#include <vector>

#include "auto/settings.h"
#include "auto/variables.h"
#include "search/scored.h"

namespace exactmarkov::automatic {

struct Pilot {
  Settings settings;
  search::Found found;
  std::vector<std::size_t> parent_limits;
  // Whether the checks found curves, interactions or uneven spread.
  bool has_structure = false;
  bool is_late = false;
};

// With `is_plain`, the settings are those of the best equivalent score, and have no anchors.
// After `seconds` the searches end with what they have.
Pilot run_pilot(const Variables& variables, const score::Choices& choices, bool is_plain,
                double seconds, const Workers& workers);

}  // namespace exactmarkov::automatic
