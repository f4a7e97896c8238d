#include "toric/kernel.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "toric/lll.h"

namespace exactmarkov::toric {
namespace {

// Entries may grow by this factor before the basis is reduced again.
constexpr std::int64_t kGrowth = 64;

Vector products_with(const Vector& row, const Vectors& basis, Budget& budget) {
  std::vector<std::size_t> support;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i] != 0) support.push_back(i);
  }
  Vector products(basis.size());
  for (std::size_t k = 0; k < basis.size(); ++k) {
    for (const std::size_t i : support) products[k] = add_product(products[k], row[i], basis[k][i]);
  }
  budget.spend(2 * support.size() * basis.size() + row.size());
  return products;
}

// Replaces `basis` by a basis of the part of its lattice that is orthogonal to `row`, by Euclid's
// algorithm on their products. Returns the largest entry that it wrote.
std::int64_t intersect(Vectors& basis, const Vector& row, Budget& budget) {
  Vector values = products_with(row, basis, budget);
  std::int64_t largest = 0;
  while (true) {
    std::vector<std::size_t> active;
    for (std::size_t k = 0; k < basis.size(); ++k) {
      if (values[k] != 0) active.push_back(k);
    }
    if (active.size() == 1) basis.erase(basis.begin() + static_cast<std::ptrdiff_t>(active[0]));
    if (active.size() <= 1) return largest;

    // The sparsest pivot keeps the other vectors sparse.
    const auto cost = [&](std::size_t k) {
      return std::pair(std::abs(values[k]), -std::count(basis[k].begin(), basis[k].end(), 0));
    };
    auto pivot = std::pair(cost(active[0]), active[0]);
    for (const std::size_t k : active) pivot = std::min(pivot, std::pair(cost(k), k));
    for (const std::size_t k : active) {
      if (k == pivot.second) continue;
      const std::int64_t quotient = nearest_quotient(values[k], values[pivot.second]);
      values[k] = add_product(values[k], -quotient, values[pivot.second]);
      add_multiple(basis[k], -quotient, basis[pivot.second]);
      largest = std::max(largest, largest_entry(basis[k]));
      budget.spend(3 * row.size());
    }
  }
}

}  // namespace

Vectors kernel_basis(const Matrix& matrix, const std::vector<double>& scale, Budget& budget) {
  const auto columns = static_cast<double>(matrix.columns);
  budget.require(12 * columns * columns);
  Vectors basis;
  for (std::size_t i = 0; i < matrix.columns; ++i) {
    basis.emplace_back(matrix.columns)[i] = 1;
    budget.spend(matrix.columns);
  }
  std::int64_t reduced_size = 1;
  for (const Vector& row : matrix.rows) {
    if (intersect(basis, row, budget) / kGrowth < reduced_size) continue;
    lll_reduce(basis, scale, budget);
    for (const Vector& vector : basis) reduced_size = std::max(reduced_size, largest_entry(vector));
  }
  lll_reduce(basis, scale, budget);
  return basis;
}

}  // namespace exactmarkov::toric
