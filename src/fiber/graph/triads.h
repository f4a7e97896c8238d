// The triad census of Holland and Leinhardt (1970).
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "fiber/graph/graph.h"

namespace exactmarkov::fiber::graph {

// The digits count a triad's mutual, one-way and empty dyads.
constexpr std::array<std::string_view, 16> kTriadNames = {
    "003",  "012",  "102", "021D", "021U", "021C", "111D", "111U",
    "030T", "030C", "201", "120D", "120U", "120C", "210",  "300"};

struct Triads {
  std::array<double, kTriadNames.size()> census{};
  double triangles = 0;  // the triads with no empty dyad
};

// Lists the triangles, in O(arcs^1.5), and gets the other triads from the degrees.
class TriadCounter {
 public:
  Triads operator()(const Graph& graph);

 private:
  struct Neighbour {
    Node node;
    State state;
  };

  std::vector<std::array<double, kStates>> degrees_;  // per node, its dyads in each state
  std::vector<std::vector<Neighbour>> higher_;        // per node, neighbours of higher degree
};

}  // namespace exactmarkov::fiber::graph
