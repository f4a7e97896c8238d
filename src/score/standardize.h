#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace exactmarkov::score {

// Writes what R's scale() would give if value i came counts[i] times, and returns the log of the
// standard deviation. The values must be finite and not all equal.
inline double standardize(const double* values, const int* counts, std::size_t size,
                          double* result) {
  double largest = 0;
  for (std::size_t i = 0; i < size; ++i) largest = std::max(largest, std::abs(values[i]));
  // Dividing by a power of two is exact, and keeps the squares in range.
  const double unit = std::ldexp(1.0, std::ilogb(largest));
  double n = 0;
  double sum = 0;
  for (std::size_t i = 0; i < size; ++i) {
    result[i] = values[i] / unit - values[0] / unit;
    n += counts[i];
    sum += counts[i] * result[i];
  }
  const double mean = sum / n;
  double squares = 0;
  for (std::size_t i = 0; i < size; ++i) {
    result[i] -= mean;
    squares += counts[i] * result[i] * result[i];
  }
  const double deviation = std::sqrt(squares / (n - 1));
  for (std::size_t i = 0; i < size; ++i) result[i] /= deviation;
  return std::log(deviation) + std::log(unit);
}

}  // namespace exactmarkov::score
