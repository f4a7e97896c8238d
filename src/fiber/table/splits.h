// Samplers for decomposable models. Each edge of the junction tree *splits* the variables into
// two sides and a separator, and so arranges the cells as one two-way table, a *block*, for each
// value of the separator. Any change that keeps the margins of the blocks stays in the fiber.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "fiber/chain.h"
#include "fiber/table/statistics.h"

namespace exactmarkov::fiber {

struct Block {
  int start;  // where its cells begin in the split's
  int rows;
  int columns;

  bool is_free() const { return rows > 1 && columns > 1; }
};

struct Split {
  std::vector<int> cells;     // block by block, and row by row
  std::vector<Block> blocks;  // the free ones first; there is at least one
};

// Independent draws: each step redraws every block of every split.
std::unique_ptr<Chain> direct_chain(const TableFit& fit, const std::vector<Split>& splits,
                                    const Point& start);

// Dobra's (2003) moves, built from the current table: two observations of one block exchange
// their columns. Every proposal is accepted, however sparse the table.
std::unique_ptr<Chain> swap_chain(const TableFit& fit, const std::vector<Split>& splits,
                                  const Point& start);

// Dobra's moves for large counts: a 2 x 2 part of a block is redrawn given its margins.
std::unique_ptr<Chain> minor_chain(const TableFit& fit, const std::vector<Split>& splits,
                                   const Point& start);

}  // namespace exactmarkov::fiber
