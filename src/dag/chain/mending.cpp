#include "dag/chain/mending.h"

#include <cmath>
#include <utility>

#include "dag/chain/exchange.h"
#include "dag/chain/graph.h"

namespace exactmarkov::chain {
namespace {

std::vector<Graph> weighed_graphs(const Target& target, const ParentSets& sets) {
  Weigher weigher(target);
  std::vector<Graph> graphs;
  for (std::size_t first = 0; first < sets.size(); first += target.nodes()) {
    std::vector<Family> families;
    for (Node node = 0; node < static_cast<Node>(target.nodes()); ++node) {
      const std::vector<Node> parents(sets[first + node].begin(), sets[first + node].end());
      double weight = weigher(node, parents);
      if (!std::isfinite(weight)) weight = kImpossible;
      families.push_back({parents, kUnlisted, {weight, 0}});
    }
    graphs.emplace_back(std::move(families));
  }
  return graphs;
}

}  // namespace

Mended mend_graphs(const Target& target, const ParentSets& graphs, const ParentSets& rivals,
                   Margin margin, const Monitor& monitor) {
  const std::vector<Graph> others = weighed_graphs(target, rivals);
  Mended mended{{}, std::vector<bool>(graphs.size())};
  Parts parts;
  for (Graph& graph : weighed_graphs(target, graphs)) {
    for (const Graph& rival : others) {
      monitor.check();
      parts.find(graph, rival);
      for (std::size_t i = 0; i < parts.size(); ++i) {
        double lead = -margin.base;
        for (const Node node : parts[i]) {
          if (graph.parents(node) == rival.parents(node)) continue;
          lead += rival.family(node).log_weight.whole - graph.family(node).log_weight.whole -
                  margin.per_node;
        }
        if (!(lead > 0)) continue;
        for (const Node node : parts[i]) {
          if (graph.parents(node) == rival.parents(node)) continue;
          graph.set(node, rival.parents(node), kUnlisted, rival.family(node).log_weight);
          mended.is_outscored[mended.graphs.size() + node] = true;
        }
      }
    }
    for (std::size_t node = 0; node < graph.nodes(); ++node) {
      mended.graphs.push_back(graph.parents(static_cast<Node>(node)));
    }
  }
  return mended;
}

}  // namespace exactmarkov::chain
