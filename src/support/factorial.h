// Logs of factorials, safe on any thread.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "support/gamma.h"

namespace exactmarkov {

constexpr int kTabledFactorials = 16384;
extern const std::array<double, kTabledFactorials> kLogFactorial;

// log(n!) - n log(n) + n, accurate to rounding from n = 16.
inline double stirling_rest(double n) {
  constexpr double kTwoPi = 6.283185307179586;
  return 0.5 * std::log(kTwoPi * n) + stirling_remainder(n);
}

// `count` is a whole number from 0, of any type.
template <class Number>
double log_factorial(Number count) {
  if (count < kTabledFactorials) return kLogFactorial[static_cast<std::size_t>(count)];
  constexpr double kLogRootTwoPi = 0.9189385332046728;
  const auto n = static_cast<double>(count);
  return (n + 0.5) * std::log(n) - n + kLogRootTwoPi + 1 / (12 * n);
}

// log(above! / below!), without the cancellation that a difference suffers at large counts.
template <class Number>
double log_factorial_ratio(Number above, Number below) {
  if (above < kTabledFactorials && below < kTabledFactorials) {
    return log_factorial(above) - log_factorial(below);
  }
  const auto a = static_cast<double>(above);
  const auto b = static_cast<double>(below);
  return a > b ? log_rising(b + 1, a - b) : -log_rising(a + 1, b - a);
}

}  // namespace exactmarkov
