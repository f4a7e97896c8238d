// Local search for the heaviest order of a part's nodes that passes through a given set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "dag/sum/part.h"
#include "support/random.h"

namespace exactmarkov::dag {

// An order lists the nodes and `cut`. Those before the cut weigh a_j(U) + b_j, as they do in H, and
// those after it a_j(U), as in the bound on R.
constexpr std::size_t cut = max_part_size;
using Order = std::vector<std::size_t>;

// The binary logs of those weights, from each node's heaviest choices alone.
class OrderWeights {
 public:
  explicit OrderWeights(const Part& part);

  double at(std::size_t node, NodeSet before) const;

 private:
  struct Node {
    std::vector<Big> weights;  // heaviest first
    // [word * size + parent]: which of 64 consecutive choices hold the parent.
    std::vector<std::uint64_t> holders;
    NodeSet parents = 0;
    Big root;
  };

  std::vector<Node> nodes_;
};

// One thread's searches. It remembers recent weights, which changes no result.
class OrderSearch {
 public:
  explicit OrderSearch(const OrderWeights& weights);

  // Moves one node at a time to its best place until none gains, and returns the log weight. Only
  // the nodes `crossing` may pass the cut.
  double climb(Order& order, NodeSet crossing);

  // The heaviest order found with the cut at its end, by climbing from many small shuffles.
  Order explore(std::size_t size, Random& random, std::size_t shuffles);

  // The log of the total weight of the orders that differ only after the cut, over this one's, from
  // one path through their tree (Knuth 1975). `costs` gets the bits lost by fixing each high node
  // as the first.
  double count_orders(Order& order, Random& random, std::vector<double>& costs);

 private:
  struct Entry {
    NodeSet key = ~NodeSet{0};
    double value = 0;
  };

  double at(std::size_t node, NodeSet before);

  // The change in the log weight if the node at `position` moves to each other place.
  const std::vector<double>& gains(const Order& order, std::size_t position, NodeSet crossing);

  const OrderWeights& weights_;
  std::vector<Entry> recent_;
  std::vector<double> gains_;
};

}  // namespace exactmarkov::dag
