// The bindings for tests of tables by recursion.
#include <algorithm>
#include <climits>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bindings/fiber/table.h"
#include "fiber/sum/groups.h"

namespace exactmarkov::fiber::sum {
namespace {

Limits read_allowance(const Rcpp::List& plan) {
  return Limits::of_work(Rcpp::as<double>(plan["max_work"]), Rcpp::as<double>(plan["max_bytes"]));
}

// `layout` is that of R/table-recursion.R.
Test read_test(const TableFit& fit, const Point& counts, const Rcpp::List& layout,
               const Rcpp::List& plan) {
  const auto model = Rcpp::as<std::string>(layout["model"]);
  Test test{Model::kTwoAlleles, fit, counts, {}, read_ties(plan)};
  require(test.ties.size() == fit.measures.size() && !fit.is_nested(), "ties");
  if (model == "two_alleles") {
    require(counts.size() == 3, "table of genotypes");
    return test;
  }
  test.model = model == "common_odds" ? Model::kCommonOdds : Model::kIndependence;
  const std::vector<int> cells = read_places(layout, "cells", counts.size());
  const std::vector<int> rows = read_places(layout, "rows", counts.size());
  const std::vector<int> columns = read_places(layout, "columns", counts.size());
  require(!rows.empty() && rows.size() == columns.size(), "layout");
  auto next = cells.begin();
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::ptrdiff_t size = std::ptrdiff_t{rows[k] + 1} * (columns[k] + 1);
    require(size <= cells.end() - next, "layout");
    const TwoWay& table =
        test.strata.emplace_back(counts, std::vector<int>(next, next + size), columns[k] + 1);
    require(std::count(table.rows.begin(), table.rows.end(), 0) == 0 &&
                std::count(table.columns.begin(), table.columns.end(), 0) == 0 &&
                (test.model == Model::kIndependence || (size == 4 && table.is_free())),
            "stratum");
    next += size;
  }
  return test;
}

// sum(test, budget), or nothing if that would pass the plan's limits.
template <class Sum>
auto sum_within(const Test& test, Sum sum, const Rcpp::List& plan, const Rcpp::List& session) {
  const Limits limits = read_allowance(plan);
  using Result = std::optional<decltype(sum(test, std::declval<Budget&>()))>;
  const auto job = [&](const Workers& workers) -> Result {
    workers.monitor.begin("Summing over the fiber", 0);
    Budget budget(limits, workers.monitor);
    try {
      return sum(test, budget);
    } catch (const LimitError&) {
      return std::nullopt;
    }
  };
  // A thread costs more than a small test, and such brief work needs no watching.
  constexpr double kBriefWork = 1e8;
  Monitor unwatched;
  return limits.work <= kBriefWork ? job({1, unwatched}) : run_watched(session, job);
}

// As wrap_tails().
Rcpp::List wrap_summaries(const std::vector<Summary>& summaries) {
  const auto column = [&](double Summary::*member) {
    Rcpp::NumericVector values(summaries.size());
    std::transform(summaries.begin(), summaries.end(), values.begin(), std::mem_fn(member));
    return values;
  };
  return Rcpp::List::create(
      Rcpp::Named("greater") = column(&Summary::greater),
      Rcpp::Named("less") = column(&Summary::less), Rcpp::Named("tied") = column(&Summary::tied),
      Rcpp::Named("mean") = column(&Summary::mean), Rcpp::Named("sd") = column(&Summary::sd));
}

// The size of the fiber where that is quick to find, and else NA.
double size_if_known(const Test& test) {
  if (test.model == Model::kTwoAlleles) {
    return std::floor(test.counts[1] / 2.0) + std::min(test.counts[0], test.counts[2]) + 1;
  }
  const TwoWay& table = test.strata[0];
  if (test.model != Model::kIndependence || test.strata.size() > 1 ||
      std::min(table.rows.size(), table.columns.size()) != 2) {
    return NA_REAL;
  }
  const double size = NarrowTable(table, test.counts).size();
  return size < 0x1p53 ? size : NA_REAL;
}

Groups read_groups(const Rcpp::List& tables, const Rcpp::List& plan) {
  const std::size_t cells = read_whole(tables, "cells", 1, INT_MAX);
  Groups groups;
  groups.height = read_whole(tables, "height", 1, INT_MAX);
  groups.are_genotypes = Rcpp::as<bool>(tables["are_genotypes"]);
  groups.cell = read_places(tables, "cell", cells);
  groups.count = Rcpp::as<std::vector<int>>(tables["count"]);
  groups.start = read_places(tables, "start", groups.cell.size() + 1);
  groups.statistics = read_statistics(plan);
  groups.details = Rcpp::as<std::vector<std::vector<double>>>(plan["details"]);
  groups.limits = read_allowance(plan);
  groups.seconds = Rcpp::as<double>(plan["seconds"]);
  const std::vector<int>& start = groups.start;
  require(cells % groups.height == 0 && groups.count.size() == groups.cell.size() &&
              (!groups.are_genotypes || cells / groups.height == groups.height) && !start.empty() &&
              std::is_sorted(start.begin(), start.end()) && !groups.statistics.empty() &&
              groups.details.size() == groups.statistics.size(),
          "list of groups");
  for (const auto& detail : groups.details) {
    require(detail.empty() || detail.size() == cells, "list of details");
  }
  Point counts;
  for (std::size_t g = 0; g + 1 < start.size(); ++g) {
    counts.assign(groups.count.begin() + start[g], groups.count.begin() + start[g + 1]);
    checked_counts(counts, counts.size());
  }
  return groups;
}

}  // namespace
}  // namespace exactmarkov::fiber::sum

namespace fiber = exactmarkov::fiber;

// The `tails` of the plan's statistics and the fiber's `size`, or an empty list past the limits.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_sum(const Rcpp::List& problem, const Rcpp::List& layout,
                         const Rcpp::List& plan, const Rcpp::List& session) {
  const fiber::TableFit fit = fiber::read_fit(problem, plan);
  const auto counts = Rcpp::as<fiber::Point>(problem["point"]);
  const fiber::sum::Test test = fiber::sum::read_test(fit, counts, layout, plan);
  const auto summaries = fiber::sum::sum_within(test, fiber::sum::summarize, plan, session);
  if (!summaries) return {};
  return Rcpp::List::create(Rcpp::Named("tails") = fiber::sum::wrap_summaries(*summaries),
                            Rcpp::Named("size") = fiber::sum::size_if_known(test));
}

// Their whole laws, as a census that is incomplete past the limits.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_sum_laws(const Rcpp::List& problem, const Rcpp::List& layout,
                              const Rcpp::List& plan, const Rcpp::List& session) {
  const fiber::TableFit fit = fiber::read_fit(problem, plan);
  const auto counts = Rcpp::as<fiber::Point>(problem["point"]);
  const fiber::sum::Test test = fiber::sum::read_test(fit, counts, layout, plan);
  const auto take_laws = [](const fiber::sum::Test& test, exactmarkov::Budget& budget) {
    fiber::Census census({test.ties});
    fiber::sum::list_laws(test, census, budget);
    return census.finish();
  };
  const auto census = fiber::sum::sum_within(test, take_laws, plan, session);
  return census ? fiber::wrap_census(*census) : Rcpp::List::create(Rcpp::Named("complete") = false);
}

// `tables` has the fields of fiber::sum::Groups, counted from 1, and the number of `cells`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_groups(const Rcpp::List& tables, const Rcpp::List& plan,
                            const Rcpp::List& session) {
  const fiber::sum::Groups groups = fiber::sum::read_groups(tables, plan);
  const fiber::sum::GroupTests tests =
      exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
        return fiber::sum::test_groups(groups, workers);
      });
  return Rcpp::List::create(Rcpp::Named("df") = tests.freedom,
                            Rcpp::Named("observed") = tests.observed,
                            Rcpp::Named("tails") = fiber::sum::wrap_summaries(tests.summaries));
}
