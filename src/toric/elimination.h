// Row operations over the rationals, on integer vectors without common factors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

#include "support/budget.h"
#include "support/integers.h"

namespace exactmarkov::toric {

// Entries are as large as the matrix's minors, and two are multiplied before common factors go.
#ifdef __SIZEOF_INT128__
__extension__ using Wide = __int128;
#else
using Wide = std::int64_t;
#endif

// a * b - c * d.
inline Wide cross(std::int64_t a, std::int64_t b, std::int64_t c, std::int64_t d) {
  Wide left = 0;
  Wide right = 0;
  if (__builtin_mul_overflow(a, b, &left) || __builtin_mul_overflow(c, d, &right) ||
      __builtin_sub_overflow(left, right, &left)) {
    throw_overflow();
  }
  return left;
}

// target = (scale * target - factor * source) / the greatest common divisor of that.
inline void combine(IntVector& target, std::int64_t scale, std::int64_t factor,
                    const IntVector& source) {
  const auto entry = [&](std::size_t i) { return cross(scale, target[i], factor, source[i]); };
  Wide divisor = 0;
  for (std::size_t i = 0; i < target.size() && divisor != 1; ++i) {
    for (Wide rest = entry(i); rest != 0;) rest = std::exchange(divisor, rest) % rest;
    if (divisor < 0) divisor = -divisor;
  }
  for (std::size_t i = 0; i < target.size(); ++i) {
    const Wide value = divisor > 1 ? entry(i) / divisor : entry(i);
    if (value > INT64_MAX || value < -INT64_MAX) throw_overflow();
    target[i] = static_cast<std::int64_t>(value);
  }
}

// Makes target[cell] zero by adding a multiple of `pivot` to a positive multiple of `target`.
inline void cancel(IntVector& target, const IntVector& pivot, std::size_t cell, Budget& budget) {
  if (target[cell] == 0) return;
  const std::int64_t divisor = std::gcd(target[cell], pivot[cell]) * (pivot[cell] < 0 ? -1 : 1);
  combine(target, pivot[cell] / divisor, target[cell] / divisor, pivot);
  budget.spend(2 * target.size());
}

inline void remove_common_factor(IntVector& vector) { combine(vector, 1, 0, vector); }

}  // namespace exactmarkov::toric
