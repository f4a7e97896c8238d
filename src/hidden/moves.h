// Metropolis-Hastings steps on a graph with hidden causes.
#pragma once

#include <cstddef>

#include "hidden/state.h"
#include "support/random.h"

namespace exactmarkov::hidden {

// For one thread. It borrows its arguments.
class Mover {
 public:
  Mover(const Prior& prior, DistrictScores& scores, Random& random);

  // One step, which leaves invariant the prior times the likelihood to the power `beta`.
  void step(State& state, double beta);

 private:
  // Each changes `next_`, and returns the chance of the way back over that of the way there: 0 if
  // it has nothing to propose.
  double redraw_link(std::size_t a, std::size_t b);
  double redraw_triangle(std::size_t a, std::size_t b, std::size_t c);
  double rewire_pair(const MixedGraph& before, std::size_t a, std::size_t b, double beta);
  double toggle_child(std::size_t a, std::size_t b);
  double swap_roles(std::size_t a, std::size_t b);

  std::size_t pick(NodeSet nodes);

  const Prior& prior_;
  DistrictScores& scores_;
  Random& random_;
  State next_;
};

}  // namespace exactmarkov::hidden
