// The network models, as log-linear models for the table of dyads by states.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "fiber/graph/graph.h"

namespace exactmarkov::fiber::graph {

enum class Reciprocation { kZero, kConstant, kNode };

// What a model holds fixed. Reciprocation goes with direction and degrees, and without blocks.
// A bipartite graph comes as a directed one whose arcs all run from one side to the other.
struct Model {
  Node nodes = 0;
  bool directed = false;
  bool degrees = true;
  Reciprocation reciprocation = Reciprocation::kZero;
  std::size_t blocks = 0;      // 0 when the model has none
  std::vector<Node> block;     // per node; all 0 when the model has none
  std::optional<Graph> zeros;  // the arcs that cannot occur

  bool forbids(Node a, Node b) const { return zeros && zeros->ties.has(a, b); }

  // A bit for each state that the dyad may take.
  unsigned allowed_states(Node a, Node b) const {
    return states_without(zeros ? zeros->ties.state(a, b) : kNone);
  }

  unsigned states_without(State forbidden) const {
    unsigned states = 0;
    for (State state = 0; state < kStates; ++state) {
      const bool exists = directed || state == kNone || state == kMutual;
      if (exists && (state & forbidden) == 0) states |= 1U << state;
    }
    return states;
  }
};

constexpr bool contains(unsigned states, State state) { return ((states >> state) & 1U) != 0; }

// The model's sufficient statistics, or terms, over units that are nodes or classes of nodes. In
// order: arcs out of each unit, arcs into it, its mutual dyads, all mutual dyads, and arcs from
// each block to each block. Terms that a model lacks stay 0. Under node reciprocation the first
// two count one-way arcs only, which spans the same model and conditions the fit better.
class Terms {
 public:
  Terms(const Model& model, std::vector<Node> block_of_unit)
      : block_(std::move(block_of_unit)),
        units_(block_.size()),
        blocks_(model.blocks),
        directed_(model.directed),
        degrees_(model.degrees),
        reciprocation_(model.reciprocation) {}

  std::size_t size() const { return 3 * units_ + 1 + blocks_ * blocks_; }

  // Calls visit(term) for each count that a dyad between the units a and b adds in this state.
  template <class Visit>
  void each(Node a, Node b, State state, Visit visit) const {
    if (state == kMutual && (!directed_ || reciprocation_ == Reciprocation::kNode)) {
      if (degrees_) {
        visit(2 * units_ + a);
        visit(2 * units_ + b);
      }
      if (blocks_ > 0)
        visit(between(std::min(block_[a], block_[b]), std::max(block_[a], block_[b])));
      return;
    }
    if ((state & kForward) != 0) each_of_arc(a, b, visit);
    if ((state & kBackward) != 0) each_of_arc(b, a, visit);
    if (state == kMutual && reciprocation_ == Reciprocation::kConstant) visit(3 * units_);
  }

 private:
  std::size_t between(Node from, Node to) const { return 3 * units_ + 1 + to * blocks_ + from; }

  template <class Visit>
  void each_of_arc(Node tail, Node head, Visit visit) const {
    if (degrees_) {
      visit(std::size_t{tail});
      visit(units_ + head);
    }
    if (blocks_ > 0) visit(between(block_[tail], block_[head]));
  }

  std::vector<Node> block_;
  std::size_t units_;
  std::size_t blocks_;
  bool directed_;
  bool degrees_;
  Reciprocation reciprocation_;
};

// The values of the terms over nodes. A fiber is the set of graphs that share them.
inline std::vector<int> sufficient_statistics(const Model& model, const Graph& graph) {
  const Terms terms(model, model.block);
  std::vector<int> counts(terms.size());
  graph.each_dyad([&](Node a, Node b, State state) {
    terms.each(a, b, state, [&](std::size_t term) { ++counts[term]; });
  });
  return counts;
}

}  // namespace exactmarkov::fiber::graph
