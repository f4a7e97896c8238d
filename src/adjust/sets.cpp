#include "adjust/sets.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace exactmarkov::adjust {
namespace {

// Where covariates must be chosen, a parent in this share of the draws is always among them.
constexpr double kLikelyParent = 0.25;

using Children = std::vector<std::vector<Node>>;

bool has_bit(const std::uint64_t* words, std::size_t node) {
  return ((words[node / 64] >> (node % 64)) & 1U) != 0;
}

void set_bit(std::uint64_t* words, std::size_t node) {
  words[node / 64] |= std::uint64_t{1} << (node % 64);
}

// A node that experiments set in every row has no causes in these data.
template <class ParentsOf>
Children children_of(const Graphs& graphs, const ParentsOf& parents_of) {
  Children children(graphs.allowed.size());
  for (std::size_t node = 0; node < children.size(); ++node) {
    if (graphs.targeted[node] == 1) continue;
    for (const Node parent : parents_of(node)) children[parent].push_back(static_cast<Node>(node));
  }
  return children;
}

void mark_descendants(const Children& children, std::size_t node, std::uint64_t* words) {
  for (const Node child : children[node]) {
    if (has_bit(words, child)) continue;
    set_bit(words, child);
    mark_descendants(children, child, words);
  }
}

template <class Range>
bool contains(const Range& nodes, Node node) {
  return std::find(nodes.begin(), nodes.end(), node) != nodes.end();
}

// Keeps the recipes of many draws. The other draws are put in `order` and cut into equal runs, and
// the recipe of the middle draw stands in for each run.
template <class Order>
void thin_recipes(Plan& plan, std::size_t most, const Order& order) {
  std::vector<std::size_t> counts(plan.recipes.size());
  for (const int recipe : plan.recipe_of) {
    if (recipe != Plan::kNoRecipe) ++counts[static_cast<std::size_t>(recipe)];
  }
  std::vector<std::size_t> ranked(counts.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::stable_sort(ranked.begin(), ranked.end(),
                   [&](std::size_t a, std::size_t b) { return counts[a] > counts[b]; });
  std::size_t left = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  std::vector<Recipe> kept;
  std::vector<int> places(counts.size(), Plan::kNoRecipe);
  for (const std::size_t recipe : ranked) {
    if (kept.size() + 2 >= most || counts[recipe] * (most - kept.size()) < left) break;
    left -= counts[recipe];
    places[recipe] = static_cast<int>(kept.size());
    kept.push_back(plan.recipes[recipe]);
  }
  const std::vector<int> own = plan.recipe_of;
  std::vector<std::size_t> rest;
  for (std::size_t draw = 0; draw < own.size(); ++draw) {
    if (own[draw] == Plan::kNoRecipe) continue;
    plan.recipe_of[draw] = places[static_cast<std::size_t>(own[draw])];
    if (plan.recipe_of[draw] == Plan::kNoRecipe) rest.push_back(draw);
  }
  std::stable_sort(rest.begin(), rest.end(), order);
  const std::size_t runs = most - kept.size();
  for (std::size_t run = 0; run < runs; ++run) {
    const std::size_t begin = run * rest.size() / runs;
    const std::size_t end = (run + 1) * rest.size() / runs;
    for (std::size_t i = begin; i < end; ++i)
      plan.recipe_of[rest[i]] = static_cast<int>(kept.size());
    kept.push_back(plan.recipes[static_cast<std::size_t>(own[rest[(begin + end) / 2]])]);
    kept.back().is_stand_in = true;
  }
  plan.recipes = kept;
}

}  // namespace

Planner::Planner(const Graphs& graphs, const std::vector<Node>& asked, const Workers& workers)
    : graphs_(graphs),
      nodes_(graphs.allowed.size()),
      words_((nodes_ + 63) / 64),
      possible_(nodes_ * words_),
      descendants_(nodes_) {
  const Children allowed =
      children_of(graphs, [&](std::size_t node) { return Parents(graphs.allowed[node]); });
  for (std::size_t node = 0; node < nodes_; ++node) {
    workers.monitor.check();
    mark_descendants(allowed, node, &possible_[node * words_]);
    if (graphs.targeted[node] > 0) targets_.push_back(static_cast<Node>(node));
  }
  for (const Node node : asked) descendants_[node].resize(graphs.completion_of.size() * words_);
  parallel_for(graphs.completion_of.size(), workers, [&](std::size_t draw, std::size_t) {
    workers.monitor.check();
    const Children children =
        children_of(graphs, [&](std::size_t node) { return graphs.parents[node][draw]; });
    for (const Node node : asked) {
      mark_descendants(children, node, &descendants_[node][draw * words_]);
    }
  });
}

bool Planner::can_reach(Node from, Node to) const { return has_bit(&possible_[from * words_], to); }

bool Planner::is_possible(Pair pair) const {
  if (pair.from == pair.to) return false;
  return contains(graphs_.allowed[pair.to], pair.from) ||
         (!pair.is_direct && can_reach(pair.from, pair.to));
}

// The possible causes of the outcome. One that is known to come after the exposure is no
// confounder, and may be a mediator whose edge a draw lacks.
Planner::Words Planner::eligible(Pair pair) const {
  Words words(words_);
  for (Node node = 0; node < nodes_; ++node) {
    const bool is_later = can_reach(pair.from, node) && !can_reach(node, pair.from);
    const bool is_other = node != pair.from && node != pair.to;
    if (is_other && can_reach(node, pair.to) && (pair.is_direct || !is_later)) {
      set_bit(words.data(), node);
    }
  }
  return words;
}

// The covariates, the spoilers and the completion. An experiment on the outcome, or on anything
// that may lie on the way to it, changes the effect.
void Planner::write_key(Pair pair, std::size_t draw, const Words& eligible, Words& key) const {
  const std::uint64_t* const after_exposure = descendants(pair.from, draw);
  const std::uint64_t* const after_outcome = descendants(pair.to, draw);
  key.assign(2 * words_ + 1, 0);
  for (std::size_t i = 0; i < words_; ++i) {
    key[i] = eligible[i] & ~after_outcome[i] & ~(pair.is_direct ? 0 : after_exposure[i]);
  }
  for (const Node node : targets_) {
    const bool is_between = node != pair.from && can_reach(node, pair.to) &&
                            !has_bit(key.data(), node) && !has_bit(after_outcome, node);
    if (is_between || node == pair.to) set_bit(&key[words_], node);
  }
  key.back() = graphs_.completion_of[draw];
}

Recipe Planner::recipe_of(const Words& key) const {
  Recipe recipe{key.back(), {}, {}};
  for (Node node = 0; node < nodes_; ++node) {
    if (has_bit(key.data(), node)) recipe.covariates.push_back(node);
    if (has_bit(&key[words_], node)) recipe.spoilers.push_back(node);
  }
  return recipe;
}

std::vector<Node> Planner::likely_parents(Pair pair) const {
  const std::size_t draws = graphs_.completion_of.size();
  std::vector<double> counts(nodes_);
  for (std::size_t draw = 0; draw < draws; ++draw) {
    for (const Node parent : graphs_.parents[pair.from][draw]) ++counts[parent];
    for (const Node parent : graphs_.parents[pair.to][draw]) ++counts[parent];
  }
  std::vector<Node> likely;
  for (Node node = 0; node < nodes_; ++node) {
    if (counts[node] >= kLikelyParent * static_cast<double>(draws)) likely.push_back(node);
  }
  std::stable_sort(likely.begin(), likely.end(),
                   [&](Node a, Node b) { return counts[a] > counts[b]; });
  return likely;
}

Plan Planner::plan(Pair pair, std::size_t most) const {
  const std::size_t draws = graphs_.completion_of.size();
  Plan plan{{},
            std::vector<int>(draws, Plan::kNoRecipe),
            std::vector<float>(draws),
            std::vector<bool>(draws),
            0,
            likely_parents(pair)};
  const auto leads = [&](Node from, Node to, std::size_t draw) {
    return has_bit(descendants(from, draw), to) &&
           (!pair.is_direct || contains(graphs_.parents[to][draw], from));
  };
  const bool can_act = is_possible(pair);
  const Words candidates = eligible(pair);
  std::map<Words, int> places;
  Words key;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    plan.has_path[draw] = leads(pair.from, pair.to, draw);
    plan.reversed += leads(pair.to, pair.from, draw) ? 1U : 0U;
    if (!can_act || has_bit(descendants(pair.to, draw), pair.from)) continue;
    const bool is_open =
        !has_bit(descendants(pair.from, draw), pair.to) && can_reach(pair.to, pair.from);
    plan.first[draw] = is_open ? 0.5F : 1.0F;
    write_key(pair, draw, candidates, key);
    const auto [place, is_new] = places.try_emplace(key, static_cast<int>(places.size()));
    if (is_new) plan.recipes.push_back(recipe_of(key));
    plan.recipe_of[draw] = place->second;
  }
  if (plan.recipes.size() > most) {
    // Draws in which the exposure has the same parents estimate the same thing.
    const ParentSets& parents = graphs_.parents[pair.is_direct ? pair.to : pair.from];
    thin_recipes(plan, most, [&](std::size_t a, std::size_t b) { return parents[a] < parents[b]; });
  }
  return plan;
}

}  // namespace exactmarkov::adjust
