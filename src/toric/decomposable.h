// The closed form for decomposable models, whose Markov bases are quadratic (Dobra 2003).
#pragma once

#include <optional>

#include "support/budget.h"
#include "support/lattice.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

// A minimal Markov basis, if the rows are the indicators of one margin after another and the
// margins are decomposable. The cells may come in any order.
std::optional<Moves> decomposable_basis(const IntMatrix& matrix, Budget& budget);

}  // namespace exactmarkov::toric
