// Walks for independence in a two-way table with structural zeros or bounds. Two tables of the
// fiber differ by cycles that alternate in sign, and taking those one at a time stays in range. So
// moves along every cycle of the movable cells connect the fiber, and no list of them is needed.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "fiber/chain.h"
#include "fiber/table/statistics.h"
#include "fiber/tree/sparse.h"

namespace exactmarkov::fiber {

// The cells that can move, on the grid of a table in R's order.
struct Grid {
  // `places` has each movable cell's place on the grid, and `cells` its place in a point.
  Grid(int rows, int columns, const std::vector<int>& places, const std::vector<int>& cells,
       std::vector<int> bounds);

  int place(int row, int column) const { return row + height * column; }

  // A column in which `row` has a cell, other than `column`; or -1. Likewise for a row.
  int other_column(Random& random, int row, int column) const;
  int other_row(Random& random, int row, int column) const;

  int height;
  int width;
  std::vector<int> cell;   // by place, or -1
  std::vector<int> upper;  // by cell
  Sparse by_row;           // an entry's index is a column
  Sparse by_column;
  double filled;  // the share of the grid that can move
};

// For small counts: observations hand their columns round a cycle. `grid` has some observation.
std::unique_ptr<Chain> seat_chain(const TableFit& fit, const Grid& grid, const Point& start);

// For large counts: a random cycle moves by many units at once.
std::unique_ptr<Chain> cycle_chain(const TableFit& fit, const Grid& grid, const Point& start);

}  // namespace exactmarkov::fiber
