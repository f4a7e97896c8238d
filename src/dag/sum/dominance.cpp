#include "dag/sum/dominance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace exactmarkov::dag {
namespace {

// Visits the sets in increasing order, so that each finds the best of its subsets ready.
double drop_for_node(const std::vector<Family>& families, double log_ratio, const Monitor& monitor,
                     std::vector<std::size_t>& kept) {
  std::vector<std::size_t> order(families.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return families[a].parents < families[b].parents;
  });
  std::vector<Family> best;
  best.reserve(families.size());
  const auto before = [](const Family& family, NodeSet set) { return family.parents < set; };
  double lost = 0;
  for (const std::size_t position : order) {
    monitor.check();
    const Family& family = families[position];
    double heaviest = family.log_weight;
    auto end = best.end();
    for (const std::size_t parent : Members(family.parents)) {
      const NodeSet subset = family.parents ^ singleton(parent);
      const auto found = std::lower_bound(best.begin(), end, subset, before);
      if (found != end && found->parents == subset)
        heaviest = std::max(heaviest, found->log_weight);
      end = found;
    }
    best.push_back({family.parents, heaviest});
    if (family.log_weight - heaviest < log_ratio) {
      lost += std::exp(std::max(family.log_weight - heaviest, -700.0));
    } else {
      kept.push_back(position);
    }
  }
  return lost;
}

}  // namespace

Survivors drop_dominated(const Weights& weights, double budget, const Workers& workers) {
  std::size_t count = 1;
  for (const std::vector<Family>& families : weights) count += families.size();
  const double log_ratio = std::log(budget / static_cast<double>(count));
  Survivors survivors;
  survivors.kept.resize(weights.size());
  std::vector<double> lost(weights.size());
  parallel_for(weights.size(), workers, [&](std::size_t node, std::size_t) {
    lost[node] = drop_for_node(weights[node], log_ratio, workers.monitor, survivors.kept[node]);
  });
  survivors.lost = std::accumulate(lost.begin(), lost.end(), 0.0);
  return survivors;
}

}  // namespace exactmarkov::dag
