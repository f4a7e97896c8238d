// Minimal Markov bases by project-and-lift (Hemmecke and Malkin 2009).
#pragma once

#include <cstddef>

#include "toric/budget.h"
#include "toric/kernel.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

// A minimal Markov basis, in increasing degree, the same at any number of threads. Throws
// InputError unless the all-ones vector is in the row span.
Moves markov_basis(const Matrix& matrix, Budget& budget, std::size_t threads);

}  // namespace exactmarkov::toric
