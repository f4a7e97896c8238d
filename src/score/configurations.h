// The configurations of a node's categorical parents. There can be far more of them than rows, so
// whatever belongs to one is made when it is first needed.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/conditional.h"
#include "score/data.h"
#include "support/hash_table.h"

namespace exactmarkov::score {

// Numbers the configurations, with the first parent changing fastest.
class Configurations {
 public:
  Configurations(const Columns& columns, Parents parents) : columns_(columns) {
    for (std::size_t i = parents.size(); i-- > 0;) {
      if (columns[parents[i]].levels == 0) continue;
      last_first_.push_back(parents[i]);
      count_ *= static_cast<double>(columns[parents[i]].levels);
    }
  }

  double count() const { return count_; }

  std::uint64_t of(const Row& row) const {
    return code([&](Node parent) { return columns_[parent].codes[row.index]; });
  }
  std::uint64_t of(const model::Frame& frame, std::size_t row) const {
    return code([&](Node parent) { return static_cast<int>(frame.columns[parent][row]); });
  }

 private:
  // The odd multiplier keeps the codes apart, as a hash, when there are more than 2^64.
  template <class LevelOf>
  std::uint64_t code(const LevelOf& level_of) const {
    std::uint64_t code = 0;
    for (const Node parent : last_first_) {
      const std::uint64_t radix = code >> 32U == 0 ? columns_[parent].levels : 0x9e3779b97f4a7c15U;
      code = code * radix + static_cast<std::uint64_t>(level_of(parent) - 1);
    }
    return code;
  }

  const Columns& columns_;
  std::vector<Node> last_first_;
  double count_ = 1;
};

// A value for some of the configurations. References last until the next is added.
template <class Value>
class ByConfiguration {
 public:
  // Null if there is none.
  const Value* find(std::uint64_t code) const {
    const Slot& slot = places_.find(code);
    return slot.is_free() ? nullptr : &entries_[slot.end - 1].second;
  }

  // Adds make() if there is none.
  template <class Make>
  Value& get(std::uint64_t code, const Make& make) {
    const std::size_t end = places_.find(code).end;
    if (end > 0) return entries_[end - 1].second;
    entries_.emplace_back(code, make());
    places_.insert({code, entries_.size()});
    return entries_.back().second;
  }

  const std::vector<std::pair<std::uint64_t, Value>>& entries() const { return entries_; }

 private:
  struct Slot {
    std::uint64_t code = 0;
    std::size_t end = 0;  // one past its entry
    std::uint64_t key() const { return code; }
    bool is_free() const { return end == 0; }
  };

  HashTable<Slot> places_;
  std::vector<std::pair<std::uint64_t, Value>> entries_;
};

}  // namespace exactmarkov::score
