// The sums over rows that take most of a fit's time, in the widest vectors at hand.
#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace exactmarkov::forms {

// Borrowed columns of equal length.
using ColumnList = std::vector<const double*>;

// result[i * stride + j] = the sum of weights * a[i] * b[j]. If `a` and `b` are one object, only
// the entries with j <= i are sure to be written.
void cross_products(const ColumnList& a, const ColumnList& b, const double* weights,
                    std::size_t rows, double* result, std::size_t stride);

double dot(const double* a, const double* b, std::size_t rows);

// result = the sum of coefficients[j] * columns[j].
void combine(const ColumnList& columns, const double* coefficients, std::size_t rows,
             double* result);

// The sums of first * x, second * x and third * x * x.
struct ThreeSums {
  double first;
  double second;
  double third;
};

ThreeSums three_sums(const double* x, const double* first, const double* second,
                     const double* third, std::size_t rows);

// The log of a product of powers. One logarithm serves many factors whose power is 1.
class LogProduct {
 public:
  void add(double factor, double power) {
    if (power == 1 && is_moderate(factor)) {
      product_ *= factor;
      if (!is_moderate(product_)) sum_ += std::log(std::exchange(product_, 1));
    } else if (power > 0) {
      sum_ += power * std::log(factor);
    }
  }

  double log() const { return sum_ + std::log(product_); }

 private:
  static bool is_moderate(double x) { return x > 1e-100 && x < 1e100; }

  double sum_ = 0;
  double product_ = 1;
};

}  // namespace exactmarkov::forms
