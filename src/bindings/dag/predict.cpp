// R/dag-inference.R makes the arguments of these bindings, and describes their results.
#include "predict/predict.h"

#include <Rcpp/Lightest>
#include <algorithm>
#include <cmath>
#include <vector>

#include "bindings/dag/mixture.h"
#include "bindings/session.h"

namespace exactmarkov {
namespace {

using NumberLists = std::vector<std::vector<double>>;

MixtureParts mixture_parts(const Rcpp::List& mixture) {
  return {mixture, mixture["parents"], mixture["completion"], Rcpp::as<double>(mixture["seed"])};
}

// The copula's observed columns, or none.
NumberLists margin_columns(const Rcpp::List& mixture, const MixtureParts& parts) {
  auto columns = Rcpp::as<NumberLists>(mixture["margins"]);
  require_intact(columns.empty() || columns.size() == parts.nodes());
  for (const std::vector<double>& column : columns) {
    require_intact(
        column.size() == parts.rows() &&
        !std::all_of(column.begin(), column.end(), [](double x) { return std::isnan(x); }));
  }
  return columns;
}

bool suits(const MixtureParts& parts, std::size_t node, double value) {
  const auto levels = static_cast<double>(parts.levels(node));
  return levels == 0 || std::isnan(value) || (value >= 1 && value <= levels);
}

std::vector<const double*> evidence_columns(const Rcpp::List& columns, std::size_t rows,
                                            const MixtureParts& parts) {
  require_intact(static_cast<std::size_t>(columns.size()) == parts.nodes());
  std::vector<const double*> found;
  for (SEXP column : columns) {
    const std::size_t node = found.size();
    found.push_back(nullptr);
    if (Rf_isNull(column) == TRUE) continue;
    require_intact(TYPEOF(column) == REALSXP &&
                   static_cast<std::size_t>(Rf_xlength(column)) == rows);
    found[node] = REAL(column);
    require_intact(std::all_of(found[node], found[node] + rows,
                               [&](double value) { return suits(parts, node, value); }));
  }
  return found;
}

predict::Question as_question(const Rcpp::List& given, const predict::NewRows& rows,
                              const MixtureParts& parts) {
  predict::Question question{{},
                             {},
                             Rcpp::as<std::vector<double>>(given["probabilities"]),
                             Rcpp::as<bool>(given["is_predictive"]),
                             Rcpp::as<std::size_t>(given["particles"]),
                             Rcpp::as<std::size_t>(given["repeat_number"])};
  require_intact(question.particles > 0);
  for (const Node target : as_indices<Node>(given["target"], parts.nodes())) {
    question.target = target;
    for (const std::vector<double>& ends : Rcpp::as<NumberLists>(given["outcomes"])) {
      require_intact(ends.size() == 2 && suits(parts, target, ends[0]));
      question.outcomes.push_back({ends[0], ends[1]});
    }
    require_intact(rows.low[target] == nullptr && question.outcomes.size() >= parts.levels(target));
  }
  return question;
}

}  // namespace
}  // namespace exactmarkov

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_predict(const Rcpp::List& mixture, const Rcpp::List& evidence,
                       const Rcpp::List& question, bool keeps_networks, const Rcpp::List& session) {
  using namespace exactmarkov;
  const MixtureParts parts = mixture_parts(mixture);
  const NumberLists margins = margin_columns(mixture, parts);
  const auto size = Rcpp::as<std::size_t>(evidence["rows"]);
  const predict::NewRows rows{size, evidence_columns(evidence["low"], size, parts),
                              evidence_columns(evidence["high"], size, parts),
                              Rcpp::as<std::vector<bool>>(evidence["is_set"])};
  require_intact(rows.is_set.size() == parts.nodes());
  const predict::Question asked = as_question(question, rows, parts);
  const std::vector<predict::Prediction> found = run_watched(session, [&](const Workers& workers) {
    const mixture::Mixture networks = parts.make(workers);
    return predict::predict(networks, {networks, margins}, rows, asked, keeps_networks, workers);
  });
  std::vector<double> log_mass, values, cases, by_network;
  bool is_annealed = false;
  for (const predict::Prediction& row : found) {
    log_mass.push_back(row.log_mass);
    cases.push_back(row.effective_cases);
    values.insert(values.end(), row.values.begin(), row.values.end());
    by_network.insert(by_network.end(), row.by_network.begin(), row.by_network.end());
    is_annealed = is_annealed || row.effort.temperatures > 0;
  }
  using Rcpp::Named;
  return Rcpp::List::create(Named("log_mass") = log_mass, Named("values") = values,
                            Named("effective_cases") = cases, Named("by_network") = by_network,
                            Named("is_annealed") = is_annealed);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_simulate_rows(const Rcpp::List& mixture, const std::vector<double>& settings,
                             int rows, const Rcpp::List& session) {
  using namespace exactmarkov;
  const MixtureParts parts = mixture_parts(mixture);
  const NumberLists margins = margin_columns(mixture, parts);
  require_intact(settings.size() == parts.nodes() && rows >= 0);
  for (std::size_t node = 0; node < settings.size(); ++node) {
    require_intact(suits(parts, node, settings[node]));
  }
  return Rcpp::wrap(run_watched(session, [&](const Workers& workers) {
    const mixture::Mixture networks = parts.make(workers);
    return predict::simulate_rows(networks, {networks, margins}, settings,
                                  static_cast<std::size_t>(rows), workers);
  }));
}
