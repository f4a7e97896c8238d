// Draws of whole DAGs from R to the core, and their estimates back.
#pragma once

#include <vector>

#include "bindings/dag/sets.h"
#include "dag/chain/tally.h"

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

inline chain::Batches checked_batches(std::size_t draws, std::size_t chains) {
  const chain::Batches batches(draws, chains);
  require_intact(chains > 0 && draws % chains == 0 && draws >= batches.size());
  return batches;
}

inline std::vector<ParentSets> as_chained_parents(const Rcpp::List& parents, std::size_t chains) {
  std::vector<ParentSets> draws = as_drawn_parents(parents);
  checked_batches(draws[0].size(), chains);
  return draws;
}

inline Rcpp::List wrap_estimates(const std::vector<chain::Estimate>& estimates) {
  using chain::Estimate;
  const auto column = [&](double Estimate::*field) {
    Rcpp::NumericVector values = allocate(REALSXP, estimates.size());
    for (std::size_t i = 0; i < estimates.size(); ++i) values.begin()[i] = estimates[i].*field;
    return values;
  };
  return Rcpp::List::create(Rcpp::Named("probability") = column(&Estimate::probability),
                            Rcpp::Named("std.error") = column(&Estimate::std_error),
                            Rcpp::Named("rhat") = column(&Estimate::rhat));
}

}  // namespace exactmarkov
