#include <Rcpp/Lightest>

#include "bindings/dag/weights.h"
#include "bindings/session.h"
#include "dag/sum/fast.h"
#include "dag/sum/footprint.h"
#include "dag/sum/published.h"
#include "dag/sum/sample.h"

namespace dag = exactmarkov::dag;

namespace {

dag::Wanted as_wanted(const Rcpp::List& options) {
  return {Rcpp::as<bool>(options["v_structures"]), Rcpp::as<bool>(options["ancestors"])};
}

dag::FastOptions as_fast_options(const Rcpp::List& options) {
  const double memory = std::min(Rcpp::as<double>(options["memory"]), 1e18);
  dag::FastOptions fast{Rcpp::as<double>(options["tolerance"]), static_cast<std::size_t>(memory),
                        exactmarkov::simd_named(Rcpp::as<std::string>(options["kernel"]))};
  if (options.containsElementNamed("rounding"))
    fast.rounding = Rcpp::as<double>(options["rounding"]);
  fast.in_windows =
      options.containsElementNamed("in_windows") && Rcpp::as<bool>(options["in_windows"]);
  if (options.containsElementNamed("most_seconds")) {
    fast.most_seconds = Rcpp::as<double>(options["most_seconds"]);
  }
  if (options.containsElementNamed("triangle_draws")) {
    fast.most_triangle_seconds = Rcpp::as<double>(options["most_triangle_seconds"]);
    fast.triangle_draws = Rcpp::as<std::size_t>(options["triangle_draws"]);
  }
  return fast;
}

Rcpp::List as_list(const dag::Weights& weights, const dag::Posterior& posterior) {
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("log_normalizer") = posterior.log_normalizer,
      Named("pruning_error") = posterior.pruning_error,
      Named("rounding_error") = posterior.rounding_error, Named("families") = posterior.families,
      Named("edges") = dag::edge_probabilities(weights, posterior.families),
      Named("coparents") = dag::coparent_probabilities(weights, posterior.families),
      Named("shielded") = posterior.shielded, Named("shielded_errors") = posterior.shielded_errors,
      Named("ancestors") = posterior.ancestors);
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
  exactmarkov::require_intact(share.index < share.count);
  return as_list(weights, exactmarkov::run_watched(session, [&](const auto& workers) {
                   return dag::fast_posterior(weights, wanted, fast, share, workers);
                 }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sample_dags(const Rcpp::List& sets, const Rcpp::List& log_weights, int count,
                           double seed, const Rcpp::List& options, const Rcpp::List& session) {
  exactmarkov::require_intact(count > 0 && seed >= 0 && seed < 0x1p53);
  const dag::Weights weights = exactmarkov::as_weights(sets, log_weights);
  const dag::FastOptions fast = as_fast_options(options);
  const std::vector<exactmarkov::NodeSet> parents =
      exactmarkov::run_watched(session, [&](const auto& workers) {
        return dag::sample_dags(weights, static_cast<std::size_t>(count),
                                static_cast<std::uint64_t>(seed), fast, workers);
      });
  Rcpp::List by_node(sets.size());
  for (R_xlen_t node = 0; node < sets.size(); ++node) {
    Rcpp::NumericVector words = exactmarkov::allocate_word_sets(static_cast<std::size_t>(count));
    std::copy_n(parents.begin() + node * count, count, words.begin());
    by_node[node] = words;
  }
  return by_node;
}

// The size of the largest part, given the possible edges, with the bytes that its sums
// need at least, and if nothing is pruned.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_largest_part(const Rcpp::LogicalMatrix& edges, int threads, bool v_structures) {
  const auto parents = exactmarkov::column_words(edges, static_cast<std::size_t>(edges.nrow()));
  std::size_t size = 0;
  for (const exactmarkov::NodeSet part : dag::strong_components(parents)) {
    size = std::max(size, exactmarkov::size_of(part));
  }
  const auto count = static_cast<std::size_t>(threads);
  const std::size_t working = dag::working_bytes(count, v_structures);
  return Rcpp::List::create(Rcpp::Named("size") = size,
                            Rcpp::Named("fixed") = dag::fixed_bytes(size, count),
                            Rcpp::Named("dense") = dag::dense_bytes(size, count, working));
}
