// Counts the leaves of a tree of choices, once for all the nodes that have the same subtree. The
// counts then lead a random descent to every leaf with the same probability.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fiber/count/naturals.h"
#include "fiber/tree/search.h"
#include "support/budget.h"
#include "support/random.h"

namespace exactmarkov::fiber::count {

// A cursor in the tree, which starts at the root.
class Tree {
 public:
  // A choice stands for this binomial coefficient of branches with the same subtree.
  struct Ways {
    std::uint32_t n = 0;
    std::uint32_t k = 0;
  };

  virtual ~Tree() = default;

  // The number of leaves below the cursor, if that is known without going on.
  virtual std::optional<std::uint64_t> leaves() = 0;

  virtual Search::Range choices() = 0;
  virtual Ways ways(std::int64_t /*choice*/) const { return {}; }

  // Returns false, and stays, if the choice leads nowhere.
  virtual bool descend(std::int64_t choice) = 0;
  virtual void ascend() = 0;

  // Appends all that the subtree depends on.
  virtual void describe(std::string& key) const = 0;

  // The work of one descent and its description.
  virtual double cost() const = 0;
};

// For each node, its choices and their probabilities.
class Routes {
 public:
  struct Edge {
    double below;  // the probability of this choice and the ones before it
    std::int32_t choice;
    std::uint32_t node;  // or kEnd
  };
  static constexpr std::uint32_t kEnd = UINT32_MAX;

  // Takes a node's edges from the end of `edges`, with the logs of their probabilities.
  void set(std::uint32_t node, std::vector<Edge>& edges, std::size_t first);

  // The choices from the root down to a node whose leaves the tree knows.
  void draw(Random& random, std::vector<std::int32_t>& choices) const;

  double bytes() const { return 16 * static_cast<double>(edges_.capacity() + spans_.capacity()); }

 private:
  std::vector<Edge> edges_;
  std::vector<std::pair<std::size_t, std::size_t>> spans_;  // by node
};

// The number of leaves, or nothing when the budget runs out. `routes` may be null.
std::optional<Naturals::Id> count_leaves(Tree& tree, Naturals& numbers, Routes* routes,
                                         Budget& budget);

}  // namespace exactmarkov::fiber::count
