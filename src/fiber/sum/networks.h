// The trellis of each kind of statistic and model. Each throws LimitError past the budget.
#pragma once

#include <vector>

#include "fiber/sum/paths.h"
#include "fiber/table/ranks.h"
#include "fiber/table/two_way.h"

namespace exactmarkov::fiber::sum {

// What the sums are about: the data, and their fit.
struct Data {
  const Point& counts;
  const Means& fit;
};

// A trellis, and the sum along the data's own path. The statistic may differ from such sums by a
// constant, which that reveals.
struct Network {
  Trellis trellis;
  double observed = 0;
};

// Independence in one table, for a sum over its cells. The ceiling is counted from the data's sum.
Network cell_sum_network(const CellSum& measure, const TwoWay& table, Data data, Cutoffs cutoffs,
                         Budget& budget);

// The moments of that sum, without a trellis.
Moments cell_sum_moments(const CellSum& measure, const TwoWay& table, Data data, Budget& budget);

Network concordance_network(const Concordance& measure, const TwoWay& table, Data data,
                            double negligible, Budget& budget);

// This statistic does not add up over strata, so one trellis takes them all. It needs scores that
// are whole numbers.
Network between_groups_network(const BetweenGroups& measure, const std::vector<TwoWay>& strata,
                               Data data, double negligible, Budget& budget);

// A common odds ratio in 2 x 2 strata, which is the model of Zelen's (1971) test.
Network common_odds_network(const CellSum& measure, const std::vector<TwoWay>& strata, Data data,
                            double negligible, Budget& budget);

}  // namespace exactmarkov::fiber::sum
