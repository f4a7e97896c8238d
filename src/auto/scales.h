// Which columns have their line on a transformed scale.
#pragma once

#include <vector>

#include "auto/variables.h"

namespace exactmarkov::automatic {

// 1 for a column that the others predict better on its normalising scale, and else 0. A skewed
// column that depends linearly on others stays as it is.
std::vector<double> choose_scales(const Variables& variables, const Workers& workers);

}  // namespace exactmarkov::automatic
