// The log of a factorial, safe on any thread.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "support/gamma.h"

namespace exactmarkov::fiber::graph {

// `count` is a whole number from 0.
inline double log_factorial(double count) {
  constexpr std::size_t kListed = 4096;
  static const auto listed = [] {
    std::array<double, kListed> values{};
    for (std::size_t i = 2; i < kListed; ++i) values[i] = log_rising(1, static_cast<double>(i));
    return values;
  }();
  if (count < kListed) return listed[static_cast<std::size_t>(count)];
  constexpr double kLogRootTwoPi = 0.9189385332046728;
  return (count + 0.5) * std::log(count) - count + kLogRootTwoPi + stirling_remainder(count);
}

}  // namespace exactmarkov::fiber::graph
