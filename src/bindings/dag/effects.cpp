#include <Rcpp/Lightest>
#include <algorithm>
#include <vector>

#include "bindings/dag/mixture.h"
#include "bindings/session.h"
#include "effects/effects.h"

namespace {

namespace effects = exactmarkov::effects;
using exactmarkov::as_indices;
using exactmarkov::require_intact;

effects::Request as_request(const Rcpp::List& request, const Rcpp::List& model,
                            const exactmarkov::MixtureParts& draws) {
  const auto nodes = [&](const char* name) {
    return as_indices<exactmarkov::Node>(request[name], draws.nodes());
  };
  effects::SummaryOptions summary{draws.size(),
                                  Rcpp::as<double>(request["level"]),
                                  {},
                                  Rcpp::as<std::size_t>(request["shape_points"])};
  require_intact(summary.level > 0 && summary.level <= 1);
  for (SEXP groups : Rcpp::List(request["groupings"])) {
    effects::Grouping grouping{as_indices<std::size_t>(groups, draws.size()), {}};
    require_intact(grouping.group_of.size() == draws.size());
    grouping.sizes.resize(1 +
                          *std::max_element(grouping.group_of.begin(), grouping.group_of.end()));
    for (const std::size_t group : grouping.group_of) ++grouping.sizes[group];
    summary.groupings.push_back(grouping);
  }
  return {nodes("from"),
          nodes("to"),
          Rcpp::as<bool>(request["is_direct"]),
          summary,
          Rcpp::as<std::size_t>(request["max_values"]),
          Rcpp::as<std::size_t>(model["max_terms"])};
}

Rcpp::List wrap_result(const effects::Result& result) {
  using effects::Summary;
  Rcpp::List list;
  const std::pair<const char*, double Summary::*> fields[] = {
      {"estimate", &Summary::estimate},      {"sd", &Summary::sd},
      {"conf.low", &Summary::low},           {"conf.high", &Summary::high},
      {"prob_positive", &Summary::positive}, {"prob_negative", &Summary::negative},
      {"std.error", &Summary::error},        {"prob_path", &Summary::path}};
  for (const auto& [name, field] : fields) {
    std::vector<double> values;
    values.reserve(result.rows.size());
    for (const Summary& row : result.rows) values.push_back(row.*field);
    list[name] = values;
  }
  std::vector<double> shapes;
  for (const Summary& row : result.rows)
    shapes.insert(shapes.end(), row.shape.begin(), row.shape.end());
  return Rcpp::List::create(Rcpp::Named("rows") = list, Rcpp::Named("shapes") = shapes,
                            Rcpp::Named("reversed") = result.reversed,
                            Rcpp::Named("simulated") = static_cast<double>(result.simulated_draws));
}

}  // namespace

// R/dag-effects-model.R makes `source` and `model`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_effects(const Rcpp::List& source, const Rcpp::List& model, const Rcpp::List& parents,
                       const Rcpp::IntegerVector& completion, const Rcpp::List& request,
                       double seed, const Rcpp::List& session) {
  const exactmarkov::MixtureParts parts(source, parents, completion, seed);
  const effects::Request wanted = as_request(request, model, parts);
  return wrap_result(exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
    return effects::estimate_effects(parts.make(workers), wanted, workers);
  }));
}
