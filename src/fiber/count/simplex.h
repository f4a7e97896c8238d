// Real tables of a fiber within changing bounds, by the dual simplex method on a dense tableau.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fiber/tree/search.h"
#include "support/budget.h"

namespace exactmarkov::fiber::count {

// Only feasibility matters, so the costs are arbitrary. They never change, which lets each solution
// start from the last. Rounding cannot make solve() deny a table that exists: each denial is proved
// afresh from the design.
class Simplex {
 public:
  Simplex(const Fiber& fiber, Budget& budget);

  int lower(std::size_t cell) const { return lower_[cell]; }
  int upper(std::size_t cell) const { return upper_[cell]; }
  void restrict(std::size_t cell, int lower, int upper);

  // Whether some real table is within the bounds. If so, value() gives it.
  bool solve();
  double value(std::size_t cell) const { return values_[cell]; }

 private:
  double* row(std::size_t k) { return &tableau_[k * width_]; }
  void restart();
  void move(std::size_t column, double value);
  double violation(std::size_t k) const;
  std::size_t entering(std::size_t k, double sign);
  void pivot(std::size_t k, std::size_t column);
  bool is_disproved_by(const double* multipliers) const;

  const Fiber& fiber_;
  Budget& budget_;
  std::vector<std::int64_t> totals_;
  // The columns are the cells, and then a slack for each row, which is bounded by 0 on both sides.
  std::size_t cells_;
  std::size_t width_;
  std::vector<int> lower_;
  std::vector<int> upper_;
  std::vector<double> tableau_;
  std::vector<double> costs_;  // reduced
  std::vector<double> values_;
  std::vector<std::size_t> basic_;  // by row
  std::vector<bool> is_basic_;
  std::vector<std::size_t> support_;  // scratch
  std::vector<std::size_t> crossed_;  // scratch
  std::size_t pivots_ = 0;            // since the last restart
};

}  // namespace exactmarkov::fiber::count
