// The chains' target and graphs, between R and the core.
#pragma once

#include <Rcpp/Lightest>
#include <optional>
#include <utility>
#include <vector>

#include "bindings/dag/score.h"
#include "bindings/dag/sets.h"
#include "dag/chain/target.h"

namespace exactmarkov::chain {

// A target whose scores are made within the job, since that takes time.
class TargetSource {
 public:
  explicit TargetSource(const Rcpp::List& given) {
    target_.by_size = Rcpp::as<std::vector<double>>(given["by_size"]);
    const std::size_t n = target_.by_size.size();
    target_.max_parents = Rcpp::as<std::size_t>(given["max_parents"]);
    target_.required = column_members(given["required"], n);
    target_.optional.resize(n * n);
    const std::vector<std::vector<Node>> optional = column_members(given["optional"], n);
    for (std::size_t node = 0; node < n; ++node) {
      for (const Node parent : optional[node]) target_.optional[node * n + parent] = 1;
      require_intact(target_.required[node].size() <= target_.max_parents);
    }
    target_.log_odds = Rcpp::as<std::vector<double>>(given["log_odds"]);
    require_intact(n > 0 && target_.max_parents < n &&
                   (target_.log_odds.empty() || target_.log_odds.size() == n * n));
    if (Rf_isNull(given["scoring"]) == FALSE) {
      scoring_ = as_scoring(given["scoring"]);
      require_intact(scoring_->data.columns.size() == n);
    }
  }

  std::size_t nodes() const { return target_.nodes(); }

  Target make(const Workers& workers) const {
    Target target = target_;
    if (scoring_) target.scores = score::on_demand(scoring_->score, scoring_->data, workers);
    return target;
  }

 private:
  Target target_;
  std::optional<Scoring> scoring_;
};

inline Rcpp::List wrap_by_node(std::vector<ParentSets> nodes) {
  Rcpp::List result(nodes.size());
  for (R_xlen_t i = 0; i < result.size(); ++i) {
    result[i] = wrap_sets(std::exchange(nodes[static_cast<std::size_t>(i)], {}));
  }
  return result;
}

inline ParentSets as_graphs(SEXP sets, std::size_t n) {
  ParentSets graphs = as_parent_sets(sets, n);
  require_intact(graphs.size() % n == 0);
  return graphs;
}

// `given` has a list of sets for each node, or is empty.
inline std::vector<ParentSets> as_by_node(const Rcpp::List& given, std::size_t n) {
  std::vector<ParentSets> nodes;
  for (SEXP sets : given) nodes.push_back(as_parent_sets(sets, n));
  require_intact(nodes.empty() || nodes.size() == n);
  nodes.resize(n);
  return nodes;
}

}  // namespace exactmarkov::chain
