// A tempered chain on graphs with hidden causes. It keeps a state at each of several temperatures,
// and neighbours trade states in the alternating pattern of Syed and others (2022).
#pragma once

#include <cstddef>
#include <vector>

#include "hidden/state.h"
#include "support/monitor.h"
#include "support/random.h"

namespace exactmarkov::hidden {

struct Schedule {
  // The powers of the likelihood, from 1 down.
  std::vector<double> betas;
  // They start at this multiple of their values, and reach them at the last draw.
  double first_factor;
  std::size_t draws;
  std::size_t sweeps_per_draw;
  // The chain then stops, with fewer draws but enough for its batches.
  double seconds;
};

struct Run {
  // The last state at each temperature.
  std::vector<State> states;
  // The sets of the first temperature: for each node, its set in each draw.
  std::vector<NodeSets> parents;
  std::vector<NodeSets> siblings;
  // The mean chance that each temperature refused to trade with the next.
  std::vector<double> refusals;
};

// Reports a unit of progress for each draw.
Run run_chain(std::vector<State> states, const Prior& prior, const Schedule& schedule,
              DistrictScores& scores, Random random, Monitor& monitor);

}  // namespace exactmarkov::hidden
