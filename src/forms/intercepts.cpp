#include "forms/intercepts.h"

#include <algorithm>
#include <cmath>

namespace exactmarkov::forms {
namespace {

// Newton's method for the intercepts ends when a step would gain less than this.
constexpr double kLeastInterceptGain = 1e-3;
constexpr int kMostInterceptSteps = 20;

// The variance is sought between these, on the scale of a predictor.
constexpr double kLeastInterceptVariance = 1e-14;
constexpr double kMostInterceptVariance = 25;

}  // namespace

std::vector<double> Clusters::sums(const double* weights, const double* column) const {
  std::vector<double> totals(count);
  for (std::size_t i = 0; i < of_row.size(); ++i) totals[of_row[i]] += weights[i] * column[i];
  return totals;
}

RandomIntercepts::RandomIntercepts(const Likelihood& likelihood, const Clusters& clusters)
    : clusters_(clusters),
      layout_(likelihood.layout()),
      given_(likelihood.evaluator()),
      intercepts_(layout_.slopes * clusters.count),
      doubts_(intercepts_.size()),
      ones_(clusters.of_row.size(), 1),
      weights_(ones_.size()) {}

double RandomIntercepts::evaluate_given(const Predictors& predictors) {
  shifted_ = predictors;
  for (std::size_t k = 0; k < layout_.slopes; ++k) {
    const double* const own = &intercepts_[k * clusters_.count];
    for (std::size_t i = 0; i < ones_.size(); ++i) {
      shifted_.regressions[k][i] += own[clusters_.of_row[i]];
    }
  }
  return given_->evaluate(shifted_);
}

void RandomIntercepts::gather() {
  scores_.clear();
  precisions_.clear();
  const auto append = [&](std::vector<double>& list) {
    const std::vector<double> totals = clusters_.sums(weights_.data(), ones_.data());
    list.insert(list.end(), totals.begin(), totals.end());
  };
  for (std::size_t k = 0; k < layout_.slopes; ++k) {
    given_->score(k, weights_.data());
    append(scores_);
    given_->information(k, k, weights_.data());
    append(precisions_);
  }
}

// To second order a cluster estimates its intercept as y, with precision w, and y has the variance
// v + 1 / w. This is Fisher's scoring for v.
void RandomIntercepts::choose_variance() {
  for (int step = 0; step < 30; ++step) {
    double slope = 0;
    double information = 0;
    for (std::size_t g = 0; g < intercepts_.size(); ++g) {
      const double shrink = 1 / (1 + variance_ * precisions_[g]);
      const double weighted = (precisions_[g] * intercepts_[g] + scores_[g]) * shrink;
      slope += weighted * weighted - precisions_[g] * shrink;
      information += std::pow(precisions_[g] * shrink, 2);
    }
    if (!(information > 0)) return;
    const double before = variance_;
    variance_ =
        std::clamp(before + slope / information, kLeastInterceptVariance, kMostInterceptVariance);
    if (std::pow(variance_ - before, 2) * information < 1e-5) return;
  }
}

double RandomIntercepts::penalty() const {
  double squares = 0;
  for (const double intercept : intercepts_) squares += intercept * intercept;
  return squares / std::max(variance_, kLeastInterceptVariance) / 2;
}

double RandomIntercepts::evaluate(const Predictors& predictors) {
  double value = evaluate_given(predictors);
  for (int step = 0; std::isfinite(value); ++step) {
    gather();
    choose_variance();
    const std::vector<double> before = intercepts_;
    const double earlier = value - penalty();
    std::vector<double> moves(before.size());
    double gain = 0;
    for (std::size_t g = 0; g < before.size(); ++g) {
      doubts_[g] = variance_ / (1 + variance_ * precisions_[g]);
      moves[g] = doubts_[g] * (precisions_[g] * before[g] + scores_[g]) - before[g];
      gain += moves[g] * moves[g] / doubts_[g] / 2;
    }
    if (!(gain > kLeastInterceptGain) || step == kMostInterceptSteps) break;
    for (int halvings = 0; halvings < 8; ++halvings) {
      for (std::size_t g = 0; g < before.size(); ++g) {
        intercepts_[g] = before[g] + std::ldexp(moves[g], -halvings);
      }
      value = evaluate_given(predictors);
      if (value - penalty() > earlier) break;
    }
  }
  if (!std::isfinite(value)) {
    std::fill(intercepts_.begin(), intercepts_.end(), 0);
    return value;
  }
  for (const double precision : precisions_) value -= std::log1p(variance_ * precision) / 2;
  return value - penalty();
}

// The determinant depends on the predictor through each row's information, whose slope is found by
// a difference, and through the intercepts, which move against the predictor.
void RandomIntercepts::add_slope_of_determinant(double* result) {
  constexpr double kStep = 1e-4;
  std::vector<double> slopes(ones_.size());
  Predictors moved = shifted_;
  for (double& predictor : moved.regressions[0]) predictor += kStep;
  given_->evaluate(moved);
  given_->information(0, 0, slopes.data());
  given_->evaluate(shifted_);
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    slopes[i] = -doubts_[clusters_.of_row[i]] * (slopes[i] - weights_[i]) / kStep / 2;
  }
  const std::vector<double> totals = clusters_.sums(slopes.data(), ones_.data());
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const std::uint32_t g = clusters_.of_row[i];
    result[i] += slopes[i] - weights_[i] * doubts_[g] * totals[g];
  }
}

void RandomIntercepts::score(std::size_t k, double* result) {
  given_->score(k, result);
  if (k == 0 && layout_.slopes == 1 && !layout_.has_spread) add_slope_of_determinant(result);
  if (!layout_.has_spread || k != kSpread) return;
  for (std::size_t i = 0; i < ones_.size(); ++i) {
    result[i] += weights_[i] * doubts_[clusters_.of_row[i]];
  }
}

bool RandomIntercepts::information(std::size_t k, std::size_t l, double* result) {
  if (k == l || k >= layout_.slopes) return given_->information(k, l, result);
  std::fill_n(result, ones_.size(), 0.0);
  return false;
}

}  // namespace exactmarkov::forms
