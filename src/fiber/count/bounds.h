// The least and greatest count of each cell over a fiber, by branch and bound.
#pragma once

#include <cstddef>
#include <vector>

#include "fiber/tree/search.h"
#include "support/budget.h"

namespace exactmarkov::fiber::count {

struct Bounds {
  std::vector<int> lower;
  std::vector<int> upper;
};

// Each bound is reached by a table that was checked in whole numbers, and proved not to be passed.
Bounds sharp_bounds(const Fiber& fiber, Budget& budget, std::size_t threads);

}  // namespace exactmarkov::fiber::count
