// The likelihood of an ordered variable: proportional odds.
#include <algorithm>
#include <cmath>

#include "forms/finite.h"
#include "forms/sums.h"

namespace exactmarkov::forms {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// The log odds of passing value k are predictor 0 less threshold k. The first threshold is 0, and
// the others are the constants.
class Ordinal final : public Finite {
 public:
  using Finite::Finite;

  Family family() const override { return Family::ordinal; }
  Layout layout() const override { return {1, false, tally->size() - 2}; }
  std::unique_ptr<Evaluator> evaluator() const override;

  std::vector<double> start() const override {
    std::vector<double> predictors;
    double through = 0;
    for (std::size_t k = 0; k + 1 < tally->size(); ++k) {
      through += tally->counts[k];
      const double log_odds = std::log((tally->total - through) / through);
      predictors.push_back(k == 0 ? log_odds : predictors[0] - log_odds);
    }
    return predictors;
  }

  // Drawn thresholds may cross, and then the value between them has almost no probability.
  std::vector<double> probabilities(const double* row) const override {
    constexpr double kLeastGap = 1e-3;
    std::vector<double> each(tally->size());
    double threshold = 0;
    double factor = 1;
    for (std::size_t k = 0; k + 1 < each.size(); ++k) {
      const double gap = k == 0 ? 0 : std::max(row[k] - threshold, kLeastGap);
      threshold += gap;
      each[k] = factor * logistic(threshold - row[0]) * (k == 0 ? 1 : -std::expm1(-gap));
      factor = logistic(row[0] - threshold);
    }
    each.back() = factor;
    return each;
  }
};

// A row's probability is F(upper) F(-lower) (1 - exp(lower - upper)), for the logistic F and its
// thresholds less its predictor.
class OrdinalEvaluator final : public Evaluator {
 public:
  explicit OrdinalEvaluator(const Ordinal& data)
      : data_(data), n_(data.weights.size()), above_(n_), below_(n_) {}

  double evaluate(const Predictors& predictors) override {
    const std::size_t last = data_.tally->size() - 1;
    std::vector<double> odds{1};
    gap_slopes_.assign(last + 1, 0);
    double sum = 0;
    for (std::size_t k = 1; k < last; ++k) {
      const double gap = predictors.constants[k - 1] - (k > 1 ? predictors.constants[k - 2] : 0);
      if (!(gap > 0)) return -HUGE_VAL;
      odds.push_back(std::exp(predictors.constants[k - 1]));
      gap_slopes_[k] = 1 / std::expm1(gap);
      sum += data_.tally->counts[k] * std::log(-std::expm1(-gap));
    }
    LogProduct product;
    for (std::size_t i = 0; i < n_; ++i) {
      const std::size_t k = data_.places[i];
      const double e = std::exp(std::clamp(predictors.regressions[0][i], -300.0, 300.0));
      const double up = k < last ? 1 / (odds[k] + e) : 0;
      const double down = k > 0 ? 1 / (odds[k - 1] + e) : 0;
      above_[i] = e * up;
      below_[i] = k > 0 ? odds[k - 1] * down : 0;
      product.add((k < last ? odds[k] * up : 1) * (k > 0 ? e * down : 1), data_.weights[i]);
    }
    sum += product.log();
    return std::isfinite(sum) ? sum : -HUGE_VAL;
  }

  void score(std::size_t k, double* result) override {
    for (std::size_t i = 0; i < n_; ++i) {
      const std::size_t own = data_.places[i];
      double slope = k == 0 ? below_[i] - above_[i] : 0;
      if (k > 0 && own == k) slope = above_[i] + gap_slopes_[own];
      if (k > 0 && own == k + 1) slope = -below_[i] - gap_slopes_[own];
      result[i] = data_.weights[i] * slope;
    }
  }

  bool information(std::size_t k, std::size_t l, double* result) override {
    if (l > 0 && k > l + 1) return false;
    for (std::size_t i = 0; i < n_; ++i) {
      const std::size_t own = data_.places[i];
      const double upper = above_[i] * (1 - above_[i]);
      const double lower = below_[i] * (1 - below_[i]);
      const double gap = gap_slopes_[own] * (1 + gap_slopes_[own]);
      double entry = k == 0 ? upper + lower : 0;
      if (k > 0 && own == k) entry = l == 0 ? -upper : (l == k ? upper + gap : -gap);
      if (k > 0 && own == k + 1) entry = l == 0 ? -lower : (l == k ? lower + gap : 0);
      result[i] = data_.weights[i] * entry;
    }
    return true;
  }

 private:
  const Ordinal& data_;
  std::size_t n_;
  std::vector<double> above_;  // the probability of a value above the row's own
  std::vector<double> below_;
  std::vector<double> gap_slopes_;
};

std::unique_ptr<Evaluator> Ordinal::evaluator() const {
  return std::make_unique<OrdinalEvaluator>(*this);
}

}  // namespace

SharedLikelihood ordinal_likelihood(const Response& response) {
  return std::make_shared<Ordinal>(response);
}

}  // namespace exactmarkov::forms
