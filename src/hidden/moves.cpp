#include "hidden/moves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace exactmarkov::hidden {
namespace {

// The shares of the kinds of move. The rest swap two nodes' roles.
constexpr double kLinkShare = 0.35;
constexpr double kTriangleShare = 0.3;
constexpr double kRewireShare = 0.2;
constexpr double kChildShare = 0.08;

// Most useful moves concern a pair that is already linked.
constexpr double kNeighbourShare = 0.7;

// A family is only a guide to what a district needs, so its advice is never taken as certain.
constexpr double kSurestLogOdds = 4;

// The link of a pair (a, b) is 0 for no edge, 1 for a -> b or 2 for b -> a, plus 3 if a hidden
// cause has just these two children. These are the chances of proposing each.
constexpr std::array<double, 6> kLinkChances{0.3, 0.24, 0.24, 0.14, 0.04, 0.04};

NodeSet neighbours(const MixedGraph& graph, std::size_t node) {
  return graph.parents[node] | graph.siblings[node] |
         meeting(graph.parents, singleton(node), first_nodes(graph.size()));
}

// The chance that a move at a node with the neighbours `near` picks `other` as its second node.
double partner_chance(NodeSet near, std::size_t other, std::size_t nodes) {
  const double any = 1 / static_cast<double>(nodes - 1);
  if (near == 0) return any;
  const double as_neighbour = contains(near, other) ? 1 / static_cast<double>(size_of(near)) : 0;
  return kNeighbourShare * as_neighbour + (1 - kNeighbourShare) * any;
}

bool has_cause(const std::vector<NodeSet>& causes, NodeSet children) {
  return std::find(causes.begin(), causes.end(), children) != causes.end();
}

void toggle_cause(std::vector<NodeSet>& causes, NodeSet children) {
  const auto found = std::find(causes.begin(), causes.end(), children);
  if (found == causes.end()) {
    causes.push_back(children);
  } else {
    causes.erase(found);
  }
}

NodeSet with_swapped(NodeSet set, std::size_t a, std::size_t b) {
  return contains(set, a) == contains(set, b) ? set : set ^ singleton(a) ^ singleton(b);
}

}  // namespace

Mover::Mover(const Prior& prior, DistrictScores& scores, Random& random)
    : prior_(prior), scores_(scores), random_(random), next_(prior) {}

void Mover::step(State& state, double beta) {
  const std::size_t n = state.graph.size();
  if (n < 2) return;
  const std::size_t a = random_.below(static_cast<std::uint32_t>(n));
  const NodeSet near = neighbours(state.graph, a);
  const bool is_near = near != 0 && random_.uniform() < kNeighbourShare;
  const std::size_t b = pick(is_near ? near : first_nodes(n) & ~singleton(a));
  const auto thirds = [&](const MixedGraph& graph, NodeSet near_a) {
    return (near_a | neighbours(graph, b)) & ~singleton(a) & ~singleton(b);
  };

  next_ = state;
  const double kind = random_.uniform();
  const NodeSet choices = kind < kTriangleShare ? thirds(state.graph, near) : 0;
  std::size_t c = 0;
  double ratio = 0;
  if (kind < kTriangleShare) {
    if (choices == 0) return;
    c = pick(choices);
    ratio = redraw_triangle(a, b, c);
  } else if (kind < kTriangleShare + kLinkShare) {
    ratio = redraw_link(a, b);
  } else if (kind < kTriangleShare + kLinkShare + kRewireShare) {
    ratio = rewire_pair(state.graph, a, b, beta);
  } else if (kind < kTriangleShare + kLinkShare + kRewireShare + kChildShare) {
    ratio = toggle_child(a, b);
  } else {
    ratio = swap_roles(a, b);
  }
  if (ratio == 0 || !apply_prior(next_, prior_) || !apply_order(next_, state)) return;

  const NodeSet near_after = neighbours(next_.graph, a);
  ratio *= partner_chance(near_after, b, n) / partner_chance(near, b, n);
  if (choices != 0) {
    const NodeSet choices_after = thirds(next_.graph, near_after);
    if (!contains(choices_after, c)) return;
    ratio *= static_cast<double>(size_of(choices)) / static_cast<double>(size_of(choices_after));
  }
  apply_score(next_, scores_);
  const double gain = next_.log_prior - state.log_prior + beta * (next_.score - state.score);
  if (random_.uniform() < ratio * std::exp(gain)) std::swap(state, next_);
}

std::size_t Mover::pick(NodeSet nodes) {
  for (auto skipped = random_.below(static_cast<std::uint32_t>(size_of(nodes))); skipped > 0;
       --skipped) {
    nodes &= nodes - 1;
  }
  return lowest(nodes);
}

double Mover::redraw_link(std::size_t a, std::size_t b) {
  NodeSets& parents = next_.graph.parents;
  const NodeSet pair = singleton(a) | singleton(b);
  const std::size_t old = (contains(parents[b], a) ? 1 : 0) + (contains(parents[a], b) ? 2 : 0) +
                          (has_cause(next_.causes, pair) ? 3 : 0);
  double left = random_.uniform() * (1 - kLinkChances[old]);
  std::size_t link = old;
  for (std::size_t other = 0; other < kLinkChances.size() && left >= 0; ++other) {
    if (other == old) continue;
    link = other;
    left -= kLinkChances[other];
  }
  parents[b] = (parents[b] & ~pair) | (link % 3 == 1 ? singleton(a) : 0);
  parents[a] = (parents[a] & ~pair) | (link % 3 == 2 ? singleton(b) : 0);
  if (link / 3 != old / 3) toggle_cause(next_.causes, pair);
  const auto spread = [](double chance) { return chance * (1 - chance); };
  return spread(kLinkChances[old]) / spread(kLinkChances[link]);
}

// Changes two or three sides at once, as when a collider gives way to an edge between its parents.
double Mover::redraw_triangle(std::size_t a, std::size_t b, std::size_t c) {
  double ratio = redraw_link(a, b);
  ratio *= redraw_link(b, c);
  return random_.below(4) == 0 ? ratio * redraw_link(a, c) : ratio;
}

// Redraws the link of a pair, and then whether each parent of the pair points to one, the other or
// both. Reversing an edge within a dense part needs all these changes at once.
double Mover::rewire_pair(const MixedGraph& before, std::size_t a, std::size_t b, double beta) {
  NodeSets& parents = next_.graph.parents;
  const NodeSet pair = singleton(a) | singleton(b);
  const NodeSet pool = (parents[a] | parents[b]) & ~pair;
  if (pool == 0) return 0;
  double ratio = redraw_link(a, b);
  // The odds of an edge, as its child's own family suggests them.
  const auto odds = [&](const NodeSets& sets, std::size_t parent, std::size_t child) {
    const NodeSet all = pool | (sets[child] & pair);
    const double gain = scores_.family(child, all) - scores_.family(child, all ^ singleton(parent));
    return std::exp(std::fmin(std::fmax(beta * gain, -kSurestLogOdds), kSurestLogOdds));
  };
  for (const std::size_t parent : Members(pool)) {
    const auto weights = [&](const NodeSets& sets) {
      const double to_a = odds(sets, parent, a);
      const double to_b = odds(sets, parent, b);
      const double total = to_a + to_b + to_a * to_b;
      return std::array<double, 4>{0, to_a / total, to_b / total, to_a * to_b / total};
    };
    const std::array<double, 4> there = weights(parents);
    const double u = random_.uniform();
    const std::size_t targets = u < there[1] ? 1 : u < there[1] + there[2] ? 2 : 3;
    const std::size_t old =
        (contains(parents[a], parent) ? 1 : 0) + (contains(parents[b], parent) ? 2 : 0);
    ratio *= weights(before.parents)[old] / there[targets];
    if (((targets ^ old) & 1U) != 0) parents[a] ^= singleton(parent);
    if (((targets ^ old) & 2U) != 0) parents[b] ^= singleton(parent);
  }
  return ratio;
}

// Makes `a` a child of one of the hidden causes of `b`, or ends that. It may trade that for edges
// from the other children, edges to them, or a hidden cause with each. The move is its own inverse.
double Mover::toggle_child(std::size_t a, std::size_t b) {
  std::vector<NodeSet>& causes = next_.causes;
  const NodeSet own = singleton(a);
  NodeSet chosen = 0;
  std::uint32_t seen = 0;
  for (const NodeSet children : causes) {
    const bool is_open = contains(children, b) && children != (own | singleton(b));
    if (is_open && random_.below(++seen) == 0) chosen = children;
  }
  if (chosen == 0 || has_cause(causes, chosen ^ own)) return 0;
  *std::find(causes.begin(), causes.end(), chosen) ^= own;
  const NodeSet others = chosen & ~own;
  const std::uint32_t trade = random_.below(4);
  if (trade == 1) next_.graph.parents[a] ^= others;
  for (const std::size_t other : Members(others)) {
    if (trade == 2) next_.graph.parents[other] ^= own;
    if (trade == 3) toggle_cause(causes, own | singleton(other));
  }
  return 1;
}

// Reverses any edge between two nodes, and gives each the other's parents and hidden causes, or its
// children, or both. The move is its own inverse.
double Mover::swap_roles(std::size_t a, std::size_t b) {
  NodeSets& parents = next_.graph.parents;
  const std::uint32_t kind = random_.below(3);
  const NodeSet pair = singleton(a) | singleton(b);
  const NodeSet moved = kind == 0 ? 0 : (parents[a] ^ parents[b]) & ~pair;
  const bool has_edge = ((parents[a] | parents[b]) & pair) != 0;
  parents[a] ^= moved | (has_edge ? singleton(b) : 0);
  parents[b] ^= moved | (has_edge ? singleton(a) : 0);
  if (kind != 0) {
    for (NodeSet& children : next_.causes) children = with_swapped(children, a, b);
  }
  if (kind != 1) {
    for (const std::size_t node : Members(first_nodes(parents.size()) & ~pair)) {
      parents[node] = with_swapped(parents[node], a, b);
    }
  }
  return 1;
}

}  // namespace exactmarkov::hidden
