// Non-negative vectors in the row span of a matrix: the sums of cells that every move keeps.
#pragma once

#include <cstddef>

#include "support/budget.h"
#include "support/integers.h"

namespace exactmarkov::toric {

// `rows` span the row space; `start` and `degree` are non-negative vectors in it, and start[cell]
// is positive where degree[cell] is 0. Returns a non-negative vector of the row space that is
// positive at `cell`, and whose support among the cells of degree 0 is minimal and within that of
// `start`.
IntVector least_relation(IntVectors rows, IntVector start, const IntVector& degree,
                         std::size_t cell, Budget& budget);

}  // namespace exactmarkov::toric
