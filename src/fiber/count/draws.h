// Independent draws, uniform on a fiber.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fiber/chain.h"
#include "fiber/count/allowance.h"
#include "fiber/tree/search.h"

namespace exactmarkov::fiber::count {

// Replaces a table of the fiber by a new draw. A copy has its own scratch space, and shares the
// counts with the others, so each thread takes one.
using Draw = std::function<void(Random&, Point&)>;

// Nothing, if the counts that the draws need take more than the allowance.
std::optional<Draw> uniform_draws(const Fiber& fiber, Allowance& allowance);

}  // namespace exactmarkov::fiber::count
