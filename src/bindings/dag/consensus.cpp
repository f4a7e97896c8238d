#include <Rcpp/Lightest>
#include <cmath>
#include <vector>

#include "bindings/dag/draws.h"
#include "bindings/session.h"
#include "dag/consensus/consensus.h"

namespace dag = exactmarkov::dag;
using exactmarkov::Node;
using exactmarkov::require_intact;

// `loss` is made by consensus_loss() in R. The result is the DAG's from-by-to matrix.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalMatrix cpp_consensus(const Rcpp::List& loss, const Rcpp::List& parents, double seed,
                                  const Rcpp::List& session) {
  const auto size = static_cast<std::size_t>(parents.size());
  dag::Loss costs{size,
                  Rcpp::as<std::vector<double>>(loss["arrows"]),
                  Rcpp::as<std::vector<bool>>(loss["required"]),
                  Rcpp::as<std::size_t>(loss["max_parents"]),
                  {},
                  Rcpp::as<double>(loss["unlisted"]),
                  {}};
  require_intact(size > 0 && costs.arrows.size() == size * size &&
                 costs.required.size() == size * size);
  const auto node = [&](int position) {
    require_intact(position >= 1 && position <= parents.size());
    return static_cast<Node>(position - 1);
  };
  const Rcpp::IntegerMatrix triples = loss["triples"];
  const Rcpp::NumericVector triple_costs = loss["triple_costs"];
  const Rcpp::IntegerMatrix pairs = loss["candidates"];
  require_intact(triples.ncol() == 3 && triples.nrow() == triple_costs.size() && pairs.ncol() == 2);
  for (int i = 0; i < triples.nrow(); ++i) {
    require_intact(std::isfinite(triple_costs[i]));
    costs.v_structures[costs.key(node(triples(i, 0)), node(triples(i, 1)), node(triples(i, 2)))] =
        triple_costs[i];
  }
  for (int i = 0; i < pairs.nrow(); ++i)
    costs.candidates.emplace_back(node(pairs(i, 0)), node(pairs(i, 1)));
  const std::vector<exactmarkov::ParentSets> draws = exactmarkov::as_drawn_parents(parents);
  const auto arrows = exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
    return dag::find_consensus(costs, draws, static_cast<std::uint64_t>(seed), workers);
  });
  Rcpp::LogicalMatrix dag(static_cast<int>(size), static_cast<int>(size));
  for (const auto& [from, to] : arrows) dag(from, to) = 1;
  return dag;
}
