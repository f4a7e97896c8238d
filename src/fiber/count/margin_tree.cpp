#include "fiber/count/margin_tree.h"

#include <algorithm>

#include "fiber/count/key.h"

namespace exactmarkov::fiber::count {

MarginTree::MarginTree(const Margins& margins)
    : is_graph_(margins.is_graph), cap_(margins.cap), columns_(margins.column_sums()) {
  for (const auto [line, barred] : margins.rows) {
    insert(path_[0].done, {margins.totals[line], barred < 0 ? 0 : margins.totals[barred]}, 1);
  }
  open(path_[0]);
}

void MarginTree::insert(Groups& groups, Kind kind, int rows) {
  if (rows == 0 || kind == Kind{0, 0}) return;
  auto place = groups.begin();
  while (place != groups.end() && place->kind < kind) ++place;
  if (place != groups.end() && place->kind == kind) {
    place->rows += rows;
  } else {
    groups.insert(place, {kind, rows});
  }
}

// Gale and Ryser's condition: the k largest columns take at most k caps from each row. In a graph
// the rows are the columns too, and the condition is only necessary.
bool MarginTree::may_fill(const Node& node) const {
  std::int64_t wanted = 0;
  std::int64_t reach = 0;
  const auto add_column = [&](int total) {
    wanted += total;
    reach += cap_;
    std::int64_t offered = 0;
    for (const auto [kind, rows] : node.waiting) {
      offered += rows * std::min<std::int64_t>(kind.need, reach);
    }
    return wanted <= offered;
  };
  const int most = node.waiting.back().kind.need;
  for (auto group = node.waiting.rbegin(); is_graph_ && group != node.waiting.rend(); ++group) {
    for (int row = 0; row < group->rows && reach < most; ++row) {
      if (!add_column(group->kind.need)) return false;
    }
  }
  for (std::size_t k = node.column; k < columns_.size() && reach < most; ++k) {
    if (!add_column(columns_[k])) return false;
  }
  return true;
}

// Starts the next column. Returns false if the node is known to have no leaf.
bool MarginTree::open(Node& node) const {
  for (const auto [kind, rows] : node.done) insert(node.waiting, kind, rows);
  node.done.clear();
  if (node.waiting.empty()) return true;
  auto own = node.waiting.begin();
  node.later = static_cast<std::int64_t>(columns_.size() - node.column) - 1;
  for (auto group = own; group != node.waiting.end(); ++group) {
    if (own->kind.supplies_less(group->kind)) own = group;
    if (is_graph_ || group->kind.supply > 0) node.later += group->rows;
  }
  const Kind kind = own->kind;
  if (kind.supply == 0 && !may_fill(node)) return false;
  if (!is_graph_ && kind.supply == 0) {
    // The last column takes what each row still needs.
    if (node.later > 0) node.left = columns_[node.column++];
    return true;
  }
  if (--own->rows == 0) node.waiting.erase(own);
  node.left = is_graph_ ? kind.need : kind.supply;
  if (!is_graph_) insert(node.done, {kind.need, 0}, 1);
  return true;
}

std::optional<std::uint64_t> MarginTree::leaves() {
  if (path_[depth_].left > 0) return std::nullopt;
  return 1;
}

Search::Range MarginTree::choices() {
  const Node& node = path_[depth_];
  if (node.waiting.empty()) return {0, -1};
  const auto [kind, rows] = node.waiting.back();
  const std::int64_t taken = cap_ == 1 ? rows : 1;
  const std::int64_t most = taken * std::min(kind.need, cap_);
  std::int64_t others = -most;
  for (const Group group : node.waiting) {
    others += std::int64_t{group.rows} * std::min(group.kind.need, cap_);
  }
  const std::int64_t owed = std::max<std::int64_t>(0, kind.need - node.later * cap_);
  return {std::max(node.left - others, taken * owed), std::min<std::int64_t>(node.left, most)};
}

Tree::Ways MarginTree::ways(std::int64_t choice) const {
  if (cap_ > 1) return {};
  return {static_cast<std::uint32_t>(path_[depth_].waiting.back().rows),
          static_cast<std::uint32_t>(choice)};
}

bool MarginTree::descend(std::int64_t choice) {
  if (path_.size() == depth_ + 1) path_.emplace_back();
  Node& node = path_[depth_ + 1] = path_[depth_];
  const auto [kind, rows] = node.waiting.back();
  const auto count = static_cast<int>(choice);
  if (cap_ == 1) {
    insert(node.done, kind, rows - count);
    insert(node.done, {kind.need - 1, kind.supply}, count);
  } else {
    insert(node.done, {kind.need - count, kind.supply}, 1);
  }
  if (cap_ == 1 || --node.waiting.back().rows == 0) node.waiting.pop_back();
  node.left -= count;
  if (node.left == 0 && !open(node)) return false;
  ++depth_;
  return true;
}

void MarginTree::describe(std::string& key) const {
  const Node& node = path_[depth_];
  append(key, node.later);
  append(key, static_cast<std::int64_t>(node.done.size()));
  append(key, node.left);
  for (const Groups* groups : {&node.done, &node.waiting}) {
    for (const auto [kind, rows] : *groups) {
      append(key, kind.need);
      append(key, kind.supply > 0 ? -rows : rows);
      if (kind.supply > 0) append(key, kind.supply);
    }
  }
}

double MarginTree::cost() const {
  return 50 + 10 * static_cast<double>(path_[depth_].done.size() + path_[depth_].waiting.size());
}

}  // namespace exactmarkov::fiber::count
