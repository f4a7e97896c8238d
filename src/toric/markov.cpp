#include "toric/markov.h"

#include <algorithm>
#include <string>
#include <utility>

#include "toric/completion.h"
#include "toric/decomposable.h"
#include "toric/grading.h"
#include "toric/infinite.h"
#include "toric/lifting.h"

namespace exactmarkov::toric {
namespace {

void check_in_kernel(const Moves& moves, const IntMatrix& matrix, Budget& budget) {
  for (std::size_t k = 0; k < moves.size(); ++k) {
    for (std::size_t i = 0; i < matrix.rows.size(); ++i) {
      if (weigh(moves[k], matrix.rows[i]) == 0) continue;
      throw InputError("Move " + std::to_string(k + 1) + " changes the total in row " +
                       std::to_string(i + 1) + " of `A`. Moves must be in the kernel of `A`: " +
                       "check that the two list the cells in the same order.");
    }
    budget.spend(2 * moves[k].size() * matrix.rows.size());
  }
}

IntVectors lattice_of(const IntMatrix& matrix, Budget& budget) {
  return kernel_basis(matrix, std::vector<double>(matrix.columns, 1), budget);
}

Moves lifted_basis(const IntMatrix& matrix, Budget& budget, std::size_t threads) {
  const IntVectors lattice = lattice_of(matrix, budget);
  const Grading grading = find_grading(matrix, sparse(lattice), budget);
  if (grading.is_finite()) {
    return project_and_lift(lattice, grading.degree, matrix.rows, budget, threads);
  }
  const Splitting split(lattice, grading, budget);
  IntVectors rows;
  for (const IntVector& row : matrix.rows) {
    const auto is_bounded = [](std::int64_t entry, std::int64_t ray) {
      return entry == 0 || ray == 0;
    };
    if (std::equal(row.begin(), row.end(), grading.ray.begin(), is_bounded)) {
      rows.push_back(split.project(row));
    }
  }
  Moves basis = split.extend(project_and_lift(
      split.projected_lattice(), split.project(grading.degree), rows, budget, threads));
  for (Move& move : split.pure_basis()) basis.push_back(std::move(move));
  return basis;
}

}  // namespace

Moves markov_basis(const IntMatrix& matrix, Budget& budget, std::size_t threads) {
  budget.monitor().begin("Finding the lattice", 0);
  // A cell whose column is zero gets a move of its own.
  Moves basis;
  std::vector<std::size_t> used;
  for (std::uint32_t cell = 0; cell < matrix.columns; ++cell) {
    const auto has = [&](const IntVector& row) { return row[cell] != 0; };
    if (std::any_of(matrix.rows.begin(), matrix.rows.end(), has)) {
      used.push_back(cell);
    } else {
      basis.push_back({{cell, 1}});
    }
  }
  if (used.empty()) return basis;
  IntMatrix rest{{}, used.size()};
  for (const IntVector& row : matrix.rows) rest.rows.push_back(entries(row, used));
  std::optional<Moves> found = decomposable_basis(rest, budget);
  if (!found) found = lifted_basis(rest, budget, threads);
  arrange(*found, budget);
  for (Move& move : *found) {
    for (Term& term : move) term.cell = static_cast<std::uint32_t>(used[term.cell]);
    basis.push_back(std::move(move));
  }
  return basis;
}

std::optional<Move> missing_move(const Moves& given, const IntMatrix& matrix, Budget& budget,
                                 std::size_t threads) {
  check_in_kernel(given, matrix, budget);
  const Moves basis = markov_basis(matrix, budget, threads);
  budget.monitor().begin("Comparing the moves", 0);
  const Grading grading = find_grading(matrix, basis, budget);
  if (grading.is_finite()) {
    const Moves missing = missing_moves(given, basis, grading.degree, budget, threads);
    return missing.empty() ? std::nullopt : std::optional(missing[0]);
  }
  const Splitting split(lattice_of(matrix, budget), grading, budget);
  if (auto pure = split.missing_pure_move(given)) return pure;
  const auto project = [&](const Moves& moves) {
    Moves projected;
    for (const Move& move : moves) {
      if (Move part = split.project(move); !part.empty()) projected.push_back(std::move(part));
    }
    return projected;
  };
  const Moves missing =
      missing_moves(project(given), project(basis), split.project(grading.degree), budget, threads);
  return missing.empty() ? std::nullopt : std::optional(split.extend({missing[0]})[0]);
}

void arrange(Moves& moves, Budget& budget) {
  std::vector<std::pair<std::int64_t, Move>> by_degree;
  by_degree.reserve(moves.size());
  Meter meter(budget);
  for (Move& move : moves) {
    const std::int32_t sign = move[0].count > 0 ? 1 : -1;
    std::int64_t added = 0;
    std::int64_t taken = 0;
    for (Term& term : move) {
      term.count *= sign;
      (term.count > 0 ? added : taken) += std::abs(term.count);
    }
    by_degree.emplace_back(std::max(added, taken), std::move(move));
    meter.poll();
  }
  std::sort(by_degree.begin(), by_degree.end(), [&](const auto& a, const auto& b) {
    meter.poll();
    return a < b;
  });
  for (std::size_t k = 0; k < moves.size(); ++k) moves[k] = std::move(by_degree[k].second);
}

}  // namespace exactmarkov::toric
