#include "fiber/table/groups.h"

#include <algorithm>
#include <chrono>

#include "fiber/table/two_way.h"

namespace exactmarkov::fiber {
namespace {

constexpr double kMostTables = 1e6;  // past this, sampling is as quick
constexpr std::size_t kMostCells = 2000;

void make_set(std::vector<std::size_t>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

std::size_t place_in(const std::vector<std::size_t>& set, std::size_t value) {
  return std::lower_bound(set.begin(), set.end(), value) - set.begin();
}

GroupTest test_group(const Groups& groups, std::size_t group, const Monitor& monitor) {
  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  for (int k = groups.start[group]; k < groups.start[group + 1]; ++k) {
    if (groups.count[k] == 0) continue;
    rows.push_back(groups.cell[k] % groups.height);
    columns.push_back(groups.cell[k] / groups.height);
  }
  make_set(rows);
  make_set(columns);
  if (rows.empty() || rows.size() * columns.size() > kMostCells) return {};
  Point counts(rows.size() * columns.size());
  for (int k = groups.start[group]; k < groups.start[group + 1]; ++k) {
    if (groups.count[k] == 0) continue;
    counts[place_in(rows, groups.cell[k] % groups.height) +
           rows.size() * place_in(columns, groups.cell[k] / groups.height)] += groups.count[k];
  }
  const TwoWay table(counts, rows.size());
  TableFit fit(table.independent_fit());
  GroupTest test;
  test.freedom = static_cast<double>((rows.size() - 1) * (columns.size() - 1));
  for (std::size_t k = 0; k < groups.statistics.size(); ++k) {
    std::vector<double> detail;
    for (std::size_t cell = 0; cell < counts.size() && !groups.details[k].empty(); ++cell) {
      const std::size_t at = rows[cell % rows.size()] + groups.height * columns[cell / rows.size()];
      detail.push_back(groups.details[k][at]);
    }
    const Measure& measure =
        *fit.measures.emplace_back(make_measure(groups.statistics[k], detail, counts.size()));
    const double observed = test.observed.emplace_back(measure.sum(fit, counts));
    const double tolerance = measure.tolerance(fit, observed);
    test.tails.emplace_back(Tie{observed - tolerance, observed + tolerance});
    if (test.freedom == 0) test.tails.back().add(observed, 1);
  }
  const auto take = [&](std::size_t k, const double* values, const double* weights,
                        std::size_t size) { test.tails[k].add(values, weights, size); };
  if (test.freedom > 0 && !sum_two_way(table, fit, true, kMostTables, take, monitor)) return {};
  return test;
}

}  // namespace

std::vector<GroupTest> test_groups(const Groups& groups, const Workers& workers) {
  std::vector<GroupTest> tests(groups.start.size() - 1);
  workers.monitor.begin("Testing the groups", tests.size());
  const auto start = std::chrono::steady_clock::now();
  parallel_for(tests.size(), workers, [&](std::size_t group, std::size_t) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (spent.count() > groups.seconds) return;
    tests[group] = test_group(groups, group, workers.monitor);
    workers.monitor.advance();
  });
  return tests;
}

}  // namespace exactmarkov::fiber
