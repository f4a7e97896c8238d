// The exact size of a fiber: each part by the first method that suits it.
#pragma once

#include <string>
#include <vector>

#include "fiber/tree/search.h"
#include "support/budget.h"

namespace exactmarkov::fiber::count {

struct Size {
  double value = 1;  // infinite past the range of a double
  double log = 0;
  std::string digits;
  std::vector<int> open;  // the cells of the parts that were not counted, and are left out
};

Size exact_size(const Fiber& fiber, Budget& budget, std::size_t threads);

// The product of the binomial coefficients, whose digits take a time that grows with their square.
Size binomial_product(const std::vector<int>& n, const std::vector<int>& k, const Monitor& monitor);

}  // namespace exactmarkov::fiber::count
