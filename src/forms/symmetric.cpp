#include "forms/symmetric.h"

#include <algorithm>
#include <cmath>

#include "support/cholesky.h"

namespace exactmarkov::forms {
namespace {

// A pivot below this share of its diagonal entry is rounding error.
constexpr double kLeastPivot = 1e-11;

}  // namespace

void Symmetric::mirror() {
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) (*this)(j, i) = (*this)(i, j);
  }
}

Symmetric Symmetric::only(const std::vector<std::size_t>& kept) const {
  Symmetric part(kept.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    for (std::size_t j = 0; j < kept.size(); ++j) part(i, j) = (*this)(kept[i], kept[j]);
  }
  return part;
}

Factor::Factor(const Symmetric& matrix) : size_(matrix.size), factor_(cholesky_start(size_)) {
  for (std::size_t i = 0; i < size_; ++i) {
    const auto entry = [&](std::size_t j) { return matrix(i, j); };
    const double pivot = cholesky_row(factor_.data(), i, matrix(i, i), entry);
    const bool is_kept = pivot > kLeastPivot * std::abs(matrix(i, i));
    cholesky_pivot(factor_.data(), i, is_kept ? pivot : 0);
    has_full_rank_ = has_full_rank_ && is_kept;
    if (is_kept) log_determinant_ += std::log(pivot);
  }
}

std::vector<double> Factor::forward(std::vector<double> b) const {
  for (std::size_t i = 0; i < size_; ++i) {
    const double* const row = &factor_[cholesky_start(i)];
    for (std::size_t j = 0; j < i; ++j) b[i] -= row[j] * b[j];
    b[i] *= row[i];
  }
  return b;
}

std::vector<double> Factor::backward(std::vector<double> b) const {
  for (std::size_t i = size_; i-- > 0;) {
    const double* const row = &factor_[cholesky_start(i)];
    b[i] *= row[i];
    for (std::size_t j = 0; j < i; ++j) b[j] -= row[j] * b[i];
  }
  return b;
}

Symmetric Factor::inverse() const {
  Symmetric result(size_);
  for (std::size_t i = 0; i < size_; ++i) {
    std::vector<double> unit(size_);
    unit[i] = 1;
    const std::vector<double> column = solve(unit);
    std::copy(column.begin(), column.end(), &result(i, 0));
  }
  return result;
}

}  // namespace exactmarkov::forms
