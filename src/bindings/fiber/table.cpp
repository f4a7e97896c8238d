// The bindings for the fibers of tables.
#include "bindings/fiber/table.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "bindings/fiber/count.h"
#include "fiber/table/counted.h"
#include "fiber/table/enumerate.h"
#include "fiber/table/genotypes.h"
#include "fiber/table/moves.h"
#include "fiber/table/two_way.h"

namespace fiber = exactmarkov::fiber;
using exactmarkov::Monitor;
using exactmarkov::Workers;

// The statistics of fit, and whether each has a chi-squared limit.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_table_measures() {
  Rcpp::LogicalVector limits;
  for (const fiber::MeasureKind& kind : fiber::measure_kinds()) {
    if (kind.of_fit) limits.push_back(static_cast<int>(kind.chi_squared), kind.name);
  }
  return limits;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_statistics(const Rcpp::List& problem, const Rcpp::List& plan) {
  const fiber::TableFit fit = fiber::read_fit(problem, plan);
  std::vector<double> observed(fit.measures.size());
  fiber::TableStatistics(fit).compute(Rcpp::as<fiber::Point>(problem["point"]), observed.data());
  std::vector<double> tolerance(observed.size());
  for (std::size_t k = 0; k < observed.size(); ++k) {
    tolerance[k] = fit.measures[k]->tolerance(fit, observed[k]);
  }
  return Rcpp::List::create(Rcpp::Named("observed") = observed,
                            Rcpp::Named("tolerance") = tolerance);
}

// For independence in a table of `height` rows, which has two rows or two columns.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_narrow(const Rcpp::List& problem, int height, const Rcpp::List& plan,
                            const Rcpp::List& session) {
  const fiber::TableFit fit = fiber::read_fit(problem, plan);
  const std::size_t cells = fit.mean.size();
  fiber::require(height >= 2 && cells % height == 0 && !fit.is_nested() && fit.is_additive(),
                 "height");
  const auto counts = Rcpp::as<fiber::Point>(problem["point"]);
  const auto table = fiber::TwoWay::whole(counts, height);
  const auto is_filled = [](const std::vector<int>& sums) {
    return std::find(sums.begin(), sums.end(), 0) == sums.end();
  };
  fiber::require(std::min(table.rows.size(), table.columns.size()) == 2 && is_filled(table.rows) &&
                     is_filled(table.columns),
                 "height");
  const auto enumerate = [&](fiber::Census& census, const Monitor& monitor) {
    fiber::NarrowTable(table, counts).enumerate(fit, census, monitor);
  };
  return fiber::take_census(enumerate, plan, session);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_enumerate(const Rcpp::List& problem, const Rcpp::List& design, double margin,
                               const Rcpp::List& plan, const Rcpp::List& session) {
  const fiber::Fiber tables = fiber::read_fiber(problem, design);
  const fiber::TableFit fit = fiber::read_fit(problem, plan);
  const auto enumerate = [&](fiber::Census& census, const Monitor& monitor) {
    fiber::enumerate_tables(tables, fit, margin, census, monitor);
  };
  return fiber::take_census(enumerate, plan, session);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_advance(const Rcpp::List& problem, const Rcpp::List& plan,
                             const Rcpp::List& session) {
  const fiber::TableFit fit = fiber::read_fit(problem, plan);
  const Rcpp::List sampler = problem["sampler"];
  const auto kind = Rcpp::as<std::string>(sampler["kind"]);
  const std::size_t cells = fit.mean.size();
  if (kind == "counted") {
    const fiber::count::Draw draw = fiber::read_counted_draws(sampler, cells, session);
    const auto make = [&](const fiber::Point& start) -> std::unique_ptr<fiber::Chain> {
      return std::make_unique<fiber::ChainOf<fiber::CountedWalker>>(
          fit, draw, fiber::checked_counts(start, cells));
    };
    return fiber::advance_chains(make, plan, session);
  }
  if (kind == "seats" || kind == "cycles") {
    const fiber::Grid grid = fiber::read_grid(sampler, problem);
    const auto make = [&](const fiber::Point& start) {
      fiber::checked_counts(start, cells);
      return (kind == "seats" ? fiber::seat_chain : fiber::cycle_chain)(fit, grid, start);
    };
    return fiber::advance_chains(make, plan, session);
  }
  if (kind == "pairings" || kind == "allele_swaps") {
    const auto make = [&](const fiber::Point& start) {
      fiber::checked_counts(start, cells);
      return (kind == "pairings" ? fiber::direct_genotype_chain : fiber::genotype_swap_chain)(
          fit, start);
    };
    return fiber::advance_chains(make, plan, session);
  }
  if (kind == "moves") {
    const std::vector<int> upper = fiber::read_upper(problem);
    fiber::Sparse moves = fiber::read_rows(sampler["moves"]);
    fiber::require(moves.width() >= cells, "list of moves");
    for (std::size_t move = 0; move < moves.lines(); ++move) {
      fiber::require(moves[move].size() > 0, "list of moves");
    }
    const fiber::MoveSet set(fit, std::move(moves), upper, Rcpp::as<bool>(sampler["excursions"]));
    const auto make = [&](const fiber::Point& start) {
      return fiber::move_chain(fit, set, fiber::checked_counts(start, cells));
    };
    return fiber::advance_chains(make, plan, session);
  }
  const std::vector<fiber::Split> splits = fiber::read_splits(sampler["splits"], cells);
  const auto make = [&](const fiber::Point& start) {
    fiber::checked_counts(start, cells);
    if (kind == "direct") return fiber::direct_chain(fit, splits, start);
    if (kind == "swaps") return fiber::swap_chain(fit, splits, start);
    return fiber::minor_chain(fit, splits, start);
  };
  return fiber::advance_chains(make, plan, session);
}
