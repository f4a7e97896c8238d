#include "fiber/graph/valued_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "support/factorial.h"

namespace exactmarkov::fiber::graph {

ValuedSearch::ValuedSearch(const Model& model, const Graph& observed,
                           const std::vector<Node>& nodes)
    : directed_(model.directed),
      graph_(model.graph({})),
      needed_(sufficient_statistics(model, observed)) {
  const Counts counts(model, model.block);
  for (const Node a : nodes) {
    for (const Node b : nodes) {
      if ((!directed_ && a > b) || !model.allows(a, b)) continue;
      add_cell(counts, a, b, directed_ ? kForward : kMutual);
    }
  }
  std::vector<double> room(needed_.size());
  for (auto cell = cells_.rbegin(); cell != cells_.rend(); ++cell) {
    for (Share& share : cell->shares) {
      share.room = room[share.at];
      room[share.at] += static_cast<double>(share.adds) * most_of(*cell);
    }
  }
}

void ValuedSearch::add_cell(const Counts& counts, Node a, Node b, State state) {
  Cell cell{{a, b}, {}};
  counts.each(a, b, state, [&](std::size_t at) {
    if (cell.shares.empty() || cell.shares.back().at != at) cell.shares.push_back({at, 0});
    ++cell.shares.back().adds;
  });
  if (most_of(cell) > 0) cells_.push_back(std::move(cell));
}

int ValuedSearch::most_of(const Cell& cell) const {
  int most = std::numeric_limits<int>::max();
  for (const Share& share : cell.shares) most = std::min(most, needed_[share.at] / share.adds);
  return most;
}

// Gives the cell its least count, if it has one that the later cells might complete.
bool ValuedSearch::open(Cell& cell) {
  double least = 0;
  for (const Share& share : cell.shares) {
    least = std::max(least, std::ceil((needed_[share.at] - share.room) / share.adds));
  }
  cell.most = most_of(cell);
  if (least > cell.most) return false;
  add(cell, static_cast<int>(least));
  return true;
}

void ValuedSearch::add(Cell& cell, int ties) {
  cell.count += ties;
  for (const Share& share : cell.shares) needed_[share.at] -= ties * share.adds;
}

double ValuedSearch::build() {
  graph_.arcs.clear();
  double log_weight = 0;
  for (const Cell& cell : cells_) {
    graph_.arcs.insert(graph_.arcs.end(), cell.count, cell.arc);
    if (!directed_)
      graph_.arcs.insert(graph_.arcs.end(), cell.count, {cell.arc.head, cell.arc.tail});
    log_weight -= log_factorial(cell.count);
  }
  return log_weight;
}

bool ValuedSearch::run(const std::function<bool()>& proceed,
                       const std::function<bool(const Graph&, double)>& found) {
  for (std::size_t depth = 0; proceed();) {
    if (depth == cells_.size()) {
      const double log_weight = build();
      if (!found(graph_, log_weight)) return false;
    } else if (open(cells_[depth])) {
      ++depth;
      continue;
    }
    for (; depth > 0 && cells_[depth - 1].count == cells_[depth - 1].most; --depth) {
      add(cells_[depth - 1], -cells_[depth - 1].count);
    }
    if (depth == 0) return true;
    add(cells_[depth - 1], 1);
  }
  return false;
}

}  // namespace exactmarkov::fiber::graph
