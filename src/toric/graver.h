// Graver bases by project-and-lift (Hemmecke 2003).
#pragma once

#include <cstddef>

#include "support/budget.h"
#include "support/lattice.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

// The kernel's vectors that are no sum of two others with their signs, each once up to sign, as
// arrange() leaves them.
Moves graver_basis(const IntMatrix& matrix, Budget& budget, std::size_t threads);

}  // namespace exactmarkov::toric
