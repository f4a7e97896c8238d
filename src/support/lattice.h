// The lattice of integer solutions of A x = 0.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "support/budget.h"
#include "support/integers.h"

namespace exactmarkov {

// An integer matrix. Every row has `columns` entries; there may be no rows.
struct IntMatrix {
  IntVectors rows;
  std::size_t columns;
};

// A lattice that is cut down one equation at a time, with a basis that stays short in the norm that
// multiplies entry i by scale[i] > 0.
class Sublattice {
 public:
  Sublattice(IntVectors basis, std::vector<double> scale, Budget& budget)
      : basis_(std::move(basis)), scale_(std::move(scale)), budget_(budget) {}

  // Keeps the part that is orthogonal to `row`. Returns a vector that extends the new basis to one
  // of the old lattice and has a positive product with `row`; it is empty if nothing changed.
  IntVector intersect(const IntVector& row);

  // LLL-reduces the basis.
  void reduce();

  const IntVectors& basis() const& { return basis_; }
  IntVectors basis() && { return std::move(basis_); }

 private:
  IntVectors basis_;
  std::vector<double> scale_;
  Budget& budget_;
  std::int64_t reduced_size_ = 1;  // the largest entry after a reduction
};

IntVectors identity(std::size_t cells, Budget& budget);

// A basis of the integer kernel of any matrix, LLL-reduced in the norm that multiplies entry i by
// scale[i] > 0.
IntVectors kernel_basis(const IntMatrix& matrix, const std::vector<double>& scale, Budget& budget);

}  // namespace exactmarkov
