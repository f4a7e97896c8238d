// The exact law of a statistic on the fiber, by recursion over its trellis.
#pragma once

#include <vector>

#include "fiber/glm/patterns.h"
#include "support/budget.h"

namespace exactmarkov::glm {

// Every gap that occurs, in increasing order, with the log of its weight over that of the gap 0.
struct Law {
  std::vector<double> gaps;
  std::vector<double> log_weights;
};

// That of the first target. Throws LimitError past the budget.
Law exact_law(const Patterns& patterns, Budget& budget);

}  // namespace exactmarkov::glm
