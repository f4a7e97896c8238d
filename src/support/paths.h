// The order and the directed paths of a DAG, in which each node has the parents `parents_of(node)`.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "support/errors.h"
#include "support/node_set.h"
#include "support/parent_sets.h"

namespace exactmarkov {

// Calls `visit(node)` for each node, after its parents. Throws InputError if there is a cycle.
template <class ParentsOf, class Visit>
void visit_parents_first(std::size_t nodes, const ParentsOf& parents_of, const Visit& visit) {
  enum class Mark : std::uint8_t { fresh, open, visited };
  std::array<Mark, max_nodes> marks{};
  const auto search = [&](const auto& self, Node node) -> void {
    marks[node] = Mark::open;
    for (const Node parent : parents_of(node)) {
      if (marks[parent] == Mark::open) throw InputError("The object is damaged: it has a cycle.");
      if (marks[parent] == Mark::fresh) self(self, parent);
    }
    marks[node] = Mark::visited;
    visit(node);
  };
  for (std::size_t node = 0; node < nodes; ++node) {
    if (marks[node] == Mark::fresh) search(search, static_cast<Node>(node));
  }
}

class Ancestry {
 public:
  template <class ParentsOf>
  Ancestry(std::size_t nodes, const ParentsOf& parents_of)
      : words_((nodes + 63) / 64), places_(nodes), bits_(nodes * words_) {
    order_.reserve(nodes);
    visit_parents_first(nodes, parents_of, [&](Node node) {
      NodeSet* const own = &bits_[node * words_];
      for (const Node parent : parents_of(node)) {
        for (std::size_t i = 0; i < words_; ++i) own[i] |= bits_[parent * words_ + i];
        own[places_[parent] / 64] |= singleton(places_[parent] % 64);
      }
      places_[node] = order_.size();
      order_.push_back(node);
    });
  }

  // Parents come before their children, here and in ancestors().
  const std::vector<Node>& order() const { return order_; }

  bool reaches(Node from, Node to) const {
    return contains(bits_[to * words_ + places_[from] / 64], places_[from] % 64);
  }

  std::vector<Node> ancestors(Node node) const {
    std::vector<Node> found;
    found.reserve(places_[node]);
    for (std::size_t i = 0; i < words_; ++i) {
      for (const std::size_t bit : Members(bits_[node * words_ + i])) {
        found.push_back(order_[64 * i + bit]);
      }
    }
    return found;
  }

 private:
  std::size_t words_;
  std::vector<Node> order_;
  std::vector<std::size_t> places_;
  std::vector<NodeSet> bits_;  // for each node, a bit for each place in the order
};

}  // namespace exactmarkov
