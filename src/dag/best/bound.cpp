#include "dag/best/bound.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exactmarkov::dag {

namespace {

// How much `child` loses without `parent`, on a scale on which no one edge outweighs all others.
double attraction(const BestParents& child, std::size_t parent) {
  const double loss = child.best().log_weight - child.within(~singleton(parent)).log_weight;
  return std::sqrt(std::min(loss, 1e4));
}

double mean_attraction(const std::vector<BestParents>& parents, NodeSet one, NodeSet other) {
  double sum = 0;
  for (const std::size_t a : Members(one)) {
    for (const std::size_t b : Members(other)) {
      sum += attraction(parents[a], b) + attraction(parents[b], a);
    }
  }
  return sum / static_cast<double>(size_of(one) * size_of(other));
}

std::vector<double> group_table(const std::vector<BestParents>& parents, NodeSet group,
                                const Monitor& monitor) {
  std::vector<double> table(singleton(size_of(group)), kNoWeight);
  table[0] = 0;
  NodeSet rest = 0;
  for (std::size_t index = 1; index < table.size(); ++index) {
    monitor.check();
    rest = (rest - group) & group;  // the next subset of the group
    NodeSet bits = index;
    for (const std::size_t first : Members(rest)) {
      const double others = table[index ^ singleton(lowest(bits))];
      bits &= bits - 1;
      if (others == kNoWeight) continue;
      const double own = parents[first].within(~rest, table[index] - others).log_weight;
      table[index] = std::max(table[index], own + others);
    }
  }
  return table;
}

}  // namespace

std::vector<NodeSet> merged_groups(const std::vector<BestParents>& parents, NodeSet nodes,
                                   std::size_t size) {
  std::vector<NodeSet> groups;
  for (const std::size_t node : Members(nodes)) groups.push_back(singleton(node));
  while (true) {
    double strongest = -1;
    std::size_t keep = 0;
    std::size_t merge = 0;
    for (std::size_t j = 1; j < groups.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        if (size_of(groups[i] | groups[j]) > size) continue;
        const double strength = mean_attraction(parents, groups[i], groups[j]);
        if (strength > strongest) {
          strongest = strength;
          keep = i;
          merge = j;
        }
      }
    }
    if (merge == 0) return groups;
    groups[keep] |= groups[merge];
    groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(merge));
  }
}

std::vector<NodeSet> peeled_groups(const std::vector<BestParents>& parents, NodeSet nodes,
                                   std::size_t size) {
  std::vector<NodeSet> groups;
  while (nodes != 0) {
    NodeSet core = nodes;
    while (size_of(core) > size) {
      std::pair<double, NodeSet> weakest{-kNoWeight, 0};
      for (const std::size_t node : Members(core)) {
        const NodeSet one = singleton(node);
        weakest = std::min(weakest, {mean_attraction(parents, one, core ^ one), one});
      }
      core ^= weakest.second;
    }
    groups.push_back(core);
    nodes ^= core;
  }
  return groups;
}

RestBound::RestBound(const std::vector<BestParents>& parents, const std::vector<NodeSet>& groups,
                     const Workers& workers)
    : tables_(groups.size()), positions_((parents.size() + 7) / 8 * 256) {
  parallel_for(groups.size(), workers, [&](std::size_t group, std::size_t) {
    tables_[group] = group_table(parents, groups[group], workers.monitor);
  });
  std::size_t position = 0;
  for (const NodeSet group : groups) {
    for (const std::size_t node : Members(group)) {
      for (NodeSet value = 0; value < 256; ++value) {
        if (contains(value, node % 8)) positions_[node / 8 * 256 + value] |= singleton(position);
      }
      ++position;
    }
  }
}

double RestBound::bytes(const std::vector<NodeSet>& groups) {
  double total = 0;
  for (const NodeSet group : groups) {
    total += static_cast<double>(sizeof(double) * singleton(size_of(group)));
  }
  return total;
}

}  // namespace exactmarkov::dag
