// The lattice of integer solutions of A x = 0.
#pragma once

#include <cstddef>
#include <vector>

#include "toric/budget.h"
#include "toric/integers.h"

namespace exactmarkov::toric {

// An integer matrix. Every row has `columns` entries; there may be no rows.
struct Matrix {
  Vectors rows;
  std::size_t columns;
};

// A basis of the integer kernel of any matrix, LLL-reduced in the norm that multiplies entry i by
// scale[i] > 0.
Vectors kernel_basis(const Matrix& matrix, const std::vector<double>& scale, Budget& budget);

}  // namespace exactmarkov::toric
