#include "dag/consensus/consensus.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dag/consensus/costed_dag.h"
#include "support/random.h"

namespace exactmarkov::dag {

namespace {

constexpr std::size_t kStarts = 12;
constexpr double kColdest = 1e-6;

CostedDag dag_of(const Loss& loss, const std::vector<ParentSets>& draws, std::size_t draw) {
  CostedDag dag(loss);
  for (std::size_t node = 0; node < loss.nodes; ++node) {
    for (const Node parent : draws[node][draw]) dag.add(parent, static_cast<Node>(node));
  }
  return dag;
}

// Draws the state of one pair, given the rest: no edge, or an edge either way.
void redraw_pair(const Loss& loss, CostedDag& dag, Arrow pair, double temperature, Random& random) {
  auto [a, b] = pair;
  if (dag.has(b, a)) std::swap(a, b);
  if (loss.required[loss.cell(a, b)]) return;
  const bool was_joined = dag.has(a, b);
  if (was_joined) dag.remove(a, b);
  // With Gumbel noise the least cost is a draw, so a cycle is sought only for the winner.
  const auto noise = [&] { return temperature * std::log(-std::log1p(-random.uniform())); };
  const auto cost = [&](Node from, Node to) {
    return dag.parents(to).size() < loss.max_parents ? dag.cost_of_adding(from, to) + noise()
                                                     : HUGE_VAL;
  };
  const double none = noise();
  const double forward = cost(a, b);
  const double back = cost(b, a);
  const auto can_go_forward = [&, a = a, b = b] {
    return forward < none && (was_joined || !dag.reaches(b, a));
  };
  if (forward <= back && can_go_forward()) return dag.add(a, b);
  if (back < none && !dag.reaches(a, b)) return dag.add(b, a);
  if (back < forward && can_go_forward()) dag.add(a, b);
}

void anneal(const Loss& loss, CostedDag& dag, double hottest, Random random,
            const Monitor& monitor) {
  std::vector<Arrow> pairs = loss.candidates;
  for (const auto& [from, to] : dag.arrows())
    pairs.emplace_back(std::min(from, to), std::max(from, to));
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  const std::size_t sweeps = std::clamp<std::size_t>(200000 / (pairs.size() + 1), 100, 500);
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    monitor.check();
    // The last tenth is cold enough to settle the ties within a class.
    const double left = 1 - static_cast<double>(sweep) / (0.9 * static_cast<double>(sweeps));
    const double temperature = left > 0 ? hottest * left * left + kColdest : kColdest;
    for (const Arrow& pair : pairs) redraw_pair(loss, dag, pair, temperature, random);
  }
}

// The edges that only one of two DAGs has, in groups that share no node.
std::vector<std::vector<Arrow>> differences(const CostedDag& a, const CostedDag& b,
                                            std::size_t nodes) {
  std::vector<std::size_t> group(nodes);
  std::iota(group.begin(), group.end(), 0);
  std::vector<Arrow> changed;
  for (const CostedDag* dag : {&a, &b}) {
    for (const auto& [from, to] : dag->arrows()) {
      if (a.has(from, to) == b.has(from, to)) continue;
      changed.emplace_back(from, to);
      std::replace(group.begin(), group.end(), std::size_t{group[from]}, std::size_t{group[to]});
    }
  }
  std::vector<std::vector<Arrow>> groups(nodes);
  for (const Arrow& arrow : changed) groups[group[arrow.first]].push_back(arrow);
  return groups;
}

// On a large graph each search is best somewhere. Takes from `other` the parts where it is.
void splice(CostedDag& best, const CostedDag& other, std::size_t nodes) {
  for (const std::vector<Arrow>& group : differences(best, other, nodes)) {
    std::vector<Arrow> ours;
    std::vector<Arrow> theirs;
    for (const Arrow& arrow : group)
      (other.has(arrow.first, arrow.second) ? theirs : ours).push_back(arrow);
    const auto exchange = [&](const std::vector<Arrow>& out, const std::vector<Arrow>& in) {
      for (const auto& [from, to] : out) best.remove(from, to);
      for (const auto& [from, to] : in) best.add(from, to);
    };
    const double before = best.cost();
    exchange(ours, theirs);
    const auto is_on_cycle = [&](const Arrow& arrow) {
      return best.reaches(arrow.second, arrow.first);
    };
    if (best.cost() >= before || std::any_of(theirs.begin(), theirs.end(), is_on_cycle))
      exchange(theirs, ours);
  }
  if (other.cost() < best.cost()) best = other;
}

}  // namespace

std::vector<Arrow> find_consensus(const Loss& loss, const std::vector<ParentSets>& draws,
                                  std::uint64_t seed, const Workers& workers) {
  std::vector<std::pair<double, std::size_t>> ranked(draws[0].size());
  workers.monitor.begin("Searching for a consensus", kStarts);
  parallel_for(ranked.size(), workers, [&](std::size_t draw, std::size_t) {
    workers.monitor.check();
    ranked[draw] = {dag_of(loss, draws, draw).cost(), draw};
  });
  std::sort(ranked.begin(), ranked.end());
  CostedDag best = dag_of(loss, draws, ranked[0].second);
  std::vector<CostedDag> found(kStarts, best);
  parallel_for(kStarts, workers, [&](std::size_t start, std::size_t) {
    found[start] = dag_of(loss, draws, ranked[start % ranked.size()].second);
    const double hottest = 0.1 * static_cast<double>(1 + start % 4);
    anneal(loss, found[start], hottest, Random(seed, start), workers.monitor);
    workers.monitor.advance();
  });
  for (const CostedDag& other : found) splice(best, other, loss.nodes);
  CostedDag polished = best;
  anneal(loss, polished, 0, Random(seed, kStarts), workers.monitor);
  splice(best, polished, loss.nodes);
  return best.arrows();
}

}  // namespace exactmarkov::dag
