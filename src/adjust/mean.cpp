#include "adjust/mean.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "forms/sums.h"

namespace exactmarkov::adjust {
namespace {

// Least squares take their predictor in so many standard deviations, which makes the coefficients
// too small for any prior to shrink them.
constexpr double kPredictorUnit = 1e6;

// A mean deviance below this, of values near 1, is rounding error.
constexpr double kLeastDispersion = 1e-24;

constexpr double kLargestLogMean = 200;

class Mean final : public forms::Likelihood {
 public:
  Mean(const forms::Response& response, bool is_log)
      : weights(response.weights), total(response.tally->total), has_log_link(is_log) {
    const forms::Scale scale(*response.tally);
    centre_ = scale.inverse(0);
    spread_ = scale.inverse(1) - centre_;
    if (has_log_link) log_largest_ = std::log(response.tally->values.back() / centre_);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double value = weights[i] > 0 ? response.values[i] : centre_;
      values.push_back(has_log_link ? value / centre_ : (value - centre_) / spread_);
      if (has_log_link) logs.push_back(value > 0 ? std::log(values.back()) : 0);
    }
  }

  forms::Family family() const override { return forms::Family::normal; }
  forms::Layout layout() const override { return {1, false, 0}; }
  std::vector<double> start() const override { return {0}; }
  std::unique_ptr<forms::Evaluator> evaluator() const override;

  double fitted(double predictor) const {
    return has_log_link ? std::exp(std::min(predictor, kLargestLogMean))
                        : kPredictorUnit * predictor;
  }

  // Past the largest observed value, a log link goes on as a line.
  double mean(const double* row) const override {
    if (!has_log_link) return centre_ + spread_ * fitted(*row);
    const double inside = std::min(*row, log_largest_);
    return centre_ * fitted(inside) * (1 + *row - inside);
  }

  double log_density(const double*, double) const override { return no_distribution(); }
  double below(const double*, double) const override { return no_distribution(); }
  double quantile(const double*, double) const override { return no_distribution(); }

  const std::vector<double>& weights;
  double total;
  bool has_log_link;
  std::vector<double> values;  // standardised, or for the log link over their mean
  std::vector<double> logs;

 private:
  static double no_distribution() { throw std::logic_error("A mean has no distribution."); }

  double centre_;
  double spread_;
  double log_largest_ = 0;
};

class MeanEvaluator final : public forms::Evaluator {
 public:
  explicit MeanEvaluator(const Mean& data) : data_(data), fitted_(data.values.size()) {}

  double evaluate(const forms::Predictors& predictors) override {
    const std::vector<double>& each = predictors.regressions[0];
    double deviance = 0;
    for (std::size_t i = 0; i < each.size(); ++i) {
      fitted_[i] = data_.fitted(each[i]);
      const double residual = data_.values[i] - fitted_[i];
      deviance += data_.weights[i] *
                  (data_.has_log_link ? 2 * (data_.values[i] * (data_.logs[i] - each[i]) - residual)
                                      : residual * residual);
    }
    dispersion_ = std::max(deviance / data_.total, kLeastDispersion);
    return std::isfinite(deviance) ? -data_.total / 2 * std::log(dispersion_) : -HUGE_VAL;
  }

  void score(std::size_t /*k*/, double* result) override {
    const double factor = (data_.has_log_link ? 1 : kPredictorUnit) / dispersion_;
    for (std::size_t i = 0; i < fitted_.size(); ++i) {
      result[i] = factor * data_.weights[i] * (data_.values[i] - fitted_[i]);
    }
  }

  bool information(std::size_t /*k*/, std::size_t /*l*/, double* result) override {
    const double precision = 1 / dispersion_;
    for (std::size_t i = 0; i < fitted_.size(); ++i) {
      result[i] = precision * data_.weights[i] *
                  (data_.has_log_link ? fitted_[i] : kPredictorUnit * kPredictorUnit);
    }
    return true;
  }

 private:
  const Mean& data_;
  std::vector<double> fitted_;
  double dispersion_ = 1;
};

std::unique_ptr<forms::Evaluator> Mean::evaluator() const {
  return std::make_unique<MeanEvaluator>(*this);
}

}  // namespace

forms::SharedLikelihood mean_likelihood(const forms::Response& response, bool has_log_link) {
  return std::make_shared<Mean>(response, has_log_link);
}

}  // namespace exactmarkov::adjust
