// Splits the sum over DAGs into independent parts, and lays each out for the kernels.
//
// No cycle can leave a strongly connected component of the possible edges, so the components'
// parent sets are independent. Within a part, nodes have their own numbering, and parents from
// other parts put no constraint on the order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "dag/sum/dominance.h"
#include "support/big.h"

namespace exactmarkov::dag {

// The lowest nodes of a part are the vector lanes: a block is the eight sets that agree on the
// rest.
constexpr std::size_t low_nodes = 3;
constexpr std::size_t lanes = 8;
constexpr std::size_t max_part_size = 34;

// A set of the other, high, nodes: bit i stands for node i + low_nodes.
using High = std::uint32_t;

constexpr High high_of(NodeSet set) { return static_cast<High>(set >> low_nodes); }
constexpr std::size_t lane_of(NodeSet set) { return set & (lanes - 1); }
constexpr NodeSet set_of(High high, std::size_t lane) {
  return (NodeSet{high} << low_nodes) | lane;
}

// A family, as a part sees it.
struct Choice {
  NodeSet inner;         // its parents within the part, in the part's numbering
  NodeSet parents;       // all of its parents, in the caller's
  std::size_t position;  // in the caller's weights
  Big weight;            // divided by a power of two that brings the node's total to [1, 2)
};

struct PartNode {
  std::size_t node = 0;         // in the caller's numbering
  std::vector<Choice> choices;  // sorted by `inner`; what the layers of the sums draw on
  std::vector<Choice> roots;    // those with no inner parent, when they are set apart
  Big root_weight;

  // a_j at one set.
  Big weight_within(NodeSet set) const;
};

struct Part {
  // Padded with nodes that are always roots, so that there are at least `low_nodes`.
  std::vector<PartNode> nodes;
  std::size_t real_nodes = 0;
  // The power of two by which the weights were divided, in all.
  std::int64_t scale = 0;
  // Whether every product of weights fits a double, so that the sums need no exponents.
  bool narrow = false;

  std::size_t high_nodes() const { return nodes.size() - low_nodes; }
  Big root_weight(NodeSet set) const;
};

// The strongly connected components of a graph that is given by each node's possible parents.
std::vector<NodeSet> strong_components(std::vector<NodeSet> parents);

// With `roots_apart`, inclusion and exclusion runs only over the nodes that have parents, which
// spares near-empty graphs their cancellation. Ancestors need it to run over all.
std::vector<Part> make_parts(const Weights& weights, const Survivors& survivors, bool roots_apart);

}  // namespace exactmarkov::dag
