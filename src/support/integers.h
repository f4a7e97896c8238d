// Integer vectors whose arithmetic throws LimitError where it would overflow.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "support/errors.h"

namespace exactmarkov {

// Entries are never the most negative value, so they can always be negated.
using IntVector = std::vector<std::int64_t>;

// The rows of a matrix, or a set of moves.
using IntVectors = std::vector<IntVector>;

[[noreturn]] inline void throw_overflow() {
  throw LimitError("The computation needs integers that are too large to hold exactly.");
}

// a + b * c.
inline std::int64_t add_product(std::int64_t a, std::int64_t b, std::int64_t c) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(b, c, &product) || __builtin_add_overflow(a, product, &a) ||
      a == INT64_MIN) {
    throw_overflow();
  }
  return a;
}

// target += factor * source.
inline void add_multiple(IntVector& target, std::int64_t factor, const IntVector& source) {
  for (std::size_t i = 0; i < target.size(); ++i) {
    if (source[i] != 0) target[i] = add_product(target[i], factor, source[i]);
  }
}

// The integer nearest to a / b, for b != 0.
inline std::int64_t nearest_quotient(std::int64_t a, std::int64_t b) {
  const std::int64_t rest = std::abs(a % b);
  if (rest <= std::abs(b) - rest) return a / b;
  return a / b + ((a < 0) == (b < 0) ? 1 : -1);
}

inline std::int64_t largest_entry(const IntVector& vector) {
  std::int64_t largest = 0;
  for (const std::int64_t entry : vector) largest = std::max(largest, std::abs(entry));
  return largest;
}

inline IntVector unit_vector(std::size_t size, std::size_t cell) {
  IntVector unit(size);
  unit[cell] = 1;
  return unit;
}

inline IntVector entries(const IntVector& vector, const std::vector<std::size_t>& cells) {
  IntVector result;
  result.reserve(cells.size());
  for (const std::size_t cell : cells) result.push_back(vector[cell]);
  return result;
}

inline void negate(IntVector& vector) {
  for (std::int64_t& entry : vector) entry = -entry;
}

}  // namespace exactmarkov
