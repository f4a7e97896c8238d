// A cell's terms of a statistic over a range of counts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fiber/sum/trellis.h"
#include "fiber/table/measures.h"

namespace exactmarkov::fiber::sum {

// A number for each count from `least` up.
struct Terms {
  int least = 0;
  std::vector<double> values;

  int most() const { return least + static_cast<int>(values.size()) - 1; }
  bool has(int count) const { return count >= least && count <= most(); }
  double operator()(int count) const { return values[count - least]; }
};

inline Terms tabulate(const CellSum& measure, const Means& fit, int cell, int least, int most,
                      Budget& budget) {
  constexpr double kTermWork = 25;  // nanoseconds, with the later work on it
  const auto size = static_cast<std::size_t>(most - least) + 1;
  charge(budget, kTermWork * static_cast<double>(size));
  budget.require(kTermWork * static_cast<double>(size));
  Terms terms{least, std::vector<double>(size)};
  measure.add_line(fit, cell, least, size, terms.values.data());
  return terms;
}

// For each total, the least sum of the terms of two counts that add up to it. Both must be convex,
// so that each further unit goes where it costs least.
inline Terms least_sums(const Terms& a, const Terms& b) {
  Terms sums{a.least + b.least, {a.values[0] + b.values[0]}};
  for (std::size_t i = 0, j = 0; i + j + 2 < a.values.size() + b.values.size();) {
    const double by_a = i + 1 < a.values.size() ? a.values[i + 1] + b.values[j] : kUnbounded;
    const double by_b = j + 1 < b.values.size() ? a.values[i] + b.values[j + 1] : kUnbounded;
    ++(by_a < by_b ? i : j);
    sums.values.push_back(std::min(by_a, by_b));
  }
  return sums;
}

}  // namespace exactmarkov::fiber::sum
