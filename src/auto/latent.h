// Ratings as intervals of normal variables. Adjusting for a rating leaves part of its variable's
// influence behind, which with many rows looks like an edge. The variables' own correlations, which
// are polychoric and polyserial, do not.
#pragma once

#include <cstddef>
#include <vector>

#include "auto/variables.h"
#include "forms/symmetric.h"

namespace exactmarkov::automatic {

// Turns the covariances of the lines, which start at `firsts`, into those of the normal variables.
void correct_correlations(const Variables& variables, const std::vector<std::size_t>& firsts,
                          forms::Symmetric& covariances);

// The share of the observations that would give partial correlations of the normal variables as
// much precision as the ratings do. `covariances` are corrected, and `parents` are a good DAG's.
double effective_share(const Variables& variables, const std::vector<std::size_t>& firsts,
                       const forms::Symmetric& covariances,
                       const std::vector<std::vector<Node>>& parents);

}  // namespace exactmarkov::automatic
