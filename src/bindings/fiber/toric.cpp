#include <Rcpp/Lightest>
#include <algorithm>
#include <climits>
#include <vector>

#include "bindings/session.h"
#include "support/lattice.h"
#include "toric/grading.h"
#include "toric/graver.h"
#include "toric/markov.h"

namespace toric = exactmarkov::toric;

namespace {

void require(bool holds, const char* message) {
  if (!holds) throw exactmarkov::InputError(message);
}

exactmarkov::IntMatrix rows_of(const Rcpp::IntegerMatrix& matrix) {
  require(matrix.ncol() > 0 && matrix.size() == R_xlen_t{matrix.nrow()} * matrix.ncol() &&
              std::count(matrix.begin(), matrix.end(), NA_INTEGER) == 0,
          "`A` is damaged.");
  exactmarkov::IntMatrix result{{}, static_cast<std::size_t>(matrix.ncol())};
  for (int i = 0; i < matrix.nrow(); ++i) {
    exactmarkov::IntVector& row = result.rows.emplace_back(result.columns);
    for (int j = 0; j < matrix.ncol(); ++j) row[j] = matrix(i, j);
  }
  return result;
}

Rcpp::IntegerMatrix as_columns(const exactmarkov::IntVectors& vectors, int length) {
  Rcpp::IntegerMatrix result(length, static_cast<int>(vectors.size()));
  int* next = result.begin();
  for (const exactmarkov::IntVector& vector : vectors) {
    if (exactmarkov::largest_entry(vector) > INT_MAX) exactmarkov::throw_overflow();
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
  const auto n = Rcpp::as<int>(entries["n"]);
  const char* const damaged = "`moves` is damaged.";
  require(n >= 0 && cells.size() == numbers.size() && changes.size() == numbers.size(), damaged);
  toric::Moves moves(n);
  for (R_xlen_t k = 0; k < numbers.size(); ++k) {
    require(numbers[k] >= 1 && numbers[k] <= n && cells[k] >= 1 && cells[k] <= columns, damaged);
    require(changes[k] != 0 && changes[k] != NA_INTEGER, damaged);
    moves[numbers[k] - 1].push_back({static_cast<std::uint32_t>(cells[k] - 1), changes[k]});
  }
  const auto repeats = [](toric::Term a, toric::Term b) { return a.cell == b.cell; };
  for (toric::Move& move : moves) {
    std::sort(move.begin(), move.end());
    require(std::adjacent_find(move.begin(), move.end(), repeats) == move.end(), damaged);
  }
  return moves;
}

// Returns job(budget, threads), which must not touch R.
template <class Job>
auto run_within(const Rcpp::List& limits, const Rcpp::List& session, Job job) {
  const auto allowed = exactmarkov::Limits::of_work(limits["work"], limits["bytes"]);
  return exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
    exactmarkov::Budget budget(allowed, workers.monitor);
    return job(budget, workers.threads);
  });
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_toric_kernel(const Rcpp::IntegerMatrix& a, const std::vector<double>& scale,
                                     const Rcpp::List& limits, const Rcpp::List& session) {
  const exactmarkov::IntMatrix matrix = rows_of(a);
  require(scale.size() == matrix.columns, "Each cell needs one scale.");
  const auto job = [&](exactmarkov::Budget& budget, std::size_t /*threads*/) {
    return exactmarkov::kernel_basis(matrix, scale, budget);
  };
  return as_columns(run_within(limits, session, job), a.ncol());
}

// A non-negative vector of the row span that is positive in every cell that the fibers bound.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_toric_grading(const Rcpp::IntegerMatrix& a, const Rcpp::List& limits,
                                      const Rcpp::List& session) {
  const exactmarkov::IntMatrix matrix = rows_of(a);
  const auto job = [&](exactmarkov::Budget& budget, std::size_t /*threads*/) {
    return toric::find_grading(matrix, budget).degree;
  };
  const exactmarkov::IntVector degree = run_within(limits, session, job);
  return {degree.begin(), degree.end()};
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_toric_markov(const Rcpp::IntegerMatrix& a, const Rcpp::List& limits,
                            const Rcpp::List& session) {
  const exactmarkov::IntMatrix matrix = rows_of(a);
  return as_entries(
      run_within(limits, session, [&](exactmarkov::Budget& budget, std::size_t threads) {
        return toric::markov_basis(matrix, budget, threads);
      }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_toric_graver(const Rcpp::IntegerMatrix& a, const Rcpp::List& limits,
                            const Rcpp::List& session) {
  const exactmarkov::IntMatrix matrix = rows_of(a);
  return as_entries(
      run_within(limits, session, [&](exactmarkov::Budget& budget, std::size_t threads) {
        return toric::graver_basis(matrix, budget, threads);
      }));
}

// One move whose sides the given moves do not connect, or none.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_toric_missing(const Rcpp::IntegerMatrix& a, const Rcpp::List& entries,
                             const Rcpp::List& limits, const Rcpp::List& session) {
  const exactmarkov::IntMatrix matrix = rows_of(a);
  const toric::Moves given = moves_of(entries, a.ncol());
  return as_entries(
      run_within(limits, session, [&](exactmarkov::Budget& budget, std::size_t threads) {
        const auto missing = toric::missing_move(given, matrix, budget, threads);
        return missing ? toric::Moves{*missing} : toric::Moves{};
      }));
}
