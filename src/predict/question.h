// What is known of some rows, and what is asked about them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "mixture/mixture.h"

namespace exactmarkov::predict {

using mixture::Mixture;
using mixture::Network;

enum class State : char {
  unknown,
  known,
  bounded,  // known to lie in a range, which includes its ends
  set       // by an intervention
};

// Rows in which each node has the same state. A known or set value is in `low`.
struct Evidence {
  std::size_t rows = 0;
  std::vector<State> states;
  std::vector<std::vector<double>> low;
  std::vector<std::vector<double>> high;

  // Whether inference has to find the node's value.
  bool is_open(Node node) const {
    return states[node] == State::unknown || states[node] == State::bounded;
  }
};

struct Range {
  double low;
  double high;
};

struct Question {
  // Without one, only the probability or density of the evidence is found.
  std::optional<Node> target;
  // The target's levels, as ranges. Empty for a number.
  std::vector<Range> outcomes;
  // The quantiles of a number that are wanted.
  std::vector<double> probabilities;
  // Whether only the average over the networks matters. Parameters are then averaged out where that
  // is exact. Otherwise each network's own answer must be accurate.
  bool is_predictive;
  // Simulated cases for each network and row, at the least.
  std::size_t particles;
  // Repeats with different numbers share their parameters, but not their simulations.
  std::uint64_t repeat;
};

// How hard a simulation tries: with no temperatures, it weights cases from the network itself.
struct Effort {
  std::size_t particles;
  std::size_t temperatures;
};

}  // namespace exactmarkov::predict
