// What the v-structure pass reads of a part: the parent sets, and the sets of non-descendants, that
// are not too improbable to matter. The other passes have measured both.
#pragma once

#include <vector>

#include "dag/sum/sums.h"

namespace exactmarkov::dag {

// Leaves out DAGs whose probability, in any one triangle, is at most `budget`. `families` holds the
// probability of each family, in the caller's order.
Likely find_likely(const Sums& sums, const std::vector<std::vector<double>>& families,
                   double budget, const Workers& workers);

}  // namespace exactmarkov::dag
