// Which cells the fibers of a matrix bound, with a proof for each (Tucker 1956).
#pragma once

#include "support/budget.h"
#include "support/lattice.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

// Both vectors are non-negative, and in each cell exactly one is positive.
struct Grading {
  IntVector degree;  // in the row span, so it bounds its cells
  IntVector ray;     // in the kernel, so it can be added to any table

  bool is_finite() const { return largest_entry(ray) == 0; }
};

Grading find_grading(const IntMatrix& matrix, Budget& budget);

// The same, with the all-ones vector as the degree if the moves that span the kernel keep it.
Grading find_grading(const IntMatrix& matrix, const Moves& spanning, Budget& budget);

}  // namespace exactmarkov::toric
