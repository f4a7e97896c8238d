// The likelihood of a right-censored time: proportional hazards, constant between a few knots.
#include <algorithm>
#include <cmath>

#include "forms/likelihood.h"

namespace exactmarkov::forms {
namespace {

// The baseline hazard has a piece for about this many events, and at most this many pieces.
constexpr double kEventsPerPiece = 20;
constexpr double kMostPieces = 10;

// Predictor 0 is the log hazard in the first piece, and constant j is what piece j + 1 adds to it.
class Hazards final : public Likelihood {
 public:
  Hazards(const Response& response, const double* happened)
      : weights(response.weights), times(response.values), events(happened) {
    std::vector<double> event_weights(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) event_weights[i] = weights[i] * events[i];
    const Tally tally(times, event_weights);
    const auto pieces =
        static_cast<std::size_t>(std::clamp(tally.total / kEventsPerPiece, 1.0, kMostPieces));
    for (std::size_t j = 1; j < pieces; ++j) {
      const double knot =
          tally.quantiles({static_cast<double>(j) / static_cast<double>(pieces)})[0];
      if (knot > starts.back() && knot < tally.values.back()) starts.push_back(knot);
    }
    for (std::size_t i = 0; i < weights.size(); ++i) piece_of.push_back(piece(times[i]));
  }

  Family family() const override { return Family::hazards; }
  Layout layout() const override { return {1, false, starts.size() - 1}; }
  std::unique_ptr<Evaluator> evaluator() const override;

  std::vector<double> start() const override {
    std::vector<double> happened(starts.size(), 1e-3);
    std::vector<double> exposed(starts.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
      happened[piece_of[i]] += weights[i] * events[i];
      for (std::size_t j = 0; j <= piece_of[i]; ++j)
        exposed[j] += weights[i] * time_in(j, times[i]);
    }
    std::vector<double> predictors;
    for (std::size_t j = 0; j < starts.size(); ++j) {
      predictors.push_back(std::log(happened[j] / exposed[j]) - (j > 0 ? predictors[0] : 0));
    }
    return predictors;
  }

  // Of an event at that time.
  double log_density(const double* row, double value) const override {
    return std::log(hazard(row, piece(value))) - cumulative(row, value);
  }

  double below(const double* row, double value) const override {
    return -std::expm1(-cumulative(row, value));
  }

  double quantile(const double* row, double probability) const override {
    double left = -std::log1p(-probability);
    std::size_t j = 0;
    for (; left > hazard(row, j) * time_in(j, HUGE_VAL); ++j) {
      left -= hazard(row, j) * time_in(j, HUGE_VAL);
    }
    return starts[j] + left / hazard(row, j);
  }

  double mean(const double* row) const override {
    double sum = 0;
    for (std::size_t j = 0; j < starts.size(); ++j) {
      const double rate = hazard(row, j);
      sum -=
          std::exp(-cumulative(row, starts[j])) * std::expm1(-rate * time_in(j, HUGE_VAL)) / rate;
    }
    return sum;
  }

  // How much of the time up to `end` lies in piece j.
  double time_in(std::size_t j, double end) const {
    return std::max((j + 1 < starts.size() ? std::min(end, starts[j + 1]) : end) - starts[j], 0.0);
  }

  const std::vector<double>& weights;
  const double* times;
  const double* events;
  std::vector<double> starts{0};
  std::vector<std::size_t> piece_of;

 private:
  // A time at a knot lies in the piece that ends there.
  std::size_t piece(double time) const {
    const auto next = std::lower_bound(starts.begin() + 1, starts.end(), time);
    return static_cast<std::size_t>(next - starts.begin()) - 1;
  }

  static double hazard(const double* row, std::size_t j) {
    return std::exp(std::clamp(row[0] + (j > 0 ? row[j] : 0), -300.0, 300.0));
  }

  double cumulative(const double* row, double time) const {
    double sum = 0;
    for (std::size_t j = 0; j < starts.size(); ++j) sum += hazard(row, j) * time_in(j, time);
    return sum;
  }
};

class HazardsEvaluator final : public Evaluator {
 public:
  explicit HazardsEvaluator(const Hazards& data)
      : data_(data), n_(data.weights.size()), risks_(n_), expected_(n_) {}

  double evaluate(const Predictors& predictors) override {
    std::vector<double> logs{0};
    logs.insert(logs.end(), predictors.constants.begin(), predictors.constants.end());
    std::vector<double> before{0};
    baseline_.clear();
    for (std::size_t j = 0; j < logs.size(); ++j) {
      baseline_.push_back(std::exp(logs[j]));
      before.push_back(before[j] + baseline_[j] * data_.time_in(j, HUGE_VAL));
    }
    double sum = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      const std::size_t j = data_.piece_of[i];
      const double log_risk = std::clamp(predictors.regressions[0][i], -300.0, 300.0);
      risks_[i] = std::exp(log_risk);
      expected_[i] = risks_[i] * (before[j] + baseline_[j] * data_.time_in(j, data_.times[i]));
      sum += data_.weights[i] * (data_.events[i] * (log_risk + logs[j]) - expected_[i]);
    }
    return std::isfinite(sum) ? sum : -HUGE_VAL;
  }

  void score(std::size_t k, double* result) override {
    for (std::size_t i = 0; i < n_; ++i) {
      const double happened = k == 0 || data_.piece_of[i] == k ? data_.events[i] : 0;
      result[i] = data_.weights[i] * (happened - expected(k, i));
    }
  }

  bool information(std::size_t k, std::size_t l, double* result) override {
    if (l > 0 && l < k) return false;
    for (std::size_t i = 0; i < n_; ++i) result[i] = data_.weights[i] * expected(k, i);
    return true;
  }

 private:
  // The events that a row expects in all, or in piece k.
  double expected(std::size_t k, std::size_t i) const {
    return k == 0 ? expected_[i] : risks_[i] * baseline_[k] * data_.time_in(k, data_.times[i]);
  }

  const Hazards& data_;
  std::size_t n_;
  std::vector<double> baseline_;
  std::vector<double> risks_;
  std::vector<double> expected_;
};

std::unique_ptr<Evaluator> Hazards::evaluator() const {
  return std::make_unique<HazardsEvaluator>(*this);
}

}  // namespace

SharedLikelihood hazards_likelihood(const Response& response, const double* events) {
  return std::make_shared<Hazards>(response, events);
}

}  // namespace exactmarkov::forms
