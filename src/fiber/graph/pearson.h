// Pearson's statistics of a graph, each in one pass over its arcs.
#pragma once

#include <cstddef>
#include <vector>

#include "fiber/graph/fit.h"

namespace exactmarkov::fiber::graph {

// A fit, laid out for look-up.
struct FitTable {
  std::vector<Node> class_of;
  std::size_t classes = 0;
  // Indexed by state (fastest), class a, class b and layer. The second layer is there when some
  // dyads allow only a -> b, and describes those.
  std::vector<double> probability;
  double empty_pearson = 0;  // the statistic of the graph without arcs
};

FitTable tabulate(const Fit& fit);

// Over the table of dyads by states. A dyad adds 1 / p - 1, where p is its state's probability.
class DyadPearson {
 public:
  DyadPearson(const Model& model, const FitTable& table);
  double operator()(const Graph& graph) const;

 private:
  const Model& model_;
  std::vector<Node> class_of_;
  std::size_t classes_;
  double empty_;
  std::vector<double> gain_;  // by one-way or mutual, class, class and layer: what an arc adds
};

// Over the table of nodes by the blocks of their neighbours, for the block
// model without degrees. A directed graph has one such table for each direction.
class BlockPearson {
 public:
  BlockPearson(const Model& model, const Graph& observed);

  // `counts` is scratch space, which is left as all zeros.
  double operator()(const Graph& graph, std::vector<int>& counts) const;

 private:
  std::size_t cell(Node node, Node neighbour, std::size_t side) const {
    return (side * model_.nodes + node) * model_.blocks + model_.block[neighbour];
  }

  template <class Visit>
  void each_cell(const Graph& graph, Visit visit) const {
    for (const Arc arc : graph.arcs) {
      visit(cell(arc.tail, arc.head, 0));
      if (model_.directed) visit(cell(arc.head, arc.tail, 1));
    }
  }

  const Model& model_;
  std::vector<double> expected_;
};

}  // namespace exactmarkov::fiber::graph
