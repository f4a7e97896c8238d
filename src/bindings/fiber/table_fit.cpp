// The bindings for the fit of a table.
#include <algorithm>
#include <climits>
#include <cstddef>
#include <vector>

#include "bindings/fiber/table.h"
#include "fiber/table/fit.h"
#include "fiber/table/rank.h"
#include "fiber/table/variance.h"

namespace fiber = exactmarkov::fiber;
using exactmarkov::Workers;

// The sum of the `values` that have each `index`, from 1 to `size`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_table_sum_by(const Rcpp::NumericVector& values,
                                     const Rcpp::IntegerVector& index, int size) {
  fiber::require(values.size() == index.size() && size >= 0, "index");
  Rcpp::NumericVector sums(size);
  const double* value = values.begin();
  double* sum = sums.begin();
  for (const int at : index) {
    if (at < 1 || at > size) fiber::require(false, "index");
    sum[at - 1] += *value++;
  }
  return sums;
}

// Each of `cells` in the margin of some variables, which have these `strides` in the table and
// these numbers of `levels`. Both count from 1.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_table_margin_index(const std::vector<int>& cells,
                                        const std::vector<int>& strides,
                                        const std::vector<int>& levels) {
  const auto are_positive = [](const std::vector<int>& values) {
    return std::all_of(values.begin(), values.end(), [](int value) { return value > 0; });
  };
  fiber::require(strides.size() == levels.size() && are_positive(strides) && are_positive(levels) &&
                     are_positive(cells),
                 "margin");
  std::vector<int> index(cells.size(), 1);
  int size = 1;
  for (std::size_t k = 0; k < levels.size(); size *= levels[k++]) {
    fiber::require(size <= INT_MAX / levels[k], "margin");
    for (std::size_t i = 0; i < cells.size(); ++i) {
      index[i] += size * ((cells[i] - 1) / strides[k] % levels[k]);
    }
  }
  return index;
}

// [[Rcpp::export(rng = false)]]
std::vector<bool> cpp_table_independent(const Rcpp::List& design, const Rcpp::List& session) {
  const fiber::Sparse matrix = fiber::read_rows(design);
  return exactmarkov::run_watched(session, [&](const Workers& workers) {
    return fiber::independent_rows(matrix, workers.monitor);
  });
}

// `design` has independent rows, and `mean` is a point of the model.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_fit(const Rcpp::List& design, const std::vector<int>& counts,
                         std::vector<double> mean, const Rcpp::List& session) {
  const fiber::Sparse matrix = fiber::read_design(design);
  fiber::checked_counts(counts, matrix.lines());
  fiber::require(mean.size() == counts.size(), "fit");
  std::vector<double> step;
  const bool exists = exactmarkov::run_watched(session, [&](const Workers& workers) {
    workers.monitor.begin("Fitting the model", 0);
    fiber::Fitter fitter(matrix, workers.monitor);
    fitter.start(counts, mean);
    const bool converged = fitter.fit(counts, mean);
    step = fitter.step();
    return converged;
  });
  return Rcpp::List::create(Rcpp::Named("mean") = mean, Rcpp::Named("exists") = exists,
                            Rcpp::Named("step") = step);
}

// The fit by scaling and the design's rank, or an empty list. `mean` is a point of the model.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_scale(const Rcpp::List& design, const std::vector<int>& counts,
                           std::vector<double> mean, const Rcpp::List& session) {
  const fiber::Sparse rows = fiber::read_rows(design);
  fiber::checked_counts(counts, rows.width());
  fiber::require(mean.size() == counts.size() && !mean.empty(), "fit");
  int rank = 0;
  const bool exists = exactmarkov::run_watched(session, [&](const Workers& workers) {
    if (!fiber::scale_to_fit(rows, counts, mean, workers.monitor)) return false;
    rank = static_cast<int>(fiber::rank(rows, workers.monitor));
    return true;
  });
  if (!exists) return {};
  return Rcpp::List::create(Rcpp::Named("mean") = mean, Rcpp::Named("rank") = rank);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_table_variances(const Rcpp::List& problem, const Rcpp::List& design,
                                        const Rcpp::List& wanted, const Rcpp::List& session) {
  const fiber::Fiber tables = fiber::read_fiber(problem, design);
  const auto mean = Rcpp::as<std::vector<double>>(problem["mean"]);
  fiber::require(mean.size() == tables.observed.size(), "fit");
  const std::vector<int> cells = fiber::read_places(wanted, "cells", mean.size());
  return exactmarkov::run_watched(session, [&](const Workers& workers) {
    return fiber::cell_variances(tables, mean, cells, workers.monitor);
  });
}
