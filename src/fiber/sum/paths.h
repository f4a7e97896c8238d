// Sums over the paths of a trellis. Every sum has only positive terms, so a tiny tail keeps its
// relative precision.
#pragma once

#include <vector>

#include "fiber/law.h"
#include "fiber/sum/trellis.h"

namespace exactmarkov::fiber::sum {

// How finely the paths are told apart.
struct Grain {
  double negligible;  // as in Cutoffs
  double rounding;    // values that are this close are one value
};

// The probabilities of a statistic below the ties, among them, and above them.
struct Sides {
  double below = 0;
  double tied = 0;
  double above = 0;
};

struct Moments {
  double mean = 0;
  double variance = 0;
};

// What escapes counts as above.
Sides sum_sides(const Trellis& trellis, Tie tie, Grain grain, Budget& budget);

// The trellis as one node with an edge for each value of the statistic, in increasing order.
// Independent parts of a table then make a trellis with a level each.
Level collapse(const Trellis& trellis, Grain grain, Budget& budget);

// For a trellis that has no ceiling.
Moments sum_moments(const Trellis& trellis);

}  // namespace exactmarkov::fiber::sum
