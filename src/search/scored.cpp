#include "search/scored.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace exactmarkov::search {
namespace {

// Past this many steps a greedy search has ranked more parents than a node can keep.
constexpr std::size_t kRankingSteps = 30;

// A limit on parents leaves out about this much of a node's probability, at most.
constexpr double kMassPastLimit = 1e-3;

// Under a deterministic relation every larger set scores about the same, and none changes the graph
// much, so the limit is never further than this above a node's best set.
constexpr std::size_t kMostSpareParents = 4;

// An order this far below the best has no weight, even allowing for how roughly orders are scored.
constexpr double kOrderWindow = 20;

// An exact fit has weight 0.
double finite_or_least(double score) {
  return std::isfinite(score) ? score : -std::numeric_limits<double>::infinity();
}

// The score of `parents` with each of `others` added in turn.
std::vector<double> with_each(const score::FamilyScore& score, Node node, std::vector<Node> parents,
                              const std::vector<Node>& others) {
  const std::vector<Node> present = parents;
  parents.push_back(0);
  std::vector<double> scores(others.size(), -std::numeric_limits<double>::infinity());
  for (std::size_t i = 0; i < others.size(); ++i) {
    if (std::find(present.begin(), present.end(), others[i]) != present.end()) continue;
    parents.back() = others[i];
    scores[i] = finite_or_least(score(node, parents));
  }
  return scores;
}

// Parents beyond the best set come about as a Poisson count with this mean.
std::size_t spare_parents(double mean) {
  std::size_t spare = 0;
  for (double next = mean; next > kMassPastLimit && spare < kMostSpareParents;) {
    next *= mean / static_cast<double>(++spare + 1);
  }
  return spare;
}

}  // namespace

Explorer scoring_explorer(score::FamilyScore score, Node node, const Candidates& candidates) {
  return [score = std::move(score), node, candidates](NodeSet set, NodeSet /*source*/) {
    const std::vector<Node> parents = candidates.parents(set);
    Exploration found{score(node, parents), {}};
    if (size_of(set) < candidates.room) {
      const std::vector<double> grown = with_each(score, node, parents, candidates.optional);
      for (const std::size_t place : Members(first_nodes(grown.size()) & ~set)) {
        found.neighbours.push_back({set | singleton(place), grown[place]});
      }
    }
    for (const std::size_t place : Members(set)) {
      const NodeSet fewer = set & ~singleton(place);
      found.neighbours.push_back({fewer, score(node, candidates.parents(fewer))});
    }
    return found;
  };
}

score::OnDemand until_late(const score::OnDemand& scores, const Budget& budget) {
  const auto make = [&]() -> score::FamilyScore {
    return [&budget, score = scores.make(), calls = std::size_t{0}, is_late = false](
               Node node, const std::vector<Node>& parents) mutable {
      if (calls++ % 64 == 0) is_late = budget.is_late();
      return is_late ? -std::numeric_limits<double>::infinity() : score(node, parents);
    };
  };
  return {make, scores.seconds};
}

void rank_by(const std::vector<Node>& optional, const std::vector<double>& merits,
             std::vector<std::size_t>& ranks) {
  std::vector<std::size_t> places(optional.size());
  std::iota(places.begin(), places.end(), std::size_t{0});
  std::stable_sort(places.begin(), places.end(),
                   [&](std::size_t a, std::size_t b) { return merits[a] > merits[b]; });
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    std::size_t& known = ranks[optional[places[rank]]];
    known = std::min(known, rank);
  }
}

Ranks rank_parents(const score::OnDemand& scores, const score::Choices& choices,
                   const Workers& workers) {
  const std::size_t n = choices.room.size();
  const std::vector<double> prior = fair_prior(n);
  Ranks ranks(n, std::vector<std::size_t>(n, n));
  workers.monitor.begin("Ranking parents", n);
  parallel_for(n, workers, [&](std::size_t task, std::size_t) {
    const auto node = static_cast<Node>(task);
    const std::vector<Node>& optional = choices.optional[node];
    const score::FamilyScore score = scores.make();
    std::vector<Node> parents = choices.required[node];
    double best = finite_or_least(score(node, parents));
    const std::size_t steps = std::min({kRankingSteps, choices.room[node], optional.size()});
    for (std::size_t step = 0; step < steps; ++step) {
      workers.monitor.check();
      const std::vector<double> grown = with_each(score, node, parents, optional);
      rank_by(optional, grown, ranks[node]);
      const auto top = std::max_element(grown.begin(), grown.end());
      if (*top + prior[parents.size() + 1] <= best + prior[parents.size()]) break;
      best = *top;
      parents.push_back(optional[static_cast<std::size_t>(top - grown.begin())]);
    }
    workers.monitor.advance();
  });
  return ranks;
}

std::vector<Candidates> best_ranked(const Ranks& ranks, const score::Choices& choices,
                                    std::size_t most) {
  std::vector<Candidates> candidates;
  for (std::size_t node = 0; node < choices.room.size(); ++node) {
    std::vector<Node> optional = choices.optional[node];
    if (optional.size() > most) {
      const auto rank = [&](Node other) {
        return std::minmax(ranks[node][other], ranks[other][node]);
      };
      std::stable_sort(optional.begin(), optional.end(),
                       [&](Node a, Node b) { return rank(a) < rank(b); });
      optional.resize(most);
      std::sort(optional.begin(), optional.end());
    }
    candidates.push_back({choices.required[node], std::move(optional), choices.room[node]});
  }
  return candidates;
}

Found search_dags(const score::OnDemand& scores, std::vector<Candidates> candidates,
                  const OrderOptions& options, const Workers& workers) {
  const std::vector<double> prior = fair_prior(candidates.size());
  std::vector<ParentSearch> nodes;
  for (const Candidates& own : candidates) {
    const auto node = static_cast<Node>(nodes.size());
    nodes.emplace_back(own, scoring_explorer(scores.make(), node, own), prior);
  }
  return {std::move(candidates), search_orders(nodes, options, workers)};
}

Found search_briefly(const score::OnDemand& scores, const score::Choices& choices,
                     const Workers& workers, double seconds) {
  // Few Markov blankets are larger.
  constexpr std::size_t kCandidates = 40;
  const Budget ranking({seconds / 3}, workers.monitor);
  const OrderOptions options{{}, 3, 8, 1000, 0, 2 * seconds / 3};
  const bool is_wide = choices.room.size() > kCandidates + 1;
  const Ranks ranks =
      is_wide ? rank_parents(until_late(scores, ranking), choices, workers) : Ranks();
  return search_dags(scores, best_ranked(ranks, choices, kCandidates), options, workers);
}

std::vector<std::size_t> parent_limits(const score::OnDemand& scores, const Found& found,
                                       const Workers& workers) {
  std::vector<std::size_t> limits(found.candidates.size());
  const std::vector<double> prior = fair_prior(limits.size());
  parallel_for(limits.size(), workers, [&](std::size_t task, std::size_t) {
    const auto node = static_cast<Node>(task);
    const score::FamilyScore score = scores.make();
    for (const Order& order : found.orders) {
      if (order.score < found.orders[0].score - kOrderWindow) break;
      const std::vector<Node> parents = found.parents(order, node);
      const std::vector<double> grown =
          with_each(score, node, parents, found.candidates[node].optional);
      const double own = score(node, parents) + prior[parents.size()];
      double mean = 0;
      for (const std::size_t place : Members(order.earlier[node] & ~order.sets[node])) {
        mean += std::exp(grown[place] + prior[parents.size() + 1] - own);
      }
      limits[node] = std::max(limits[node], parents.size() + spare_parents(mean));
    }
  });
  return limits;
}

}  // namespace exactmarkov::search
