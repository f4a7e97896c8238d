#include "fiber/sum/groups.h"

#include <algorithm>

#include "fiber/table/genotypes.h"

namespace exactmarkov::fiber::sum {
namespace {

constexpr std::size_t kMostGroupCells = 100000;  // a larger table is left to fiber_test()
constexpr std::size_t kGroupsPerTask = 16;       // a tiny test costs less than handing it out

void make_set(std::vector<std::size_t>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

std::size_t place_in(const std::vector<std::size_t>& set, std::size_t value) {
  return std::lower_bound(set.begin(), set.end(), value) - set.begin();
}

// A group's table without its empty levels. It has no cells if it cannot be tested here.
struct GroupTable {
  Point counts;
  std::vector<std::size_t> places;  // by cell: its place on the grid
  std::size_t height = 0;
};

GroupTable read_group(const Groups& groups, std::size_t group) {
  const auto for_entries = [&](auto visit) {
    for (int k = groups.start[group]; k < groups.start[group + 1]; ++k) {
      if (groups.count[k] == 0) continue;
      visit(groups.cell[k] % groups.height, groups.cell[k] / groups.height, groups.count[k]);
    }
  };
  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  rows.reserve(2 * static_cast<std::size_t>(groups.start[group + 1] - groups.start[group]));
  columns.reserve(rows.capacity());
  for_entries([&](std::size_t row, std::size_t column, int) {
    rows.push_back(row);
    (groups.are_genotypes ? rows : columns).push_back(column);
  });
  make_set(rows);
  make_set(columns);
  if (groups.are_genotypes) columns = rows;
  const std::size_t cells = rows.size() * columns.size();
  if (cells > (groups.are_genotypes ? 4 : kMostGroupCells)) return {};
  GroupTable table{Point(cells), std::vector<std::size_t>(cells), rows.size()};
  for_entries([&](std::size_t row, std::size_t column, int count) {
    table.counts[place_in(rows, row) + rows.size() * place_in(columns, column)] += count;
  });
  for (std::size_t cell = 0; cell < cells; ++cell) {
    table.places[cell] = rows[cell % rows.size()] + groups.height * columns[cell / rows.size()];
  }
  if (groups.are_genotypes && cells == 4) {
    table.counts.erase(table.counts.begin() + 2);
    table.places.erase(table.places.begin() + 2);
  }
  return table;
}

void test_group(const Groups& groups, std::size_t group, Monitor& monitor, GroupTests& tests) {
  const GroupTable table = read_group(groups, group);
  if (table.counts.empty()) return;
  const bool has_two_alleles = groups.are_genotypes && table.height == 2;
  std::vector<TwoWay> strata;
  if (!has_two_alleles) strata.push_back(TwoWay::whole(table.counts, table.height));
  TableFit fit(has_two_alleles ? two_allele_fit(table.counts) : strata[0].independent_fit());
  const std::size_t freedom =
      has_two_alleles ? 1 : (strata[0].rows.size() - 1) * (strata[0].columns.size() - 1);
  Test test{has_two_alleles ? Model::kTwoAlleles : Model::kIndependence,
            fit,
            table.counts,
            std::move(strata),
            {}};
  const std::size_t first = group * groups.statistics.size();
  for (std::size_t k = 0; k < groups.statistics.size(); ++k) {
    std::vector<double> detail;
    if (!groups.details[k].empty()) {
      for (const std::size_t place : table.places) detail.push_back(groups.details[k][place]);
    }
    const Measure& measure =
        *fit.measures.emplace_back(make_measure(groups.statistics[k], detail, table.counts.size()));
    const double observed = tests.observed[first + k] = measure.sum(fit, table.counts);
    const double tolerance = measure.tolerance(fit, observed);
    test.ties.push_back({observed - tolerance, observed + tolerance});
  }
  Budget budget(groups.limits, monitor);
  try {
    const std::vector<Summary> summaries = summarize(test, budget);
    std::copy(summaries.begin(), summaries.end(), &tests.summaries[first]);
    tests.freedom[group] = static_cast<double>(freedom);
  } catch (const LimitError&) {
    // The group stays untested.
  }
}

}  // namespace

GroupTests test_groups(const Groups& groups, const Workers& workers) {
  const std::size_t count = groups.start.size() - 1;
  const std::size_t size = count * groups.statistics.size();
  GroupTests tests{std::vector<double>(count, -1), std::vector<double>(size),
                   std::vector<Summary>(size)};
  const Budget clock({groups.seconds}, workers.monitor);
  const std::size_t share =
      std::clamp<std::size_t>(count / (64 * workers.threads), 1, kGroupsPerTask);
  workers.monitor.begin("Testing the groups", count);
  parallel_for((count + share - 1) / share, workers, [&](std::size_t task, std::size_t) {
    const std::size_t end = std::min(count, (task + 1) * share);
    for (std::size_t group = task * share; group < end && !clock.is_late(); ++group) {
      test_group(groups, group, workers.monitor, tests);
    }
    workers.monitor.advance(share);
  });
  return tests;
}

}  // namespace exactmarkov::fiber::sum
