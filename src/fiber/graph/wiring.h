// A graph whose out-degrees never change: every arc keeps its slot and its tail, and moves only
// give arcs new heads.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "fiber/graph/model.h"
#include "support/random.h"

namespace exactmarkov::fiber::graph {

// When the model fixes the number of mutual dyads (an undirected graph has nothing else), the
// slots are also ranked: first the mutual dyads' arcs, side by side so that ranks r and r ^ 1 are
// partners, then the one-way arcs. Otherwise every arc counts as one-way, and its rank is its slot.
class Wiring {
 public:
  Wiring(const Model& model, const Point& point);

  const Graph& graph() const { return graph_; }
  const ArcSet& ties() const { return graph_.ties; }
  Arc arc(Slot slot) const { return graph_.arcs[slot]; }
  Slot size() const { return static_cast<Slot>(ranked_.size()); }

  bool is_paired() const { return is_paired_; }
  Slot paired() const { return paired_; }
  Slot at_rank(Slot rank) const { return ranked_[rank]; }
  Slot rank_of(Slot slot) const { return rank_[slot]; }

  Slot out_degree(Node node) const { return first_[node + 1] - first_[node]; }

  // `node` must have an arc out.
  Slot random_slot(Node node, Random& random) const {
    return first_[node] + random.below(out_degree(node));
  }

  // The arc must exist. Takes time in proportion to its tail's degree.
  Slot find(Node tail, Node head) const {
    Slot slot = first_[tail];
    while (graph_.arcs[slot].head != head) ++slot;
    return slot;
  }

  void redirect(Slot slot, Node head) {
    Arc& moved = graph_.arcs[slot];
    if (is_saved_) redirections_.push_back({slot, moved, head});
    graph_.ties.toggle(moved.tail, moved.head);
    graph_.ties.toggle(moved.tail, head);
    moved.head = head;
  }

  void swap_ranks(Slot first, Slot second) {
    const Slot slot = ranked_[first];
    place(ranked_[second], first);
    place(slot, second);
  }

  // Restores the ranking after the arcs in `slots` were redirected without changing the number of
  // mutual dyads. Overwrites `slots`.
  void rerank(std::vector<Slot>& slots);

  // restore() goes back to the state at the last save().
  void save();
  void restore();

  struct Redirection {
    Slot slot;
    Arc before;
    Node head;
  };

  // Those since the last save(), in order.
  const std::vector<Redirection>& redirections() const { return redirections_; }

 private:
  void place(Slot slot, Slot rank) {
    if (is_saved_) displaced_.emplace_back(ranked_[rank], rank);
    ranked_[rank] = slot;
    rank_[slot] = rank;
  }

  Graph graph_;
  bool is_paired_;
  Slot paired_ = 0;
  std::vector<Slot> first_;  // per node, the first slot of its arcs
  std::vector<Slot> ranked_;
  std::vector<Slot> rank_;
  std::vector<Slot> freed_;
  bool is_saved_ = false;
  std::vector<Redirection> redirections_;
  std::vector<std::pair<Slot, Slot>> displaced_;  // since the last save(): a slot, and its rank
};

}  // namespace exactmarkov::fiber::graph
