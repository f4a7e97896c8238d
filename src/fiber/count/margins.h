// Fibers whose lines can be exchanged: two-way tables, perhaps without a diagonal, and graphs with
// given degrees. Each cell lies on two *lines*, the rows of the design.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "fiber/tree/search.h"

namespace exactmarkov::fiber::count {

struct Margins {
  // A row of the table, with the one column that it has no cell in, if there is one.
  struct Row {
    int line;
    int barred = -1;
  };

  bool is_graph = false;  // then each pair of rows has a cell, and there are no columns
  std::vector<Row> rows;
  std::vector<int> columns;  // those that bar no row, from the largest total to the least
  std::vector<int> totals;   // by line
  int cap = 0;               // the bound on every cell
  bool is_capped = false;    // whether that restricts the fiber

  // Whether it is a two-way table that only its margins restrict.
  bool is_plain() const;

  std::vector<int> row_sums() const;
  std::vector<int> column_sums() const;
};

// `fiber` is that of a Part. The rows are the side whose totals have fewer states to pass through.
std::optional<Margins> find_margins(const Fiber& fiber);

}  // namespace exactmarkov::fiber::count
