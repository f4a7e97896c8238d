// A Metropolis walk on a regression's fiber, under the weights exp(tilt * T) for several tilts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fiber/glm/moves.h"
#include "support/parallel.h"

namespace exactmarkov::glm {

// A chain has a member of the fiber at each tilt, and trades them between neighbouring tilts.
struct Run {
  std::vector<double> tilts;  // of the first target
  std::size_t chains;
  std::size_t draws;
  std::size_t thin;  // the steps from one draw to the next
  std::uint64_t seed;
};

// Arrays are flat, with the first index running fastest.
struct Draws {
  std::vector<double> gaps;     // [draw, tilt, chain, target]
  std::vector<int> responses;   // [pattern, tilt, chain]: where the run starts, and then ends
  std::vector<int> has_varied;  // [pattern]: in how many chains
};

class Walk {
 public:
  // `variances` are roughly those of the responses, and set the length of steps.
  Walk(Patterns patterns, const std::vector<double>& variances, Monitor& monitor);

  const Patterns& patterns() const { return patterns_; }

  Draws run(const Run& run, std::vector<int> responses, const Workers& workers) const;

 private:
  struct Chain;

  void run_chain(const Run& run, std::size_t number, Draws& draws, Chain& chain,
                 Monitor& monitor) const;
  void step(double tilt, int* responses, Chain& chain) const;
  static double log_rise(const Pattern& pattern, std::int64_t from, std::int64_t to);
  double gap(const int* responses, std::size_t target) const;

  Patterns patterns_;
  Moves moves_;
  std::vector<double> precisions_;
};

}  // namespace exactmarkov::glm
