// The degenerate Gaussian score of Andrews, Ramsey and Cooper (2019), for any data.
#include <cmath>

#include "score/regression.h"

namespace exactmarkov::score {

SharedScore mixed_score(const Parameters& /*parameters*/) {
  const auto formula = [](double n) {
    return [n, log_n = std::log(n)](const Regression& fit) {
      const auto k = static_cast<double>(fit.own_width);
      const auto d = static_cast<double>(fit.width);
      if (n <= d + k) return kTooFewRows;
      const double log_variance = fit.log_residual + 2 * fit.log_scale - k * log_n;
      return -n / 2 * (log_variance + k * (kLogTwoPi + 1)) -
             log_n / 2 * (k * d + k + k * (k + 1) / 2);
    };
  };
  return std::make_shared<RegressionScore<decltype(formula)>>(formula, std::nullopt);
}

}  // namespace exactmarkov::score
