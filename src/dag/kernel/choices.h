// The probability of a parent set P of v: its weight times the sum of H(U) K_v(U) / (a_v(U) Z)
// over the sets U that hold it.
#pragma once

#include "dag/kernel/subset_sums.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

// A sum over supersets is a sum over the subsets of the complements.
inline std::vector<double> choice_probabilities(const Sums& sums, std::size_t node,
                                                const Monitor& monitor) {
  const auto everything = static_cast<High>(first_nodes(sums.part.high_nodes()));
  const std::vector<Choice>& choices = sums.part.nodes[node].choices;
  std::vector<std::pair<const Block*, Step>> moves;
  for (auto block = sums.blocks.rbegin(); block != sums.blocks.rend(); ++block) {
    if (block->moves(node)) moves.emplace_back(&*block, block->step(node));
  }
  Sparse shares;
  shares.sets.reserve(moves.size());
  shares.values.reserve(moves.size());
  const Lanes total = all(sums.total());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    monitor.check();
    prefetch(moves[std::min(i + 8, moves.size() - 1)].second);
    const auto& [block, step] = moves[i];
    shares.sets.push_back(everything ^ block->high);
    shares.values.push_back(over({load(block->heads) * load(*step.layers) / total, all(0)}, step));
  }
  std::vector<High> queries;
  for (auto choice = choices.rbegin(); choice != choices.rend(); ++choice) {
    const High query = everything ^ high_of(choice->inner);
    if (queries.empty() || queries.back() != query) queries.push_back(query);
  }
  std::vector<Scaled> totals;
  SubsetSums()(shares, queries, totals);

  std::vector<double> probabilities;
  probabilities.reserve(choices.size());
  std::size_t query = queries.size() - 1;
  for (const Choice& choice : choices) {
    if (queries[query] != (everything ^ high_of(choice.inner))) --query;
    Big sum;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (is_within(lane_of(choice.inner), lane)) sum += totals[query][lane];
    }
    probabilities.push_back((choice.weight * sum).value());
  }
  return probabilities;
}

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
