#include "adjust/variance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace exactmarkov::adjust {
namespace {

// Newton's method ends when a step would move the fit by less than about 0.001 standard errors.
constexpr double kSettledGain = 1e-6;
constexpr int kMostNewtonSteps = 8;

// A unit whose leverage is within this of 1 is fitted exactly, and has no residual to go by.
constexpr double kLeastResidualShare = 1e-6;

// What is below this share of a variance or of a gradient is rounding error.
constexpr double kNegligibleShare = 1e-4;

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return forms::dot(a.data(), b.data(), a.size());
}

std::vector<double> times(const forms::Symmetric& matrix, const std::vector<double>& x) {
  std::vector<double> product(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    product[i] = forms::dot(&matrix.entries[i * x.size()], x.data(), x.size());
  }
  return product;
}

}  // namespace

Variance::Variance(const Sample& sample, const std::vector<double>& weights, Model& model,
                   const Monitor& monitor)
    : clusters_(sample.variables.clusters.of_row),
      weights_(weights),
      monitor_(monitor),
      is_sandwich_(model.is_of_mean || !clusters_.empty()),
      design_(sample.covariates, model.likelihood->layout(), model.fit.form),
      observations_(std::accumulate(weights.begin(), weights.end(), 0.0)) {
  const std::unique_ptr<forms::Evaluator> evaluator = model.likelihood->evaluator();
  std::vector<double>& coefficients = model.fit.coefficients;
  for (int steps = 0;; ++steps) {
    const std::vector<double> gradient = evaluate(*evaluator, model);
    forms::Symmetric curvature = information_;
    for (std::size_t j = 0; j < curvature.size; ++j) curvature(j, j) += prior_[j];
    const forms::Factor factor(curvature);
    const std::vector<double> step = factor.solve(gradient);
    const double gain = inner(step, gradient) / 2;
    // A long step is one that the fit has tried already, and found to lose.
    if (!(gain > kSettledGain && gain < 1) || steps == kMostNewtonSteps) {
      covariance_ = factor.inverse();
      break;
    }
    for (std::size_t j = 0; j < step.size(); ++j) coefficients[j] += step[j];
  }
  data_factor_.emplace(information_);
  const std::vector<double> pivots = data_factor_->forward(std::vector<double>(prior_.size(), 1));
  const auto aliased = static_cast<double>(std::count(pivots.begin(), pivots.end(), 0.0));
  const forms::Layout& layout = design_.layout();
  residual_df_ = observations_ - (static_cast<double>(pivots.size() - layout.constants) - aliased) /
                                     static_cast<double>(layout.slopes);
  if (is_sandwich_ && clusters_.empty()) {
    leverages_ = quadratic_forms(design_.columns(0), design_.rows());
  }
}

// Sets the scores and the information, and gives the gradient.
std::vector<double> Variance::evaluate(forms::Evaluator& evaluator, const Model& model) {
  const std::vector<double>& coefficients = model.fit.coefficients;
  const std::size_t rows = design_.rows();
  forms::Predictors predictors;
  design_.predict(coefficients, predictors);
  evaluator.evaluate(predictors);
  scores_.assign(design_.layout().size(), std::vector<double>(rows));
  blocks_.clear();
  information_ = forms::Symmetric(coefficients.size());
  std::vector<double> gradient;
  for (std::size_t k = 0; k < scores_.size(); ++k) {
    evaluator.score(k, scores_[k].data());
    const forms::ColumnList& columns = design_.columns(k);
    for (const double* column : columns) {
      gradient.push_back(forms::dot(column, scores_[k].data(), rows));
    }
    for (std::size_t l = 0; l <= k; ++l) {
      monitor_.check();
      Block block{k, l, std::vector<double>(rows)};
      if (!evaluator.information(k, l, block.weights.data())) continue;
      const forms::ColumnList others = design_.columns(l);
      forms::cross_products(columns, k == l ? columns : others, block.weights.data(), rows,
                            &information_(design_.first_slot(k), design_.first_slot(l)),
                            information_.size);
      if (is_sandwich_) blocks_.push_back(std::move(block));
    }
  }
  information_.mirror();
  prior_.assign(gradient.size(), 0);
  for (std::size_t j = 0; j < gradient.size(); ++j) {
    if (design_.slots()[j].term == forms::Slot::kAlways) continue;
    prior_[j] = forms::cauchy_weight(coefficients[j]);
    gradient[j] -= prior_[j] * coefficients[j];
  }
  return gradient;
}

// Whether the gradient is a combination of the rows, so that no prior is needed to fix the value.
bool Variance::is_determined(const std::vector<double>& gradient) const {
  if (data_factor_->has_full_rank()) return true;
  std::vector<double> missed = times(information_, data_factor_->solve(gradient));
  for (std::size_t j = 0; j < missed.size(); ++j) missed[j] -= gradient[j];
  return inner(missed, missed) <= kNegligibleShare * kNegligibleShare * inner(gradient, gradient);
}

// How each predictor moves in each row.
std::vector<std::vector<double>> Variance::along(const std::vector<double>& direction) const {
  std::vector<std::vector<double>> moves(scores_.size(), std::vector<double>(design_.rows()));
  for (std::size_t k = 0; k < moves.size(); ++k) {
    forms::combine(design_.columns(k), &direction[design_.first_slot(k)], design_.rows(),
                   moves[k].data());
  }
  return moves;
}

// u' C u for each row u of the columns, where C is the covariance.
std::vector<double> Variance::quadratic_forms(const forms::ColumnList& columns,
                                              std::size_t rows) const {
  std::vector<double> sums(rows);
  std::vector<double> part(rows);
  forms::ColumnList leading;
  std::vector<double> factors;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    monitor_.check();
    leading.push_back(columns[j]);
    factors.clear();
    for (std::size_t l = 0; l <= j; ++l) factors.push_back((l < j ? 2 : 1) * covariance_(j, l));
    forms::combine(leading, factors.data(), rows, part.data());
    for (std::size_t i = 0; i < rows; ++i) sums[i] += part[i] * columns[j][i];
  }
  return sums;
}

// A row with a count is so many units. The model has one predictor.
std::vector<Variance::Unit> Variance::rows_along(const std::vector<double>& direction,
                                                 const Linearised& statistic) const {
  const std::vector<double> moves = along(direction)[0];
  std::vector<Unit> units;
  units.reserve(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (weights_[i] == 0) continue;
    const double share = 1 / weights_[i];
    const double information = blocks_[0].weights[i] * share;
    units.push_back({moves[i] * scores_[0][i] * share, information * moves[i] * moves[i],
                     information * leverages_[i], statistic.by_row[i] * share, weights_[i]});
  }
  return units;
}

// With direction v, a cluster's information J and the covariance C, the model gives its score the
// variance v'Jv, of which the fit absorbs v'JCJv. Their ratio is the leverage.
std::vector<Variance::Unit> Variance::clusters_along(const std::vector<double>& direction,
                                                     const Linearised& statistic) const {
  const std::vector<std::vector<double>> moves = along(direction);
  const std::size_t rows = design_.rows();
  std::vector<Unit> units(1 + *std::max_element(clusters_.begin(), clusters_.end()));
  std::vector<std::vector<double>> pulls(moves.size(), std::vector<double>(rows));
  for (const auto& [k, l, weights] : blocks_) {
    for (std::size_t i = 0; i < rows; ++i) {
      pulls[k][i] += weights[i] * moves[l][i];
      if (l < k) pulls[l][i] += weights[i] * moves[k][i];
    }
  }
  std::vector<std::vector<double>> totals;
  for (std::size_t k = 0; k < moves.size(); ++k) {
    for (std::size_t i = 0; i < rows; ++i) {
      units[clusters_[i]].score += moves[k][i] * scores_[k][i];
      units[clusters_[i]].information += moves[k][i] * pulls[k][i];
    }
    for (const double* column : design_.columns(k)) {
      std::vector<double>& total = totals.emplace_back(units.size());
      for (std::size_t i = 0; i < rows; ++i) total[clusters_[i]] += column[i] * pulls[k][i];
    }
  }
  for (std::size_t i = 0; i < rows; ++i) units[clusters_[i]].by_row += statistic.by_row[i];
  forms::ColumnList columns;
  for (const std::vector<double>& total : totals) columns.push_back(total.data());
  const std::vector<double> absorbed = quadratic_forms(columns, units.size());
  for (std::size_t c = 0; c < units.size(); ++c) {
    if (units[c].information > 0) units[c].leverage = absorbed[c] / units[c].information;
  }
  return units;
}

// A row that is fitted exactly takes the model's variance. A cluster cannot, since the model knows
// nothing of what its rows share.
void Variance::sandwich(const std::vector<double>& direction, const Linearised& statistic,
                        Estimate& estimate) const {
  double variance = 0;
  for (std::size_t j = 0; j < prior_.size(); ++j) {
    variance += prior_[j] * direction[j] * direction[j];
  }
  double total = 0;
  double squares = 0;
  double unseen = 0;
  for (const Unit& unit : clusters_.empty() ? rows_along(direction, statistic)
                                            : clusters_along(direction, statistic)) {
    const double left = 1 - unit.leverage;
    total += unit.copies * unit.information;
    if (left < kLeastResidualShare) {
      unseen += unit.information;
      variance += unit.by_row * unit.by_row;
      continue;
    }
    const double part = unit.score / std::sqrt(left) + unit.by_row;
    variance += unit.copies * part * part;
    squares += unit.copies * unit.information * unit.information / left;
  }
  if (!clusters_.empty() && unseen > kNegligibleShare * total) return;
  estimate.error = std::sqrt(variance + unseen * observations_ / residual_df_);
  squares += unseen * unseen / residual_df_;
  estimate.df = squares > 0 ? std::clamp(total * total / squares, 1.0, residual_df_) : residual_df_;
}

Estimate Variance::of(const Linearised& statistic) const {
  if (residual_df_ < 1 || !is_determined(statistic.gradient)) return {};
  const std::vector<double> direction = times(covariance_, statistic.gradient);
  double variance = inner(direction, statistic.gradient) * observations_ / residual_df_;
  Estimate estimate{statistic.value, NAN, residual_df_,
                    statistic.value / std::sqrt(variance * residual_df_)};
  if (is_sandwich_) {
    sandwich(direction, statistic, estimate);
  } else {
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      if (weights_[i] > 0) variance += statistic.by_row[i] * statistic.by_row[i] / weights_[i];
    }
    estimate.error = std::sqrt(variance);
  }
  return std::isfinite(estimate.value + estimate.error) ? estimate : Estimate();
}

}  // namespace exactmarkov::adjust
