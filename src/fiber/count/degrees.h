// Counts the simple graphs with given degrees, when the nodes are few enough for a degree sequence
// to fit in one word. It is MarginTree's recursion, run forwards one layer at a time, which needs
// far less memory and cannot draw.
#pragma once

#include <optional>
#include <vector>

#include "fiber/count/naturals.h"
#include "support/budget.h"

namespace exactmarkov::fiber::count {

// Degrees are positive.
bool fits_in_word(const std::vector<int>& degrees);

// Nothing when the budget runs out.
std::optional<Naturals::Id> count_graphs(std::vector<int> degrees, Naturals& numbers,
                                         Budget& budget);

}  // namespace exactmarkov::fiber::count
