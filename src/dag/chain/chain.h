// Runs chains of DAGs, each with a graph at every temperature of a ladder.
#pragma once

#include <cstdint>
#include <vector>

#include "dag/chain/edge_step.h"
#include "dag/chain/guide.h"
#include "support/parallel.h"
#include "support/simd.h"

namespace exactmarkov::chain {

// A sweep takes `blocks` block steps and `edges` edge steps at each temperature, and then trades
// between the even or the odd pairs of temperatures, in turn (Syed and others 2022).
struct Plan {
  // Decreasing. Draws come from the first.
  std::vector<double> betas;
  // Each beta is multiplied by a factor that goes from this to 1 in the course of the run.
  double first_factor;
  std::size_t block_size;
  std::size_t blocks;
  std::size_t edges;
  EdgeOptions edge_options;
  Simd simd;
  std::size_t draws;
  std::size_t sweeps_per_draw;
  // The run ends early after about this long, with as many draws in each chain, and enough for
  // their batches.
  double seconds;
  std::uint64_t seed;
};

struct Start {
  // The sets of each temperature's graph, one graph after another; empty for a new chain.
  ParentSets graphs;
  // Independent draws from the posterior among the listed sets, to be spread over the run. Each
  // replaces the coldest graph, if all of that one's sets are listed.
  ParentSets jumps;
  std::uint64_t stream;
  // Borrowed, one for each temperature; empty for complete data.
  std::vector<Latent*> latents;
};

struct Run {
  ParentSets graphs;
  // In the order of `graphs`; null for complete data.
  std::vector<Latent*> latents;
  // For each node.
  std::vector<ParentSets> draws;
  std::vector<double> log_weights;
  // For each pair of temperatures, the mean chance that a trade was refused.
  std::vector<double> refusals;
  // For each node, the share of its drawn sets that were not listed.
  std::vector<double> unlisted;
};

std::vector<Run> run_chains(const Guide& guide, const Plan& plan, const std::vector<Start>& starts,
                            const Workers& workers);

}  // namespace exactmarkov::chain
