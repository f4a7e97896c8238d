// The search over orders for a score that is quick to compute.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "score/on_demand.h"
#include "search/orders.h"
#include "support/budget.h"

namespace exactmarkov::search {

// Scores by which no set is worth having once the time is up. The result borrows both arguments.
score::OnDemand until_late(const score::OnDemand& scores, const Budget& budget);

// For each node, how soon each other node stood out as a parent: 0 is best.
using Ranks = std::vector<std::vector<std::size_t>>;

// Lowers each of a node's `ranks` to the place of that entry of `optional` by decreasing merit.
void rank_by(const std::vector<Node>& optional, const std::vector<double>& merits,
             std::vector<std::size_t>& ranks);

// Ranks the parents at each step of a greedy search for each node's best set.
Ranks rank_parents(const score::OnDemand& scores, const score::Choices& choices,
                   const Workers& workers);

// Each node's `most` best-ranked optional parents. A pair has the better of its two ranks.
std::vector<Candidates> best_ranked(const Ranks& ranks, const score::Choices& choices,
                                    std::size_t most);

// Scores each set next to an explored one.
Explorer scoring_explorer(score::FamilyScore score, Node node, const Candidates& candidates);

struct Found {
  std::vector<Candidates> candidates;
  std::vector<Order> orders;  // best first

  std::vector<Node> parents(const Order& order, std::size_t node) const {
    return candidates[node].parents(order.sets[node]);
  }
};

// Under the fair prior.
Found search_dags(const score::OnDemand& scores, std::vector<Candidates> candidates,
                  const OrderOptions& options, const Workers& workers);

// With settings that take a small part of the time of a sum or of sampling.
Found search_briefly(const score::OnDemand& scores, const score::Choices& choices,
                     const Workers& workers,
                     double seconds = std::numeric_limits<double>::infinity());

// For each node, a number of parents that it is very unlikely to pass in the graphs that were
// found.
std::vector<std::size_t> parent_limits(const score::OnDemand& scores, const Found& found,
                                       const Workers& workers);

}  // namespace exactmarkov::search
