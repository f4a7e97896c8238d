#include <Rcpp/Lightest>

#include "dag/fast.h"
#include "dag/footprint.h"
#include "dag/published.h"
#include "dag/sample.h"
#include "r_session.h"
#include "r_weights.h"

namespace dag = exactmarkov::dag;

namespace {

dag::Wanted as_wanted(const Rcpp::List& options) {
  return {Rcpp::as<bool>(options["v_structures"]), Rcpp::as<bool>(options["ancestors"])};
}

dag::FastOptions as_fast_options(const Rcpp::List& options) {
  const double memory = std::min(Rcpp::as<double>(options["memory"]), 1e18);
  return {Rcpp::as<double>(options["tolerance"]), static_cast<std::size_t>(memory),
          exactmarkov::simd_named(Rcpp::as<std::string>(options["kernel"]))};
}

Rcpp::List as_list(const dag::Weights& weights, const dag::Posterior& posterior) {
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("log_normalizer") = posterior.log_normalizer,
      Named("pruning_error") = posterior.pruning_error,
      Named("rounding_error") = posterior.rounding_error, Named("families") = posterior.families,
      Named("edges") = dag::edge_probabilities(weights, posterior.families),
      Named("coparents") = dag::coparent_probabilities(weights, posterior.families),
      Named("shielded") = posterior.shielded, Named("ancestors") = posterior.ancestors);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_published_posterior(const Rcpp::List& sets, const Rcpp::List& log_weights,
                                   const Rcpp::List& options, const Rcpp::List& session) {
  const dag::Weights weights = exactmarkov::as_weights(sets, log_weights);
  const dag::Wanted wanted = as_wanted(options);
  return as_list(weights, exactmarkov::run_watched(session, [&](const auto& workers) {
                   return dag::published_posterior(weights, wanted, workers);
                 }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fast_posterior(const Rcpp::List& sets, const Rcpp::List& log_weights,
                              const Rcpp::List& options, const Rcpp::List& session) {
  const dag::Weights weights = exactmarkov::as_weights(sets, log_weights);
  const dag::Wanted wanted = as_wanted(options);
  const dag::FastOptions fast = as_fast_options(options);
  const dag::Share share{Rcpp::as<std::size_t>(options["share"]),
                         Rcpp::as<std::size_t>(options["shares"])};
  return as_list(weights, exactmarkov::run_watched(session, [&](const auto& workers) {
                   return dag::fast_posterior(weights, wanted, fast, share, workers);
                 }));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_sample_dags(const Rcpp::List& sets, const Rcpp::List& log_weights,
                                    int count, double seed, const Rcpp::List& options,
                                    const Rcpp::List& session) {
  const dag::Weights weights = exactmarkov::as_weights(sets, log_weights);
  const dag::FastOptions fast = as_fast_options(options);
  const std::vector<exactmarkov::NodeSet> parents =
      exactmarkov::run_watched(session, [&](const auto& workers) {
        return dag::sample_dags(weights, static_cast<std::size_t>(count),
                                static_cast<std::uint64_t>(seed), fast, workers);
      });
  return {parents.begin(), parents.end()};
}

// The size of the largest part, given each node's possible parents, with the bytes that its sums
// need at least, and if nothing is pruned.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_largest_part(const std::vector<double>& parents, int threads, bool v_structures) {
  std::size_t size = 0;
  for (const exactmarkov::NodeSet part : dag::strong_components({parents.begin(), parents.end()})) {
    size = std::max(size, exactmarkov::size_of(part));
  }
  const auto count = static_cast<std::size_t>(threads);
  const std::size_t working = dag::working_bytes(count, v_structures);
  return Rcpp::List::create(Rcpp::Named("size") = size,
                            Rcpp::Named("fixed") = dag::fixed_bytes(size, count),
                            Rcpp::Named("dense") = dag::dense_bytes(size, count, working));
}

// For each set, the sum of `values` over its members.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_sum_over_members(const std::vector<double>& sets,
                                         const std::vector<double>& values) {
  std::vector<double> sums(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const auto set = static_cast<exactmarkov::NodeSet>(sets[i]);
    for (const std::size_t node : exactmarkov::Members(set)) sums[i] += values.at(node);
  }
  return sums;
}
