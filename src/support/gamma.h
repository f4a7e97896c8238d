// Ratios of gamma functions. std::lgamma writes to a global, which threads cannot share, and a
// difference of two of its values loses digits when `start` is large.
#pragma once

#include <cmath>

namespace exactmarkov {

// lgamma(x) less its leading terms, by Stirling's series: within 1e-16 from x = 16 on.
inline double stirling_remainder(double x) {
  const double s = 1 / (x * x);
  return (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188)))) / x;
}

// lgamma(start + steps) - lgamma(start), for start > 0 and steps >= 0.
inline double log_rising(double start, double steps) {
  double shifted = 1;
  while (start < 16) {
    shifted *= start / (start + steps);
    start += 1;
  }
  return std::log(shifted) + (start - 0.5) * std::log1p(steps / start) +
         steps * (std::log(start + steps) - 1) + stirling_remainder(start + steps) -
         stirling_remainder(start);
}

}  // namespace exactmarkov
