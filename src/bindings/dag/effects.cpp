#include <Rcpp/Lightest>
#include <algorithm>
#include <string>
#include <vector>

#include "bindings/dag/draws.h"
#include "bindings/session.h"
#include "effects/effects.h"

namespace {

namespace effects = exactmarkov::effects;
using exactmarkov::require_intact;

// Positions that count from 1 and are at most `limit`, counted from 0.
template <class Index>
std::vector<Index> as_indices(const Rcpp::IntegerVector& positions, std::size_t limit) {
  std::vector<Index> indices;
  for (const int position : positions) {
    require_intact(position >= 1 && static_cast<std::size_t>(position) <= limit);
    indices.push_back(static_cast<Index>(position - 1));
  }
  return indices;
}

// The result borrows from `table`.
effects::Table as_table(const Rcpp::List& table, const effects::Data& data) {
  const Rcpp::List columns = table["columns"];
  const auto scales = Rcpp::as<std::vector<double>>(table["scales"]);
  const auto ridges = Rcpp::as<std::vector<double>>(table["ridges"]);
  const std::size_t size = data.levels.size();
  require_intact(static_cast<std::size_t>(columns.size()) == size && scales.size() == size &&
                 ridges.size() == size);
  effects::Table result;
  for (SEXP column : columns) {
    const std::size_t node = result.size();
    const bool is_number = data.levels[node] == 0;
    require_intact(TYPEOF(column) == (is_number ? REALSXP : INTSXP) &&
                   static_cast<std::size_t>(Rf_xlength(column)) == data.counts.size());
    const int* codes = is_number ? nullptr : INTEGER(column);
    const auto is_level = [&](int code) {
      return code >= 1 && static_cast<std::size_t>(code) <= data.levels[node];
    };
    require_intact(is_number || std::all_of(codes, codes + data.counts.size(), is_level));
    result.push_back({is_number ? REAL(column) : nullptr, codes, scales[node], ridges[node]});
  }
  return result;
}

effects::Data as_data(const Rcpp::List& source) {
  effects::Data data;
  data.levels = Rcpp::as<std::vector<std::size_t>>(source["levels"]);
  data.counts = Rcpp::as<std::vector<int>>(source["counts"]);
  for (SEXP table : Rcpp::List(source["tables"])) data.tables.push_back(as_table(table, data));
  for (SEXP rows : Rcpp::List(source["row_sets"])) {
    data.row_sets.push_back(as_indices<std::uint32_t>(rows, data.counts.size()));
  }
  data.row_set_of = as_indices<std::size_t>(source["row_set_of"], data.row_sets.size());
  require_intact(data.row_set_of.size() == data.levels.size() &&
                 std::count(data.levels.begin(), data.levels.end(), 1) == 0);
  return data;
}

effects::ModelMaker as_models(const Rcpp::List& model, const effects::Data& data,
                              const effects::Draws& draws) {
  using Kind = effects::Spread::Kind;
  const auto name = Rcpp::as<std::string>(model["spread"]);
  const Kind kind = name == "student" ? Kind::student
                    : name == "mle"   ? Kind::normal
                                      : Kind::normal_unbiased;
  const effects::Spread spread{kind, Rcpp::as<double>(model["excess"])};
  const auto iss = Rcpp::as<double>(model["iss"]);
  require_intact(spread.excess >= 0 && iss > 0);
  if (Rcpp::as<bool>(model["is_linear"])) return effects::linear_models(data, spread);
  for (std::size_t node = 0; node < data.levels.size(); ++node) {
    for (std::size_t draw = 0; data.levels[node] > 0 && draw < draws.size(); ++draw) {
      for (const auto parent : draws.parents[node][draw]) require_intact(data.levels[parent] > 0);
    }
  }
  return effects::tabular_models(data, iss, spread, Rcpp::as<std::size_t>(model["max_terms"]));
}

effects::Request as_request(const Rcpp::List& request, const effects::Draws& draws) {
  const auto nodes = [&](const char* name) {
    return as_indices<exactmarkov::Node>(request[name], draws.parents.size());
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
  return {nodes("from"), nodes("to"), Rcpp::as<bool>(request["is_direct"]), summary,
          Rcpp::as<std::size_t>(request["max_values"])};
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

// R/dag-effects-model.R makes `source` and `model`. `completion` gives each draw's table.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_effects(const Rcpp::List& source, const Rcpp::List& model, const Rcpp::List& parents,
                       const Rcpp::IntegerVector& completion, const Rcpp::List& request,
                       double seed, const Rcpp::List& session) {
  const effects::Data data = as_data(source);
  const effects::Draws draws{exactmarkov::as_drawn_parents(parents),
                             as_indices<std::size_t>(completion, data.tables.size()),
                             static_cast<std::uint64_t>(seed)};
  require_intact(draws.parents.size() == data.levels.size() &&
                 draws.parents[0].size() == draws.size());
  const effects::ModelMaker models = as_models(model, data, draws);
  const effects::Request wanted = as_request(request, draws);
  return wrap_result(exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
    return effects::estimate_effects(data, draws, models, wanted, workers);
  }));
}
