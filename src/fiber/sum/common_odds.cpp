// The trellis of 2 x 2 strata whose first cells have a fixed total. A level is a stratum, and a
// node has what is left of that total.
#include <cmath>
#include <numeric>

#include "fiber/sum/networks.h"
#include "fiber/sum/terms.h"

namespace exactmarkov::fiber::sum {
namespace {

// The law of the first cell at the fitted odds ratio, on which the strata are independent.
Terms tilted_law(const TwoWay& table, const Means& fit, double negligible) {
  const auto mean = [&](int row, int column) { return fit.mean[table.cell(row, column)]; };
  const double odds = mean(0, 0) * mean(1, 1) / (mean(0, 1) * mean(1, 0));
  const double row = table.rows[0];
  const double column = table.columns[0];
  const double rest = table.total - row - column;
  const auto rise = [&](double k) { return odds * (row - k) * (column - k); };
  const auto fall = [&](double k) { return k * (rest + k); };
  const auto start = static_cast<int>(
      std::clamp(std::round(mean(0, 0)), std::max(0.0, -rest), std::min(row, column)));
  Terms law{start, {1}};
  for (double w = 1; (w *= fall(law.least) / rise(law.least - 1)) > negligible; --law.least) {
    law.values.push_back(w);
  }
  std::reverse(law.values.begin(), law.values.end());
  for (double w = 1; (w *= rise(law.most()) / fall(law.most() + 1.0)) > negligible;) {
    law.values.push_back(w);
  }
  const double total = std::accumulate(law.values.begin(), law.values.end(), 0.0);
  for (double& weight : law.values) weight /= total;
  return law;
}

// The sum of the four cells' terms, for each count of the first in the range of `law`.
Terms stratum_terms(const CellSum& measure, const TwoWay& table, const Means& fit, const Terms& law,
                    Budget& budget) {
  const int low = law.least;
  const int high = law.most();
  const int row = table.rows[0];
  const int column = table.columns[0];
  const int rest = table.total - row - column;
  Terms sums = tabulate(measure, fit, table.cell(0, 0), low, high, budget);
  const Terms right = tabulate(measure, fit, table.cell(0, 1), row - high, row - low, budget);
  const Terms down = tabulate(measure, fit, table.cell(1, 0), column - high, column - low, budget);
  const Terms across = tabulate(measure, fit, table.cell(1, 1), rest + low, rest + high, budget);
  for (int k = low; k <= high; ++k) {
    sums.values[k - low] += right(row - k) + down(column - k) + across(rest + k);
  }
  return sums;
}

Terms convolved(const Terms& a, const Terms& b, double negligible, Budget& budget) {
  Terms sum{a.least + b.least, std::vector<double>(a.values.size() + b.values.size() - 1)};
  expect_work(budget, static_cast<double>(a.values.size()) * static_cast<double>(b.values.size()));
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    budget.spend(b.values.size());
    for (std::size_t j = 0; j < b.values.size(); ++j)
      sum.values[i + j] += a.values[i] * b.values[j];
  }
  const auto matters = [&](double chance) { return chance > negligible; };
  sum.values.erase(std::find_if(sum.values.rbegin(), sum.values.rend(), matters).base(),
                   sum.values.end());
  const auto first = std::find_if(sum.values.begin(), sum.values.end(), matters);
  sum.least += static_cast<int>(first - sum.values.begin());
  sum.values.erase(sum.values.begin(), first);
  return sum;
}

struct StratumSteps {
  std::vector<Terms> laws;
  std::vector<Terms> terms;
  std::vector<Terms> later;  // by stratum, and past the last: the law of the total from there on
  int total = 0;

  std::size_t size() const { return laws.size(); }
  State start() const { return {total}; }

  void branch(std::size_t level, const int* state, double negligible, Builder& builder) const {
    const Terms& law = laws[level];
    const Terms& rest = later[level + 1];
    const int left = state[0];
    if (!later[level].has(left)) return;
    const int most = std::min(law.most(), left - rest.least);
    for (int count = std::max(law.least, left - rest.most()); count <= most; ++count) {
      const double chance = law(count) * (rest(left - count) / later[level](left));
      builder.offer(chance > negligible ? chance : 0, terms[level](count), 0,
                    [&](State& next) { next[0] = left - count; });
    }
  }
};

}  // namespace

Network common_odds_network(const CellSum& measure, const std::vector<TwoWay>& strata, Data data,
                            double negligible, Budget& budget) {
  // Conditioning on the total raises a probability by about the total's standard deviation.
  constexpr double kLargestRise = 1e5;
  const double least = std::max(negligible / kLargestRise, std::numeric_limits<double>::min());
  StratumSteps steps;
  Network network;
  for (const TwoWay& table : strata) {
    const Terms& law = steps.laws.emplace_back(tilted_law(table, data.fit, least));
    steps.terms.push_back(stratum_terms(measure, table, data.fit, law, budget));
    steps.total += data.counts[table.cell(0, 0)];
    network.observed += measure.sum_over(data.fit, data.counts, table.cells);
  }
  steps.later.assign(strata.size() + 1, {0, {1}});
  for (std::size_t k = strata.size(); k-- > 0;) {
    steps.later[k] = convolved(steps.laws[k], steps.later[k + 1], least, budget);
  }
  network.trellis = Builder({negligible}, budget).build(steps);
  return network;
}

}  // namespace exactmarkov::fiber::sum
