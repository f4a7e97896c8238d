#include "model/conditional.h"

#include <cmath>

namespace exactmarkov::model {

void Conditional::cdf(const Frame& frame, const double* values, double* result) const {
  // The search covers the log odds from -36 to 36, where a probability is still below 1, and ends
  // within about 1e-9 of them.
  constexpr double kLargestLogOdds = 36;
  constexpr int kHalvings = 36;
  std::vector<double> log_odds(frame.rows);
  std::vector<double> quantiles(frame.rows);
  for (int halving = 1; halving <= kHalvings; ++halving) {
    for (std::size_t i = 0; i < frame.rows; ++i) result[i] = 1 / (1 + std::exp(-log_odds[i]));
    quantile(frame, result, quantiles.data());
    const double step = std::ldexp(kLargestLogOdds, -halving);
    for (std::size_t i = 0; i < frame.rows; ++i) {
      log_odds[i] += quantiles[i] <= values[i] ? step : -step;
    }
  }
}

}  // namespace exactmarkov::model
