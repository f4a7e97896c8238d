// The data as the scores see them. Values are borrowed from the caller, who has checked them.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/node_set.h"

namespace exactmarkov::score {

// A number of observations. Their total is below 2^31, and so is the number of rows.
using Count = std::uint32_t;

// A numeric column has `values`; a categorical one has `codes`, from 1 to `levels`.
struct Column {
  const double* values = nullptr;
  const int* codes = nullptr;
  std::size_t levels = 0;
  // In the data's own units, a value is centre + exp(log_scale) * value.
  double log_scale = 0;
  double centre = 0;

  double in_own_units(double value) const { return centre + std::exp(log_scale) * value; }
};

using Columns = std::vector<Column>;

// A row of the data that was observed `count` times, at least once.
struct Row {
  std::uint32_t index;
  Count count;
};

using Rows = std::vector<Row>;

inline double observations(const Rows& rows) {
  Count total = 0;
  for (const Row& row : rows) total += row.count;
  return total;
}

// Each node is scored on all `rows` but those at the places `left_out[node]`, which increase.
struct Data {
  Columns columns;
  Rows rows;
  std::vector<std::vector<int>> left_out;
};

inline std::vector<double> observations_by_node(const Data& data) {
  std::vector<double> totals(data.columns.size(), observations(data.rows));
  for (std::size_t node = 0; node < totals.size(); ++node) {
    for (const int place : data.left_out[node]) {
      totals[node] -= data.rows[static_cast<std::size_t>(place)].count;
    }
  }
  return totals;
}

inline NodeSet categorical_nodes(const Columns& columns) {
  NodeSet nodes = 0;
  for (std::size_t node = 0; node < columns.size(); ++node) {
    if (columns[node].levels > 0) nodes |= singleton(node);
  }
  return nodes;
}

// The number of configurations that the categorical columns in `set` could take.
inline double configurations(const Columns& columns, NodeSet set) {
  double product = 1;
  for (const std::size_t node : Members(set)) product *= static_cast<double>(columns[node].levels);
  return product;
}

}  // namespace exactmarkov::score
