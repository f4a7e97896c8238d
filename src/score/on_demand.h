// Scores of single families, in data of any width.
#pragma once

#include <functional>
#include <vector>

#include "score/scores.h"

namespace exactmarkov::score {

// For one thread. `parents` are in any order; see Scorer for what is cheap.
using FamilyScore = std::function<double(Node node, const std::vector<Node>& parents)>;

struct OnDemand {
  std::function<FamilyScore()> make;
  double seconds;
};

// The same scores as score_nodes() gives, up to rounding. The result borrows `data`.
OnDemand on_demand(const SharedScore& score, const Data& data, const Workers& workers);

// For each node, the sets that hold all `required` parents and up to `room` `optional` ones.
struct Choices {
  std::vector<std::vector<Node>> required;
  std::vector<std::vector<Node>> optional;
  std::vector<std::size_t> room;
};

struct ScoredSets {
  ParentSets sets;
  std::vector<double> scores;
};

std::vector<ScoredSets> score_choices(const OnDemand& scores, const Choices& choices,
                                      const Workers& workers);

// Calls visit(parents) with each `size` of the first `choices` members of `optional` appended to
// `parents`. The sets come in the order of Parents::operator<, and the last member changes fastest.
template <class Visit>
void each_set(std::vector<Node>& parents, const Node* optional, std::size_t choices,
              std::size_t size, const Visit& visit) {
  if (size == 0) return visit(parents);
  for (std::size_t top = size - 1; top < choices; ++top) {
    parents.push_back(optional[top]);
    each_set(parents, optional, top, size - 1, visit);
    parents.pop_back();
  }
}

}  // namespace exactmarkov::score
