#include "fiber/graph/enumerate.h"

#include <cmath>
#include <vector>

#include "fiber/graph/search.h"

namespace exactmarkov::fiber::graph {
namespace {

constexpr std::size_t kMaxNodes = 2000;

}  // namespace

void enumerate_graphs(const Model& model, const Graph& observed, double log_likelihood,
                      const Measures& measures, Census& census, Monitor& monitor) {
  Scorer score(measures);
  std::vector<double> values(measures.list.size());
  const auto add = [&](const Graph& graph) {
    score(graph, values.data());
    return census.add(0, values.data(), [&] { return graph.point(); });
  };
  // The fit gives all graphs of the fiber the same probability, so there is no room for a second.
  if (std::exp(log_likelihood) > 0.9) {
    add(observed);
    return;
  }
  const std::vector<Node> nodes = order_nodes(model, observed);
  const auto size = static_cast<double>(nodes.size());
  if (!census.spend(3 * size * size)) return;
  if (nodes.size() > kMaxNodes) {
    throw LimitError("Enumeration takes at most 2,000 nodes that can have a tie. Use the walk.");
  }
  const auto proceed = [&] {
    monitor.check();
    return census.spend(1);
  };
  Search(model, observed, nodes).run(proceed, [&](const Graph& graph) {
    return add(graph) && census.spend(measures.cost(graph));
  });
}

}  // namespace exactmarkov::fiber::graph
