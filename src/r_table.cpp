// The bindings for tables. R/table-problem.R describes `problem`, and R/table-design.R the sparse
// matrices.
#include <string>
#include <vector>

#include "fiber/table/enumerate.h"
#include "fiber/table/fit.h"
#include "fiber/table/moves.h"
#include "fiber/table/splits.h"
#include "r_fiber.h"

namespace fiber = exactmarkov::fiber;
using exactmarkov::Monitor;
using exactmarkov::Workers;

namespace {

std::vector<int> read_integers(const Rcpp::List& list, const char* name) {
  return Rcpp::as<std::vector<int>>(list[name]);
}

std::vector<int> read_indices(const Rcpp::List& list, const char* name) {
  std::vector<int> indices = read_integers(list, name);
  for (int& index : indices) --index;
  return indices;
}

fiber::Sparse read_rows(const Rcpp::List& matrix) {
  return {Rcpp::as<std::size_t>(matrix["rows"]), Rcpp::as<std::size_t>(matrix["cells"]),
          read_indices(matrix, "row"), read_indices(matrix, "cell"),
          read_integers(matrix, "value")};
}

fiber::Sparse read_design(const Rcpp::List& matrix) { return read_rows(matrix).transposed(); }

fiber::TableFit read_fit(const Rcpp::List& problem, const Rcpp::List& plan) {
  const bool is_nested = problem.containsElementNamed("larger");
  return {Rcpp::as<std::vector<double>>(problem["mean"]),
          is_nested ? read_design(problem["larger"]) : fiber::Sparse(),
          fiber::read_statistics(plan)};
}

fiber::Fiber read_fiber(const Rcpp::List& problem, const Rcpp::List& design) {
  return {read_design(design), read_integers(problem, "point"), read_integers(problem, "upper")};
}

std::vector<fiber::Split> read_splits(const Rcpp::List& list) {
  std::vector<fiber::Split> splits;
  for (const Rcpp::List given : list) {
    fiber::Split& split = splits.emplace_back();
    split.cells = read_indices(given, "cells");
    const std::vector<int> rows = read_integers(given, "rows");
    const std::vector<int> columns = read_integers(given, "columns");
    int start = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      split.blocks.push_back({start, rows[i], columns[i]});
      start += rows[i] * columns[i];
    }
  }
  return splits;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<bool> cpp_table_independent(const Rcpp::List& design, const Rcpp::List& session) {
  const fiber::Sparse matrix = read_design(design);
  return exactmarkov::run_watched(session, [&](const Workers& workers) {
    return fiber::independent_rows(matrix, workers.monitor);
  });
}

// `design` has independent rows, and `mean` is a point of the model.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_fit(const Rcpp::List& design, const std::vector<int>& counts,
                         std::vector<double> mean, const Rcpp::List& session) {
  const fiber::Sparse matrix = read_design(design);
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

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_table_statistics(const Rcpp::List& problem, const Rcpp::List& plan) {
  const fiber::TableFit fit = read_fit(problem, plan);
  std::vector<double> values(fit.measures.size());
  fiber::TableStatistics(fit).compute(read_integers(problem, "point"), values.data());
  return values;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_enumerate(const Rcpp::List& problem, const Rcpp::List& design, double margin,
                               const Rcpp::List& plan, const Rcpp::List& session) {
  const fiber::Fiber tables = read_fiber(problem, design);
  const fiber::TableFit fit = read_fit(problem, plan);
  const auto enumerate = [&](fiber::Census& census, const Monitor& monitor) {
    fiber::enumerate_tables(tables, fit, margin, census, monitor);
  };
  return fiber::take_census(enumerate, plan, session);
}

// [[Rcpp::export(rng = false)]]
double cpp_table_size(const Rcpp::List& problem, const Rcpp::List& design, double max_work,
                      const Rcpp::List& session) {
  const fiber::Fiber tables = read_fiber(problem, design);
  const auto count = [&](const Workers& workers) {
    workers.monitor.begin("Counting the fiber", 0);
    return fiber::count_tables(tables, max_work, workers.monitor);
  };
  return exactmarkov::run_watched(session, count).value_or(NA_REAL);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_table_advance(const Rcpp::List& problem, const Rcpp::List& plan,
                             const Rcpp::List& session) {
  const fiber::TableFit fit = read_fit(problem, plan);
  const Rcpp::List sampler = problem["sampler"];
  const auto kind = Rcpp::as<std::string>(sampler["kind"]);
  if (kind == "moves") {
    const fiber::MoveSet set(fit, read_rows(sampler["moves"]), read_integers(problem, "upper"),
                             Rcpp::as<bool>(sampler["excursions"]));
    const auto make = [&](const fiber::Point& start) { return fiber::move_chain(fit, set, start); };
    return fiber::advance_chains(make, plan, session);
  }
  const std::vector<fiber::Split> splits = read_splits(sampler["splits"]);
  const auto make = [&](const fiber::Point& start) {
    if (kind == "direct") return fiber::direct_chain(fit, splits, start);
    if (kind == "swaps") return fiber::swap_chain(fit, splits, start);
    return fiber::minor_chain(fit, splits, start);
  };
  return fiber::advance_chains(make, plan, session);
}
