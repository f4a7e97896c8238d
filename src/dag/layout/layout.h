// Where to draw the nodes of a graph.
#pragma once

#include <cstddef>
#include <vector>

#include "support/monitor.h"

namespace exactmarkov::dag {

struct LayoutEdge {
  std::size_t from;
  std::size_t to;
  bool downward;  // whether it should point down the page
};

// In units of the rows' spacing, with y growing down the page.
struct Point {
  double x;
  double y;
};

// Gives each node its own cell of a grid of bricks, so that labels cannot overlap. Simulated
// annealing then seeks short edges that pass under no label and seldom cross, with every arrow
// pointing down unless they form a cycle. The result depends on the arguments alone.
// `tiers` has a number for each node, and each tier gets rows of its own.
std::vector<Point> layout_graph(const std::vector<std::size_t>& tiers,
                                const std::vector<LayoutEdge>& edges, const Monitor& monitor);

// For nodes that are drawn as dots: distances on the page follow those in the graph, by the
// stochastic gradient descent of Zheng, Pawar and Goodman (2019).
std::vector<Point> layout_large_graph(const std::vector<std::size_t>& tiers,
                                      const std::vector<LayoutEdge>& edges, const Monitor& monitor);

}  // namespace exactmarkov::dag
