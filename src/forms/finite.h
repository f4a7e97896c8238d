// What the likelihoods of ordered and unordered categories share.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "forms/likelihood.h"

namespace exactmarkov::forms {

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

}  // namespace exactmarkov::forms
