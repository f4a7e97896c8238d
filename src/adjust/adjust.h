// Effects by adjustment: the drawn DAGs say what may be adjusted for, and regressions give the
// size.
#pragma once

#include <cstddef>
#include <vector>

#include "adjust/estimate.h"

namespace exactmarkov::adjust {

struct Study {
  std::vector<score::Data> completions;  // with numbers in their own units
  automatic::Declared declared;
  Graphs graphs;
};

struct PairEffects {
  Plan plan;
  std::vector<Adjusted> fits;  // one for each recipe, and last the one for no effect
};

// Each pair has at most `most_fits` regressions, at least 3.
std::vector<PairEffects> adjust_effects(const Study& study, const std::vector<Pair>& pairs,
                                        const Question& question, std::size_t most_fits,
                                        const Workers& workers);

}  // namespace exactmarkov::adjust
