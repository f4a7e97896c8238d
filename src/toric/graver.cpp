#include "toric/graver.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "toric/graver_step.h"
#include "toric/markov.h"

namespace exactmarkov::toric {
namespace {

// The cell to take next. While some lattice vectors are zero in all cells seen, it is the one that
// those can change by the least. After that it is the one that the fewest moves change.
std::uint32_t next_cell(const IntVectors& hidden, const Moves& basis, const std::vector<bool>& seen,
                        Budget& budget) {
  IntVector steps(seen.size());
  for (const IntVector& vector : hidden) {
    for (std::size_t cell = 0; cell < seen.size(); ++cell) {
      if (steps[cell] != 1 && vector[cell] != 0) steps[cell] = std::gcd(steps[cell], vector[cell]);
    }
    budget.spend(seen.size());
  }
  std::vector<std::size_t> changes(seen.size());
  for (const Move& move : basis) {
    for (const Term term : move) ++changes[term.cell];
    budget.spend(move.size());
  }
  const auto rank = [&](std::uint32_t cell) {
    return std::make_tuple(seen[cell], steps[cell] == 0, steps[cell], changes[cell]);
  };
  std::uint32_t best = 0;
  for (std::uint32_t cell = 1; cell < seen.size(); ++cell) {
    if (rank(cell) < rank(best)) best = cell;
  }
  return best;
}

}  // namespace

Moves graver_basis(const IntMatrix& matrix, Budget& budget, std::size_t threads) {
  budget.monitor().begin("Finding the lattice", 0);
  const std::vector<double> scale(matrix.columns, 1);
  Sublattice hidden(kernel_basis(matrix, scale, budget), scale, budget);
  std::vector<bool> seen(matrix.columns);
  Moves basis;
  budget.monitor().begin("Lifting the moves", matrix.columns);
  for (std::size_t step = 0; step < matrix.columns; ++step) {
    const std::uint32_t cell = next_cell(hidden.basis(), basis, seen, budget);
    const Move pivot = sparse(hidden.intersect(unit_vector(matrix.columns, cell)));
    lift_graver(basis, seen, cell, pivot, budget, threads);
    seen[cell] = true;
    budget.monitor().advance();
  }
  arrange(basis, budget);
  return basis;
}

}  // namespace exactmarkov::toric
