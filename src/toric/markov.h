// Minimal Markov bases of any integer matrix.
#pragma once

#include <cstddef>
#include <optional>

#include "support/budget.h"
#include "support/lattice.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

// A Markov basis with the fewest moves, as arrange() leaves it, the same at any number of threads.
Moves markov_basis(const IntMatrix& matrix, Budget& budget, std::size_t threads);

// A move whose two sides `given` does not connect, or nothing if `given` is a Markov basis. Throws
// InputError unless `given` is in the kernel.
std::optional<Move> missing_move(const Moves& given, const IntMatrix& matrix, Budget& budget,
                                 std::size_t threads);

// Makes each move's first entry positive, and sorts by the larger side's total and then by cells.
void arrange(Moves& moves, Budget& budget);

}  // namespace exactmarkov::toric
