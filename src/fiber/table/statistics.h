// The built-in statistics of tables. A point has the counts of the cells with a positive fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "fiber/chain.h"
#include "fiber/table/counts.h"
#include "fiber/table/fit.h"
#include "fiber/table/sparse.h"

namespace exactmarkov::fiber {

enum class Measure : std::uint8_t { kPearson, kDeviance, kProbability };

// What all the chains of one test share.
struct TableFit {
  // `against` is the design of the larger model of a nested test, or has no lines.
  TableFit(std::vector<double> fitted, Sparse against, const std::vector<std::string>& names);

  // One cell's share of a statistic of goodness of fit.
  double term(Measure measure, std::size_t cell, int count) const {
    if (measure == Measure::kDeviance) return 2 * half_deviance(count, mean[cell], log_mean[cell]);
    if (measure == Measure::kProbability) {
      return poisson_surprise(count, mean[cell], log_mean[cell]);
    }
    return (count - mean[cell]) * (count - mean[cell]) * inverse[cell];
  }

  bool is_nested() const { return larger.lines() > 0; }

  std::vector<double> mean;
  std::vector<double> log_mean;
  std::vector<double> inverse;
  Sparse larger;
  std::vector<Measure> measures;
};

// Computes the statistics from the counts alone, so that no rounding builds up along a chain.
class TableStatistics {
 public:
  explicit TableStatistics(const TableFit& fit) : fit_(fit) {}

  // Reads the first `fit.mean.size()` counts, and writes a value for each of `fit.measures`.
  void compute(const Point& counts, double* values);

 private:
  struct Contrast {
    double pearson;
    double deviance;
  };

  template <Measure kMeasure>
  double sum(const Point& counts) const;
  Contrast contrast(const Point& counts);

  const TableFit& fit_;
  // The larger model's fit depends on a table only through that model's sufficient statistics.
  std::map<std::vector<std::int64_t>, Contrast> known_;
  std::vector<std::int64_t> key_;
};

}  // namespace exactmarkov::fiber
