#include "auto/row_search.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

namespace exactmarkov::automatic {
namespace {

// A node of wide data has this many candidates.
constexpr std::size_t kWideCandidates = 24;

// While the orders roam, a node's fits may take about this many nanoseconds for each row, with at
// least this many rows counted. Past this many nodes they share what those would take.
constexpr double kWorkPerRow = 5e5;
constexpr double kLeastRowsCounted = 1200;
constexpr double kMostNodesCounted = 50;

// The sets of graphs whose scores are so near the best are fitted, at most so many times over.
constexpr int kMostPasses = 12;
constexpr double kNearBest = 20;

}  // namespace

RowSearch::RowSearch(Context& context, search::Found& found, const score::Choices& choices,
                     const Budget& budget, const Workers& workers)
    : context_(context),
      variables_(context.variables),
      found_(found),
      budget_(budget),
      workers_(workers),
      explorers_(variables_.size()) {
  choose_candidates(choices);
}

void RowSearch::forget_fits() {
  for (std::unique_ptr<RowExplorer>& own : explorers_) own.reset();
}

// In wide data the candidates are those that stand out by their lines or beyond them.
void RowSearch::choose_candidates(const score::Choices& choices) {
  const std::size_t n = variables_.size();
  if (n > kMostNarrow) {
    search::Ranks ranks = search::rank_parents(context_.on_demand(), choices, workers_);
    parallel_for(n, workers_, [&](std::size_t node, std::size_t) {
      for (const Node parent : found_.parents(found_.orders[0], node)) ranks[node][parent] = 0;
      if (variables_[node].is_only_tabled() || !context_.tables.empty()) return;
      const std::vector<Node>& others = choices.optional[node];
      const std::vector<double> promise =
          promise_beyond_lines(context_, static_cast<Node>(node), others, workers_.monitor);
      for (std::size_t i = 0; i < others.size(); ++i) {
        if (promise[i] > 0)
          ranks[node][others[i]] = std::min<std::size_t>(ranks[node][others[i]], 1);
      }
    });
    candidates_ = search::best_ranked(ranks, choices, kWideCandidates);
  } else {
    candidates_ = search::best_ranked({}, choices, n);
  }
}

// Made by the one task that works on the node.
RowExplorer& RowSearch::explorer(std::size_t node) {
  if (!explorers_[node]) {
    explorers_[node] = std::make_unique<RowExplorer>(context_, static_cast<Node>(node),
                                                     candidates_[node], workers_.monitor);
  }
  return *explorers_[node];
}

// Some nodes as a set of one node's candidates.
NodeSet RowSearch::as_set(std::size_t node, const std::vector<Node>& members) const {
  const std::vector<Node>& optional = candidates_[node].optional;
  NodeSet set = 0;
  for (std::size_t place = 0; place < optional.size(); ++place) {
    const bool is_member = std::count(members.begin(), members.end(), optional[place]) > 0;
    if (is_member) set |= singleton(place);
  }
  return set;
}

NodeSet RowSearch::found_set(std::size_t node) const {
  return as_set(node, found_.parents(found_.orders[0], node));
}

std::vector<Evidence> RowSearch::gather_evidence() {
  std::vector<Evidence> evidence(variables_.size());
  parallel_for(evidence.size(), workers_, [&](std::size_t node, std::size_t) {
    if (variables_[node].is_only_tabled()) return;
    const double alone = explorer(node).evidence(0).shape;
    evidence[node] = explorer(node).evidence(found_set(node));
    evidence[node].shape = std::max(evidence[node].shape, alone);
  });
  return evidence;
}

// A table of many parents has too few rows in each cell. A node gets regressions too if they find
// it clearly better parents among the nodes before it.
std::vector<bool> RowSearch::regressions_that_win(double margin) {
  const std::size_t n = variables_.size();
  const std::vector<Node>& order = found_.orders[0].nodes;
  const std::vector<double> prior = search::fair_prior(n);
  std::vector<char> wins(n);
  parallel_for(n, workers_, [&](std::size_t node, std::size_t) {
    const std::vector<Node> parents = found_.parents(found_.orders[0], node);
    if (parents.size() < 2 || variables_[node].is_only_tabled()) return;
    const double tabled = context_.tables[0].make()(static_cast<Node>(node), parents);
    const NodeSet earlier =
        as_set(node, {order.begin(), std::find(order.begin(), order.end(), node)});
    NodeSet set = found_set(node);
    search::ScoredSet best{set, explorer(node).explore(set, set).score + prior[parents.size()]};
    do {
      set = best.set;
      for (const search::ScoredSet& next : explorer(node).explore(set, set).neighbours) {
        if (size_of(next.set) <= size_of(set) || !is_within(next.set, earlier)) continue;
        const double score = next.score + prior[candidates_[node].parents(next.set).size()];
        if (score > best.score) best = {next.set, score};
      }
    } while (best.set != set);
    const std::size_t size = candidates_[node].parents(set).size();
    const double gain =
        explorer(node).explore(set, set).score + prior[size] - tabled - prior[parents.size()];
    wins[node] = static_cast<char>(size > parents.size() && gain > margin);
  });
  return {wins.begin(), wins.end()};
}

// The orders roam until each node has used its share of work. Then the sets that the last orders
// give their nodes are fitted, whatever that takes.
void RowSearch::fit_rows(std::vector<bool> is_fitted) {
  for (std::size_t node = 0; node < is_fitted.size(); ++node) {
    is_fitted[node] = is_fitted[node] && !variables_[node].is_only_tabled();
  }
  const auto fitted = static_cast<double>(std::count(is_fitted.begin(), is_fitted.end(), true));
  if (fitted == 0) return;
  const double work = kWorkPerRow *
                      std::max(static_cast<double>(variables_.rows()), kLeastRowsCounted) *
                      std::min(1.0, kMostNodesCounted / fitted);
  if (search_by_rows(is_fitted, work, {{}, 1, 10, SIZE_MAX, 0, budget_.seconds_left()})) {
    search_by_rows(is_fitted, HUGE_VAL, {{}, 0, 2, 0, 0, budget_.seconds_left()});
  }
  for (std::size_t node = 0; node < is_fitted.size(); ++node) {
    if (is_fitted[node]) context_.settings.nodes[node] = explorer(node).settings();
  }
  for (int pass = 0; pass < kMostPasses && !budget_.is_late(); ++pass) {
    if (!anchor_best_graphs(is_fitted)) break;
  }
}

// The sum would seek out any set whose score test overrates it. So does a search under the scores
// as they stand, and the sets that it finds are fitted. True if that clearly changed a score.
bool RowSearch::anchor_best_graphs(const std::vector<bool>& is_fitted) {
  search::OrderOptions options{{}, 2, 6, SIZE_MAX, 0, budget_.seconds_left()};
  for (const search::Order& order : found_.orders) options.starts.push_back(order.nodes);
  options.starts.resize(std::min<std::size_t>(options.starts.size(), 2));
  found_ = search::search_dags(context_.on_demand(), candidates_, options, workers_);
  std::vector<NodeSettings> nodes = context_.settings.nodes;
  std::atomic<bool> has_changed{false};
  parallel_for(nodes.size(), workers_, [&](std::size_t node, std::size_t) {
    if (!is_fitted[node]) return;
    FamilyScorer scorer(context_);
    for (const search::Order& order : found_.orders) {
      if (order.score < found_.orders[0].score - kNearBest) break;
      if (explorer(node).has_explored(order.sets[node])) continue;
      const double foreseen =
          scorer.best(static_cast<Node>(node), found_.parents(order, node)).score;
      if (std::abs(explorer(node).anchor(order.sets[node]) - foreseen) > 1) has_changed = true;
    }
    nodes[node] = explorer(node).settings();
  });
  context_.settings.nodes = std::move(nodes);
  return has_changed;
}

// Goes on from the orders found. True if some node was refused a fit for want of `work`.
bool RowSearch::search_by_rows(const std::vector<bool>& is_fitted, double work,
                               search::OrderOptions options) {
  const std::vector<double> prior = search::fair_prior(variables_.size());
  std::vector<search::ParentSearch> searches;
  std::atomic<bool> was_refused{false};
  for (std::size_t node = 0; node < variables_.size(); ++node) {
    search::Explorer explore = [&, node](NodeSet set, NodeSet source) {
      RowExplorer& own = explorer(node);
      if (set == 0 || own.has_explored(set) || own.work() < work) return own.explore(set, source);
      was_refused = true;
      return search::Exploration{-HUGE_VAL, {}};
    };
    if (!is_fitted[node]) {
      explore =
          scoring_explorer(context_.on_demand().make(), static_cast<Node>(node), candidates_[node]);
    }
    searches.emplace_back(candidates_[node], explore, prior);
  }
  for (const search::Order& order : found_.orders) options.starts.push_back(order.nodes);
  found_ = {candidates_, search_orders(searches, options, workers_)};
  return was_refused;
}

}  // namespace exactmarkov::automatic
