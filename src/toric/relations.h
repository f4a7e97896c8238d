// Non-negative vectors in the row span of a matrix: the sums of cells that every move keeps.
#pragma once

#include <cstddef>

#include "toric/budget.h"
#include "toric/integers.h"

namespace exactmarkov::toric {

// `rows` span the row space; `start` and `degree` are non-negative vectors in it, and start[cell]
// is positive where degree[cell] is 0. Returns a non-negative vector of the row space that is
// positive at `cell`, and whose support among the cells of degree 0 is minimal and within that of
// `start`.
Vector least_relation(Vectors rows, Vector start, const Vector& degree, std::size_t cell,
                      Budget& budget);

}  // namespace exactmarkov::toric
