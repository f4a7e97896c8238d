// Forecasts the memory and time of the blocks that will survive pruning, from a random sample of
// them.
//
// A block survives when H times the bound on R passes the threshold at one of its sets. Both are
// sums over orders, or close to it, so a search for the heaviest order through the block stands in
// for them. The time does not grow with 2^n. No probability and no error bound depends on the
// result.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "dag/sum/part.h"
#include "support/parallel.h"

namespace exactmarkov::dag {

// Fixed guesses of the time on one thread, so that choices by time are the same on every machine.
// A block has a term for each set of its free nodes, and the bound on orders one for each block.
constexpr double seconds_per_block = 2e-5;
constexpr double seconds_per_term = 3e-8;
constexpr double seconds_per_bound = 4e-7;

inline double block_seconds(double free_nodes) {
  return seconds_per_block + seconds_per_term * std::exp2(free_nodes);
}

struct Forecast {
  double bytes;
  double error;   // its standard error
  double blocks;  // their number
  double seconds;

  // Besides its noise, a forecast may be a tenth too high.
  bool exceeds(double room) const { return std::max(bytes - 3 * error, 0.0) / 1.1 > room; }
};

// `threshold` and `working` are as in Sums. Sampling stops once it is clear that the blocks fit in
// `room` bytes, or that they do not and how much they need. The result is the same on every call.
Forecast forecast_blocks(const Part& part, double threshold, std::size_t working, double room,
                         const Workers& workers);

}  // namespace exactmarkov::dag
