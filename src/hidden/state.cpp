#include "hidden/state.h"

#include <cmath>

namespace exactmarkov::hidden {

State::State(const Prior& prior)
    : graph{prior.required, NodeSets(prior.required.size()), NodeSets(prior.required.size())},
      parts(prior.required.size()) {}

bool apply_prior(State& state, const Prior& prior) {
  const std::size_t n = state.graph.size();
  double sum = 0;
  for (const NodeSet children : state.causes) {
    if (!is_within(children, prior.exposed)) return false;
    double pace = 0;
    double size = 0;
    for (const std::size_t child : Members(children)) {
      pace += prior.pace[size_of(state.graph.parents[child])];
      ++size;
    }
    sum += prior.by_children[size_of(children)] + std::log(pace / size);
  }
  for (std::size_t node = 0; node < n; ++node) {
    const NodeSet parents = state.graph.parents[node];
    if (!is_within(parents, prior.allowed[node])) return false;
    if (!is_within(prior.required[node], parents)) return false;
    sum += prior.by_parents[size_of(parents)];
    if (prior.by_edge.empty()) continue;
    for (const std::size_t parent : Members(parents)) sum += prior.by_edge[node * n + parent];
  }
  set_siblings(state.graph, state.causes);
  state.log_prior = sum;
  return std::isfinite(sum);
}

bool apply_order(State& state, const State& before) {
  const std::size_t n = state.graph.size();
  NodeSet changed = 0;
  for (std::size_t node = 0; node < n; ++node) {
    changed |= static_cast<NodeSet>(state.graph.parents[node] != before.graph.parents[node])
               << node;
  }
  return update_ancestors(state.graph, meeting(before.graph.ancestors, changed, first_nodes(n)));
}

void apply_score(State& state, DistrictScores& scores) {
  state.score = 0;
  for (NodeSet left = first_nodes(state.graph.size()); left != 0;) {
    State::Part& part = state.parts[lowest(left)];
    const NodeSet district = district_of(state.graph, lowest(left), left);
    const std::uint64_t key = district_key(state.graph, district);
    if (key != part.key) part = {key, scores(state.graph, district, key)};
    state.score += part.score;
    left &= ~district;
  }
}

bool weigh(State& state, const Prior& prior, DistrictScores& scores) {
  if (!apply_prior(state, prior)) return false;
  if (!update_ancestors(state.graph, first_nodes(state.graph.size()))) return false;
  apply_score(state, scores);
  return std::isfinite(state.score);
}

}  // namespace exactmarkov::hidden
