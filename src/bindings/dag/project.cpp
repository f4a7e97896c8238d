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

// The share of the draws with a directed path, as a from-by-to matrix. `parents` has each node's
// sets.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_share_with_path(const Rcpp::List& parents) {
  const auto n = static_cast<std::size_t>(parents.size());
  exactmarkov::require_intact(n > 0 && n <= exactmarkov::max_word_nodes);
  std::vector<exactmarkov::SetReader> readers;
  for (SEXP sets : parents) {
    readers.emplace_back(sets, n);
    exactmarkov::require_intact(readers.back().size() == readers[0].size());
  }
  Rcpp::NumericMatrix hits(static_cast<int>(n), static_cast<int>(n));
  std::vector<exactmarkov::NodeSet> above(n);
  for (std::size_t draw = 0; draw < readers[0].size(); ++draw) {
    for (std::size_t node = 0; node < n; ++node) above[node] = readers[node].word(draw);
    for (std::size_t via = 0; via < n; ++via) {
      for (auto& set : above) set |= exactmarkov::contains(set, via) ? above[via] : 0;
    }
    for (std::size_t to = 0; to < n; ++to) {
      for (const std::size_t from : exactmarkov::Members(above[to])) hits(from, to) += 1;
    }
  }
  for (double& share : hits) share /= static_cast<double>(readers[0].size());
  return hits;
}
