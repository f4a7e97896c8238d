// Exact tests by recursion, for the models whose fibers have a small trellis.
#pragma once

#include <vector>

#include "fiber/law.h"
#include "fiber/table/statistics.h"
#include "fiber/table/two_way.h"
#include "support/budget.h"

namespace exactmarkov::fiber::sum {

enum class Model {
  kIndependence,  // within each stratum
  kCommonOdds,    // of strata that are all 2 x 2
  kTwoAlleles,    // no strata, and the cells are AA, AB and BB
};

struct Test {
  Model model;
  const TableFit& fit;
  const Point& counts;
  std::vector<TwoWay> strata;  // cells that are in none of them are constant
  std::vector<Tie> ties;       // by statistic
};

// A statistic's two tails, which both include the ties, and its moments.
struct Summary {
  double greater;
  double less;
  double tied;
  double mean;
  double sd;
};

// These two throw LimitError as soon as they foresee more work than the budget has. The first has
// an entry for each statistic, and the second adds the whole law of each to a census.
std::vector<Summary> summarize(const Test& test, Budget& budget);
void list_laws(const Test& test, Census& census, Budget& budget);

}  // namespace exactmarkov::fiber::sum
