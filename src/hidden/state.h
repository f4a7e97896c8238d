// A state of a chain, and its weight under the posterior.
#pragma once

#include <cstdint>
#include <vector>

#include "hidden/graph.h"
#include "hidden/heads.h"

namespace exactmarkov::hidden {

// The constraints and the prior. Weights are logarithms.
struct Prior {
  NodeSets allowed;
  NodeSets required;
  // The nodes that may have a hidden cause.
  NodeSet exposed;
  // Of a parent set, by its size; -infinity beyond the limit.
  std::vector<double> by_parents;
  // Of each edge, from by to and column by column. It may be empty.
  std::vector<double> by_edge;
  // Of a hidden cause, by its number of children.
  std::vector<double> by_children;
  // A hidden cause has one more factor: the mean of this, not a logarithm, over its children's
  // numbers of parents.
  std::vector<double> pace;
};

struct State {
  // The graph with only the required edges.
  explicit State(const Prior& prior);

  MixedGraph graph;
  // The children of each hidden cause. No two have the same.
  std::vector<NodeSet> causes;

  // What follows is filled in by weigh().
  struct Part {
    std::uint64_t key;
    double score;
  };
  // Each district's, at its lowest node.
  std::vector<Part> parts;
  double log_prior = 0;
  double score = 0;
};

// The next three complete a state whose `parents` or `causes` were changed from those of `before`.

// Fills in the siblings and the prior. False if the constraints are broken.
bool apply_prior(State& state, const Prior& prior);

// False if there is a cycle.
bool apply_order(State& state, const State& before);

void apply_score(State& state, DistrictScores& scores);

// All three, for a state that is new. False if it has no weight.
bool weigh(State& state, const Prior& prior, DistrictScores& scores);

}  // namespace exactmarkov::hidden
