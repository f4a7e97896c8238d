#include "adjust/settings.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exactmarkov::adjust {
namespace {

// Half the step over which a slope is taken, in standard deviations of the exposure.
constexpr double kSlopeStep = 0.01;

// The step in a predictor for a numerical derivative.
constexpr double kPredictorStep = 1e-6;

// A level is hardly seen where its chance is below this share of its chance in all the rows, and a
// value where its residual would lie in a tail of this size.
constexpr double kRareLevel = 0.05;
constexpr double kRareTail = 0.002;

// No step is finer than the data are.
double slope_step(const forms::Tally& tally) {
  double least = HUGE_VAL;
  for (std::size_t i = 1; i < tally.size(); ++i) {
    least = std::min(least, tally.values[i] - tally.values[i - 1]);
  }
  const forms::Scale scale(tally);
  return std::max(least, kSlopeStep * (scale.inverse(1) - scale.inverse(0)));
}

}  // namespace

Settings::Settings(const automatic::Variable& exposure, const std::vector<double>& at)
    : rows(exposure.values.size()) {
  const forms::Tally& tally = *exposure.tally;
  for (std::size_t level = 1; level <= exposure.factor_levels; ++level) {
    values.push_back(static_cast<double>(level));
  }
  if (values.empty()) values = at;
  if (!values.empty()) return;
  if (tally.size() <= 2) {
    values = {tally.values.front(), tally.values.back()};
    distance = values[1] - values[0];
    return;
  }
  const double step = slope_step(tally);
  steps.resize(2);
  distance = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    double low = std::max(exposure.values[i] - step, tally.values.front());
    double high = std::min(exposure.values[i] + step, tally.values.back());
    if (exposure.is_discrete()) {
      const std::size_t place = tally.place(exposure.values[i]);
      low = tally.values[std::max<std::size_t>(place, 1) - 1];
      high = tally.values[std::min(place + 1, tally.size() - 1)];
    }
    steps[0].push_back(low);
    steps[1].push_back(high);
    distance += (*exposure.weights)[i] * (high - low) / exposure.observations();
  }
  for (std::size_t i = 0; i < rows; ++i) {
    const double excess = steps[1][i] - steps[0][i] - distance;
    distance_by_row.push_back((*exposure.weights)[i] * excess / exposure.observations());
  }
}

std::vector<double> Settings::in_rows(std::size_t setting) const {
  return is_slope() ? steps[setting] : std::vector<double>(rows, values[setting]);
}

std::size_t count_outcomes(const automatic::Variable& outcome) {
  return outcome.factor_levels > 2 ? outcome.factor_levels : 1;
}

Standardiser::Standardiser(const Sample& sample, const automatic::Variable& outcome,
                           const Model& model, const forms::Design& design, double horizon,
                           const Monitor& monitor)
    : sample_(sample),
      outcome_(outcome),
      model_(model),
      design_(design),
      horizon_(horizon),
      monitor_(monitor) {}

void Standardiser::respond(const double* row, std::vector<double>& outcomes) const {
  if (outcome_.kind == automatic::Kind::survival) {
    outcomes[0] = 1 - model_.likelihood->below(row, horizon_);
    return;
  }
  if (outcome_.factor_levels == 0) {
    outcomes[0] = model_.likelihood->mean(row);
    return;
  }
  const std::vector<double> chances = model_.likelihood->probabilities(row);
  for (std::size_t k = 0; k < chances.size(); ++k) {
    const auto level = static_cast<std::size_t>(outcome_.own_tally->values[k]);
    outcomes[outcomes.size() == 1 ? 0 : level - 1] = chances[k];
  }
}

// `columns` take the place of the design's, in each regression.
std::vector<Linearised> Standardiser::average(const forms::ColumnList& columns) const {
  const forms::Layout& layout = design_.layout();
  const std::vector<double>& weights = *outcome_.weights;
  const std::size_t rows = weights.size();
  const std::size_t count = count_outcomes(outcome_);
  forms::Predictors predictors{{}, {}};
  for (std::size_t k = 0; k < layout.size(); ++k) {
    const double* const coefficients = &model_.fit.coefficients[design_.first_slot(k)];
    if (k >= layout.slopes) predictors.constants.push_back(*coefficients);
    if (k >= layout.slopes) continue;
    forms::combine(columns, coefficients, rows, predictors.regressions.emplace_back(rows).data());
  }
  std::vector<Linearised> means(count, {0, {}, std::vector<double>(rows)});
  std::vector<std::vector<double>> slopes(count, std::vector<double>(rows));
  std::vector<double> outcomes(count);
  std::vector<double> responses(rows * count);
  for_each_row(predictors, weights, [&](std::size_t i, std::vector<double>& row) {
    respond(row.data(), outcomes);
    for (std::size_t j = 0; j < count; ++j) responses[j * rows + i] = outcomes[j];
  });
  const double per_row = 1 / outcome_.observations();
  for (std::size_t k = 0; k < layout.size(); ++k) {
    monitor_.check();
    for_each_row(predictors, weights, [&](std::size_t i, std::vector<double>& row) {
      const double before = std::exchange(row[k], row[k] + kPredictorStep);
      respond(row.data(), outcomes);
      row[k] = before;
      const double factor = weights[i] * (per_row / kPredictorStep);
      for (std::size_t j = 0; j < count; ++j) {
        slopes[j][i] = factor * (outcomes[j] - responses[j * rows + i]);
      }
    });
    for (std::size_t j = 0; j < count; ++j) {
      for (const double* column : k < layout.slopes ? columns : design_.columns(k)) {
        means[j].gradient.push_back(forms::dot(column, slopes[j].data(), rows));
      }
    }
  }
  for (std::size_t j = 0; j < count; ++j) {
    means[j].value = per_row * forms::dot(weights.data(), &responses[j * rows], rows);
    for (std::size_t i = 0; i < rows; ++i) {
      means[j].by_row[i] = per_row * weights[i] * (responses[j * rows + i] - means[j].value);
    }
  }
  return means;
}

// Only the columns that have the exposure are made again.
std::vector<Linearised> Standardiser::means(Node exposure,
                                            const std::vector<double>& values) const {
  const forms::Form& form = model_.fit.form;
  forms::Form moved;
  forms::Form read;
  std::vector<const double*> nodes(sample_.variables.size());
  for (const forms::Term& term : form) {
    if (!term.has(exposure)) continue;
    moved.push_back(term);
    const Node other = term.first == exposure ? term.second : term.first;
    read.push_back(other == exposure ? term : sample_.covariates.line(other));
    nodes[other] = other == exposure ? values.data() : sample_.variables[other].values.data();
  }
  const forms::Covariates covariates = covariates_of(read, sample_.bases, nodes, values.size());
  const forms::Design changed(covariates, design_.layout(), moved);
  forms::ColumnList columns = design_.columns(0);
  for (std::size_t j = 1, next = 1; j < columns.size(); ++j) {
    if (form[design_.slots()[j].term].has(exposure)) columns[j] = changed.columns(0)[next++];
  }
  return average(columns);
}

std::vector<double> unsupported_shares(const Sample& sample, const automatic::Variable& exposure,
                                       const Model& model, const std::vector<double>& values) {
  const std::vector<double>& weights = *exposure.weights;
  const forms::Tally& tally = *exposure.own_tally;
  const forms::Predictors predictors = predictors_of(sample, model);
  std::vector<double> shares(values.size());
  if (!model.is_of_mean) {
    for_each_row(predictors, weights, [&](std::size_t i, std::vector<double>& row) {
      const std::vector<double> chances = model.likelihood->probabilities(row.data());
      for (std::size_t s = 0; s < values.size(); ++s) {
        const std::size_t k = tally.place(values[s]);
        const bool is_rare =
            tally.values[k] != values[s] || chances[k] < kRareLevel * tally.counts[k] / tally.total;
        if (is_rare) shares[s] += weights[i] / tally.total;
      }
    });
    return shares;
  }
  std::vector<double> residuals(weights.size());
  for_each_row(predictors, weights, [&](std::size_t i, std::vector<double>& row) {
    residuals[i] = exposure.values[i] - model.likelihood->mean(row.data());
  });
  // A value that many rows have, such as a dose of 0, may be the very end of the residuals' range.
  const forms::Tally spread(residuals.data(), weights);
  const std::vector<double> ends = spread.quantiles({kRareTail, 0.25, 0.75, 1 - kRareTail});
  const double margin = (ends[2] - ends[1]) / 2;
  for (std::size_t s = 0; s < values.size(); ++s) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double residual = residuals[i] + values[s] - exposure.values[i];
      if (residual < ends[0] - margin || residual > ends[3] + margin) {
        shares[s] += weights[i] / tally.total;
      }
    }
  }
  return shares;
}

}  // namespace exactmarkov::adjust
