// The posterior that the chains sample: each node's possible parent sets, and their weights.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "score/on_demand.h"
#include "support/parent_sets.h"

namespace exactmarkov::chain {

constexpr double kImpossible = -HUGE_VAL;

struct Target {
  std::size_t nodes() const { return required.size(); }
  bool is_scored() const { return static_cast<bool>(scores.make); }
  bool is_optional(Node parent, Node node) const { return optional[node * nodes() + parent] != 0; }
  std::vector<Node> optional_parents(Node node) const;
  score::Choices choices() const;

  std::size_t max_parents = 0;
  std::vector<std::vector<Node>> required;
  // The matrices have a run of parents for each node.
  std::vector<std::uint8_t> optional;
  // The log prior of a set: a term for its size, and one for each member unless there are none.
  std::vector<double> by_size;
  std::vector<double> log_odds;
  // Without scores, a set that is not listed has weight 0.
  score::OnDemand scores;
};

// The log of likelihood times prior, for one thread. It is +infinity for an exact fit, which has
// weight 0 all the same.
class Weigher {
 public:
  explicit Weigher(const Target& target);

  // `parents` are allowed by the target, and in any order.
  double operator()(Node node, const std::vector<Node>& parents);

  // The same for `parents` in increasing order, remembered for a while under a 64-bit hash.
  double recall(Node node, const std::vector<Node>& parents);

 private:
  struct Memory {
    std::uint64_t key;
    double log_weight;
  };

  const Target& target_;
  score::FamilyScore score_;
  std::vector<Memory> memory_;
};

}  // namespace exactmarkov::chain
