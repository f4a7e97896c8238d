// The independent rows of a design, which has a line per row.
#pragma once

#include <cstddef>
#include <vector>

#include "fiber/tree/sparse.h"
#include "support/monitor.h"

namespace exactmarkov::fiber {

// Whether each row is independent of the rows before it. There is no tolerance: the elimination
// runs modulo a prime near 2^31, and errs only if that prime divides a pivot.
std::vector<bool> independent_rows(const Sparse& matrix, const Monitor& monitor);

// How many are, which is quicker to find.
std::size_t rank(const Sparse& matrix, const Monitor& monitor);

}  // namespace exactmarkov::fiber
