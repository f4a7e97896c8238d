// How much the cells of a table vary on its fiber, by the normal approximation.
#pragma once

#include <vector>

#include "fiber/tree/search.h"
#include "support/monitor.h"

namespace exactmarkov::fiber {

// For each of `cells`. The design's rows are independent, and `mean` is the fit without bounds.
std::vector<double> cell_variances(const Fiber& fiber, const std::vector<double>& mean,
                                   const std::vector<int>& cells, const Monitor& monitor);

}  // namespace exactmarkov::fiber
