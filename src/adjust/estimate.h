// The effects of one variable on another, from one adjusted regression.
#pragma once

#include <cstdint>
#include <vector>

#include "adjust/sets.h"
#include "adjust/variance.h"

namespace exactmarkov::adjust {

enum class EffectScale : std::uint8_t { difference, log_ratio, log_odds_ratio };

struct Question {
  EffectScale scale;
  std::vector<double> at;        // values of a numeric exposure, or none
  std::vector<double> horizons;  // for each node that is a survival time
};

struct Contrast {
  Estimate effect;
  Estimate mean;  // under the setting, unless the effect is a slope
  Estimate reference;
  double unsupported = NAN;  // the larger of the two settings' unsupported_shares()
  double log_ratio = NAN;    // of the two means, for each unit of the exposure if it is a slope
};

struct Adjusted {
  std::vector<Contrast> contrasts;  // for each setting but the first, each outcome
  std::vector<Node> covariates;
};

// `likely` are the covariates to start from, if the rows cannot bear all those of the recipe.
Adjusted adjusted_effects(const Sample& sample, Pair pair, const Recipe& recipe,
                          const std::vector<Node>& likely, const Question& question,
                          const Monitor& monitor);

// The same if the exposure has no effect: every setting leaves the outcome as it was observed.
Adjusted null_effects(const Sample& sample, Pair pair, const Question& question,
                      const Monitor& monitor);

}  // namespace exactmarkov::adjust
