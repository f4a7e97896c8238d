#include "hidden/identify.h"

namespace exactmarkov::hidden {
namespace {

// The nodes to which some walk from `start` is open, given the nodes `given`: all its colliders and
// no other inner nodes are among them.
NodeSet connected_to(const MixedGraph& graph, std::size_t start, NodeSet given) {
  const NodeSet all = first_nodes(graph.size());
  NodeSet by_tail = singleton(start);
  NodeSet by_head = 0;
  while (true) {
    const NodeSet rising = (by_tail & ~given) | (by_head & given);
    const NodeSet falling = (by_tail | by_head) & ~given;
    const NodeSet tails = by_tail | union_over(graph.parents, rising);
    const NodeSet heads =
        by_head | union_over(graph.siblings, rising) | meeting(graph.parents, falling, all);
    if (tails == by_tail && heads == by_head) return by_tail | by_head;
    by_tail = tails;
    by_head = heads;
  }
}

// Those neighbours of `from` that reach `to` only through the effect, given the same covariates.
Recipe by_instruments(const MixedGraph& cut, const Query& query, NodeSet barred) {
  const NodeSet candidates = (cut.parents[query.from] | cut.siblings[query.from]) & ~barred;
  const NodeSet above = (cut.ancestors[query.to] | query.earlier) & ~barred;
  for (const NodeSet pool : {above, above & ~cut.ancestors[query.from], NodeSet{0}}) {
    const NodeSet covariates = pool & (cut.ancestors[query.to] | ~candidates);
    const NodeSet instruments = candidates & ~covariates & ~connected_to(cut, query.to, covariates);
    if (instruments != 0) return {Route::instrument, covariates, instruments, 0};
  }
  return {};
}

}  // namespace

Recipe identify(const MixedGraph& graph, const Query& query) {
  const NodeSet all = first_nodes(graph.size());
  const NodeSet from = singleton(query.from);
  const NodeSet to = singleton(query.to);
  const NodeSet above_to = graph.ancestors[query.to];
  if (!contains(query.is_direct ? graph.parents[query.to] : above_to, query.from)) {
    return {Route::no_path};
  }
  // The nodes that carry the effect, and the graph without the edges by which it leaves `from`.
  const NodeSet carriers = query.is_direct ? to : meeting(graph.ancestors, from, above_to) & ~from;
  MixedGraph cut = graph;
  for (const std::size_t node : Members(carriers)) cut.parents[node] &= ~from;
  update_ancestors(cut, all);
  const NodeSet barred = meeting(graph.ancestors, carriers, all) | from;

  const NodeSet canonical = above_to & ~barred;
  const auto spoilers = [&](NodeSet covariates) {
    return carriers | meeting(graph.siblings, all, covariates);
  };
  if (!contains(connected_to(cut, query.from, canonical), query.to)) {
    const NodeSet wider = canonical | (query.earlier & ~barred);
    if (!contains(connected_to(cut, query.from, wider), query.to)) {
      return {Route::adjustment, wider, 0, spoilers(wider) | (wider & ~canonical)};
    }
    return {Route::adjustment, canonical, 0, spoilers(canonical)};
  }
  if (query.has_experiment) {
    MixedGraph tried = cut;
    tried.parents[query.from] = tried.siblings[query.from] = 0;
    for (NodeSet& siblings : tried.siblings) siblings &= ~from;
    if (!contains(connected_to(tried, query.from, canonical), query.to)) {
      return {Route::experiment, canonical, 0, spoilers(canonical)};
    }
  }
  if (!query.allows_instruments) return {};
  Recipe recipe = by_instruments(cut, query, barred | meeting(graph.ancestors, from, all));
  if (recipe.route == Route::instrument) {
    const NodeSet used = recipe.covariates | recipe.instruments;
    recipe.spoilers = above_to | union_over(graph.ancestors, used);
  }
  return recipe;
}

}  // namespace exactmarkov::hidden
