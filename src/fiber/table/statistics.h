// The statistics of one test of a table. A point has the counts of the cells with a positive fit.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "fiber/chain.h"
#include "fiber/table/counts.h"
#include "fiber/table/measures.h"
#include "fiber/tree/sparse.h"

namespace exactmarkov::fiber {

// What all the chains of one test share.
struct TableFit : Means {
  explicit TableFit(std::vector<double> fitted) : Means(std::move(fitted)) {}

  bool is_nested() const { return larger.lines() > 0; }

  // Whether every statistic is a sum over the cells.
  bool is_additive() const {
    return std::all_of(measures.begin(), measures.end(),
                       [](const auto& measure) { return measure->as_cell_sum() != nullptr; });
  }

  // About one over the variance of a count: a Poisson's, or under the uniform law a geometric's.
  double precision(std::size_t cell) const {
    return is_uniform ? inverse[cell] / (1 + mean[cell]) : inverse[cell];
  }

  bool is_uniform = false;  // whether all tables weigh the same
  Sparse larger;            // the design of the larger model of a nested test, or no lines
  std::vector<std::unique_ptr<Measure>> measures;
};

// Computes the statistics from the counts alone, so that no rounding builds up along a chain.
class TableStatistics {
 public:
  explicit TableStatistics(const TableFit& fit) : fit_(fit) {}

  // Reads the first `fit.mean.size()` counts, and writes a value for each of `fit.measures`.
  void compute(const Point& counts, double* values);

 private:
  const std::vector<double>& contrasts(const Point& counts);

  const TableFit& fit_;
  // The larger model's fit depends on a table only through that model's sufficient statistics.
  std::map<std::vector<std::int64_t>, std::vector<double>> known_;
  std::vector<std::int64_t> key_;
};

}  // namespace exactmarkov::fiber
