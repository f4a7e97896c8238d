#include "hidden/chain.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dag/chain/tally.h"
#include "hidden/moves.h"
#include "support/budget.h"

namespace exactmarkov::hidden {
namespace {

// A sweep gives each temperature this many steps for each node.
constexpr std::size_t kStepsPerNode = 2;

void trade_states(Run& run, const std::vector<double>& betas, double factor, std::size_t sweep,
                  Random& random) {
  for (std::size_t rung = 0; rung + 1 < betas.size(); ++rung) {
    const double gap = run.states[rung + 1].score - run.states[rung].score;
    const double chance = std::min(1.0, std::exp(factor * (betas[rung] - betas[rung + 1]) * gap));
    run.refusals[rung] += 1 - chance;
    if (rung % 2 == sweep % 2 && random.uniform() < chance) {
      std::swap(run.states[rung], run.states[rung + 1]);
    }
  }
}

}  // namespace

Run run_chain(std::vector<State> states, const Prior& prior, const Schedule& schedule,
              DistrictScores& scores, Random random, Monitor& monitor) {
  const Budget budget({schedule.seconds}, monitor);
  for (State& state : states) {
    if (!weigh(state, prior, scores)) {
      throw InputError(
          "No graph has any weight. The required edges have prior odds of 0, or a variable has too "
          "few rows or is fitted exactly.");
    }
  }
  const std::vector<double>& betas = schedule.betas;
  const std::size_t n = prior.allowed.size();
  Run run{std::move(states), std::vector<NodeSets>(n), std::vector<NodeSets>(n),
          std::vector<double>(betas.size() - 1)};
  Mover mover(prior, scores, random);
  const std::size_t steps = kStepsPerNode * n;
  const std::size_t sweeps = schedule.draws * schedule.sweeps_per_draw;
  const std::size_t batches = chain::Batches::kPerChain;
  const std::size_t least = schedule.draws < batches ? 0 : batches * schedule.sweeps_per_draw;
  std::size_t done = 0;
  while (done < sweeps && (done < least || !budget.is_late())) {
    monitor.check();
    const double left = 1 - static_cast<double>(++done) / static_cast<double>(sweeps);
    const double factor = std::pow(schedule.first_factor, left);
    for (std::size_t rung = 0; rung < betas.size(); ++rung) {
      for (std::size_t step = 0; step < steps; ++step) {
        mover.step(run.states[rung], factor * betas[rung]);
      }
    }
    trade_states(run, betas, factor, done, random);
    if (done % schedule.sweeps_per_draw != 0) continue;
    const MixedGraph& graph = run.states[0].graph;
    for (std::size_t node = 0; node < n; ++node) {
      run.parents[node].push_back(graph.parents[node]);
      run.siblings[node].push_back(graph.siblings[node]);
    }
    monitor.advance();
  }
  for (double& refusal : run.refusals) refusal /= std::max(static_cast<double>(done), 1.0);
  return run;
}

}  // namespace exactmarkov::hidden
