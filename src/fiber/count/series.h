// Counts a two-way table with few rows and large totals as a coefficient of a power series: the
// product, over the columns, of the sum of all monomials of the column's degree.
#pragma once

#include <vector>

#include "fiber/count/naturals.h"
#include "support/parallel.h"

namespace exactmarkov::fiber::count {

// The log of the number of ways to share `total` among `cells`.
double log_compositions(double total, double cells);

class Series {
 public:
  // There are at least two rows and two columns. It turns the table if that is less work.
  Series(std::vector<int> rows, std::vector<int> columns);

  // Both are known beforehand. The bytes are those of one thread.
  double work() const;
  double bytes() const;

  Naturals::Id count(Naturals& numbers, const Workers& workers) const;

 private:
  using Residues = std::vector<std::uint64_t>;

  double terms() const;
  double moduli() const;
  std::uint64_t residue(std::uint64_t modulus, const Monitor& monitor) const;
  void multiply(Residues& series, int column, std::uint64_t modulus, const Monitor& monitor) const;

  // Both increase. The last row takes what the others leave, so it has no variable.
  std::vector<int> rows_;
  std::vector<int> columns_;
};

}  // namespace exactmarkov::fiber::count
