// The former names of support/lattice.h, for fiber/glm/moves.cpp.
#pragma once

#include "support/lattice.h"

namespace exactmarkov::toric {

using Matrix = IntMatrix;
using exactmarkov::kernel_basis;

}  // namespace exactmarkov::toric
