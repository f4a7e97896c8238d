#include "hidden/heads.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exactmarkov::hidden {
namespace {

constexpr double kImpossible = -HUGE_VAL;

// A head of k nodes has 2^k terms. One hidden cause with 8 children needs 3^8 - 1 in all.
constexpr std::size_t kMostTerms = 6560;

// The sum over heads can overrate only a graph with a head this large (Hu and Evans 2024).
constexpr std::size_t kLeastRiskyHead = 3;

// The log Bayes factor against an independence that costs nothing more: 3 is "strong" evidence on
// the scale of Kass and Raftery (1995).
constexpr double kTolerated = 3;

// What a graph pays for each dependence that it allows beyond its number of links. It is more than
// the prior charges for a typical edge, so that no graph gains by leaving its edges implicit.
constexpr double kImpliedLinkCost = 3;

NodeSet family_of(const MixedGraph& graph, NodeSet nodes) {
  return nodes | union_over(graph.parents, nodes);
}

}  // namespace

std::uint64_t district_key(const MixedGraph& graph, NodeSet district) {
  std::uint64_t key = digest(district);
  if (district == singleton(lowest(district))) return digest(key, graph.parents[lowest(district)]);
  for (const std::size_t node : Members(district)) {
    key = digest(digest(key, graph.parents[node]), graph.siblings[node]);
  }
  for (const std::size_t node : Members(union_over(graph.parents, district) & ~district)) {
    key = digest(key, graph.ancestors[node] & district);
  }
  return key;
}

DistrictScores::DistrictScores(FamilyScores families, std::size_t nodes, double bytes)
    : families_(std::move(families)), untargeted_(nodes), heads_(bytes / 2), districts_(bytes / 2) {
  const std::vector<NodeSet>& targets = families_.targets();
  for (std::size_t regime = 0; regime < targets.size(); ++regime) {
    for (const std::size_t node : Members(first_nodes(nodes) & ~targets[regime])) {
      untargeted_[node] |= singleton(regime);
    }
  }
}

double DistrictScores::family(std::size_t node, NodeSet parents) {
  return untargeted_[node] == 0 ? 0 : families_(node, parents, untargeted_[node]);
}

double DistrictScores::operator()(const MixedGraph& graph, NodeSet district, std::uint64_t key) {
  return districts_(key, [&] { return compute(graph, district); });
}

double DistrictScores::compute(const MixedGraph& graph, NodeSet district) {
  blocks_.clear();
  terms_ = 0;
  if (!add_districts(graph, district, 0)) return kImpossible;
  double sum = -kImpliedLinkCost * implied_links(graph, district);
  if (!share_blocks(graph, district)) return kImpossible;
  const bool is_risky = std::any_of(blocks_.begin(), blocks_.end(), [](const Block& block) {
    return size_of(block.head) >= kLeastRiskyHead;
  });
  for (const Block& block : blocks_) {
    const NodeSet tail = family_of(graph, block.members) & ~block.head;
    sum += interaction(block.head, tail, block.regimes);
    if (is_risky) sum -= std::max(refutation(graph, district, block) - kTolerated, 0.0);
  }
  if (!std::isfinite(sum)) return kImpossible;
  return sum;
}

// How many more pairs the blocks leave inseparable than the district has edges and sibling pairs.
// A pair is inseparable if it is a head, or if one node is a head and the other is in its tail.
double DistrictScores::implied_links(const MixedGraph& graph, NodeSet district) const {
  double excess = 0;
  for (const Block& block : blocks_) {
    const std::size_t size = size_of(block.head);
    if (size == 1) excess += static_cast<double>(size_of(family_of(graph, block.members)) - 1);
    if (size == 2) ++excess;
  }
  for (const std::size_t node : Members(district)) {
    excess -=
        static_cast<double>(2 * size_of(graph.parents[node]) + size_of(graph.siblings[node])) / 2;
  }
  return std::max(excess, 0.0);
}

// Replaces the blocks of the whole district by those of the regimes. Each is listed once, with all
// the regimes that share it.
bool DistrictScores::share_blocks(const MixedGraph& graph, NodeSet district) {
  const std::vector<NodeSet>& targets = families_.targets();
  if (targets.size() == 1 && (targets[0] & district) == 0) {
    for (Block& block : blocks_) block.regimes = 1;
    return true;
  }
  blocks_.clear();
  RegimeSet done = 0;
  for (std::size_t regime = 0; regime < targets.size(); ++regime) {
    if (contains(done, regime)) continue;
    RegimeSet alike = 0;
    for (std::size_t other = regime; other < targets.size(); ++other) {
      if (((targets[other] ^ targets[regime]) & district) == 0) alike |= singleton(other);
    }
    done |= alike;
    const std::size_t first = blocks_.size();
    terms_ = 0;
    if (!add_districts(graph, district & ~targets[regime], 0)) return false;
    for (std::size_t i = first; i < blocks_.size(); ++i) blocks_[i].regimes = alike;
    if (first > 0) merge_blocks();
  }
  return true;
}

void DistrictScores::merge_blocks() {
  std::sort(blocks_.begin(), blocks_.end(),
            [](const Block& a, const Block& b) { return a.members < b.members; });
  std::size_t last = 0;
  for (const Block& block : blocks_) {
    if (block.members != blocks_[last].members) blocks_[++last] = block;
    blocks_[last].regimes |= block.regimes;
  }
  blocks_.resize(last + 1);
}

// Adds the blocks within `nodes` that hold all of `kept`.
bool DistrictScores::add_districts(const MixedGraph& graph, NodeSet nodes, NodeSet kept) {
  while (nodes != 0) {
    const NodeSet district = district_of(graph, lowest(nodes), nodes);
    if (is_within(kept, district) && !add_blocks(graph, district, kept)) return false;
    nodes &= ~district;
  }
  return true;
}

// A smaller block lacks some node of this one's head, and is found under the first that it lacks.
bool DistrictScores::add_blocks(const MixedGraph& graph, NodeSet members, NodeSet kept) {
  NodeSet head = members;
  for (const std::size_t node : Members(members)) head &= ~graph.ancestors[node] | singleton(node);
  terms_ += singleton(size_of(head));
  if (terms_ > kMostTerms) return false;
  blocks_.push_back({members, head, 0});
  for (const std::size_t node : Members(head & ~kept)) {
    if (!add_districts(graph, members & ~singleton(node), kept)) return false;
    kept |= singleton(node);
  }
  return true;
}

// The alternating sum over the subsets W of the head of the score of W and the tail. Its terms pair
// up as scores of families, which stay finite where a parent is constant.
double DistrictScores::interaction(NodeSet head, NodeSet tail, RegimeSet regimes) {
  const std::size_t child = lowest(head);
  const NodeSet others = head & ~singleton(child);
  if (others == 0) return families_(child, tail, regimes);
  return heads_(digest(digest(digest(head), tail), regimes), [&] {
    const NodeSet next = singleton(lowest(others));
    return interaction(head & ~next, tail | next, regimes) -
           interaction(head & ~next, tail, regimes);
  });
}

// The largest log Bayes factor against the independence that the block implies: given the rest of
// the block and its parents, a node of the head owes nothing to the rest of the largest ancestral
// set in which the block is a district.
double DistrictScores::refutation(const MixedGraph& graph, NodeSet district, const Block& block) {
  const NodeSet near = family_of(graph, district);
  const NodeSet own = family_of(graph, block.members);
  const NodeSet barred = block.head | (union_over(graph.siblings, block.members) & ~block.members);
  const NodeSet rest = near & ~own & ~meeting(graph.ancestors, barred, near);
  if (rest == 0) return 0;
  double largest = 0;
  for (const std::size_t node : Members(block.head)) {
    const NodeSet given = own & ~singleton(node);
    largest = std::max(largest, families_(node, given | rest, block.regimes) -
                                    families_(node, given, block.regimes));
  }
  return largest;
}

}  // namespace exactmarkov::hidden
