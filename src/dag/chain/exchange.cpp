#include "dag/chain/exchange.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace exactmarkov::chain {
namespace {

constexpr Node kInPart = std::numeric_limits<Node>::max();

// What beta multiplies.
double energy(const Graph& graph, Latent& latent) {
  double total = -latent.anchor();
  for (const Node node : graph.order()) {
    const Family& family = graph.family(node);
    total += family.log_weight.core + latent.shift(node, graph.parents(node), family.place);
  }
  return total;
}

}  // namespace

// Tarjan's search. Returns the lowest number of an open node that this one leads to.
Node Parts::visit(Node node) {
  Node lowest = numbers_[node] = ++visited_;
  const std::size_t first = open_.size();
  open_.push_back(node);
  for (const Graph* graph : graphs_) {
    for (const Node parent : graph->parents(node)) {
      lowest = std::min(lowest, numbers_[parent] == 0 ? visit(parent) : numbers_[parent]);
    }
  }
  if (lowest < numbers_[node]) return lowest;
  const Parents part(&open_[first], open_.size() - first);
  for (const Node member : part) numbers_[member] = kInPart;
  parts_.push_back(part);
  open_.resize(first);
  return kInPart;
}

void Parts::find(const Graph& first, const Graph& second) {
  graphs_ = {&first, &second};
  numbers_.assign(first.nodes(), 0);
  visited_ = 0;
  parts_ = {};
  for (std::size_t node = 0; node < first.nodes(); ++node) {
    if (numbers_[node] == 0) visit(static_cast<Node>(node));
  }
}

double Exchange::operator()(Graph& cold, Graph& hot, double gap, Random& random) {
  parts_.find(cold, hot);
  std::size_t largest = 0;
  double refusal = 0;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Parents part = parts_[i];
    double advantage = 0;
    for (const Node node : part) {
      advantage += hot.family(node).log_weight.core - cold.family(node).log_weight.core;
    }
    const double chance = advantage >= 0 ? 1 : std::exp(gap * advantage);
    if (part.size() > largest) {
      largest = part.size();
      refusal = 1 - chance;
    }
    if (random.uniform() >= chance) continue;
    for (const Node node : part) cold.exchange(node, hot);
  }
  cold.find_order();
  hot.find_order();
  return refusal;
}

double exchange_whole(Graph& cold, Latent*& cold_latent, Graph& hot, Latent*& hot_latent,
                      double gap, Random& random) {
  const double advantage = energy(hot, *hot_latent) - energy(cold, *cold_latent);
  if (std::isnan(advantage)) return 1;
  const double chance = advantage >= 0 ? 1 : std::exp(gap * advantage);
  if (random.uniform() < chance) {
    std::swap(cold, hot);
    std::swap(cold_latent, hot_latent);
  }
  return 1 - chance;
}

}  // namespace exactmarkov::chain
