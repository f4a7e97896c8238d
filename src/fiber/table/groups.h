// Exact tests of independence in many two-way tables at once.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fiber/law.h"
#include "support/parallel.h"

namespace exactmarkov::fiber {

// Tables on one grid of cells, which is in R's order. Group g has the entries from `start[g]` to
// `start[g + 1]`, and its counts add up to less than 2^31.
struct Groups {
  std::size_t height = 1;
  std::vector<int> start;
  std::vector<int> cell;
  std::vector<int> count;
  double seconds = 0;  // no group is begun after this time
  std::vector<std::string> statistics;
  std::vector<std::vector<double>> details;  // by statistic: empty, or a weight for each cell
};

// Both vectors are by statistic, and are empty when the fiber was too large or the time was up.
struct GroupTest {
  double freedom = 0;
  std::vector<double> observed;
  std::vector<Tails> tails;
};

std::vector<GroupTest> test_groups(const Groups& groups, const Workers& workers);

}  // namespace exactmarkov::fiber
