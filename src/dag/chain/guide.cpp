#include "dag/chain/guide.h"

#include <algorithm>
#include <cmath>

namespace exactmarkov::chain {
namespace {

// The share of the tail's draws that is spread evenly, so that every listed set can be offered.
constexpr double kEvenShare = 0.05;

// A block takes in an unrelated node as often as a parent of this probability.
constexpr double kStrangers = 0.02;

constexpr double kFullShare = 0.1;

Menu make_menu(const SetList& list, double least_importance) {
  Menu menu;
  while (menu.head < list.size() && list[menu.head].importance >= least_importance) ++menu.head;
  std::vector<double> chances;
  double importance = 0;
  for (std::size_t place = menu.head; place < list.size(); ++place) {
    chances.push_back(list[place].importance);
    importance += list[place].importance;
  }
  if (!chances.empty()) {
    menu.draws = 2 + static_cast<std::size_t>(std::min(importance, 1.0) / least_importance);
    const double even = (importance > 0 ? kEvenShare : 1) / static_cast<double>(chances.size());
    const double scale = importance > 0 ? (1 - kEvenShare) / importance : 0;
    for (double& chance : chances) chance = even + scale * chance;
    menu.tail = TwoLevelAlias(chances);
  }
  menu.items.reserve(list.size());
  for (std::size_t place = 0; place < list.size(); ++place) {
    const LogWeight weight = list[place].log_weight;
    const double expected =
        place < menu.head ? 1 : static_cast<double>(menu.draws) * chances[place - menu.head];
    menu.items.push_back({kLog2E * weight.core,
                          kLog2E * (weight.whole - weight.core) - std::log2(expected),
                          ShortSet(list.set(place))});
  }
  return menu;
}

// For each other node, the importance of the sets that hold it.
std::vector<double> parent_shares(const SetList& list, std::size_t nodes) {
  std::vector<double> shares(nodes);
  for (std::size_t place = 0; place < list.size(); ++place) {
    for (const Node parent : list.set(place)) shares[parent] += list[place].importance;
  }
  return shares;
}

// Half evenly, and half by their shares, but no more for a parent that is nearly always there.
std::vector<double> parent_chances(const Target& target, Node node, std::vector<double> shares) {
  for (double& share : shares) share = std::min(share, kFullShare);
  const std::vector<Node> optional = target.optional_parents(node);
  const auto count = static_cast<double>(optional.size());
  double total = 1;
  for (const Node parent : optional) total += shares[parent];
  std::vector<double> chances(shares.size());
  for (const Node parent : optional) {
    chances[parent] = ((shares[parent] + 1 / count) / total + 1 / count) / 2;
  }
  return chances;
}

}  // namespace

Guide::Guide(const Target& target, const SetLists& lists, const GuideOptions& options,
             const Workers& workers)
    : target(target), lists(lists), charges(lists.size()), nodes(lists.size()) {
  const std::size_t n = lists.size();
  std::vector<std::vector<double>> shares(n);
  parallel_for(n, workers, [&](std::size_t node, std::size_t) {
    workers.monitor.check();
    NodeGuide& guide = nodes[node];
    guide.menu = make_menu(lists[node], options.least_importance);
    shares[node] = parent_shares(lists[node], n);
    guide.parent_chances = parent_chances(target, static_cast<Node>(node), shares[node]);
    guide.new_parent = Alias(guide.parent_chances);
  });
  std::vector<double> focus;
  for (std::size_t node = 0; node < n; ++node) {
    if (lists[node].size() < 2) continue;
    free_.push_back(static_cast<Node>(node));
    focus.push_back(options.focus[node]);
  }
  start_ = Alias(focus);
  for (const Node node : free_) {
    std::vector<double> affinity;
    for (const Node other : free_) {
      const double stranger = other == node ? 0 : kStrangers / static_cast<double>(free_.size());
      affinity.push_back(stranger + shares[node][other] + shares[other][node]);
    }
    nodes[node].partner = Alias(affinity);
  }
}

void Guide::draw_block(std::size_t size, Random& random, std::vector<Node>& block) const {
  if (free_.size() <= size) {
    block = free_;
    return;
  }
  block.assign(1, free_[start_(random)]);
  for (std::size_t tries = 0; block.size() < size && tries < 6 * size; ++tries) {
    const Node member = block[random.below(static_cast<std::uint32_t>(block.size()))];
    const Node partner = free_[nodes[member].partner(random)];
    if (std::find(block.begin(), block.end(), partner) == block.end()) block.push_back(partner);
  }
}

}  // namespace exactmarkov::chain
