// Independent counts that, given the equations, are uniform on the fiber (Barvinok and Hartigan
// 2010): each has probabilities proportional to exp(-rate * count), from 0 to its bound.
#pragma once

#include <vector>

#include "fiber/tree/search.h"
#include "support/monitor.h"

namespace exactmarkov::fiber::count {

struct Moments {
  double mean = 0;
  double variance = 0;
};

Moments tilted_moments(double rate, int upper);

// Rates in the row span of the design, whose means come near to the equations. Any such rates are
// valid, and nearer ones make a better proposal.
std::vector<double> tilted_rates(const Fiber& fiber, const Monitor& monitor);

}  // namespace exactmarkov::fiber::count
