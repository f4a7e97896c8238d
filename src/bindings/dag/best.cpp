#include <Rcpp/Lightest>
#include <vector>

#include "bindings/dag/weights.h"
#include "bindings/session.h"
#include "dag/best/best.h"
#include "dag/best/class.h"

namespace dag = exactmarkov::dag;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_best_dag(const Rcpp::List& sets, const Rcpp::List& log_weights, double max_bytes,
                        std::size_t group_size, std::size_t beam_width, const Rcpp::List& session) {
  const dag::Weights weights = exactmarkov::as_weights(sets, log_weights);
  const auto job = [&](const exactmarkov::Workers& workers) {
    return dag::best_dag(weights, {max_bytes, group_size, beam_width}, workers);
  };
  const std::vector<dag::Family> best = exactmarkov::run_watched(session, job);
  const int nodes = static_cast<int>(best.size());
  Rcpp::LogicalMatrix adjacency(nodes, nodes);
  double log_weight = 0;
  for (std::size_t to = 0; to < best.size(); ++to) {
    for (const std::size_t from : exactmarkov::Members(best[to].parents)) adjacency(from, to) = 1;
    log_weight += best[to].log_weight;
  }
  return Rcpp::List::create(Rcpp::Named("adjacency") = adjacency,
                            Rcpp::Named("log_weight") = log_weight);
}

// The matrices are from-by-to, and hold the fields of dag::GraphClass.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_class_total(const Rcpp::List& sets, const Rcpp::List& log_weights,
                           const Rcpp::LogicalMatrix& directed,
                           const Rcpp::LogicalMatrix& undirected, const Rcpp::LogicalMatrix& fixed,
                           const Rcpp::List& session) {
  const dag::Weights weights = exactmarkov::as_weights(sets, log_weights);
  const auto column_sets = [&](const Rcpp::LogicalMatrix& edges) {
    return exactmarkov::column_words(edges, weights.size());
  };
  const dag::GraphClass graph{column_sets(directed), column_sets(undirected), column_sets(fixed)};
  const auto job = [&](const exactmarkov::Workers& workers) {
    return dag::class_total(graph, weights, workers.monitor);
  };
  const dag::ClassTotal total = exactmarkov::run_watched(session, job);
  return Rcpp::List::create(Rcpp::Named("size") = total.size,
                            Rcpp::Named("log_weight") = total.log_weight);
}
