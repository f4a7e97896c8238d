// Uniform draws from a fiber of Margins.
#pragma once

#include <optional>

#include "fiber/count/draws.h"
#include "fiber/count/margins.h"

namespace exactmarkov::fiber::count {

// By rejection if that accepts often enough, and else from the counts of a MarginTree.
std::optional<Draw> margin_draws(const Fiber& fiber, const Margins& margins, Budget& budget);

}  // namespace exactmarkov::fiber::count
