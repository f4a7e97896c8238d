// Independent draws, uniform on a fiber.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fiber/chain.h"
#include "fiber/tree/search.h"
#include "support/budget.h"

namespace exactmarkov::fiber::count {

// Replaces a table of the fiber by a new draw. A copy has its own scratch space, and shares the
// counts with the others, so each thread takes one.
using Draw = std::function<void(Random&, Point&)>;

// Nothing, if the counts that the draws need take more than the budget.
std::optional<Draw> uniform_draws(const Fiber& fiber, Budget& budget);

}  // namespace exactmarkov::fiber::count
