// Short bases of a lattice (Lenstra, Lenstra and Lovasz 1982).
#pragma once

#include <vector>

#include "support/budget.h"
#include "support/integers.h"

namespace exactmarkov {

// LLL-reduces independent vectors in the norm that multiplies entry i by scale[i] > 0. Floating
// point only chooses the steps, which are exact and unimodular: the lattice never changes.
void lll_reduce(IntVectors& basis, const std::vector<double>& scale, Budget& budget);

// Subtracts from each of `vectors` a nearby point of the lattice (Babai 1986). `basis` is reduced
// and not empty.
void shorten_by(IntVectors basis, IntVectors& vectors, Budget& budget);

}  // namespace exactmarkov
