// A search for good orders of the nodes, in which each node takes its best parents among those
// before it. A move puts one node in a place that is drawn by the score of the order, so the search
// climbs as that of Andrews and others (2023) does, and then wanders among orders that are as good.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "search/parents.h"
#include "support/parallel.h"

namespace exactmarkov::search {

struct Order {
  std::vector<Node> nodes;  // earliest first
  // For each node, its candidates that come before it, and the best set of those.
  std::vector<NodeSet> earlier;
  std::vector<NodeSet> sets;
  double score = 0;
};

struct OrderOptions {
  // Orders to start from, and how many random ones to add.
  std::vector<std::vector<Node>> starts;
  std::size_t random_starts;
  // A round explores the sets that moves would need, and then moves every node. The search ends
  // sooner if a round finds nothing new.
  std::size_t rounds;
  // A node that has explored this many sets explores only those that the orders give it.
  std::size_t most_explored;
  std::uint64_t seed;
  // After this long, the search ends with the orders that it has.
  double seconds = std::numeric_limits<double>::infinity();
};

// The last order from each start, best first. The result does not depend on the threads, nor, but
// for ties, on the order of the columns. The required edges have no cycle.
std::vector<Order> search_orders(std::vector<ParentSearch>& nodes, const OrderOptions& options,
                                 const Workers& workers);

}  // namespace exactmarkov::search
