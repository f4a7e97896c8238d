// Any fiber as a tree that chooses one free cell at a time. Partial tables that leave the same
// equations have the same subtree.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fiber/count/key.h"
#include "fiber/count/paths.h"
#include "fiber/tree/search.h"

namespace exactmarkov::fiber::count {

class CellTree final : public Tree {
 public:
  CellTree(const Fiber& fiber, const std::vector<Equation>& equations) : search_(fiber, equations) {
    for (const Equation& equation : equations) crossing_ += equation.size() > 2 ? 1 : 0;
  }

  std::optional<std::uint64_t> leaves() override {
    if (level_ == search_.depth()) return 1;
    if (level_ + 1 < search_.depth() || !search_.is_dense(level_)) return std::nullopt;
    return search_.range(level_).size();
  }

  Search::Range choices() override { return search_.range(level_); }

  bool descend(std::int64_t choice) override {
    if (!search_.assign(level_, choice)) return false;
    search_.commit(level_++, 1);
    return true;
  }

  void ascend() override { search_.commit(--level_, -1); }

  void describe(std::string& key) const override {
    append(key, static_cast<std::int64_t>(level_));
    for (const std::int64_t sum : search_.state(level_)) append(key, sum);
  }

  double cost() const override {
    const bool is_described = level_ + 2 < search_.depth();
    return 15 * static_cast<double>(1 + search_.cells(level_).size()) +
           (is_described ? 50 + 3 * crossing_ : 0);
  }

  // The table that a draw of the routes leads to. The cursor is at the root before and after.
  const Point& follow(const std::vector<std::int32_t>& choices, Random& random) {
    for (const std::int32_t choice : choices) descend(choice);
    if (level_ < search_.depth()) {
      const Search::Range range = search_.range(level_);
      descend(range.next + random.below(static_cast<std::uint32_t>(range.size())));
    }
    while (level_ > 0) ascend();
    return search_.counts();
  }

 private:
  Search search_;
  std::size_t level_ = 0;
  double crossing_ = 0;  // equations that may be part of a description
};

}  // namespace exactmarkov::fiber::count
