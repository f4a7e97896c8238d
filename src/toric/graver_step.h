// One more cell for a Graver basis. The vignette on Markov bases has the proof.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/budget.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

// `basis` holds lattice vectors whose entries in the cells `seen` are the Graver basis of the
// projection to those. Makes the same true with `cell` added. Of the lattice vectors that are zero
// in the cells seen, `pivot` has the least positive entry in `cell`; it is empty if none has one.
void lift_graver(Moves& basis, const std::vector<bool>& seen, std::uint32_t cell, const Move& pivot,
                 Budget& budget, std::size_t threads);

}  // namespace exactmarkov::toric
