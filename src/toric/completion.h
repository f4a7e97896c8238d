// Buchberger's completion for lattices, one degree at a time. The vignette on Markov bases proves
// the criteria that it uses.
#pragma once

#include <cstddef>

#include "support/budget.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

// `degree` is non-negative and constant on fibers, and `cost` is non-negative. In each cell, one of
// the two is positive.
struct Weights {
  IntVector degree;
  IntVector cost;
};

// From a Markov basis, the moves that also connect the tables of each fiber that cost at most any
// given amount. If every degree is positive, none of them can be left out.
Moves lift_basis(const Moves& basis, const Weights& weights, Budget& budget, std::size_t threads);

// The fewest moves that `given` needs in order to be a Markov basis, in increasing degree. Every
// degree must be positive. The two sides of the first are tables that `given` does not connect.
Moves missing_moves(const Moves& given, const Moves& basis, const IntVector& degree, Budget& budget,
                    std::size_t threads);

}  // namespace exactmarkov::toric
