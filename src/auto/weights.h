// The Dirichlet weight of the tables, chosen by the data.
#pragma once

#include <vector>

#include "auto/variables.h"
#include "search/scored.h"

namespace exactmarkov::automatic {

// Half an observation for each cell of a typical two-way table.
double first_iss(const Variables& variables);

// The weight under which the tables of the best graph found are most probable, among powers of 2.
// Isolated nodes have no say, since their margins tell nothing about dependence.
double best_iss(const Variables& variables, const search::Found& found, const Workers& workers);

// A weight that suits the largest two-way table, if `iss` spreads far too thinly over it; or 0.
double larger_iss(const Variables& variables, double iss);

}  // namespace exactmarkov::automatic
