// The posterior as a mixture of Bayesian networks: drawn DAGs, each with drawn parameters.
// Effects, predictions and simulations are all computed one network at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "score/scores.h"
#include "support/memo.h"
#include "support/paths.h"

namespace exactmarkov::mixture {

struct Draws {
  std::vector<ParentSets> parents;         // for each node, a set for each draw
  std::vector<std::size_t> completion_of;  // for each draw, the data that it was drawn with
  std::uint64_t seed;
};

// Any thread may use it.
class Mixture {
 public:
  // `completions` are the data, or several ways to fill in their missing values. The model says
  // nothing of how exogenous nodes go together, so their values come from the observed rows.
  // Borrows its arguments.
  Mixture(const score::Score& score, const std::vector<score::Data>& completions,
          const Draws& draws, const std::vector<bool>& is_exogenous, const Workers& workers);

  std::size_t size() const { return draws_.completion_of.size(); }
  std::size_t nodes() const { return is_exogenous_.size(); }
  std::size_t completions() const { return completions_.size(); }
  std::uint64_t seed() const { return draws_.seed; }
  bool is_exogenous(Node node) const { return is_exogenous_[node]; }

  // 0 for a number.
  std::size_t levels(Node node) const { return completions_[0].columns[node].levels; }

  // The width of a node's expectation: a number, or the probability of each level.
  std::size_t outcomes(Node node) const { return std::max<std::size_t>(levels(node), 1); }

  // A number's standard deviation in the data.
  double spread(Node node) const { return spreads_[node]; }

  // As a Frame holds it.
  double value(std::size_t completion, Node node, const score::Row& row) const {
    const score::Column& column = completions_[completion].columns[node];
    if (column.levels > 0) return column.codes[row.index];
    return column.in_own_units(column.values[row.index]);
  }

  // The rows in which no experiment set any of `nodes`, or all rows if there are none.
  score::Rows natural_rows(const std::vector<Node>& nodes) const;

 private:
  friend class Network;

  const std::vector<score::Data>& completions_;
  const Draws& draws_;
  const std::vector<bool>& is_exogenous_;
  std::vector<double> spreads_;
  std::vector<model::FamilyFitter> fitters_;
  mutable Memo<std::shared_ptr<const model::FamilyPosterior>> families_;
};

// One draw of a mixture, for one thread at a time. Parameters are drawn when first needed.
class Network : public Ancestry {
 public:
  // Throws InputError if the graph has a cycle.
  Network(const Mixture& mixture, std::size_t index);

  const Mixture& mixture() const { return mixture_; }
  std::size_t index() const { return index_; }
  std::size_t completion() const { return mixture_.draws_.completion_of[index_]; }
  Parents parents(Node node) const { return mixture_.draws_.parents[node][index_]; }

  const model::Conditional& drawn(Node node);

  // At the posterior means of the parameters, or as drawn if the score does not give those.
  const model::Conditional& at_mean(Node node);

  // One whose expect() has the posterior mean of drawn()'s, with as little noise as can be had.
  const model::Conditional& averaged(Node node) {
    return at_mean(node).is_affine() ? at_mean(node) : drawn(node);
  }

  // For simulating a node. Each node has its own, so that no result depends on what else is asked.
  Random stream(Node node, std::uint64_t part) const {
    return {parameter_stream(node).bits(), ~part};
  }

 private:
  struct Family {
    const model::FamilyPosterior* posterior = nullptr;
    std::unique_ptr<model::Conditional> drawn;
    std::unique_ptr<model::Conditional> at_mean;
  };

  Family& family(Node node);
  Random parameter_stream(Node node) const {
    return {mixture_.draws_.seed, index_ * max_nodes + node};
  }

  const Mixture& mixture_;
  std::size_t index_;
  std::vector<Family> families_;
};

}  // namespace exactmarkov::mixture
