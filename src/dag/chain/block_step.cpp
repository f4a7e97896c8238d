#include "dag/chain/block_step.h"

#include <algorithm>

namespace exactmarkov::chain {

// A current set from the tail takes the place of one draw, which makes the step exact. All the
// block's draws come before any is read, since few of their items are in the cache.
void BlockStep::draw_from_tail(Node node, Place current, Random& random) {
  const Menu& menu = guide_.nodes[node].menu;
  const std::size_t first = drawn_.size();
  drawn_.resize(first + menu.draws);
  for (std::size_t i = first; i < drawn_.size(); ++i) drawn_[i] = menu.head + menu.tail(random);
  if (current >= menu.head) drawn_[first] = current;
  for (std::size_t i = first; i < drawn_.size(); ++i) __builtin_prefetch(&menu.items[drawn_[i]]);
  for (Place place = 0; place < menu.head; place += 2) __builtin_prefetch(&menu.items[place]);
}

void BlockStep::make_offers(Node node, const Place* drawn, Latent* latent, double beta) {
  const Menu& menu = guide_.nodes[node].menu;
  const Menu::Item* const items = menu.items.data();
  const auto offer = [&](Place place) __attribute__((always_inline)) {
    const Menu::Item& item = items[place];
    const Mask mask = reach_.of(item.set, [&] { return guide_.lists[node].set(place); });
    if (latent == nullptr) return sum_.offer(mask, beta * item.core + item.rest, place);
    if (!sum_.takes(mask)) return;
    const double shift = kLog2E * latent->shift(node, guide_.lists[node].set(place), place);
    if (shift > kImpossible) sum_.offer(mask, beta * (item.core + shift) + item.rest, place);
  };
  for (Place place = 0; place < menu.head; ++place) offer(place);
  for (std::size_t i = 0; i < menu.draws; ++i) offer(drawn[i]);
  sum_.next_node();
}

void BlockStep::operator()(Graph& graph, Latent* latent, std::size_t size, double beta,
                           Random& random) {
  guide_.draw_block(size, random, block_);
  const auto is_unlisted = [&](Node node) { return graph.family(node).place == kUnlisted; };
  block_.erase(std::remove_if(block_.begin(), block_.end(), is_unlisted), block_.end());
  if (block_.empty()) return;
  drawn_.clear();
  std::size_t heads = 0;
  for (const Node node : block_) {
    draw_from_tail(node, graph.family(node).place, random);
    heads += guide_.nodes[node].menu.head;
  }
  graph.reach_from(block_, reach_);
  sum_.begin(block_.size(), heads + drawn_.size());
  const Place* drawn = drawn_.data();
  for (const Node node : block_) {
    make_offers(node, drawn, latent, beta);
    drawn += guide_.nodes[node].menu.draws;
  }
  if (!sum_.draw(random)) return;
  for (std::size_t i = 0; i < block_.size(); ++i) {
    const Node node = block_[i];
    const Place place = sum_.choice(i);
    if (place == graph.family(node).place) continue;
    const SetList& list = guide_.lists[node];
    graph.set(node, list.set(place), place, list[place].log_weight);
  }
  graph.mend_order(block_, sum_.layers(), reach_);
}

}  // namespace exactmarkov::chain
