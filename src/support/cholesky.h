// Cholesky's factor of a small matrix, a row at a time. Regressions that share their first terms
// then share those rows, and a term that the earlier ones determine can be passed over. Eigen's LLT
// can do neither, so it serves only for large matrices.
#pragma once

#include <cmath>
#include <cstddef>

namespace exactmarkov {

// A factor is lower triangular and packed by rows. It holds the reciprocal of each diagonal entry,
// or 0 for a term that was passed over.
constexpr std::size_t cholesky_start(std::size_t row) { return row * (row + 1) / 2; }

// Fills row `i` up to its diagonal, from the matrix's `entry(j)` in that row, and returns the
// pivot: the part of `diagonal` that the earlier terms leave unexplained.
template <class Entry>
double cholesky_row(double* factor, std::size_t i, double diagonal, Entry entry) {
  double* const row = factor + cholesky_start(i);
  const double* other = factor;
  for (std::size_t j = 0; j < i; other += ++j) {
    double rest = entry(j);
    for (std::size_t k = 0; k < j; ++k) rest -= row[k] * other[k];
    row[j] = rest * other[j];
    diagonal -= row[j] * row[j];
  }
  return diagonal;
}

// Completes row `i`. A pivot of 0 passes over its term.
inline void cholesky_pivot(double* factor, std::size_t i, double pivot) {
  factor[cholesky_start(i) + i] = pivot > 0 ? 1 / std::sqrt(pivot) : 0;
}

}  // namespace exactmarkov
