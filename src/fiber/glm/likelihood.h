// The likelihood of a regression's coefficients, given each stratum's total.
//
// It is exact for Poisson counts and for small binomial strata. A large binomial stratum has its
// intercept maximised out instead, which is accurate there and far cheaper.
#pragma once

#include <vector>

#include "fiber/glm/patterns.h"

namespace exactmarkov::glm {

// The coefficients are those of the nuisance columns, and then those of the targets.
struct Likelihood {
  double value = 0;  // its log, up to a constant
  std::vector<double> score;
  std::vector<double> information;  // a square matrix
  // The sum of the logs of the information on each intercept that was maximised out.
  double log_intercept_information = 0;
};

Likelihood likelihood(const Patterns& patterns, const std::vector<double>& coefficients);

}  // namespace exactmarkov::glm
