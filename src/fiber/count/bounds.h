// The least and greatest count of each cell over a fiber, by branch and bound.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "fiber/tree/search.h"
#include "support/budget.h"

namespace exactmarkov::fiber::count {

struct Bounds {
  std::vector<int> lower;
  std::vector<int> upper;
};

// Each bound is reached by a table that was checked in whole numbers, and proved not to be passed.
// When the time runs out, the cells that are not finished have kUnfinished for both.
constexpr int kUnfinished = -1;
Bounds sharp_bounds(const Fiber& fiber, Budget& budget, std::size_t threads);

// A member of the fiber whose cells from `first_empty` on are all 0, or nothing if there is none.
std::optional<Point> find_member(const Fiber& fiber, int first_empty, Budget& budget);

}  // namespace exactmarkov::fiber::count
