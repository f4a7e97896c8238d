#include "dag/sum/part.h"

#include <algorithm>
#include <string>

namespace exactmarkov::dag {
namespace {

// The sums keep exponents in 32 bits, with room to mark zero.
constexpr std::int64_t max_range = std::int64_t{1} << 29U;
constexpr std::int64_t narrow_range = 800;

// How much a node's parents matter to it: the spread of its log weights above the empty set's.
double stake(const std::vector<Family>& families, const std::vector<std::size_t>& kept,
             NodeSet members) {
  double best = -HUGE_VAL;
  double best_root = -HUGE_VAL;
  for (const std::size_t position : kept) {
    const Family& family = families[position];
    best = std::max(best, family.log_weight);
    if ((family.parents & members) == 0) best_root = std::max(best_root, family.log_weight);
  }
  return best - best_root;
}

// The least that a node's sum within any set can be, other than zero, or a bound on it.
Big smallest_sum(const PartNode& node) {
  std::vector<Big> alone(max_part_size);
  for (const Choice& choice : node.choices) {
    if (size_of(choice.inner) == 1) alone[lowest(choice.inner)] += choice.weight;
  }
  Big smallest = node.roots.empty() ? Big(1) : node.root_weight;
  for (const Choice& choice : node.choices) {
    Big floor = choice.weight;
    for (const std::size_t parent : Members(choice.inner)) floor = std::max(floor, alone[parent]);
    smallest = std::min(smallest, floor);
  }
  return smallest;
}

// Returns the power of two by which it divided the weights.
std::int64_t fill_node(PartNode& node, const std::vector<Family>& families,
                       const std::vector<std::size_t>& kept, const std::vector<NodeSet>& renamed,
                       bool roots_apart) {
  std::vector<Choice> all;
  Big total;
  for (const std::size_t position : kept) {
    const Family& family = families[position];
    NodeSet inner = 0;
    for (const std::size_t parent : Members(family.parents)) inner |= renamed[parent];
    all.push_back({inner, family.parents, position, Big::exp(family.log_weight)});
    total += all.back().weight;
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Choice& a, const Choice& b) { return a.inner < b.inner; });
  for (Choice& choice : all) {
    choice.weight *= Big(1, -total.exponent());
    const bool is_root = roots_apart && choice.inner == 0;
    (is_root ? node.roots : node.choices).push_back(choice);
    if (is_root) node.root_weight += choice.weight;
  }
  return total.exponent();
}

Part make_part(const Weights& weights, const Survivors& survivors, NodeSet members,
               bool roots_apart) {
  if (size_of(members) > max_part_size) {
    throw LimitError("One sum can cover at most " + std::to_string(max_part_size) + " variables.");
  }
  // Lanes are pruned together, so they go to the nodes that are most nearly free of the others.
  std::vector<std::pair<double, std::size_t>> ranked;
  for (const std::size_t node : Members(members)) {
    ranked.emplace_back(stake(weights[node], survivors.kept[node], members), node);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<NodeSet> renamed(weights.size());
  for (std::size_t i = 0; i < ranked.size(); ++i) renamed[ranked[i].second] = singleton(i);

  Part part;
  part.real_nodes = ranked.size();
  part.nodes.resize(std::max(ranked.size(), low_nodes), PartNode{0, {}, {}, Big(1)});
  std::int64_t range = 0;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    const std::size_t node = ranked[i].second;
    part.nodes[i] = {node, {}, {}, Big()};
    part.scale +=
        fill_node(part.nodes[i], weights[node], survivors.kept[node], renamed, roots_apart);
    range -= smallest_sum(part.nodes[i]).exponent();
  }
  if (range > max_range) {
    throw LimitError(
        "The local scores span more than 370 million nats. Use algorithm = \"published\".");
  }
  part.narrow = range < narrow_range;
  return part;
}

}  // namespace

Big PartNode::weight_within(NodeSet set) const {
  Big sum;
  for (const Choice& choice : choices) {
    if (choice.inner > set) break;
    if (is_within(choice.inner, set)) sum += choice.weight;
  }
  return sum;
}

Big Part::root_weight(NodeSet set) const {
  Big product(1);
  for (const std::size_t node : Members(set)) product *= nodes[node].root_weight;
  return product;
}

std::vector<NodeSet> strong_components(std::vector<NodeSet> parents) {
  for (std::size_t via = 0; via < parents.size(); ++via) {
    for (NodeSet& ancestors : parents) {
      if (contains(ancestors, via)) ancestors |= parents[via];
    }
  }
  std::vector<NodeSet> components;
  for (NodeSet rest = first_nodes(parents.size()); rest != 0; rest &= ~components.back()) {
    const std::size_t first = lowest(rest);
    components.push_back(singleton(first));
    for (const std::size_t node : Members(parents[first])) {
      if (contains(parents[node], first)) components.back() |= singleton(node);
    }
  }
  return components;
}

std::vector<Part> make_parts(const Weights& weights, const Survivors& survivors, bool roots_apart) {
  std::vector<NodeSet> parents(weights.size());
  for (std::size_t node = 0; node < weights.size(); ++node) {
    for (const std::size_t position : survivors.kept[node]) {
      parents[node] |= weights[node][position].parents;
    }
  }
  const std::vector<NodeSet> components =
      roots_apart ? strong_components(parents) : std::vector<NodeSet>{first_nodes(weights.size())};
  std::vector<Part> parts;
  parts.reserve(components.size());
  for (const NodeSet members : components) {
    parts.push_back(make_part(weights, survivors, members, roots_apart));
  }
  return parts;
}

}  // namespace exactmarkov::dag
