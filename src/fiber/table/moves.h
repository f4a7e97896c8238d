// The Metropolis-Hastings walk with a list of moves, for any model.
// vignettes/methods-fibers.Rmd proves that it is reversible and irreducible.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "fiber/chain.h"
#include "fiber/table/statistics.h"
#include "fiber/tree/sparse.h"

namespace exactmarkov::fiber {

// What all the chains of one walk share. Moves may reach past the cells of the fit, to *ghost*
// cells, which are 0 throughout the fiber and so change only during excursions.
struct MoveSet {
  struct Cell {
    double log_mean;
    double inverse_mean;  // under the uniform law, the precision
    double share;         // one over the number of moves that change the cell
    std::int64_t upper;
  };

  // `list` has a line per move, and `upper` a bound per cell of the fit. With `may_leave`, the
  // moves need only span the lattice; without, the walk reaches what they connect.
  MoveSet(const TableFit& fit, Sparse list, const std::vector<int>& upper, bool may_leave);

  Sparse moves;
  Sparse by_cell;
  std::vector<Cell> cells;
  std::vector<double> spread;       // by move: about the standard deviation of the law on its line
  std::vector<std::uint64_t> hash;  // by move: linear in the change to the table
  bool excursions;
  bool is_uniform;
  double penalty = 0;        // the least cost, in nats, of each unit out of range
  double dynamic_share = 0;  // how often a move is chosen by the current table
};

std::unique_ptr<Chain> move_chain(const TableFit& fit, const MoveSet& set, const Point& start);

}  // namespace exactmarkov::fiber
