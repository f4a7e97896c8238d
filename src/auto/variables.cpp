#include "auto/variables.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "forms/screen.h"

namespace exactmarkov::automatic {
namespace {

// A number is a rating if it has at most this many values, each seen this often on average.
constexpr std::size_t kMostRatings = 12;
constexpr double kLeastRepeats = 4;

// A regression has a predictor for each level, and its cost grows with their square.
constexpr std::size_t kMostRegressedLevels = 30;

Kind kind_of(const Variable& variable, bool is_ordered) {
  if (!variable.events.empty()) return Kind::survival;
  const std::size_t values = variable.tally->size();
  if (values <= 2) return Kind::ordered;
  if (variable.factor_levels > 0) return is_ordered ? Kind::ordered : Kind::categorical;
  const bool repeats = variable.tally->total >= kLeastRepeats * static_cast<double>(values);
  return values <= kMostRatings && repeats ? Kind::ordered : Kind::continuous;
}

std::vector<double> cuts_of(const Variable& variable) {
  std::vector<double> cuts;
  const std::vector<double>& values = variable.tally->values;
  if (variable.factor_levels > 0) {
    for (std::size_t k = 1; k < variable.factor_levels; ++k) {
      cuts.push_back(static_cast<double>(k) + 0.5);
    }
  } else if (variable.is_discrete()) {
    for (std::size_t k = 1; k < values.size(); ++k) {
      cuts.push_back(values[k - 1] + (values[k] - values[k - 1]) / 2);
    }
  } else {
    cuts = variable.tally->quantiles({0.25, 0.5, 0.75});
    cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  }
  return cuts;
}

Variable read_variable(const score::Column& column, const std::vector<int>& left_out,
                       const std::shared_ptr<const std::vector<double>>& counts, bool is_ordered,
                       std::vector<double> events) {
  Variable variable;
  variable.events = std::move(events);
  const std::size_t rows = counts->size();
  variable.factor_levels = column.levels;
  if (column.levels > 0) {
    variable.values.assign(column.codes, column.codes + rows);
  } else {
    variable.values.assign(column.values, column.values + rows);
  }
  variable.tally = std::make_shared<forms::Tally>(variable.values.data(), *counts);
  variable.weights = counts;
  variable.own_tally = variable.tally;
  if (!left_out.empty()) {
    auto weights = std::make_shared<std::vector<double>>(*counts);
    for (const int row : left_out) (*weights)[static_cast<std::size_t>(row)] = 0;
    variable.own_tally = std::make_shared<forms::Tally>(variable.values.data(), *weights);
    variable.weights = weights;
  }
  variable.kind = kind_of(variable, is_ordered);
  if (variable.kind == Kind::continuous && variable.own_tally->size() > 2) {
    variable.normalising = forms::normalising_scale(*variable.own_tally);
  }
  variable.cuts = cuts_of(variable);
  for (const double value : variable.values) variable.codes.push_back(variable.code_of(value));
  return variable;
}

void require_declared(bool holds) {
  if (!holds) throw InputError("The score is damaged: it has other data.");
}

forms::Clusters read_clusters(const std::vector<double>& codes, std::size_t rows) {
  require_declared(codes.empty() || codes.size() == rows);
  forms::Clusters clusters;
  for (const double code : codes) {
    require_declared(code >= 1 && code < 0x1p31);
    clusters.of_row.push_back(static_cast<std::uint32_t>(code) - 1);
    clusters.count = std::max(clusters.count, static_cast<std::size_t>(code));
  }
  return clusters;
}

bool varies_within(const forms::Clusters& clusters, const std::vector<double>& values) {
  std::vector<double> last(clusters.count, NAN);
  for (std::size_t i = 0; i < clusters.of_row.size(); ++i) {
    const double before = std::exchange(last[clusters.of_row[i]], values[i]);
    if (!std::isnan(before) && before != values[i]) return true;
  }
  return false;
}

}  // namespace

Declared::Declared(const score::Parameters& parameters)
    : is_ordered(parameters.vector("is_ordered")),
      is_censored(parameters.vector("is_censored")),
      events(parameters.vector("events")),
      clusters(parameters.vector("clusters")) {
  require_declared(is_ordered.size() == parameters.variables &&
                   is_censored.size() == parameters.variables);
}

int Variable::code_of(double value) const {
  return 1 + static_cast<int>(std::lower_bound(cuts.begin(), cuts.end(), value) - cuts.begin());
}

bool Variable::is_only_tabled() const {
  return (own_tally->size() < 2 && kind != Kind::survival) ||
         (is_discrete() && own_tally->size() > kMostRegressedLevels);
}

Variables::Variables(const score::Data& data, const Declared& declared, const Workers& workers)
    : all(data.columns.size()), coded{{}, data.rows, data.left_out} {
  auto weights = std::make_shared<std::vector<double>>();
  for (const score::Row& row : data.rows) weights->push_back(row.count);
  counts = weights;
  clusters = read_clusters(declared.clusters, rows());
  std::vector<std::vector<double>> events(size());
  const double* next = declared.events.data();
  for (std::size_t node = 0, used = 0; node < size(); ++node) {
    if (declared.is_censored[node] == 0) continue;
    require_declared((used += rows()) <= declared.events.size());
    events[node].assign(next + used - rows(), next + used);
  }
  parallel_for(size(), workers, [&](std::size_t node, std::size_t) {
    workers.monitor.check();
    all[node] = read_variable(data.columns[node], data.left_out[node], counts,
                              declared.is_ordered[node] != 0, std::move(events[node]));
    all[node].varies_in_clusters = varies_within(clusters, all[node].values);
  });
  for (const Variable& variable : all) {
    coded.columns.push_back({nullptr, variable.codes.data(), variable.cuts.size() + 1});
  }
}

std::vector<forms::Basis> bases_of(const Variables& variables,
                                   const std::vector<double>& is_transformed,
                                   const Workers& workers) {
  std::vector<forms::Basis> bases(variables.size());
  parallel_for(variables.size(), workers, [&](std::size_t node, std::size_t) {
    workers.monitor.check();
    const Variable& own = variables[node];
    bases[node] = own.kind == Kind::categorical
                      ? forms::Basis(*own.tally)
                      : forms::Basis(*own.tally, own.normalising, is_transformed.at(node) != 0);
  });
  return bases;
}

score::OnDemand table_scores(const Variables& variables, double iss, const Workers& workers) {
  const score::Parameters parameters{variables.size(), {{"iss", {iss}}}, {}};
  return on_demand(score::score_named("bdeu", parameters), variables.coded, workers);
}

double price_of_scale(const forms::Scale& scale, double observations) {
  const forms::Prices prices = forms::bic_prices(observations);
  return scale.is_linear() ? 0 : prices.per_coefficient + prices.per_term;
}

std::vector<Alternative> alternatives_for(const Variable& variable, const forms::Basis& basis) {
  const forms::Response response{variable.values.data(), *variable.weights, variable.own_tally};
  const forms::Tally& tally = *variable.own_tally;
  if (variable.kind == Kind::survival)
    return {{hazards_likelihood(response, variable.events.data()), 0}};
  const forms::Prices prices = forms::bic_prices(tally.total);
  const double step = variable.factor_levels > 0 ? 0 : forms::count_step(tally).value_or(0);
  std::vector<Alternative> alternatives;
  if (variable.kind == Kind::ordered) alternatives.push_back({ordinal_likelihood(response), 0});
  if (variable.is_discrete() && (tally.size() > 2 || alternatives.empty())) {
    const double price = alternatives.empty() ? 0 : prices.per_term;
    alternatives.push_back({multinomial_likelihood(response), price});
  }
  if (!variable.is_discrete()) {
    std::vector<forms::Scale> scales{*basis.scale()};
    if (variable.normalising) {
      scales.push_back(scales[0].is_linear() ? *variable.normalising : forms::Scale(tally));
    }
    for (const forms::Scale& scale : scales) {
      alternatives.push_back(
          {normal_likelihood(response, scale, true, step), price_of_scale(scale, tally.total)});
    }
  }
  if (step > 0) {
    // A count has two parameters where a rating has one for each threshold.
    const double saved = variable.is_discrete() ? static_cast<double>(tally.size()) - 3 : 0;
    alternatives.push_back(
        {count_likelihood(response, step), prices.per_term - saved * prices.per_coefficient});
  }
  return alternatives;
}

}  // namespace exactmarkov::automatic
