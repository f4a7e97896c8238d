// Parent sets and their log weights, from R to the core.
#pragma once

#include <Rcpp/Lightest>

#include "dag/weights.h"

namespace exactmarkov {

// `sets` and `log_weights` hold a double vector per node. Sets of weight zero are left out.
inline dag::Weights as_weights(const Rcpp::List& sets, const Rcpp::List& log_weights) {
  dag::Weights weights(static_cast<std::size_t>(sets.size()));
  for (R_xlen_t node = 0; node < sets.size(); ++node) {
    const Rcpp::NumericVector masks = sets[node];
    const Rcpp::NumericVector values = log_weights[node];
    std::vector<dag::Family>& families = weights[static_cast<std::size_t>(node)];
    families.reserve(static_cast<std::size_t>(masks.size()));
    for (R_xlen_t i = 0; i < masks.size(); ++i) {
      if (values[i] != R_NegInf) families.push_back({static_cast<NodeSet>(masks[i]), values[i]});
    }
  }
  return weights;
}

}  // namespace exactmarkov
