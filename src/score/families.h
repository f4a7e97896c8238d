// The parent sets that a node may have, and where each one's score is kept.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/node_set.h"

namespace exactmarkov::score {

// The sets that hold all of `required` and at most `max_optional` members of `optional`.
struct SetRange {
  NodeSet required;
  NodeSet optional;
  std::size_t max_optional;
};

std::size_t count_sets(const SetRange& range);

// Writes the sets, ordered by size and then by mask.
void list_sets(const SetRange& range, double* sets);

class Families {
 public:
  // `scores` is borrowed, and has a place for each set in the order of list_sets().
  Families(std::size_t node, const SetRange& range, double* scores);

  std::size_t node() const { return node_; }
  const SetRange& range() const { return range_; }
  std::size_t size() const { return first_of_size_.back(); }
  double* scores() const { return scores_; }

  // The place of a set of the range.
  std::size_t index(NodeSet parents) const;
  double& score(NodeSet parents) const { return scores_[index(parents)]; }

 private:
  std::size_t node_;
  SetRange range_;
  double* scores_;
  std::array<std::uint8_t, 64> position_{};
  std::vector<std::size_t> first_of_size_;
};

}  // namespace exactmarkov::score
