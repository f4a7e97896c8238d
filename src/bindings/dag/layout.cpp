#include <Rcpp/Lightest>
#include <vector>

#include "bindings/dag/sets.h"
#include "bindings/session.h"
#include "dag/layout/layout.h"

namespace dag = exactmarkov::dag;
using exactmarkov::require_intact;

// `tiers`, `from` and `to` count from 1. The result has a row per node, with its x and y.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_dag_layout(const Rcpp::IntegerVector& tiers,
                                   const Rcpp::IntegerVector& from, const Rcpp::IntegerVector& to,
                                   const Rcpp::LogicalVector& downward, bool is_large,
                                   const Rcpp::List& session) {
  require_intact(tiers.size() > 0 && to.size() == from.size() && downward.size() == from.size());
  const auto index = [&](int position) {
    require_intact(position >= 1 && position <= tiers.size());
    return static_cast<std::size_t>(position - 1);
  };
  std::vector<std::size_t> bands;
  for (const int tier : tiers) bands.push_back(index(tier));
  std::vector<dag::LayoutEdge> edges;
  for (R_xlen_t i = 0; i < from.size(); ++i)
    edges.push_back({index(from[i]), index(to[i]), downward[i] != 0});
  const auto job = [&](const exactmarkov::Workers& workers) {
    return (is_large ? dag::layout_large_graph : dag::layout_graph)(bands, edges, workers.monitor);
  };
  const std::vector<dag::Point> points = exactmarkov::run_watched(session, job);
  Rcpp::NumericMatrix result(static_cast<int>(points.size()), 2);
  for (std::size_t node = 0; node < points.size(); ++node) {
    result(node, 0) = points[node].x;
    result(node, 1) = points[node].y;
  }
  return result;
}
