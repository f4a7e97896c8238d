// The members of a class direct each undirected component of its CPDAG independently, and each
// way to direct one has a single source. Choosing the source leaves smaller components of the same
// kind (He, Jia and Yu, JMLR 2015).
#include "dag/best/class.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "dag/best/parents.h"

namespace exactmarkov::dag {

namespace {

ClassTotal times(const ClassTotal& a, const ClassTotal& b) {
  return {a.size * b.size, a.log_weight + b.log_weight};
}

ClassTotal plus(const ClassTotal& a, const ClassTotal& b) {
  const auto [low, high] = std::minmax(a.log_weight, b.log_weight);
  return {a.size + b.size, low == kNoWeight ? high : high + std::log1p(std::exp(low - high))};
}

class ClassSum {
 public:
  ClassSum(const GraphClass& graph, const Weights& weights, const Monitor& monitor)
      : graph_(graph), log_weights_(weights.size()), monitor_(monitor) {
    for (std::size_t node = 0; node < weights.size(); ++node) {
      for (const Family& family : weights[node]) {
        if (is_within(family.parents, graph.parents[node] | graph.neighbours[node])) {
          log_weights_[node].emplace(family.parents, family.log_weight);
        }
      }
    }
  }

  // The ways to direct the edges within `rest`, when the nodes of `placed` come before it.
  ClassTotal total(NodeSet rest, NodeSet placed) {
    ClassTotal product{1, 0};
    while (rest != 0) {
      const NodeSet component = next_component(rest, placed);
      product = times(product, component_total(component, placed));
      placed |= component;
      rest ^= component;
    }
    return product;
  }

 private:
  // A connected set of nodes that share the largest set of placed neighbours. An edge from it to
  // the rest must point away, or it would make a v-structure with one of those neighbours.
  NodeSet next_component(NodeSet rest, NodeSet placed) const {
    const auto before = [&](std::size_t node) { return graph_.neighbours[node] & placed; };
    std::size_t start = lowest(rest);
    for (const std::size_t node : Members(rest)) {
      if (size_of(before(node)) > size_of(before(start))) start = node;
    }
    NodeSet component = singleton(start);
    for (NodeSet open = component; open != 0;) {
      const std::size_t node = lowest(open);
      open ^= singleton(node);
      for (const std::size_t other : Members(graph_.neighbours[node] & rest & ~component)) {
        if (before(other) != before(start)) continue;
        component |= singleton(other);
        open |= singleton(other);
      }
    }
    return component;
  }

  ClassTotal component_total(NodeSet component, NodeSet placed) {
    const NodeSet shared = graph_.neighbours[lowest(component)] & placed;
    const auto known = totals_.find({component, shared});
    if (known != totals_.end()) return known->second;
    monitor_.check();
    ClassTotal sum{0, kNoWeight};
    for (const std::size_t source : Members(component)) {
      const NodeSet parents = graph_.parents[source] | shared;
      if (!is_within(graph_.fixed_parents[source], parents)) continue;
      ClassTotal first{1, kNoWeight};
      const auto family = log_weights_[source].find(parents);
      if (family != log_weights_[source].end()) first.log_weight = family->second;
      const NodeSet others = component ^ singleton(source);
      sum = plus(sum, times(first, total(others, shared | singleton(source))));
    }
    return totals_[{component, shared}] = sum;
  }

  const GraphClass& graph_;
  std::vector<std::unordered_map<NodeSet, double>> log_weights_;
  std::map<std::pair<NodeSet, NodeSet>, ClassTotal> totals_;
  const Monitor& monitor_;
};

}  // namespace

ClassTotal class_total(const GraphClass& graph, const Weights& weights, const Monitor& monitor) {
  return ClassSum(graph, weights, monitor).total(first_nodes(weights.size()), 0);
}

}  // namespace exactmarkov::dag
