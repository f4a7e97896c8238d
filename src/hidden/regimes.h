// Scores of single families on the rows of chosen regimes. A regime is the rows in which the same
// variables are targeted by interventions, so observational data have one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "hidden/memo.h"
#include "score/on_demand.h"
#include "support/node_set.h"

namespace exactmarkov::hidden {

// Bit i stands for regime i.
using RegimeSet = std::uint64_t;

struct Regimes {
  // Throws a LimitError if a RegimeSet cannot hold them.
  explicit Regimes(const score::Data& data);

  std::vector<NodeSet> targets;
  std::vector<std::uint8_t> of_row;
};

// For one thread. It borrows its arguments.
class FamilyScores {
 public:
  FamilyScores(const score::SharedScore& score, const score::Data& data, const Regimes& regimes,
               double bytes, Monitor& monitor);

  const std::vector<NodeSet>& targets() const { return regimes_.targets; }

  // `regimes` is not empty.
  double operator()(std::size_t node, NodeSet parents, RegimeSet regimes);

 private:
  struct Subset {
    score::Data data;
    score::FamilyScore score;
  };

  const score::FamilyScore& scorer(RegimeSet regimes);

  const score::SharedScore& score_;
  const score::Data& data_;
  const Regimes& regimes_;
  Monitor& monitor_;
  std::size_t most_subsets_;
  std::map<RegimeSet, Subset> subsets_;
  Memo memo_;
  std::vector<Node> members_;
};

}  // namespace exactmarkov::hidden
