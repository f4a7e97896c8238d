// The probability that two parents of a node are adjacent, which a v-structure rules out.
#pragma once

#include <vector>

#include "dag/sum/fast.h"

namespace exactmarkov::dag {

// Fills in `shielded` for the pairs with a node and the common child in this part, whose families
// must be in `result`. Returns the part's pruning error.
double shield_within(const Weights& weights, const Sums& sums, const FastOptions& options,
                     Share share, const Workers& workers, Posterior& result);

// Adds the terms for a -> b with b and the common child in different parts, where their parents are
// independent. All families must be in `result`.
void shield_across(const Weights& weights, const std::vector<Part>& parts, Posterior& result);

}  // namespace exactmarkov::dag
