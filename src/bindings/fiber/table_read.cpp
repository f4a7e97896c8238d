#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "bindings/fiber/table.h"

namespace exactmarkov::fiber {

Sparse read_rows(const Rcpp::List& matrix) {
  const std::size_t rows = read_whole(matrix, "rows", 0, INT_MAX);
  const std::size_t cells = read_whole(matrix, "cells", 0, INT_MAX);
  const std::vector<int> row = read_places(matrix, "row", rows);
  const std::vector<int> cell = read_places(matrix, "cell", cells);
  const auto value = Rcpp::as<std::vector<int>>(matrix["value"]);
  const auto is_entry = [](int x) { return x != 0 && x != INT_MIN; };
  require(row.size() == value.size() && cell.size() == value.size() &&
              std::all_of(value.begin(), value.end(), is_entry),
          "sparse matrix");
  return {rows, cells, row, cell, value};
}

Sparse read_design(const Rcpp::List& matrix) { return read_rows(matrix).transposed(); }

const Point& checked_counts(const Point& counts, std::size_t cells) {
  std::int64_t total = 0;
  for (const int count : counts) {
    require(count >= 0, "count");
    total += count;
  }
  require(counts.size() == cells && total <= INT_MAX, "table");
  return counts;
}

std::vector<int> read_upper(const Rcpp::List& problem) {
  auto upper = Rcpp::as<std::vector<int>>(problem["upper"]);
  const auto point = Rcpp::as<Point>(problem["point"]);
  checked_counts(point, upper.size());
  for (std::size_t i = 0; i < upper.size(); ++i) require(point[i] <= upper[i], "bound");
  return upper;
}

TableFit read_fit(const Rcpp::List& problem, const Rcpp::List& plan) {
  TableFit fit(Rcpp::as<std::vector<double>>(problem["mean"]));
  const std::size_t cells = fit.mean.size();
  for (const double mean : fit.mean) require(mean > 0 && mean < 0x1p32, "fit");
  checked_counts(Rcpp::as<Point>(problem["point"]), cells);
  fit.is_uniform = problem.containsElementNamed("is_uniform");
  if (problem.containsElementNamed("larger")) {
    fit.larger = read_design(problem["larger"]);
    require(fit.larger.lines() == cells, "larger model");
  }
  const std::vector<std::string> names = read_statistics(plan);
  const Rcpp::List details = plan["details"];
  require(static_cast<std::size_t>(details.size()) == names.size(), "list of details");
  for (R_xlen_t k = 0; k < details.size(); ++k) {
    std::vector<double> detail;
    if (Rf_isNull(details[k]) == FALSE) detail = Rcpp::as<std::vector<double>>(details[k]);
    fit.measures.push_back(make_measure(names[k], detail, cells));
  }
  return fit;
}

Fiber read_fiber(const Rcpp::List& problem, const Rcpp::List& design) {
  Fiber fiber{read_design(design), Rcpp::as<Point>(problem["point"]), read_upper(problem)};
  require(fiber.design.lines() == fiber.observed.size(), "design");
  for (std::size_t cell = 0; cell < fiber.design.lines(); ++cell) {
    for (const Entry a : fiber.design[cell]) require(a.value > 0, "design");
  }
  return fiber;
}

Grid read_grid(const Rcpp::List& sampler, const Rcpp::List& problem) {
  const std::size_t rows = read_whole(sampler, "rows", 1, 1e7);
  const std::size_t columns = read_whole(sampler, "columns", 1, 1e7 / static_cast<double>(rows));
  std::vector<int> upper = read_upper(problem);
  const std::vector<int> places = read_places(sampler, "places", rows * columns);
  const std::vector<int> cells = read_places(sampler, "cells", upper.size());
  const auto is_rising = [](const std::vector<int>& x) {
    return std::adjacent_find(x.begin(), x.end(), std::greater_equal<>()) == x.end();
  };
  require(places.size() == cells.size() && is_rising(places) && is_rising(cells), "grid");
  return {static_cast<int>(rows), static_cast<int>(columns), places, cells, std::move(upper)};
}

std::vector<Split> read_splits(const Rcpp::List& list, std::size_t cells) {
  std::vector<Split> splits;
  for (const Rcpp::List given : list) {
    Split& split = splits.emplace_back();
    split.cells = read_places(given, "cells", cells);
    std::vector<bool> is_seen(cells);
    for (const int cell : split.cells) is_seen[cell] = true;
    const std::vector<int> rows = read_places(given, "rows", cells);
    const std::vector<int> columns = read_places(given, "columns", cells);
    require(rows.size() == columns.size() && split.cells.size() == cells &&
                std::find(is_seen.begin(), is_seen.end(), false) == is_seen.end(),
            "split");
    std::size_t start = 0;
    for (std::size_t i = 0; i < rows.size() && start <= cells; ++i) {
      split.blocks.push_back({static_cast<int>(start), rows[i] + 1, columns[i] + 1});
      start += static_cast<std::size_t>(rows[i] + 1) * (columns[i] + 1);
    }
    require(start == cells && !rows.empty() && split.blocks[0].is_free(), "split");
  }
  require(!splits.empty(), "list of splits");
  return splits;
}

}  // namespace exactmarkov::fiber
