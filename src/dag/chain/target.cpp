#include "dag/chain/target.h"

#include <algorithm>

namespace exactmarkov::chain {
namespace {

constexpr unsigned kMemoryBits = 17;
constexpr std::uint64_t kMultiplier = 0x9e3779b97f4a7c15U;

}  // namespace

std::vector<Node> Target::optional_parents(Node node) const {
  std::vector<Node> parents;
  for (std::size_t parent = 0; parent < nodes(); ++parent) {
    if (optional[node * nodes() + parent] != 0) parents.push_back(static_cast<Node>(parent));
  }
  return parents;
}

score::Choices Target::choices() const {
  score::Choices choices{required, {}, {}};
  for (Node node = 0; node < static_cast<Node>(nodes()); ++node) {
    const std::size_t count = choices.optional.emplace_back(optional_parents(node)).size();
    choices.room.push_back(std::min(max_parents - required[node].size(), count));
  }
  return choices;
}

Weigher::Weigher(const Target& target) : target_(target) {
  if (target.is_scored()) score_ = target.scores.make();
}

double Weigher::operator()(Node node, const std::vector<Node>& parents) {
  double prior = target_.by_size[parents.size()];
  if (!target_.log_odds.empty()) {
    for (const Node parent : parents) prior += target_.log_odds[node * target_.nodes() + parent];
  }
  return prior == kImpossible ? prior : prior + score_(node, parents);
}

double Weigher::recall(Node node, const std::vector<Node>& parents) {
  if (memory_.empty()) memory_.resize(std::size_t{1} << kMemoryBits);
  std::uint64_t key = node + 1U;
  for (const Node parent : parents) {
    key = (key * kMultiplier + parent + 1) * kMultiplier;
    key ^= key >> 32U;
  }
  Memory& memory = memory_[key >> (64 - kMemoryBits)];
  if (memory.key != key) memory = {key, (*this)(node, parents)};
  return memory.log_weight;
}

}  // namespace exactmarkov::chain
