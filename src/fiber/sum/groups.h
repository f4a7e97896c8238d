// Exact tests of many small tables at once: of independence, or of Hardy-Weinberg equilibrium.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fiber/sum/test.h"
#include "support/parallel.h"

namespace exactmarkov::fiber::sum {

// Two-way tables on one grid of cells, which is in R's order. Group g has the entries from
// `start[g]` to `start[g + 1]`, and its counts add up to less than 2^31.
struct Groups {
  std::size_t height = 1;
  bool are_genotypes = false;  // then the grid is square, and only its lower triangle has counts
  std::vector<int> start;
  std::vector<int> cell;
  std::vector<int> count;
  std::vector<std::string> statistics;
  std::vector<std::vector<double>> details;  // by statistic: empty, or a weight for each cell
  Limits limits;                             // of each group's work and memory
  double seconds = 0;                        // no group is begun after this time
};

// By group, and then by statistic.
struct GroupTests {
  std::vector<double> freedom;  // by group alone; negative where the group was not tested
  std::vector<double> observed;
  std::vector<Summary> summaries;
};

GroupTests test_groups(const Groups& groups, const Workers& workers);

}  // namespace exactmarkov::fiber::sum
