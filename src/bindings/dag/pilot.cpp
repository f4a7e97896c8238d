// What is settled before a sum or a chain starts: the default score's models, and limits on
// parents.
#include "auto/pilot.h"

#include <string>
#include <vector>

#include "auto/score.h"
#include "bindings/dag/draws.h"
#include "bindings/dag/score.h"
#include "bindings/session.h"
#include "dag/sharing/sharing.h"

namespace exactmarkov {
namespace {

// `graphs` holds the sets of one graph after another, best first.
Rcpp::List wrap_search(const search::Found& found, const std::vector<std::size_t>& limits) {
  ParentSets graphs;
  for (const search::Order& order : found.orders) {
    for (std::size_t node = 0; node < limits.size(); ++node) {
      std::vector<Node> parents = found.parents(order, node);
      std::sort(parents.begin(), parents.end());
      graphs.push_back(parents);
    }
  }
  return Rcpp::List::create(Rcpp::Named("graphs") = wrap_sets(graphs),
                            Rcpp::Named("limits") = std::vector<int>(limits.begin(), limits.end()));
}

}  // namespace
}  // namespace exactmarkov

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_search_limits(const Rcpp::List& scoring, const Rcpp::List& constraints,
                             double seconds, const Rcpp::List& session) {
  using namespace exactmarkov;
  const Scoring given = as_scoring(scoring);
  const score::Choices choices = as_choices(constraints, given.data.columns.size());
  const auto [found, limits] = run_watched(session, [&](const Workers& workers) {
    const score::OnDemand scores = score::on_demand(given.score, given.data, workers);
    const search::Found best = search::search_briefly(scores, choices, workers, seconds);
    return std::pair(best, search::parent_limits(scores, best, workers));
  });
  return wrap_search(found, limits);
}

// The same, with the `settings` of the default score. Each node's `origins` and `widths` are those
// of its normalising scale, or 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pilot(const Rcpp::List& scoring, const Rcpp::List& constraints, bool is_plain,
                     double seconds, const Rcpp::List& session) {
  using namespace exactmarkov;
  const score::Data data = as_data(scoring);
  const std::size_t n = data.columns.size();
  const score::Choices choices = as_choices(constraints, n);
  const automatic::Declared declared(as_parameters(scoring));
  std::vector<double> origins(n);
  std::vector<double> widths(n);
  const automatic::Pilot pilot = run_watched(session, [&](const Workers& workers) {
    workers.monitor.begin("Reading the columns", 0);
    const automatic::Variables variables(data, declared, workers);
    for (std::size_t node = 0; node < n; ++node) {
      if (const std::optional<forms::Scale>& scale = variables[node].normalising) {
        origins[node] = scale->origin();
        widths[node] = scale->width();
      }
    }
    return automatic::run_pilot(variables, choices, is_plain, seconds, workers);
  });
  Rcpp::List result = wrap_search(pilot.found, pilot.parent_limits);
  result["settings"] = pilot.settings.as_vectors();
  result["origins"] = origins;
  result["widths"] = widths;
  result["is_late"] = pilot.is_late;
  result["has_structure"] = pilot.has_structure;
  return result;
}

// For each node, the `family` and the `features` that the default score gives each of its `sets`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_describe_families(const Rcpp::List& scoring, const Rcpp::List& sets,
                                 const Rcpp::List& session) {
  using namespace exactmarkov;
  const score::Data data = as_data(scoring);
  const score::Parameters parameters = as_parameters(scoring);
  std::vector<ParentSets> listed;
  for (SEXP own : sets) listed.push_back(as_parent_sets(own, data.columns.size()));
  require_intact(listed.size() == data.columns.size());
  std::vector<std::vector<int>> families(listed.size());
  std::vector<std::vector<int>> features(listed.size());
  run_watched(session, [&](const Workers& workers) {
    const auto reading = automatic::read_for_scores(data, parameters, workers);
    automatic::FamilyScorer scorer(reading->context);
    for (std::size_t node = 0; node < listed.size(); ++node) {
      for (std::size_t i = 0; i < listed[node].size(); ++i) {
        workers.monitor.check();
        const Parents set = listed[node][i];
        const auto best = scorer.best(static_cast<Node>(node), {set.begin(), set.end()});
        families[node].push_back(static_cast<int>(best.description.family));
        features[node].push_back(static_cast<int>(best.description.features));
      }
    }
  });
  return Rcpp::List::create(Rcpp::Named("family") = families, Rcpp::Named("features") = features);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_share_over_classes(const Rcpp::List& parents, const std::vector<double>& log_odds,
                                  double seed, const Rcpp::List& session) {
  using namespace exactmarkov;
  const std::vector<ParentSets> drawn = as_drawn_parents(parents);
  require_intact(log_odds.size() == drawn.size() * drawn.size() && seed >= 0 && seed < 0x1p53);
  const std::vector<ParentSets> moved = run_watched(session, [&](const Workers& workers) {
    return dag::share_over_classes(drawn, {log_odds, static_cast<std::uint64_t>(seed)}, workers);
  });
  Rcpp::List result;
  for (const ParentSets& sets : moved) result.push_back(wrap_sets(sets));
  return result;
}
