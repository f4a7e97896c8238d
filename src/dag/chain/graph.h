// The state of a chain at one temperature: a DAG, kept with an order of its nodes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "dag/chain/set_list.h"
#include "support/parent_sets.h"

namespace exactmarkov::chain {

// A set of the nodes of a block: bit i is the block's node i.
using Mask = std::uint16_t;

// A set in a fixed space, so that the hot loops have no branches. The spare places hold max_nodes.
struct ShortSet {
  static constexpr std::size_t kPlaces = 6;

  ShortSet() { members.fill(max_nodes); }
  explicit ShortSet(Parents set) : ShortSet() {
    is_cut = set.size() > kPlaces;
    std::copy_n(set.begin(), std::min(set.size(), kPlaces), members.begin());
  }

  std::array<Node, kPlaces> members{};
  bool is_cut = false;
};

// For each node, the nodes of a block that reach it once the block's parents are taken away.
class Reach {
 public:
  Mask operator[](Node node) const { return masks_[node]; }

  Mask of(Parents set) const {
    Mask mask = 0;
    for (const Node member : set) mask |= masks_[member];
    return mask;
  }

  // `whole()` gives the set in full.
  template <class Whole>
  Mask of(const ShortSet& set, const Whole& whole) const {
    if (set.is_cut) return of(whole());
    const auto& m = set.members;
    return masks_[m[0]] | masks_[m[1]] | masks_[m[2]] | masks_[m[3]] | masks_[m[4]] | masks_[m[5]];
  }

 private:
  friend class Graph;
  std::array<Mask, max_nodes + 1> masks_{};
};

struct Family {
  std::vector<Node> parents;
  Place place;
  LogWeight log_weight;
};

class Graph {
 public:
  // Throws InputError if the families form a cycle.
  explicit Graph(std::vector<Family> families);

  // The graph in which each node has the parents `set_of(node)`, for its order alone.
  template <class SetOf>
  static Graph unweighted(std::size_t nodes, const SetOf& set_of) {
    std::vector<Family> families;
    for (std::size_t node = 0; node < nodes; ++node) {
      const Parents set = set_of(node);
      families.push_back({{set.begin(), set.end()}, kUnlisted, {}});
    }
    return Graph(std::move(families));
  }

  std::size_t nodes() const { return families_.size(); }
  const Family& family(Node node) const { return families_[node]; }
  Parents parents(Node node) const { return Parents(families_[node].parents); }
  const std::vector<Node>& order() const { return order_; }
  bool is_before(Node a, Node b) const { return position_[a] < position_[b]; }
  double log_weight() const;

  void reach_from(const std::vector<Node>& block, Reach& reach) const;

  // After changes, the order must be mended by one of the two functions below.
  void set(Node node, Parents parents, Place place, LogWeight log_weight);
  void exchange(Node node, Graph& other);

  // For when only the block has changed since `reach` was found. Node i of the block has
  // `layers[i]`, at least 1, and its parents are reached from lower layers alone.
  void mend_order(const std::vector<Node>& block, const std::uint8_t* layers, const Reach& reach);
  void find_order();

 private:
  bool is_in_order(const std::vector<Node>& block) const;

  std::vector<Family> families_;
  std::vector<ShortSet> short_sets_;
  std::vector<Node> order_;
  std::vector<Node> position_;
};

}  // namespace exactmarkov::chain
