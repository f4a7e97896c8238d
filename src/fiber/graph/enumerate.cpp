#include "fiber/graph/enumerate.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace exactmarkov::fiber::graph {
namespace {

constexpr double kMaxDyads = 2e6;
constexpr std::size_t kMaxTerms = 7;

// A dyad, with the terms that it can add to. It adds at most 1 to each but the count within a
// block, to which a mutual dyad adds 2.
struct Dyad {
  Node a;
  Node b;
  unsigned states;
  State next = kNone;  // the state to try next
  std::uint8_t width = 0;
  std::array<std::uint32_t, kMaxTerms> terms{};
  std::array<std::uint8_t, kMaxTerms> most{};
  std::array<std::array<std::uint8_t, kMaxTerms>, kStates> adds{};
};

// The nodes that can have an arc. Those with many come first, since they have the fewest choices.
std::vector<Node> order_nodes(const Model& model, const Graph& observed) {
  std::vector<int> degree(model.nodes);
  for (const Arc arc : observed.arcs) {
    ++degree[arc.tail];
    ++degree[arc.head];
  }
  std::vector<Node> nodes;
  for (Node node = 0; node < model.nodes; ++node) {
    if (degree[node] > 0 || (!model.degrees && !observed.arcs.empty())) nodes.push_back(node);
  }
  std::stable_sort(nodes.begin(), nodes.end(),
                   [&](Node a, Node b) { return degree[a] > degree[b]; });
  return nodes;
}

class Search {
 public:
  Search(const Model& model, const Graph& observed, const std::vector<Node>& nodes)
      : graph_(model.nodes, {}), needed_(sufficient_statistics(model, observed)) {
    const Terms terms(model, model.block);
    room_.resize(needed_.size());
    for (auto a = nodes.begin(); a != nodes.end(); ++a) {
      for (auto b = a + 1; b != nodes.end(); ++b) {
        add_dyad({*a, *b, model.allowed_states(*a, *b)}, terms);
      }
    }
  }

  void run(const Measures& measures, Census& census, Monitor& monitor) {
    Scorer score(measures);
    std::vector<double> values(measures.list.size());
    for (std::size_t depth = 0; census.spend(1);) {
      monitor.check();
      if (depth == dyads_.size()) {
        score(graph_, values.data());
        census.spend(measures.cost(graph_));
        if (!census.add(0, values.data(), [&] { return graph_.point(); })) return;
      } else if (set_next_state(dyads_[depth])) {
        ++depth;
        continue;
      }
      if (depth == 0) return;
      unset(dyads_[--depth]);
    }
  }

 private:
  void add_dyad(Dyad dyad, const Terms& terms) {
    for (State state = kForward; state < kStates; ++state) {
      if (!contains(dyad.states, state)) continue;
      bool is_possible = true;
      terms.each(dyad.a, dyad.b, state,
                 [&](std::size_t term) { is_possible &= needed_[term] > 0; });
      if (!is_possible) {
        dyad.states &= ~(1U << state);
        continue;
      }
      terms.each(dyad.a, dyad.b, state, [&](std::size_t term) {
        std::size_t i = 0;
        while (i < dyad.width && dyad.terms[i] != term) ++i;
        if (i == dyad.width) dyad.terms[dyad.width++] = static_cast<std::uint32_t>(term);
        dyad.most[i] = std::max(dyad.most[i], ++dyad.adds[state][i]);
      });
    }
    for (std::size_t i = 0; i < dyad.width; ++i) room_[dyad.terms[i]] += dyad.most[i];
    if (dyad.width > 0) dyads_.push_back(dyad);
  }

  // Whether later dyads can still make up each of this dyad's terms.
  bool fits(const Dyad& dyad, State state) const {
    for (std::size_t i = 0; i < dyad.width; ++i) {
      const int left = needed_[dyad.terms[i]] - dyad.adds[state][i];
      if (left < 0 || left > room_[dyad.terms[i]] - dyad.most[i]) return false;
    }
    return true;
  }

  void count(const Dyad& dyad, State state, int sign) {
    for (std::size_t i = 0; i < dyad.width; ++i) {
      needed_[dyad.terms[i]] -= sign * dyad.adds[state][i];
      room_[dyad.terms[i]] -= sign * dyad.most[i];
    }
  }

  bool set_next_state(Dyad& dyad) {
    while (dyad.next < kStates) {
      const State state = dyad.next++;
      if (!contains(dyad.states, state) || !fits(dyad, state)) continue;
      count(dyad, state, 1);
      if ((state & kForward) != 0) graph_.add(dyad.a, dyad.b);
      if ((state & kBackward) != 0) graph_.add(dyad.b, dyad.a);
      return true;
    }
    dyad.next = kNone;
    return false;
  }

  void unset(const Dyad& dyad) {
    const State state = dyad.next - 1;
    count(dyad, state, -1);
    if ((state & kForward) != 0) graph_.remove_last();
    if ((state & kBackward) != 0) graph_.remove_last();
  }

  Graph graph_;
  std::vector<int> needed_;  // per term, what the dyads that are not yet set must add
  std::vector<int> room_;    // per term, the most that they can add
  std::vector<Dyad> dyads_;
};

}  // namespace

void enumerate_graphs(const Model& model, const Graph& observed, const Measures& measures,
                      Census& census, Monitor& monitor) {
  const std::vector<Node> nodes = order_nodes(model, observed);
  const auto size = static_cast<double>(nodes.size());
  const double dyads = size * (size - 1) / 2;
  if (!census.spend(dyads > kMaxDyads ? 1e15 : 4 * dyads)) return;
  if (dyads > kMaxDyads) {
    throw LimitError("Enumeration takes at most 2,000 nodes that can have a tie. Use the walk.");
  }
  Search(model, observed, nodes).run(measures, census, monitor);
}

}  // namespace exactmarkov::fiber::graph
