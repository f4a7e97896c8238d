#include "dag/chain/edge_step.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace exactmarkov::chain {
namespace {

// Stands for no parent. Nothing reaches it.
constexpr Node kNone = max_nodes;

constexpr std::array<std::uint8_t, 2> kLayers{1, 2};

void adopt(Graph& graph, Node node, const Family& family) {
  graph.set(node, Parents(family.parents), family.place, family.log_weight);
}

// An unlisted set gets the least core that it could have, and so the most weight at any beta.
void weigh_roughly(const Guide& guide, Weigher& weigher, Node node, Family& family) {
  const Parents set(family.parents);
  family.place = guide.lists[node].find(set);
  family.log_weight = {kImpossible, kImpossible};
  if (family.place != kUnlisted) {
    family.log_weight = guide.lists[node][family.place].log_weight;
  } else if (guide.target.is_scored()) {
    const double whole = weigher.recall(node, family.parents);
    if (std::isfinite(whole)) family.log_weight = {whole, whole + guide.charges(set)};
  }
}

// This costs more than the score, so it waits until a move has passed without it.
void find_core(const Guide& guide, Node node, Family& family) {
  const double whole = family.log_weight.whole;
  if (family.place != kUnlisted || whole == kImpossible) return;
  family.log_weight = guide.lists[node].with_core(Parents(family.parents), whole, guide.charges);
}

}  // namespace

Family weigh_family(const Guide& guide, Weigher& weigher, Node node, std::vector<Node> parents) {
  Family family{std::move(parents), kUnlisted, {}};
  weigh_roughly(guide, weigher, node, family);
  find_core(guide, node, family);
  return family;
}

double EdgeStep::chance_of_trying(Node node, const Family& family) const {
  return family.place == kUnlisted ? 1 : options_.listed_chances[node];
}

double EdgeStep::gain(Node node, const Family& now, const Family& next) const {
  if (next.log_weight.whole == kImpossible) return kImpossible;
  const auto log_weight = [&](const Family& family) {
    const double shift =
        latent_ != nullptr ? latent_->shift(node, Parents(family.parents), family.place) : 0;
    return family.log_weight.at(beta_) + beta_ * shift;
  };
  return log_weight(next) - log_weight(now);
}

void EdgeStep::edit(const Graph& graph, Node node, Node removed, Node added, Family& next) {
  std::vector<Node>& parents = next.parents = graph.family(node).parents;
  parents.erase(std::remove(parents.begin(), parents.end(), removed), parents.end());
  if (added != kNone) {
    parents.insert(std::lower_bound(parents.begin(), parents.end(), added), added);
  }
  weigh_roughly(guide_, weigher_, node, next);
}

// `hastings` is the chance of proposing the way back over that of this move, given the node.
void EdgeStep::change_parent(Graph& graph, Node node, Node removed, Node added, double hastings,
                             Random& random) {
  const Family& now = graph.family(node);
  if (std::binary_search(now.parents.begin(), now.parents.end(), added)) return;
  Family& next = next_[0];
  edit(graph, node, removed, added, next);
  hastings *= chance_of_trying(node, next) / chance_of_trying(node, now);
  const double needed = std::log(random.uniform() / hastings);
  if (!(gain(node, now, next) > needed)) return;
  find_core(guide_, node, next);
  if (!(gain(node, now, next) > needed)) return;
  if (added == kNone || graph.is_before(added, node)) return adopt(graph, node, next);
  block_.assign(1, node);
  graph.reach_from(block_, reach_);
  if (reach_[added] != 0) return;
  adopt(graph, node, next);
  graph.mend_order(block_, kLayers.data(), reach_);
}

void EdgeStep::reverse(Graph& graph, Node node, Node parent, Random& random) {
  const Family& child_now = graph.family(node);
  const Family& parent_now = graph.family(parent);
  if (!guide_.target.is_optional(node, parent)) return;
  if (parent_now.parents.size() >= guide_.target.max_parents) return;
  auto& [child_next, parent_next] = next_;
  edit(graph, node, parent, kNone, child_next);
  edit(graph, parent, kNone, node, parent_next);
  const double forth =
      chance_of_trying(node, child_now) / static_cast<double>(child_now.parents.size());
  const double back =
      chance_of_trying(parent, parent_next) / static_cast<double>(parent_next.parents.size());
  const double needed = std::log(random.uniform() * forth / back);
  const auto passes = [&] {
    return gain(node, child_now, next_[0]) + gain(parent, parent_now, next_[1]) > needed;
  };
  if (!passes()) return;
  find_core(guide_, node, child_next);
  find_core(guide_, parent, parent_next);
  if (!passes()) return;
  block_ = {node, parent};
  graph.reach_from(block_, reach_);
  if (reach_.of(Parents(child_next.parents)) != 0) return;
  adopt(graph, node, child_next);
  adopt(graph, parent, parent_next);
  graph.mend_order(block_, kLayers.data(), reach_);
}

void EdgeStep::operator()(Graph& graph, Latent* latent, double beta, Random& random) {
  latent_ = latent;
  beta_ = beta;
  const auto node = static_cast<Node>(random.below(static_cast<std::uint32_t>(graph.nodes())));
  const NodeGuide& guide = guide_.nodes[node];
  if (random.uniform() >= chance_of_trying(node, graph.family(node)) || guide.new_parent.empty())
    return;
  const Parents parents = graph.parents(node);
  const auto size = static_cast<double>(parents.size());
  const double kind = random.uniform();
  const double others = options_.replace_chance + options_.reverse_chance;
  if (kind >= (1 + others) / 2) {
    if (parents.size() >= guide_.target.max_parents) return;
    const auto added = static_cast<Node>(guide.new_parent(random));
    const double hastings = 1 / ((size + 1) * guide.parent_chances[added]);
    return change_parent(graph, node, kNone, added, hastings, random);
  }
  if (parents.empty()) return;
  const Node removed = parents[random.below(static_cast<std::uint32_t>(parents.size()))];
  if (!guide_.target.is_optional(removed, node)) return;
  const double chance_back = guide.parent_chances[removed];
  if (kind >= others) {
    change_parent(graph, node, removed, kNone, size * chance_back, random);
  } else if (kind < options_.replace_chance) {
    const auto added = static_cast<Node>(guide.new_parent(random));
    const double hastings = chance_back / guide.parent_chances[added];
    change_parent(graph, node, removed, added, hastings, random);
  } else {
    reverse(graph, node, removed, random);
  }
}

}  // namespace exactmarkov::chain
