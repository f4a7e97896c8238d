// Estimates from the draws of chains. `parents` has a list of sets for each node, in which the
// draws come chain by chain, as many from each.
#include <Rcpp/Lightest>
#include <cstdint>
#include <vector>

#include "bindings/dag/draws.h"
#include "bindings/session.h"
#include "dag/chain/features.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_chain_features(const Rcpp::List& parents, std::size_t chains,
                              const Rcpp::List& session) {
  using namespace exactmarkov;
  using namespace exactmarkov::chain;
  const Features features = run_watched(
      session, [draws = as_chained_parents(parents, chains), chains](const Workers& workers) {
        return estimate_features(draws, chains, workers);
      });
  using Rcpp::Named;
  std::vector<int> first;
  std::vector<int> second;
  std::vector<int> children;
  std::vector<Estimate> estimates;
  for (std::size_t child = 0; child < features.v_structures.size(); ++child) {
    for (const VStructure& seen : features.v_structures[child]) {
      first.push_back(seen.parent1 + 1);
      second.push_back(seen.parent2 + 1);
      children.push_back(static_cast<int>(child) + 1);
      estimates.push_back(seen.estimate);
    }
  }
  return Rcpp::List::create(
      Named("edges") = wrap_estimates(features.edges),
      Named("adjacencies") = wrap_estimates(features.adjacencies),
      Named("v_structures") = wrap_estimates(estimates),
      Named("triples") = Rcpp::List::create(Named("parent1") = first, Named("parent2") = second,
                                            Named("child") = children));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_chain_ancestors(const Rcpp::List& parents, std::size_t chains,
                               const Rcpp::List& session) {
  using namespace exactmarkov;
  using namespace exactmarkov::chain;
  const Draws draws = as_chained_parents(parents, chains);
  return wrap_estimates(run_watched(
      session, [&](const Workers& workers) { return estimate_ancestors(draws, chains, workers); }));
}

// The share of the draws in each of `size` classes. `classes` counts from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_chain_shares(const Rcpp::IntegerVector& classes, int size, std::size_t chains) {
  using namespace exactmarkov;
  using namespace exactmarkov::chain;
  const auto draws = static_cast<std::size_t>(classes.size());
  require_intact(size > 0);
  const Batches batches = checked_batches(draws, chains);
  std::vector<std::uint32_t> counts(static_cast<std::size_t>(size) * batches.size());
  batches.each_draw([&](std::size_t batch, std::size_t draw) {
    const int own = classes.begin()[draw];
    require_intact(own > 0 && own <= size);
    ++counts[static_cast<std::size_t>(own - 1) * batches.size() + batch];
  });
  std::vector<Estimate> estimates;
  for (std::size_t at = 0; at < counts.size(); at += batches.size()) {
    estimates.push_back(batches.estimate(&counts[at]));
  }
  return wrap_estimates(estimates);
}
