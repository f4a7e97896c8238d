// The BGe score of Kuipers, Moffa and Heckerman (2014), with the prior mean at the sample mean.
#include <cmath>
#include <vector>

#include "score/regression.h"
#include "support/gamma.h"

namespace exactmarkov::score {

SharedScore bge_score(const Parameters& parameters) {
  constexpr double kLogPi = 1.1447298858494002;
  const double alpha_mu = parameters.number("alpha_mu");
  const std::size_t variables = parameters.variables;
  const double excess = parameters.number("alpha_w") - static_cast<double>(variables);
  const double t = alpha_mu * (excess - 1) / (alpha_mu + 1);
  const auto formula = [=](double n) {
    std::vector<double> constants;
    for (std::size_t parents = 0; parents < variables; ++parents) {
      const auto p = static_cast<double>(parents);
      const double a = excess + p + 1;
      constants.push_back(-n / 2 * kLogPi + std::log(alpha_mu / (alpha_mu + n)) / 2 +
                          log_rising(a / 2, n / 2) + (a + p) / 2 * std::log(t));
    }
    return [=](const Regression& fit) {
      const double a = excess + static_cast<double>(fit.width) + 1;
      return constants[fit.width] - fit.log_determinant / 2 - (a + n) / 2 * fit.log_residual;
    };
  };
  return std::make_shared<RegressionScore<decltype(formula)>>(formula,
                                                              WishartPrior{t, excess, alpha_mu});
}

}  // namespace exactmarkov::score
