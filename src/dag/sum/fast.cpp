#include "dag/sum/fast.h"

#include <algorithm>

#include "dag/sum/v_structures.h"

namespace exactmarkov::dag {
namespace {

// Adds a window's part to the probabilities of a node's choices. The rest is that of its roots.
void read_families(const Sums& sums, Window window, std::size_t i, const Kernel& kernel,
                   const Monitor& monitor, Posterior& result) {
  const PartNode& node = sums.part.nodes[i];
  std::vector<double>& families = result.families[node.node];
  if (window.end == sums.blocks.size()) std::fill(families.begin(), families.end(), 0.0);
  const std::vector<double> chosen = kernel.choice_probabilities(sums, window, i, monitor);
  double has_parents = 0;
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    has_parents += families[node.choices[k].position] += chosen[k];
  }
  for (const Choice& root : node.roots) {
    families[root.position] = (1 - has_parents) * (root.weight / node.root_weight).value();
  }
}

// H(U) K_v(U) / Z is the probability that v's descendants are all the nodes outside U.
void read_descendants(const Sums& sums, Window window, std::size_t v, const Monitor& monitor,
                      Posterior& result) {
  const std::vector<PartNode>& nodes = sums.part.nodes;
  const std::size_t n = sums.part.real_nodes;
  std::vector<double> below(n);
  for (std::size_t i = window.first; i < window.end; ++i) {
    const Block& block = sums.blocks[i];
    if (!block.moves(v)) continue;
    monitor.check();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const double weight = block.heads[lane] * (*block.step(v).leads)[lane];
      const NodeSet descendants = first_nodes(n) & ~set_of(block.high, lane) & ~singleton(v);
      for (const std::size_t node : Members(descendants)) below[node] += weight;
    }
  }
  for (std::size_t node = 0; node < n; ++node) {
    double& probability = result.ancestors[nodes[v].node + n * nodes[node].node];
    probability = (window.end == sums.blocks.size() ? 0 : probability) + below[node] / sums.total();
  }
}

}  // namespace

Posterior fast_posterior(const Weights& weights, Wanted wanted, const FastOptions& options,
                         Share share, const Workers& workers) {
  const std::size_t n = weights.size();
  const Split split = split_problem(weights, options, !wanted.ancestors, workers);
  Posterior result;
  result.pruning_error = split.lost;
  for (const std::vector<Family>& families : weights) result.families.emplace_back(families.size());
  if (wanted.ancestors) result.ancestors.resize(n * n);
  if (wanted.v_structures) result.shielded.resize(n * n * n);
  result.shielded_errors = result.shielded;
  const ReadLeads read = [&](const Sums& sums, Window window) {
    parallel_for(sums.part.real_nodes, workers, [&](std::size_t node, std::size_t) {
      read_families(sums, window, node, kernel_for(options.simd), workers.monitor, result);
      if (wanted.ancestors) read_descendants(sums, window, node, workers.monitor, result);
    });
  };
  for (const Part& part : split.parts) {
    const Sums sums = solve(part, split.options, wanted.v_structures, read, workers);
    result.log_normalizer += Big(sums.total(), sums.total_unit() + part.scale).log();
    result.rounding_error += rounding_error(sums);
    result.pruning_error +=
        wanted.v_structures ? shield_within(weights, sums, split.options, share, workers, result)
                            : pruning_error(sums);
  }
  result.rounding_error += rounding_of_weights(weights, result.families);
  if (wanted.v_structures && share.index == 0) shield_across(weights, split.parts, result);
  return result;
}

}  // namespace exactmarkov::dag
