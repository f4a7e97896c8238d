// A Gibbs step: picks a few nodes, and redraws the arcs among them uniformly from all the ways that
// keep the graph on its fiber. It crosses gaps that an excursion would take long to find, as in a
// dense part of a graph. The choice of nodes depends only on the degrees, and a search that is too
// long is too long from every graph that it would find, so the step is symmetric.
#pragma once

#include <vector>

#include "fiber/graph/wiring.h"

namespace exactmarkov::fiber::graph {

class Redraw {
 public:
  Redraw(const Model& model, Wiring& wiring);

  // The number of nodes that have an arc.
  Node candidates() const { return candidates_; }

  // Returns whether the graph changed.
  bool run(Random& random);

 private:
  void choose_nodes(Random& random);
  Graph induced(const ArcSet& ties) const;
  Model restricted_model() const;
  bool rewire(const Graph& before, const Graph& after);

  const Model& model_;
  Wiring& wiring_;
  Node candidates_;
  std::vector<Node> chosen_;
  std::vector<Slot> touched_;
};

}  // namespace exactmarkov::fiber::graph
