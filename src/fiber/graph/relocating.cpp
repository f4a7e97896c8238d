// A step moves a random edge to a random place between the same two blocks, if that place is free.
// The proposal is symmetric, and such moves turn any set of places into any other of the same size.
#include <vector>

#include "fiber/graph/walk.h"

namespace exactmarkov::fiber::graph {
namespace {

class Relocator {
 public:
  Relocator(const Model& model, const Measures& measures, const Point& start)
      : model_(model), graph_(model.nodes, start), members_(model.blocks), score_(measures) {
    for (Node node = 0; node < model.nodes; ++node) members_[model.block[node]].push_back(node);
    if (model.directed) return;
    // An undirected edge's arcs go side by side.
    std::vector<Arc> arcs;
    graph_.each_dyad([&](Node a, Node b, State) { arcs.insert(arcs.end(), {{a, b}, {b, a}}); });
    graph_.arcs = arcs;
  }

  bool step(Random& random) {
    if (graph_.arcs.empty()) return false;
    const std::uint32_t slot = random.below(static_cast<std::uint32_t>(graph_.arcs.size()));
    const Node tail = random_peer(graph_.arcs[slot].tail, random);
    const Node head = random_peer(graph_.arcs[slot].head, random);
    if (tail == head || graph_.ties.has(tail, head) || model_.forbids(tail, head)) return false;
    replace(slot, {tail, head});
    if (!model_.directed) replace(slot ^ 1U, {head, tail});
    return true;
  }

  void statistics(double* values) { score_(graph_, values); }

  Point point() const { return graph_.point(); }

 private:
  Node random_peer(Node node, Random& random) const {
    const std::vector<Node>& peers = members_[model_.block[node]];
    return peers[random.below(static_cast<std::uint32_t>(peers.size()))];
  }

  void replace(std::uint32_t slot, Arc arc) {
    graph_.ties.toggle(graph_.arcs[slot].tail, graph_.arcs[slot].head);
    graph_.ties.toggle(arc.tail, arc.head);
    graph_.arcs[slot] = arc;
  }

  const Model& model_;
  Graph graph_;
  std::vector<std::vector<Node>> members_;
  Scorer score_;
};

}  // namespace

std::unique_ptr<Chain> make_relocating_chain(const Model& model, const Measures& measures,
                                             const Point& start) {
  return std::make_unique<ChainOf<Relocator>>(model, measures, start);
}

}  // namespace exactmarkov::fiber::graph
