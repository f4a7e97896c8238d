// What each drawn DAG says about one effect: whether the exposure comes first, and what may be
// adjusted for. It never says that an effect is 0 because an edge is missing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/parallel.h"
#include "support/parent_sets.h"

namespace exactmarkov::adjust {

struct Graphs {
  std::vector<ParentSets> parents;  // each node's, in each draw
  std::vector<std::size_t> completion_of;
  std::vector<std::vector<Node>> allowed;  // each node's possible parents
  std::vector<double> targeted;            // the share of the rows in which an experiment set it
};

struct Pair {
  Node from;
  Node to;
  bool is_direct;
};

// One regression of the outcome on the exposure.
struct Recipe {
  std::size_t completion;
  std::vector<Node> covariates;
  std::vector<Node> spoilers;  // rows that target one of these are left out
  bool is_stand_in = false;    // whether it also serves draws whose own regressions are not fitted
};

struct Plan {
  static constexpr int kNoRecipe = -1;

  std::vector<Recipe> recipes;
  // For each draw: its recipe; the chance that the exposure comes first, which is a half if nothing
  // orders the pair; and whether it has a path, or for a direct effect an edge.
  std::vector<int> recipe_of;
  std::vector<float> first;
  std::vector<bool> has_path;
  std::size_t reversed = 0;          // the draws with a path or an edge back
  std::vector<Node> likely_parents;  // of the exposure or the outcome
};

class Planner {
 public:
  // Borrows `graphs`. Pairs may have only the `asked` nodes.
  Planner(const Graphs& graphs, const std::vector<Node>& asked, const Workers& workers);

  // `most` is the limit on recipes, at least 3.
  Plan plan(Pair pair, std::size_t most) const;

 private:
  using Words = std::vector<std::uint64_t>;

  const std::uint64_t* descendants(Node node, std::size_t draw) const {
    return &descendants_[node][draw * words_];
  }
  bool can_reach(Node from, Node to) const;
  bool is_possible(Pair pair) const;
  Words eligible(Pair pair) const;
  void write_key(Pair pair, std::size_t draw, const Words& eligible, Words& key) const;
  Recipe recipe_of(const Words& key) const;
  std::vector<Node> likely_parents(Pair pair) const;

  const Graphs& graphs_;
  std::size_t nodes_;
  std::size_t words_;
  Words possible_;                  // each node's descendants in some allowed DAG
  std::vector<Words> descendants_;  // of each asked node, in each draw
  std::vector<Node> targets_;
};

}  // namespace exactmarkov::adjust
