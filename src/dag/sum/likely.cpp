#include "dag/sum/likely.h"

#include <algorithm>
#include <cmath>

namespace exactmarkov::dag {
namespace {

// Finds how many of the smallest probabilities fit a budget, to within a factor of two in their
// size.
class Smallest {
 public:
  void add(double probability) { totals_[bin(probability)] += probability; }

  // Returns the total of those that it gives up.
  double give_up(double budget) {
    double total = 0;
    for (; kept_ < bins - 1 && total + totals_[kept_] < budget; ++kept_) total += totals_[kept_];
    return total;
  }

  bool keeps(double probability) const { return bin(probability) >= kept_; }

 private:
  static constexpr std::int64_t bins = 128;

  static std::int64_t bin(double probability) {
    return std::clamp<std::int64_t>(bins + Big(probability).exponent(), 0, bins - 1);
  }

  std::array<double, bins> totals_{};
  std::int64_t kept_ = 0;
};

// Returns the probability of the choices left out.
double keep_choices(const PartNode& node, const std::vector<double>& probabilities, double budget,
                    std::vector<Choice>& kept) {
  const auto chance = [&](const Choice& choice) {
    return std::abs(probabilities[choice.position]);
  };
  Smallest smallest;
  for (const Choice& choice : node.choices) smallest.add(chance(choice));
  const double lost = smallest.give_up(budget);
  std::copy_if(node.choices.begin(), node.choices.end(), std::back_inserter(kept),
               [&](const Choice& choice) { return smallest.keeps(chance(choice)); });
  return lost;
}

// Calls visit(node, chance) with the chance that each node's non-descendants are in the block.
template <class Visit>
void visit_leads(const Sums& sums, const Block& block, Visit visit) {
  Step step = block.steps;
  for (const std::size_t node : Members(set_of(block.free, lanes - 1))) {
    double weight = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      weight += std::abs(block.heads[lane] * (*step.leads)[lane]);
    }
    visit(node, weight / std::abs(sums.total()));
    step = step + 1;
  }
}

// Returns the most probability that is left out for one node.
double keep_movers(const Sums& sums, double budget, const Monitor& monitor,
                   std::vector<NodeSet>& movers) {
  std::vector<Smallest> smallest(sums.part.nodes.size());
  for (const Block& block : sums.blocks) {
    monitor.check();
    visit_leads(sums, block, [&](std::size_t node, double chance) { smallest[node].add(chance); });
  }
  double lost = 0;
  for (Smallest& own : smallest) lost = std::max(lost, own.give_up(budget));
  movers.reserve(sums.blocks.size());
  for (const Block& block : sums.blocks) {
    monitor.check();
    NodeSet& kept = movers.emplace_back(0);
    visit_leads(sums, block, [&](std::size_t node, double chance) {
      if (smallest[node].keeps(chance)) kept |= singleton(node);
    });
  }
  return lost;
}

}  // namespace

Likely find_likely(const Sums& sums, const std::vector<std::vector<double>>& families,
                   double budget, const Workers& workers) {
  // A triangle reads both kinds of set, for each of its three nodes.
  const double share = budget / 6;
  const std::size_t count = sums.part.real_nodes;
  Likely likely;
  likely.choices.resize(count);
  std::vector<double> lost(count);
  parallel_for(count, workers, [&](std::size_t i, std::size_t) {
    const PartNode& node = sums.part.nodes[i];
    lost[i] = keep_choices(node, families[node.node], share, likely.choices[i]);
  });
  likely.lost = 3 * (*std::max_element(lost.begin(), lost.end()) +
                     keep_movers(sums, share, workers.monitor, likely.movers));
  return likely;
}

}  // namespace exactmarkov::dag
