// The likelihood of a count: negative binomial.
#include <algorithm>
#include <cmath>

#include "forms/likelihood.h"
#include "support/factorial.h"

namespace exactmarkov::forms {
namespace {

// The predictors are the logs of the mean and of the size.
class Count final : public Likelihood {
 public:
  Count(const Response& response, double step)
      : weights(response.weights), tally(response.tally), step_(step) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      places.push_back(tally->place(response.values[i]));
    }
    for (const double value : tally->values) counts.push_back(count_of(value));
  }

  Family family() const override { return Family::count; }
  Layout layout() const override { return {1, false, 1}; }
  std::unique_ptr<Evaluator> evaluator() const override;

  std::vector<double> start() const override {
    double sum = 0;
    for (std::size_t k = 0; k < counts.size(); ++k) sum += counts[k] * tally->counts[k];
    return {std::log(sum / tally->total), 1};
  }

  double log_density(const double* row, double value) const override {
    const double y = std::max(count_of(value), 0.0);
    const double size = size_in(row);
    const double ratio = mean_in(row) / size;
    return log_rising(size, y) - log_factorial(y) + y * std::log(ratio) -
           (y + size) * std::log1p(ratio);
  }

  double below(const double* row, double value) const override {
    const double last = std::floor((value - tally->values[0]) / step_ + 1e-6);
    return last < 0 ? 0 : add_up(row, last, 1).second;
  }

  double quantile(const double* row, double probability) const override {
    return tally->values[0] + step_ * add_up(row, 100 * counts.back(), probability).first;
  }

  double mean(const double* row) const override { return tally->values[0] + step_ * mean_in(row); }

  const std::vector<double>& weights;
  std::shared_ptr<const Tally> tally;
  std::vector<std::size_t> places;
  std::vector<double> counts;  // for each value

 private:
  double count_of(double value) const { return std::round((value - tally->values[0]) / step_); }
  static double size_in(const double* row) { return std::exp(std::clamp(row[1], -10.0, 15.0)); }

  // Far outside the data, the mean is held to ten times the largest count.
  double mean_in(const double* row) const {
    return std::min(std::exp(std::max(row[0], -300.0)), 10 * counts.back());
  }

  // The first count that is `last` or has at least this probability below it, and that probability.
  std::pair<double, double> add_up(const double* row, double last, double probability) const {
    const double size = size_in(row);
    const double ratio = mean_in(row) / size;
    double log_term = -size * std::log1p(ratio);
    double y = 0;
    double sum = std::exp(log_term);
    while (y < last && sum < std::min(probability, 1 - 1e-12)) {
      log_term += std::log((y + size) / (y + 1) * ratio / (1 + ratio));
      sum += std::exp(log_term);
      ++y;
    }
    return {y, sum};
  }

  double step_;
};

class CountEvaluator final : public Evaluator {
 public:
  explicit CountEvaluator(const Count& data)
      : data_(data),
        n_(data.weights.size()),
        shares_(n_),
        logs_(n_),
        digammas_(data.counts.size()) {}

  double evaluate(const Predictors& predictors) override {
    constexpr double kStep = 1e-4;
    const double log_size = predictors.constants[0];
    if (std::abs(log_size) > 15) return -HUGE_VAL;
    size_ = std::exp(log_size);
    double sum = 0;
    for (std::size_t k = 0; k < digammas_.size(); ++k) {
      const double y = data_.counts[k];
      sum += data_.tally->counts[k] * (log_rising(size_, y) - log_factorial(y));
      digammas_[k] =
          (log_rising(size_ * (1 + kStep), y) - log_rising(size_ * (1 - kStep), y)) / (2 * kStep);
    }
    for (std::size_t i = 0; i < n_; ++i) {
      const double log_ratio = std::clamp(predictors.regressions[0][i] - log_size, -300.0, 300.0);
      const double ratio = std::exp(log_ratio);
      shares_[i] = ratio / (1 + ratio);
      logs_[i] = std::log1p(ratio);
      sum += data_.weights[i] * (count(i) * log_ratio - (count(i) + size_) * logs_[i]);
    }
    return std::isfinite(sum) ? sum : -HUGE_VAL;
  }

  void score(std::size_t k, double* result) override {
    for (std::size_t i = 0; i < n_; ++i) result[i] = data_.weights[i] * slope(k, i);
  }

  bool information(std::size_t k, std::size_t l, double* result) override {
    for (std::size_t i = 0; i < n_ && k == l; ++i) {
      result[i] = data_.weights[i] * (k == 0 ? size_ * shares_[i] : slope(1, i) * slope(1, i));
    }
    return k == l;
  }

 private:
  double count(std::size_t i) const { return data_.counts[data_.places[i]]; }

  double slope(std::size_t k, std::size_t i) const {
    const double by_mean = count(i) - (count(i) + size_) * shares_[i];
    return k == 0 ? by_mean : digammas_[data_.places[i]] - by_mean - size_ * logs_[i];
  }

  const Count& data_;
  std::size_t n_;
  double size_ = 1;
  std::vector<double> shares_;  // mean / (mean + size)
  std::vector<double> logs_;
  std::vector<double> digammas_;  // the derivative of log_rising(size, count) by the log size
};

std::unique_ptr<Evaluator> Count::evaluator() const {
  return std::make_unique<CountEvaluator>(*this);
}

}  // namespace

SharedLikelihood count_likelihood(const Response& response, double step) {
  return std::make_shared<Count>(response, step);
}

}  // namespace exactmarkov::forms
