// The equations of a fiber, solved for as many cells as possible.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "fiber/tree/sparse.h"

namespace exactmarkov::fiber {

// Records work, and returns false when the caller must give up.
using Spend = std::function<bool(double)>;

struct Term {
  int cell;
  std::int64_t weight;
};

// Terms in increasing order of cell, whose sum is the same on the whole fiber.
using Equation = std::vector<Term>;

// For each cell, the equation that gives it from *free* cells before it; a free cell has an empty
// one. Returns nothing when the work runs out or a weight passes 2^30.
std::optional<std::vector<Equation>> solve_for_cells(const Sparse& design, const Spend& spend);

}  // namespace exactmarkov::fiber
