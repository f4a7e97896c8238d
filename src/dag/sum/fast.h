// The O(n^2 3^n) algorithm, with pruning.
#pragma once

#include <cstddef>

#include "dag/sum/posterior.h"
#include "dag/sum/solve.h"

namespace exactmarkov::dag {

// Which of the v-structure passes to run: the `shielded` arrays of all shares add up to the whole.
struct Share {
  std::size_t index = 0;
  std::size_t count = 1;
};

Posterior fast_posterior(const Weights& weights, Wanted wanted, const FastOptions& options,
                         Share share, const Workers& workers);

}  // namespace exactmarkov::dag
