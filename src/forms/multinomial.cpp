// The likelihood of a category with no order.
#include <algorithm>
#include <cmath>

#include "forms/finite.h"
#include "forms/sums.h"

namespace exactmarkov::forms {
namespace {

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
    return std::isfinite(product.log()) ? product.log() : -HUGE_VAL;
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

}  // namespace

SharedLikelihood multinomial_likelihood(const Response& response) {
  return std::make_shared<Multinomial>(response);
}

}  // namespace exactmarkov::forms
