// A fiber as the product of parts that share no equation.
#pragma once

#include <cstdint>
#include <vector>

#include "fiber/tree/search.h"

namespace exactmarkov::fiber::count {

struct Part {
  Fiber fiber;             // its bounds are positive, and as low as single rows make them
  std::vector<int> cells;  // in the whole, in increasing order
};

// What each row of the design sums to.
std::vector<std::int64_t> row_totals(const Fiber& fiber);

// The bounds, lowered to what each row's total allows.
std::vector<int> implied_upper(const Fiber& fiber);

// From the smallest to the largest. Cells that a bound or a total of 0 keeps empty are in none.
std::vector<Part> split(const Fiber& fiber);

}  // namespace exactmarkov::fiber::count
