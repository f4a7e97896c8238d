// One round of sampling: every chain makes a set number of draws. R/fiber-run.R plans the rounds.
#pragma once

#include <cstdint>
#include <vector>

#include "fiber/chain.h"
#include "fiber/tally.h"
#include "support/parallel.h"

namespace exactmarkov::fiber {

// One chain's share of a round. It depends on no other, so it may run anywhere.
struct Leg {
  Point start;
  std::uint64_t stream;
  std::uint64_t draws;
};

struct RoundPlan {
  std::vector<Leg> legs;
  std::vector<Tie> ties;  // one for each statistic that the chains compute
  std::uint64_t seed = 0;
  std::uint64_t thin = 1;    // steps per draw
  bool keep_points = false;  // return every draw's point and statistics, not their batches
};

struct LegResult {
  Point end;
  std::uint64_t moved = 0;
  Batches batches;
  std::vector<Point> points;
  std::vector<double> values;  // a row per point
};

std::vector<LegResult> run_round(const ChainFactory& make_chain, const RoundPlan& plan,
                                 const Workers& workers);

}  // namespace exactmarkov::fiber
