#include "support/lattice.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "support/lll.h"

namespace exactmarkov {
namespace {

// Entries may grow by this factor before the basis is reduced again.
constexpr std::int64_t kGrowth = 64;

IntVector products_with(const IntVector& row, const IntVectors& basis, Budget& budget) {
  std::vector<std::size_t> support;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i] != 0) support.push_back(i);
  }
  IntVector products(basis.size());
  for (std::size_t k = 0; k < basis.size(); ++k) {
    for (const std::size_t i : support) products[k] = add_product(products[k], row[i], basis[k][i]);
  }
  budget.spend(2 * support.size() * basis.size() + row.size());
  return products;
}

}  // namespace

IntVector Sublattice::intersect(const IntVector& row) {
  IntVector values = products_with(row, basis_, budget_);
  std::vector<std::size_t> active;
  for (std::size_t k = 0; k < basis_.size(); ++k) {
    if (values[k] != 0) active.push_back(k);
  }
  if (active.empty()) return {};

  // Euclid's algorithm on the products. The sparsest pivot keeps the other vectors sparse.
  const auto cost = [&](std::size_t k) {
    return std::pair(std::abs(values[k]), -std::count(basis_[k].begin(), basis_[k].end(), 0));
  };
  std::int64_t largest = 0;
  while (active.size() > 1) {
    auto pivot = std::pair(cost(active[0]), active[0]);
    for (const std::size_t k : active) pivot = std::min(pivot, std::pair(cost(k), k));
    for (const std::size_t k : active) {
      if (k == pivot.second) continue;
      const std::int64_t quotient = nearest_quotient(values[k], values[pivot.second]);
      values[k] = add_product(values[k], -quotient, values[pivot.second]);
      add_multiple(basis_[k], -quotient, basis_[pivot.second]);
      largest = std::max(largest, largest_entry(basis_[k]));
      budget_.spend(3 * row.size());
    }
    const auto done = [&](std::size_t k) { return values[k] == 0; };
    active.erase(std::remove_if(active.begin(), active.end(), done), active.end());
  }

  IntVector removed = std::move(basis_[active[0]]);
  if (values[active[0]] < 0) negate(removed);
  basis_.erase(basis_.begin() + static_cast<std::ptrdiff_t>(active[0]));
  if (largest / kGrowth >= reduced_size_) reduce();
  return removed;
}

void Sublattice::reduce() {
  lll_reduce(basis_, scale_, budget_);
  for (const IntVector& vector : basis_) {
    reduced_size_ = std::max(reduced_size_, largest_entry(vector));
  }
}

IntVectors identity(std::size_t cells, Budget& budget) {
  budget.require(12 * static_cast<double>(cells * cells));
  IntVectors units;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    units.push_back(unit_vector(cells, cell));
    budget.spend(cells);
  }
  return units;
}

IntVectors kernel_basis(const IntMatrix& matrix, const std::vector<double>& scale, Budget& budget) {
  Sublattice kernel(identity(matrix.columns, budget), scale, budget);
  for (const IntVector& row : matrix.rows) kernel.intersect(row);
  kernel.reduce();
  return std::move(kernel).basis();
}

}  // namespace exactmarkov
