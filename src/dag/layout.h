// Where to draw the nodes of a graph whose labels are wide boxes.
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
// annealing then seeks short edges that pass under no label and seldom cross. The result depends
// on the arguments alone.
std::vector<Point> layout_graph(std::size_t nodes, const std::vector<LayoutEdge>& edges,
                                const Monitor& monitor);

}  // namespace exactmarkov::dag
