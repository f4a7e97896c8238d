#include "fiber/graph/pearson.h"

#include <algorithm>

namespace exactmarkov::fiber::graph {
namespace {

// No graph of the fiber has a state that is fitted as 0, so its value only has to be finite.
double contribution(double probability) { return probability > 0 ? 1 / probability - 1 : 0; }

}  // namespace

FitTable tabulate(const Fit& fit) {
  const std::size_t size = fit.classes.size();
  const bool has_one_way = std::any_of(fit.groups.begin(), fit.groups.end(),
                                       [](const Group& group) { return group.one_way; });
  FitTable table{fit.classes.of_node, size, {}, 0};
  table.probability.resize(kStates * size * size * (has_one_way ? 2 : 1));
  for (const Group& group : fit.groups) {
    const std::size_t layer = group.one_way ? size : 0;
    for (State state = 0; state < kStates; ++state) {
      const double p = group.probability[state];
      table.probability[((layer + group.b) * size + group.a) * kStates + state] = p;
      if (group.one_way) continue;
      table.probability[(group.a * size + group.b) * kStates + reversed(state)] = p;
    }
    table.empty_pearson += group.dyads * contribution(group.probability[kNone]);
  }
  return table;
}

DyadPearson::DyadPearson(const Model& model, const FitTable& table)
    : model_(model),
      class_of_(table.class_of),
      classes_(table.classes),
      empty_(table.empty_pearson) {
  gain_.reserve(table.probability.size() / 2);
  for (std::size_t at = 0; at < table.probability.size(); at += kStates) {
    const double none = contribution(table.probability[at + kNone]);
    gain_.push_back(contribution(table.probability[at + kForward]) - none);
    gain_.push_back((contribution(table.probability[at + kMutual]) - none) / 2);
  }
}

double DyadPearson::operator()(const Graph& graph) const {
  double sum = empty_;
  for (const auto [tail, head] : graph.arcs) {
    const std::size_t layer = model_.directed && model_.forbids(head, tail) ? classes_ : 0;
    const std::size_t pair = (layer + class_of_[head]) * classes_ + class_of_[tail];
    sum += gain_[2 * pair + static_cast<std::size_t>(graph.ties.has(head, tail))];
  }
  return std::max(sum, 0.0);
}

BlockPearson::BlockPearson(const Model& model, const Graph& observed) : model_(model) {
  const std::size_t blocks = model.blocks;
  std::vector<double> members(blocks);
  for (const Node block : model.block) ++members[block];
  // First each cell's number of possible neighbours, then its share of its blocks' arcs.
  std::vector<std::size_t> margin;  // per cell, its side and its pair of blocks
  for (std::size_t side = 0; side < (model.directed ? 2U : 1U); ++side) {
    for (const Node own : model.block) {
      for (std::size_t other = 0; other < blocks; ++other) {
        expected_.push_back(members[other] - (other == own ? 1 : 0));
        margin.push_back((side * blocks + own) * blocks + other);
      }
    }
  }
  if (model.zeros) each_cell(*model.zeros, [&](std::size_t at) { --expected_[at]; });
  std::vector<double> arcs(2 * blocks * blocks);
  std::vector<double> possible(arcs.size());
  each_cell(observed, [&](std::size_t at) { ++arcs[margin[at]]; });
  for (std::size_t at = 0; at < expected_.size(); ++at) possible[margin[at]] += expected_[at];
  for (std::size_t at = 0; at < expected_.size(); ++at) {
    if (expected_[at] > 0) expected_[at] *= arcs[margin[at]] / possible[margin[at]];
  }
}

// The counts and their expectations have the same total, so the sum of (n - e)^2 / e is that of
// n (n / e - 1).
double BlockPearson::operator()(const Graph& graph, std::vector<int>& counts) const {
  counts.resize(expected_.size());
  each_cell(graph, [&](std::size_t at) { ++counts[at]; });
  double sum = 0;
  each_cell(graph, [&](std::size_t at) {
    sum += counts[at] * (counts[at] / expected_[at] - 1);
    counts[at] = 0;
  });
  return std::max(sum, 0.0);
}

}  // namespace exactmarkov::fiber::graph
