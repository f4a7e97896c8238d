#include <Rcpp/Lightest>
#include <algorithm>
#include <climits>
#include <vector>

#include "r_session.h"
#include "toric/completion.h"
#include "toric/kernel.h"
#include "toric/markov.h"

namespace toric = exactmarkov::toric;

namespace {

toric::Matrix rows_of(const Rcpp::IntegerMatrix& matrix) {
  toric::Matrix result{{}, static_cast<std::size_t>(matrix.ncol())};
  for (int i = 0; i < matrix.nrow(); ++i) {
    toric::Vector& row = result.rows.emplace_back(result.columns);
    for (int j = 0; j < matrix.ncol(); ++j) row[j] = matrix(i, j);
  }
  return result;
}

Rcpp::IntegerMatrix as_columns(const toric::Vectors& vectors, int length) {
  Rcpp::IntegerMatrix result(length, static_cast<int>(vectors.size()));
  int* next = result.begin();
  for (const toric::Vector& vector : vectors) {
    if (toric::largest_entry(vector) > INT_MAX) toric::throw_overflow();
    for (const std::int64_t entry : vector) *next++ = static_cast<int>(entry);
  }
  return result;
}

// In R, moves are their non-zero entries: the vectors `move`, `cell` and `change`, and a count `n`.
Rcpp::List as_entries(const toric::Moves& moves) {
  R_xlen_t size = 0;
  for (const toric::Move& move : moves) size += static_cast<R_xlen_t>(move.size());
  Rcpp::IntegerVector numbers(size);
  Rcpp::IntegerVector cells(size);
  Rcpp::IntegerVector changes(size);
  int number = 0;
  R_xlen_t next = 0;
  for (const toric::Move& move : moves) {
    ++number;
    for (const auto [cell, count] : move) {
      numbers[next] = number;
      cells[next] = static_cast<int>(cell + 1);
      changes[next++] = count;
    }
  }
  return Rcpp::List::create(Rcpp::Named("n") = number, Rcpp::Named("move") = numbers,
                            Rcpp::Named("cell") = cells, Rcpp::Named("change") = changes);
}

toric::Moves moves_of(const Rcpp::List& entries, int columns) {
  const Rcpp::IntegerVector numbers = entries["move"];
  const Rcpp::IntegerVector cells = entries["cell"];
  const Rcpp::IntegerVector changes = entries["change"];
  toric::Moves moves(Rcpp::as<std::size_t>(entries["n"]));
  for (R_xlen_t k = 0; k < numbers.size(); ++k) {
    if (cells.at(k) < 1 || cells[k] > columns) throw exactmarkov::InputError("`moves` is damaged.");
    moves.at(numbers[k] - 1).push_back({static_cast<std::uint32_t>(cells[k] - 1), changes.at(k)});
  }
  for (toric::Move& move : moves) std::sort(move.begin(), move.end());
  return moves;
}

toric::Limits limits_of(const Rcpp::List& limits) {
  return {limits["seconds"], limits["bytes"], limits["work"]};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_toric_kernel(const Rcpp::IntegerMatrix& a, const std::vector<double>& scale,
                                     const Rcpp::List& limits, const Rcpp::List& session) {
  const toric::Matrix matrix = rows_of(a);
  const toric::Limits allowed = limits_of(limits);
  const auto job = [&](const exactmarkov::Workers& workers) {
    toric::Budget budget(allowed, workers.monitor);
    return toric::kernel_basis(matrix, scale, budget);
  };
  return as_columns(exactmarkov::run_watched(session, job), a.ncol());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_toric_markov(const Rcpp::IntegerMatrix& a, const Rcpp::List& limits,
                            const Rcpp::List& session) {
  const toric::Matrix matrix = rows_of(a);
  const toric::Limits allowed = limits_of(limits);
  const auto job = [&](const exactmarkov::Workers& workers) {
    toric::Budget budget(allowed, workers.monitor);
    return toric::markov_basis(matrix, budget, workers.threads);
  };
  return as_entries(exactmarkov::run_watched(session, job));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_toric_missing(const Rcpp::IntegerMatrix& a, const Rcpp::List& entries,
                             const Rcpp::List& limits, const Rcpp::List& session) {
  const toric::Matrix matrix = rows_of(a);
  const toric::Moves given = moves_of(entries, a.ncol());
  const toric::Limits allowed = limits_of(limits);
  const auto job = [&](const exactmarkov::Workers& workers) {
    toric::Budget budget(allowed, workers.monitor);
    toric::check_in_kernel(given, matrix, budget);
    const toric::Moves basis = toric::markov_basis(matrix, budget, workers.threads);
    workers.monitor.begin("Comparing the moves", 0);
    return toric::missing_moves(given, basis, toric::Vector(matrix.columns, 1), budget,
                                workers.threads);
  };
  return as_entries(exactmarkov::run_watched(session, job));
}
