// What the walkers on tables share in their proposals for the tilted walk. Deep in a tail, an
// ordinary step heads back to the fit, and the tilt rejects it. A *leap* is a symmetric proposal
// whose ratio is left undecided, so that the tilt can cancel it.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/random.h"

namespace exactmarkov::fiber {

constexpr double kRejected = -std::numeric_limits<double>::infinity();

// Ordinary steps keep a share, since excursions may be what connects the fiber.
inline bool chooses_leap(Random& random, std::uint64_t steps) {
  return random.below(8) < (steps == 1 ? 7U : 4U);
}

// A signed multiple of a move, on whose line the law has about the standard deviation `spread`.
inline std::int64_t leap_length(Random& random, double spread) {
  const std::uint64_t bits = random.bits();
  const double reach = 2 * spread / static_cast<double>(1U << (bits & 3U));
  const auto length = 1 + static_cast<std::int64_t>(reach * random.uniform());
  return (bits & 4U) != 0 ? length : -length;
}

// The steps of a `Walker` that has `Swap choose(Random&)` and `bool exchange(Swap)`, which undoes
// itself and says whether the table changed.
template <class Walker, class Swap>
class Swapping {
 public:
  bool step(Random& random) { return walker().exchange(walker().choose(random)); }

  double propose(Random& random, std::uint64_t steps) {
    journal_.clear();
    bool moved = false;
    for (; steps > 0; --steps) {
      moved = walker().exchange(journal_.emplace_back(walker().choose(random))) || moved;
    }
    return moved ? 0 : kRejected;
  }

  void undo() {
    for (auto swap = journal_.rbegin(); swap != journal_.rend(); ++swap) walker().exchange(*swap);
  }

 private:
  Walker& walker() { return static_cast<Walker&>(*this); }

  std::vector<Swap> journal_;
};

}  // namespace exactmarkov::fiber
