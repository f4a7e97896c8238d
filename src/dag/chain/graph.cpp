#include "dag/chain/graph.h"

#include <algorithm>
#include <utility>

#include "dag/chain/block_sum.h"
#include "support/paths.h"

namespace exactmarkov::chain {

Graph::Graph(std::vector<Family> families)
    : families_(std::move(families)), order_(nodes()), position_(nodes()) {
  for (const Family& family : families_) short_sets_.emplace_back(Parents(family.parents));
  find_order();
}

double Graph::log_weight() const {
  double total = 0;
  for (const Family& family : families_) total += family.log_weight.whole;
  return total;
}

void Graph::reach_from(const std::vector<Node>& block, Reach& reach) const {
  std::fill_n(reach.masks_.begin(), nodes(), 0);
  std::size_t first = nodes();
  for (std::size_t i = 0; i < block.size(); ++i) {
    reach.masks_[block[i]] = static_cast<Mask>(1U << i);
    first = std::min<std::size_t>(first, position_[block[i]]);
  }
  for (std::size_t at = first; at < nodes(); ++at) {
    const Node node = order_[at];
    const Mask own = reach.masks_[node];
    const Mask inherited = reach.of(short_sets_[node], [&] { return parents(node); });
    reach.masks_[node] = own != 0 ? own : inherited;
  }
}

void Graph::set(Node node, Parents parents, Place place, LogWeight log_weight) {
  Family& family = families_[node];
  family.parents.assign(parents.begin(), parents.end());
  family.place = place;
  family.log_weight = log_weight;
  short_sets_[node] = ShortSet(parents);
}

void Graph::exchange(Node node, Graph& other) {
  std::swap(families_[node], other.families_[node]);
  std::swap(short_sets_[node], other.short_sets_[node]);
}

bool Graph::is_in_order(const std::vector<Node>& block) const {
  for (const Node node : block) {
    for (const Node parent : parents(node)) {
      if (position_[parent] > position_[node]) return false;
    }
  }
  return true;
}

// A stable sort: first what no node of the block reaches, then each layer of the block and what
// it is the last to reach.
void Graph::mend_order(const std::vector<Node>& block, const std::uint8_t* layers,
                       const Reach& reach) {
  if (is_in_order(block)) return;
  constexpr std::size_t kHalf = (kMaxBlock + 1) / 2;
  std::array<std::array<std::uint8_t, 1U << kHalf>, 2> last{};
  for (std::size_t i = 0; i < block.size(); ++i) {
    auto& table = last[i / kHalf];
    const std::size_t bit = singleton(i % kHalf);
    const auto key = static_cast<std::uint8_t>(2 * layers[i]);
    for (std::size_t low = 0; low < bit; ++low) table[bit + low] = std::max(table[low], key);
  }
  std::array<std::uint8_t, max_nodes> keys;
  for (std::size_t node = 0; node < nodes(); ++node) {
    const Mask mask = reach.masks_[node];
    keys[node] = std::max(last[0][mask & first_nodes(kHalf)], last[1][mask >> kHalf]);
  }
  for (const Node node : block) --keys[node];
  std::array<Node, 2 * kMaxBlock + 1> starts{};
  for (std::size_t node = 0; node < nodes(); ++node) ++starts[keys[node]];
  Node total = 0;
  for (Node& start : starts) total += std::exchange(start, total);
  for (const Node node : order_) position_[node] = starts[keys[node]]++;
  for (std::size_t node = 0; node < nodes(); ++node) {
    order_[position_[node]] = static_cast<Node>(node);
  }
}

void Graph::find_order() {
  Node placed = 0;
  const auto parents_of = [&](Node node) { return parents(node); };
  visit_parents_first(nodes(), parents_of, [&](Node node) {
    position_[node] = placed;
    order_[placed++] = node;
  });
}

}  // namespace exactmarkov::chain
