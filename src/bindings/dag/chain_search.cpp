// The searches that start and test the chains. R/dag-chain-search.R builds the arguments.
#include <Rcpp/Lightest>
#include <utility>
#include <vector>

#include "bindings/dag/chain.h"
#include "bindings/session.h"
#include "dag/chain/mending.h"
#include "dag/chain/scan.h"
#include "dag/chain/starts.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scan_small_sets(const Rcpp::List& target, double effort, double seconds,
                               const Rcpp::List& session) {
  using namespace exactmarkov;
  using namespace exactmarkov::chain;
  const TargetSource source(target);
  Scan scan = run_watched(session, [&](const Workers& workers) {
    const Budget budget({seconds}, workers.monitor);
    return scan_small_sets(source.make(workers), effort, budget, workers);
  });
  return Rcpp::List::create(Rcpp::Named("sets") = wrap_by_node(std::move(scan.records)),
                            Rcpp::Named("whole_size") = scan.whole_size);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_search_graphs(const Rcpp::List& target, const Rcpp::List& options,
                             const Rcpp::List& session) {
  using namespace exactmarkov;
  using namespace exactmarkov::chain;
  const TargetSource source(target);
  const std::size_t n = source.nodes();
  const SearchOptions search{
      as_graphs(options["graphs"], n), Rcpp::as<std::size_t>(options["fresh"]),
      as_by_node(options["known"], n), Rcpp::as<std::uint64_t>(options["seed"])};
  const auto seconds = Rcpp::as<double>(options["seconds"]);
  Searched searched = run_watched(session, [&](const Workers& workers) {
    const Budget budget({seconds}, workers.monitor);
    return search_graphs(source.make(workers), search, budget, workers);
  });
  return Rcpp::List::create(Rcpp::Named("graphs") = wrap_sets(searched.graphs),
                            Rcpp::Named("sets") = wrap_by_node(std::move(searched.sets)));
}

// The `best` graph that the parts of `rivals` make, and `graphs` as mended by it.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mend_graphs(const Rcpp::List& target, SEXP graphs, SEXP rivals, double base,
                           double per_node, const Rcpp::List& session) {
  using namespace exactmarkov;
  using namespace exactmarkov::chain;
  const TargetSource source(target);
  const ParentSets given = as_graphs(graphs, source.nodes());
  const ParentSets others = as_graphs(rivals, source.nodes());
  require_intact(others.size() > 0);
  ParentSets best;
  for (std::size_t node = 0; node < source.nodes(); ++node) best.push_back(others[node]);
  const Mended mended = run_watched(session, [&](const Workers& workers) {
    const Target made = source.make(workers);
    best = mend_graphs(made, best, others, {0, 0}, workers.monitor).graphs;
    return mend_graphs(made, given, best, {base, per_node}, workers.monitor);
  });
  return Rcpp::List::create(Rcpp::Named("best") = wrap_sets(best),
                            Rcpp::Named("graphs") = wrap_sets(mended.graphs),
                            Rcpp::Named("is_outscored") = mended.is_outscored);
}
