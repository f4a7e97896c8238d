// Project-and-lift (Hemmecke and Malkin 2009), for a lattice whose fibers are finite.
#pragma once

#include <cstddef>

#include "support/budget.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

// A minimal Markov basis of the lattice with the basis `lattice`. It is orthogonal to `grading`,
// which is positive, and to `rows`, which only suggest an order for the cells.
Moves project_and_lift(const IntVectors& lattice, const IntVector& grading, const IntVectors& rows,
                       Budget& budget, std::size_t threads);

}  // namespace exactmarkov::toric
