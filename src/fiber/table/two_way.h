// Two-way tables with given margins, and a list of those that have two rows or two columns.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

#include "fiber/table/statistics.h"
#include "fiber/tally.h"
#include "support/monitor.h"

namespace exactmarkov::fiber {

// The places of `values`, from that of the least to that of the greatest.
template <class Value>
std::vector<std::size_t> order_of(const std::vector<Value>& values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return values[a] < values[b] || (values[a] == values[b] && a < b);
  });
  return order;
}

// Some cells of a point, arranged as a table with no empty row or column.
struct TwoWay {
  TwoWay() = default;
  TwoWay(const Point& counts, std::vector<int> places, std::size_t width);

  // A point that is one table in R's order. R's columns become the rows.
  static TwoWay whole(const Point& counts, std::size_t height);

  int cell(std::size_t row, std::size_t column) const {
    return cells[row * columns.size() + column];
  }
  bool is_free() const { return rows.size() > 1 && columns.size() > 1; }

  TwoWay transposed() const;
  TwoWay reordered(const std::vector<std::size_t>& row_order,
                   const std::vector<std::size_t>& column_order) const;

  std::vector<double> independent_fit() const;  // row by row
  double log_probability(const Point& counts) const;

  std::vector<int> cells;  // row by row: places in the point
  std::vector<int> rows;   // the sums
  std::vector<int> columns;
  int total = 0;
};

// Tables that differ in one free count, and one statistic of theirs. Weights are in proportion to
// probability.
struct TableLine {
  std::size_t statistic;
  std::size_t size;
  // Table i has the value `value + a[i] + b[i]` of the two `terms`, and likewise for the weight
  // with a product.
  double value;
  std::array<const double*, 2> terms;
  double weight;
  std::array<const double*, 2> factors;
};

using TakeLine = std::function<void(const TableLine&)>;

// Adds each line to the census.
TakeLine into_census(Census& census);

// How many nats below the data's probability a table can be left out: 1e-13.
constexpr double kNegligibleNats = 30;
// A census leaves out no table of a fiber that is no larger than this.
constexpr double kLargestUnpruned = 2e4;

// A table with two rows or two columns that has all the cells of its point.
class NarrowTable {
 public:
  NarrowTable(const TwoWay& table, const Point& counts);

  // The size of its fiber, exact up to 2^53; or infinity if that would take long to find.
  double size() const;
  // About how many of those are not negligible.
  double likely_tables() const;

  // Hands over every table, or with `prune` those that are not negligible. Returns false on passing
  // `max_tables`. The statistics must be sums over the cells.
  bool list(const TableFit& fit, bool prune, double max_tables, const TakeLine& take,
            const Monitor& monitor) const;

  // Gives up when it would visit more tables than the census allows. It keeps no points or values.
  void enumerate(const TableFit& fit, Census& census, const Monitor& monitor) const;

 private:
  TwoWay table_;  // two rows, and columns that rise in size
  double depth_;  // how many nats below the most probable table another can still matter
};

}  // namespace exactmarkov::fiber
