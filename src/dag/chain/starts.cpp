#include "dag/chain/starts.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "dag/chain/graph.h"
#include "search/scored.h"

namespace exactmarkov::chain {
namespace {

// A node's parents are sought among this many others, which is more than most Markov blankets hold.
constexpr std::size_t kCandidates = 50;

// On 50 nodes of mean degree 8, a search needs about 10 rounds and 500 sets a node.
constexpr std::size_t kRounds = 16;
constexpr std::size_t kMostExplored = 3000;

constexpr std::size_t kSetsReturned = 500;

// Where a node ranks as a candidate of another: as a neighbour in a graph that was found, as the
// best addition to its set there, as two steps away there, and as the best by rank_parents().
constexpr std::size_t kNeighbourRank = 0;
constexpr std::size_t kAdditionRank = 3;
constexpr std::size_t kTwoStepsRank = 6;
constexpr std::size_t kGreedyRank = 8;

// The places of `set` among the candidates; 0 unless all its members are there.
NodeSet as_places(Parents set, const search::Candidates& candidates) {
  NodeSet places = 0;
  for (std::size_t place = 0; place < candidates.optional.size(); ++place) {
    if (std::binary_search(set.begin(), set.end(), candidates.optional[place])) {
      places |= singleton(place);
    }
  }
  return size_of(places) + candidates.required.size() == set.size() ? places : 0;
}

// The empty set foresees the `known` sets too.
search::Explorer weighing_explorer(const Target& target, Node node,
                                   const search::Candidates& candidates, const ParentSets& known,
                                   const Budget& budget) {
  const auto weigher = std::make_shared<Weigher>(target);
  return [=, &known, &budget](NodeSet set, NodeSet /*source*/) {
    const auto weigh = [&](NodeSet places) -> search::ScoredSet {
      return {places, (*weigher)(node, candidates.parents(places))};
    };
    search::Exploration found{weigh(set).score, {}};
    budget.monitor().check();
    for (std::size_t i = 0; set == 0 && i < known.size(); ++i) {
      const NodeSet places = as_places(known[i], candidates);
      if (places != 0) found.neighbours.push_back(weigh(places));
    }
    if (budget.is_late()) return found;
    if (size_of(set) < candidates.room) {
      std::vector<Node> parents = candidates.parents(set);
      parents.push_back(0);
      for (const std::size_t place : Members(first_nodes(candidates.optional.size()) & ~set)) {
        parents.back() = candidates.optional[place];
        found.neighbours.push_back({set | singleton(place), (*weigher)(node, parents)});
      }
    }
    for (const std::size_t place : Members(set)) {
      found.neighbours.push_back(weigh(set & ~singleton(place)));
    }
    return found;
  };
}

void promote(search::Ranks& ranks, Node a, Node b, std::size_t rank) {
  ranks[a][b] = std::min(ranks[a][b], rank);
  ranks[b][a] = std::min(ranks[b][a], rank);
}

void promote_two_steps(const Graph& graph, search::Ranks& ranks) {
  std::vector<std::vector<Node>> neighbours(graph.nodes());
  for (const Node node : graph.order()) {
    for (const Node parent : graph.parents(node)) {
      neighbours[node].push_back(parent);
      neighbours[parent].push_back(node);
    }
  }
  for (const std::vector<Node>& around : neighbours) {
    for (const Node a : around) {
      for (const Node b : around) promote(ranks, a, b, kTwoStepsRank);
    }
  }
}

// Searches that share what they have scored, as long as the candidates stay.
class Searches {
 public:
  Searches(const Target& target, const SearchOptions& options, const Budget& budget,
           const Workers& workers)
      : target_(target),
        options_(options),
        budget_(budget),
        workers_(workers),
        choices_(target.choices()),
        scores_(search::until_late(target.scores, budget)) {
    const auto has_many = [](const auto& optional) { return optional.size() > kCandidates; };
    if (std::any_of(choices_.optional.begin(), choices_.optional.end(), has_many)) rank_at_first();
  }

  ParentSets run(const ParentSets& graphs, std::size_t fresh) {
    if (nodes_.empty() || !ranks_.empty()) choose_candidates(graphs);
    search::OrderOptions walks{{}, fresh, kRounds, kMostExplored, options_.seed + runs_++};
    for (std::size_t first = 0; first < graphs.size(); first += target_.nodes()) {
      walks.starts.push_back(graph_at(graphs, first).order());
    }
    ParentSets found;
    for (const search::Order& order : search::search_orders(nodes_, walks, workers_)) {
      for (std::size_t node = 0; node < nodes_.size(); ++node) {
        found.push_back(members(node, order.sets[node]));
      }
    }
    return found;
  }

  ParentSets heaviest_sets(std::size_t node) const {
    std::vector<search::ScoredSet> explored = nodes_[node].explored_sets();
    std::stable_sort(explored.begin(), explored.end(),
                     [](const auto& a, const auto& b) { return a.score > b.score; });
    explored.resize(std::min(explored.size(), kSetsReturned));
    ParentSets sets;
    for (const search::ScoredSet& scored : explored) sets.push_back(members(node, scored.set));
    return sets;
  }

 private:
  Graph graph_at(const ParentSets& graphs, std::size_t first) const {
    return Graph::unweighted(target_.nodes(),
                             [&](std::size_t node) { return graphs[first + node]; });
  }

  std::vector<Node> members(std::size_t node, NodeSet set) const {
    std::vector<Node> parents = nodes_[node].candidates().parents(set);
    std::sort(parents.begin(), parents.end());
    return parents;
  }

  // The members of a known set rank as the set does.
  void rank_at_first() {
    ranks_ = search::rank_parents(scores_, choices_, workers_);
    for (std::size_t node = 0; node < ranks_.size(); ++node) {
      for (std::size_t& rank : ranks_[node]) rank += kGreedyRank;
      const ParentSets& known = options_.known[node];
      for (std::size_t i = 0; i < known.size(); ++i) {
        for (const Node member : known[i]) {
          ranks_[node][member] = std::min(ranks_[node][member], kAdditionRank + i);
        }
      }
    }
  }

  void promote_additions(const Graph& graph, Node node, std::vector<std::size_t>& ranks) const {
    const Parents now = graph.parents(node);
    if (now.size() >= target_.max_parents) return;
    const score::FamilyScore score = scores_.make();
    std::vector<Node> parents(now.begin(), now.end());
    parents.push_back(0);
    std::vector<Node> others;
    std::vector<double> merits;
    for (const Node other : choices_.optional[node]) {
      if (std::binary_search(now.begin(), now.end(), other)) continue;
      others.push_back(parents.back() = other);
      merits.push_back(score(node, parents));
    }
    std::vector<std::size_t> own(ranks.size(), ranks.size());
    search::rank_by(others, merits, own);
    for (const Node other : others)
      ranks[other] = std::min(ranks[other], kAdditionRank + own[other]);
  }

  search::Ranks ranks_given(const ParentSets& graphs) const {
    search::Ranks ranks = ranks_;
    if (ranks.empty() || graphs.size() == 0) return ranks;
    const Graph first = graph_at(graphs, 0);
    parallel_for(ranks.size(), workers_, [&](std::size_t node, std::size_t) {
      workers_.monitor.check();
      promote_additions(first, static_cast<Node>(node), ranks[node]);
    });
    promote_two_steps(first, ranks);
    for (std::size_t at = 0; at < graphs.size(); ++at) {
      const auto node = static_cast<Node>(at % ranks.size());
      for (const Node parent : graphs[at]) promote(ranks, parent, node, kNeighbourRank);
    }
    return ranks;
  }

  void choose_candidates(const ParentSets& graphs) {
    const std::size_t n = target_.nodes();
    nodes_.clear();
    known_ = options_.known;
    for (std::size_t at = 0; at < graphs.size(); ++at) known_[at % n].push_back(graphs[at]);
    for (const auto& candidates : search::best_ranked(ranks_given(graphs), choices_, kCandidates)) {
      const auto node = static_cast<Node>(nodes_.size());
      nodes_.emplace_back(candidates,
                          weighing_explorer(target_, node, candidates, known_[node], budget_),
                          std::vector<double>(n));
    }
  }

  const Target& target_;
  const SearchOptions& options_;
  const Budget& budget_;
  const Workers& workers_;
  score::Choices choices_;
  score::OnDemand scores_;
  // Empty if every optional parent is a candidate.
  search::Ranks ranks_;
  std::vector<ParentSets> known_;
  std::vector<search::ParentSearch> nodes_;
  std::size_t runs_ = 0;
};

}  // namespace

// One search goes ahead alone: it has a good graph soonest, and shows the others their candidates.
Searched search_graphs(const Target& target, const SearchOptions& options, const Budget& budget,
                       const Workers& workers) {
  Searches searches(target, options, budget, workers);
  const bool goes_ahead = options.graphs.size() == 0 && options.fresh > 0;
  Searched searched{goes_ahead ? searches.run({}, 1) : options.graphs, {}};
  if (!goes_ahead || !budget.is_late()) {
    searched.graphs = searches.run(searched.graphs, options.fresh - (goes_ahead ? 1 : 0));
  }
  for (std::size_t node = 0; node < target.nodes(); ++node) {
    searched.sets.push_back(searches.heaviest_sets(node));
  }
  return searched;
}

}  // namespace exactmarkov::chain
