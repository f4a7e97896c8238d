#include <Rcpp/Lightest>
#include <vector>

#include "bindings/dag/sets.h"
#include "bindings/session.h"
#include "effects/sinks.h"

namespace {

using exactmarkov::effects::PartlyDirected;

PartlyDirected as_graph(const Rcpp::LogicalMatrix& graph) {
  exactmarkov::require_intact(graph.nrow() == graph.ncol());
  return {static_cast<std::size_t>(graph.nrow()), std::vector<bool>(graph.begin(), graph.end())};
}

std::vector<int> positions(const PartlyDirected::Nodes& nodes) {
  std::vector<int> result;
  for (const std::size_t node : nodes) result.push_back(static_cast<int>(node + 1));
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_peel_sinks(const Rcpp::LogicalMatrix& graph) {
  const PartlyDirected read = as_graph(graph);
  return positions(read.peel_sinks(read.all()));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_graph_obstacles(const Rcpp::LogicalMatrix& graph, const Rcpp::List& session) {
  const PartlyDirected read = as_graph(graph);
  const auto job = [&](const exactmarkov::Workers& workers) {
    return read.obstacles(workers.monitor);
  };
  Rcpp::List result;
  for (const auto& nodes : exactmarkov::run_watched(session, job))
    result.push_back(positions(nodes));
  return result;
}
