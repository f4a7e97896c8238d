#include <Rcpp/Lightest>
#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "bindings/dag/sets.h"

using exactmarkov::Node;

// One node's weights as the `kept` nodes see them: they are numbered afresh, and the sets that
// differ only in other nodes are merged.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_project_weights(SEXP sets, const std::vector<double>& log_weights,
                               const std::vector<bool>& kept) {
  exactmarkov::SetReader reader(sets, kept.size());
  exactmarkov::require_intact(reader.size() == log_weights.size());
  exactmarkov::NodeSet mask = 0;
  for (std::size_t node = 0; node < std::min(kept.size(), exactmarkov::max_word_nodes); ++node) {
    if (kept[node]) mask |= exactmarkov::singleton(node);
  }
  std::unordered_map<exactmarkov::NodeSet, std::size_t> places;
  exactmarkov::ParentSets merged;
  std::vector<double> totals;
  for (std::size_t i = 0; i < reader.size(); ++i) {
    if (log_weights[i] == R_NegInf) continue;
    const auto [place, is_new] = places.try_emplace(reader.word(i) & mask, totals.size());
    if (is_new) {
      std::vector<Node> members;
      for (const std::size_t node : exactmarkov::Members(place->first)) {
        members.push_back(
            static_cast<Node>(exactmarkov::size_of(mask & exactmarkov::first_nodes(node))));
      }
      merged.push_back(members);
      totals.push_back(log_weights[i]);
    } else {
      double& total = totals[place->second];
      const double gap = std::abs(total - log_weights[i]);
      total = std::max(total, log_weights[i]) + std::log1p(std::exp(-gap));
    }
  }
  return Rcpp::List::create(Rcpp::Named("sets") = exactmarkov::wrap_sets(merged),
                            Rcpp::Named("log_weights") = totals);
}
