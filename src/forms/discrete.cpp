// The likelihoods of categories and counts.
#include <algorithm>
#include <cmath>
#include <limits>

#include "forms/likelihood.h"
#include "forms/sums.h"
#include "support/factorial.h"

namespace exactmarkov::forms {
namespace {

constexpr double kImpossible = -std::numeric_limits<double>::infinity();

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// A node that takes only its observed values. In a row, it has the value at `places[row]`.
class Finite : public Likelihood {
 public:
  explicit Finite(const Response& response) : weights(response.weights), tally(response.tally) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      places.push_back(tally->place(response.values[i]));
    }
  }

  double log_density(const double* row, double value) const override {
    return std::log(probabilities(row)[tally->place(value)]);
  }

  double below(const double* row, double value) const override {
    const std::vector<double> each = probabilities(row);
    double sum = 0;
    for (std::size_t k = 0; k < each.size() && tally->values[k] <= value; ++k) sum += each[k];
    return sum;
  }

  double quantile(const double* row, double probability) const override {
    const std::vector<double> each = probabilities(row);
    std::size_t k = 0;
    while (k + 1 < each.size() && (probability -= each[k]) > 0) ++k;
    return tally->values[k];
  }

  double mean(const double* row) const override {
    const std::vector<double> each = probabilities(row);
    double sum = 0;
    for (std::size_t k = 0; k < each.size(); ++k) sum += each[k] * tally->values[k];
    return sum;
  }

  const std::vector<double>& weights;
  std::shared_ptr<const Tally> tally;
  std::vector<std::size_t> places;
};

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
      if (!(gap > 0)) return kImpossible;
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
    return std::isfinite(sum) ? sum : kImpossible;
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

// Each predictor is the log odds of one value against the commonest.
class Multinomial final : public Finite {
 public:
  explicit Multinomial(const Response& response)
      : Finite(response),
        commonest(static_cast<std::size_t>(
            std::max_element(tally->counts.begin(), tally->counts.end()) - tally->counts.begin())) {
  }

  Family family() const override { return Family::multinomial; }
  Layout layout() const override { return {tally->size() - 1, false, 0}; }
  std::unique_ptr<Evaluator> evaluator() const override;

  std::size_t place_of(std::size_t predictor) const {
    return predictor < commonest ? predictor : predictor + 1;
  }

  std::vector<double> start() const override {
    std::vector<double> predictors(tally->size() - 1);
    for (std::size_t k = 0; k < predictors.size(); ++k) {
      predictors[k] = std::log(tally->counts[place_of(k)] / tally->counts[commonest]);
    }
    return predictors;
  }

  std::vector<double> probabilities(const double* row) const override {
    std::vector<double> each(tally->size(), 1);
    double total = 1;
    for (std::size_t k = 0; k + 1 < each.size(); ++k) {
      total += each[place_of(k)] = std::exp(std::clamp(row[k], -300.0, 300.0));
    }
    for (double& p : each) p /= total;
    return each;
  }

  std::size_t commonest;
};

class MultinomialEvaluator final : public Evaluator {
 public:
  explicit MultinomialEvaluator(const Multinomial& data)
      : data_(data), n_(data.weights.size()), m_(data.layout().slopes), shares_(n_ * m_) {}

  double evaluate(const Predictors& predictors) override {
    LogProduct product;
    for (std::size_t i = 0; i < n_; ++i) {
      double total = 1;
      double own = 1;
      for (std::size_t k = 0; k < m_; ++k) {
        const double e = std::exp(std::clamp(predictors.regressions[k][i], -300.0, 300.0));
        total += shares_[k * n_ + i] = e;
        if (data_.places[i] == data_.place_of(k)) own = e;
      }
      const double per_total = 1 / total;
      for (std::size_t k = 0; k < m_; ++k) shares_[k * n_ + i] *= per_total;
      product.add(own * per_total, data_.weights[i]);
    }
    return std::isfinite(product.log()) ? product.log() : kImpossible;
  }

  void score(std::size_t k, double* result) override {
    for (std::size_t i = 0; i < n_; ++i) {
      const auto is_own = static_cast<double>(data_.places[i] == data_.place_of(k));
      result[i] = data_.weights[i] * (is_own - shares_[k * n_ + i]);
    }
  }

  bool information(std::size_t k, std::size_t l, double* result) override {
    const auto is_same = static_cast<double>(k == l);
    for (std::size_t i = 0; i < n_; ++i) {
      result[i] = data_.weights[i] * shares_[k * n_ + i] * (is_same - shares_[l * n_ + i]);
    }
    return true;
  }

 private:
  const Multinomial& data_;
  std::size_t n_;
  std::size_t m_;
  std::vector<double> shares_;
};

std::unique_ptr<Evaluator> Multinomial::evaluator() const {
  return std::make_unique<MultinomialEvaluator>(*this);
}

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
    if (std::abs(log_size) > 15) return kImpossible;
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
    return std::isfinite(sum) ? sum : kImpossible;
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

SharedLikelihood ordinal_likelihood(const Response& response) {
  return std::make_shared<Ordinal>(response);
}

SharedLikelihood multinomial_likelihood(const Response& response) {
  return std::make_shared<Multinomial>(response);
}

SharedLikelihood count_likelihood(const Response& response, double step) {
  return std::make_shared<Count>(response, step);
}

}  // namespace exactmarkov::forms
