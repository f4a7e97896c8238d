// The size of a fiber by sequential importance sampling (Chen, Diaconis, Holmes and Liu 2005), with
// resampling. The vignette on counting has the method.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fiber/tree/search.h"
#include "support/parallel.h"

namespace exactmarkov::fiber::count {

struct EstimatePlan {
  std::size_t runs;
  std::size_t particles;  // partial tables in each run
  std::uint64_t seed;
};

struct Estimates {
  std::vector<double> logs;  // of independent, unbiased estimates; -infinity where all died
  double work = 0;           // in about nanoseconds, and the same on every machine
};

// The cells are filled in their order.
Estimates estimate_size(const Fiber& fiber, const EstimatePlan& plan, const Workers& workers);

}  // namespace exactmarkov::fiber::count
