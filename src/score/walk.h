// A depth-first walk over the union of several ranges of sets, so that the work on a set is shared
// by every range that holds it and reused by its supersets.
//
// A visitor starts at the empty set, and has
//   add(node, is_leaf)    the set gains a node; nothing is added to a leaf before it is removed
//   remove()              the set loses the node added last
//   record(set, holders)  the set lies in the ranges whose indices are `holders`
// Every set of the union is recorded once, and is always reached by the same additions.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "score/families.h"
#include "support/parallel.h"

namespace exactmarkov::score {

using Indices = std::vector<std::size_t>;

inline Indices members_of(NodeSet set) {
  Indices members;
  for (const std::size_t node : Members(set)) members.push_back(node);
  return members;
}

// The nodes that some set of the ranges holds.
inline NodeSet nodes_in(const std::vector<SetRange>& ranges) {
  NodeSet nodes = 0;
  for (const SetRange& range : ranges) {
    nodes |= range.required | (range.max_optional > 0 ? range.optional : 0);
  }
  return nodes;
}

// Reports progress in batches, since one family can cost less than one report.
class Ticker {
 public:
  explicit Ticker(Monitor& monitor) : monitor_(monitor) {}
  void tick(std::size_t units) {
    pending_ += units;
    if (pending_ >= 1024) monitor_.advance(std::exchange(pending_, 0));
  }

 private:
  Monitor& monitor_;
  std::size_t pending_ = 0;
};

template <class Visitor>
class alignas(64) SetWalk {
 public:
  SetWalk(const std::vector<SetRange>& ranges, const Indices& order, Visitor visitor,
          const Monitor& monitor)
      : ranges_(ranges),
        order_(order),
        visitor_(std::move(visitor)),
        monitor_(monitor),
        later_(order.size()),
        open_(order.size() + 1) {
    for (std::size_t at = order.size(); at-- > 1;) {
      later_[at - 1] = later_[at] | singleton(order[at]);
    }
    for (std::size_t i = 0; i < ranges.size(); ++i) open_[0].push_back({i, ranges[i].max_optional});
  }

  void visit_empty_set() {
    holders_.clear();
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      if (ranges_[i].required == 0) holders_.push_back(i);
    }
    record();
  }

  // Visits the supersets of the current set that add only nodes from place `from` of the order on.
  void visit_supersets(std::size_t from) {
    if (open_[depth_].empty()) return;
    for (std::size_t at = from; at < order_.size(); ++at) visit_branch(at);
  }

  // Visits the sets whose first two nodes are at these places, or one node alone if they are equal.
  void visit_part(std::size_t first, std::size_t second) {
    if (!enter(first)) return;
    if (first == second) {
      record();
    } else {
      visit_branch(second);
    }
    leave(first);
  }

 private:
  // A range that holds a superset of the current set, and how many optional nodes it has left.
  struct Open {
    std::size_t range;
    std::size_t room;
  };

  void visit_branch(std::size_t at) {
    if (!enter(at)) return;
    record();
    visit_supersets(at + 1);
    leave(at);
  }

  // Adds a node, unless no range has any use for the result.
  bool enter(std::size_t at) {
    const std::size_t node = order_[at];
    const NodeSet set = set_ | singleton(node);
    std::vector<Open>& still_open = open_[depth_ + 1];
    still_open.clear();
    holders_.clear();
    for (Open open : open_[depth_]) {
      const SetRange& range = ranges_[open.range];
      if (!contains(range.required, node)) {
        if (open.room == 0 || !contains(range.optional, node)) continue;
        --open.room;
      }
      const NodeSet missing = range.required & ~set;
      if (!is_within(missing, later_[at])) continue;
      if (missing == 0) holders_.push_back(open.range);
      const bool can_choose = open.room > 0 && (range.optional & later_[at]) != 0;
      if (missing != 0 || can_choose) still_open.push_back(open);
    }
    if (holders_.empty() && still_open.empty()) return false;
    monitor_.check();
    visitor_.add(node, still_open.empty());
    set_ = set;
    ++depth_;
    return true;
  }

  void leave(std::size_t at) {
    visitor_.remove();
    set_ &= ~singleton(order_[at]);
    --depth_;
  }

  void record() {
    if (!holders_.empty()) visitor_.record(set_, holders_);
  }

  const std::vector<SetRange>& ranges_;
  const Indices& order_;
  Visitor visitor_;
  const Monitor& monitor_;
  std::vector<NodeSet> later_;
  std::vector<std::vector<Open>> open_;
  Indices holders_;
  NodeSet set_ = 0;
  std::size_t depth_ = 0;
};

// `order` lists nodes_in(ranges) in the order in which they are added. Each thread gets a visitor
// of its own from `make_visitor()`.
template <class MakeVisitor>
void walk_sets(const std::vector<SetRange>& ranges, const Indices& order, const Workers& workers,
               const MakeVisitor& make_visitor) {
  using Walk = SetWalk<decltype(make_visitor())>;
  std::vector<std::unique_ptr<Walk>> walks(workers.threads);
  const auto walk_of = [&](std::size_t worker) -> Walk& {
    if (!walks[worker]) {
      walks[worker] = std::make_unique<Walk>(ranges, order, make_visitor(), workers.monitor);
    }
    return *walks[worker];
  };
  walk_of(0).visit_empty_set();
  if (workers.threads == 1) return walk_of(0).visit_supersets(0);
  const std::size_t n = order.size();
  parallel_for(n * n, workers, [&](std::size_t task, std::size_t worker) {
    if (task / n <= task % n) walk_of(worker).visit_part(task / n, task % n);
  });
}

}  // namespace exactmarkov::score
