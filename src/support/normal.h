// The standard normal distribution.
#pragma once

#include <algorithm>
#include <cmath>

namespace exactmarkov {

constexpr double kLogNormalConstant = -0.9189385332046728;

inline double normal_density(double z) { return std::exp(kLogNormalConstant - z * z / 2); }

inline double normal_below(double z) { return std::erfc(-z * 0.7071067811865476) / 2; }

// Accurate in either tail.
inline double normal_between(double low, double high) {
  return low > 0 ? normal_below(-low) - normal_below(-high)
                 : normal_below(high) - normal_below(low);
}

// For p strictly between 0 and 1: Abramowitz and Stegun's 26.2.23, and two of Halley's steps.
inline double normal_quantile(double p) {
  const double tail = std::min(p, 1 - p);
  const double t = std::sqrt(-2 * std::log(tail));
  double z = (2.515517 + t * (0.802853 + t * 0.010328)) /
                 (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
             t;
  for (int step = 0; step < 2; ++step) {
    const double error = (normal_below(z) - tail) / normal_density(z);
    z -= error / (1 + z * error / 2);
  }
  return p < 0.5 ? z : -z;
}

}  // namespace exactmarkov
