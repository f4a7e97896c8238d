#include "fiber/graph/wiring.h"

#include <algorithm>
#include <numeric>

namespace exactmarkov::fiber::graph {

Wiring::Wiring(const Model& model, const Point& point)
    : graph_(model.nodes, point),
      is_paired_(!model.directed || model.fixed().mutual),
      first_(model.nodes + 1),
      ranked_(point.size()) {
  std::vector<Arc>& arcs = graph_.arcs;
  const auto before = [](Arc x, Arc y) {
    return std::pair(x.tail, x.head) < std::pair(y.tail, y.head);
  };
  std::sort(arcs.begin(), arcs.end(), before);
  for (const Arc each : arcs) ++first_[each.tail + 1];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  std::iota(ranked_.begin(), ranked_.end(), 0);
  rank_ = ranked_;
  if (!is_paired_) return;
  for (Slot slot = 0; slot < size(); ++slot) {
    const Arc back{arcs[slot].head, arcs[slot].tail};
    if (back.tail < back.head || !ties().has(back.tail, back.head)) continue;
    const auto partner = std::lower_bound(arcs.begin(), arcs.end(), back, before) - arcs.begin();
    swap_ranks(paired_++, rank_[slot]);
    swap_ranks(paired_++, rank_[partner]);
  }
}

void Wiring::rerank(std::vector<Slot>& slots) {
  // With their old and new partners, the slots hold as many mutual dyads as they did before.
  for (std::size_t i = slots.size(); i-- > 0;) {
    const Slot slot = slots[i];
    const auto [tail, head] = arc(slot);
    if (rank_[slot] < paired_) slots.push_back(ranked_[rank_[slot] ^ 1U]);
    if (ties().has(head, tail)) slots.push_back(find(head, tail));
  }
  std::sort(slots.begin(), slots.end());
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  freed_.clear();
  for (const Slot slot : slots) freed_.push_back(rank_[slot]);
  std::sort(freed_.begin(), freed_.end());

  auto next_paired = freed_.begin();
  auto next_single = freed_.rbegin();
  for (const Slot slot : slots) {
    const auto [tail, head] = arc(slot);
    if (!ties().has(head, tail)) {
      place(slot, *next_single++);
    } else if (tail < head) {
      place(slot, *next_paired++);
      place(find(head, tail), *next_paired++);
    }
  }
}

void Wiring::save() {
  is_saved_ = true;
  redirections_.clear();
  displaced_.clear();
}

void Wiring::restore() {
  is_saved_ = false;
  for (auto done = redirections_.rbegin(); done != redirections_.rend(); ++done) {
    redirect(done->slot, done->before.head);
  }
  for (auto was = displaced_.rbegin(); was != displaced_.rend(); ++was) {
    place(was->first, was->second);
  }
}

}  // namespace exactmarkov::fiber::graph
