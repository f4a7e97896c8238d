// Simple directed graphs. An undirected edge is held as a mutual pair of arcs.
#pragma once

#include <algorithm>
#include <vector>

#include "fiber/chain.h"
#include "fiber/graph/arc_set.h"

namespace exactmarkov::fiber::graph {

// The same arcs as a list and as a set. Whoever changes one changes the other.
struct Graph {
  // A point lists the arcs' places, from 1, in the adjacency matrix read column by column. Only
  // a graph that starts empty may grow.
  Graph(Node node_count, const Point& point) : nodes(node_count), ties(node_count, point.size()) {
    arcs.reserve(point.size());
    for (const int place : point) {
      const auto at = static_cast<Node>(place - 1);
      add(at % nodes, at / nodes);
    }
  }

  void add(Node tail, Node head) {
    arcs.push_back({tail, head});
    ties.toggle(tail, head);
  }

  void remove_last() {
    ties.toggle(arcs.back().tail, arcs.back().head);
    arcs.pop_back();
  }

  Point point() const {
    Point places;
    places.reserve(arcs.size());
    for (const Arc arc : arcs) places.push_back(static_cast<int>(arc.head * nodes + arc.tail + 1));
    std::sort(places.begin(), places.end());
    return places;
  }

  // Calls visit(a, b, state) once for each dyad that has an arc. a -> b is one of its arcs.
  template <class Visit>
  void each_dyad(Visit visit) const {
    for (const Arc arc : arcs) {
      const bool mutual = ties.has(arc.head, arc.tail);
      if (!mutual || arc.tail < arc.head) visit(arc.tail, arc.head, mutual ? kMutual : kForward);
    }
  }

  Node nodes;
  std::vector<Arc> arcs;
  ArcSet ties;
};

}  // namespace exactmarkov::fiber::graph
