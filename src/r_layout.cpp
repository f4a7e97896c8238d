#include <Rcpp/Lightest>
#include <vector>

#include "dag/layout.h"
#include "r_session.h"

namespace dag = exactmarkov::dag;

// `from` and `to` count from 1. The result has a row per node, with its x and y.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_dag_layout(int nodes, const std::vector<std::size_t>& from,
                                   const std::vector<std::size_t>& to,
                                   const std::vector<bool>& downward, const Rcpp::List& session) {
  std::vector<dag::LayoutEdge> edges(from.size());
  for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = {from[i] - 1, to[i] - 1, downward[i]};
  const auto job = [&](const exactmarkov::Workers& workers) {
    return dag::layout_graph(static_cast<std::size_t>(nodes), edges, workers.monitor);
  };
  const std::vector<dag::Point> points = exactmarkov::run_watched(session, job);
  Rcpp::NumericMatrix result(nodes, 2);
  for (std::size_t node = 0; node < points.size(); ++node) {
    result(node, 0) = points[node].x;
    result(node, 1) = points[node].y;
  }
  return result;
}
