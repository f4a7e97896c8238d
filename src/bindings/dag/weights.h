// Parent sets and their log weights, from R to the exact sums.
#pragma once

#include <Rcpp/Lightest>
#include <cmath>

#include "bindings/dag/sets.h"
#include "dag/weights.h"

namespace exactmarkov {

// `sets` and `log_weights` have an element per node. Sets of weight zero are left out.
inline dag::Weights as_weights(const Rcpp::List& sets, const Rcpp::List& log_weights) {
  dag::Weights weights(static_cast<std::size_t>(sets.size()));
  require_intact(log_weights.size() == sets.size() && !weights.empty() &&
                 weights.size() <= max_word_nodes);
  for (std::size_t node = 0; node < weights.size(); ++node) {
    const SetReader reader(sets[static_cast<R_xlen_t>(node)], weights.size());
    const Rcpp::NumericVector values = log_weights[static_cast<R_xlen_t>(node)];
    require_intact(static_cast<std::size_t>(values.size()) == reader.size());
    weights[node].reserve(reader.size());
    for (std::size_t i = 0; i < reader.size(); ++i) {
      const dag::Family family{reader.word(i), values.begin()[i]};
      if (family.log_weight == R_NegInf) continue;
      require_intact(std::isfinite(family.log_weight) && !contains(family.parents, node));
      weights[node].push_back(family);
    }
  }
  return weights;
}

}  // namespace exactmarkov
