// A node's best parents among any set of candidates.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "dag/weights.h"

namespace exactmarkov::dag {

constexpr double kNoWeight = -std::numeric_limits<double>::infinity();

class BestParents {
 public:
  BestParents(std::vector<Family> families, std::size_t nodes);

  static double bytes(std::size_t families, std::size_t nodes);

  // The heaviest family whose parents are all in `candidates`. If there is none, and possibly if
  // its log weight is at most `floor`, the result has kNoWeight.
  Family within(NodeSet candidates, double floor = kNoWeight) const {
    std::array<const std::uint64_t*, sizeof(NodeSet)> rows{};
    for (std::size_t byte = 0; byte < set_bytes_; ++byte) {
      rows[byte] = &excluded_[row(byte, (candidates >> (8 * byte)) & 255U)];
    }
    for (std::size_t word = 0; word < heaviest_.size() && heaviest_[word] > floor; ++word) {
      std::uint64_t excluded = 0;
      for (std::size_t byte = 0; byte < set_bytes_; ++byte) excluded |= rows[byte][word];
      if (~excluded != 0) return families_[64 * word + lowest(~excluded)];
    }
    return families_.back();
  }

  const Family& best() const { return families_[0]; }

  // The nodes that are a parent in some family.
  NodeSet possible() const { return possible_; }

 private:
  std::size_t row(std::size_t byte, std::size_t value) const {
    return (256 * byte + value) * heaviest_.size();
  }

  // Heaviest first, and a subset before a set that ties with it. The last is an empty family of
  // no weight, which every search can stop at.
  std::vector<Family> families_;
  // The log weight of every 64th family.
  std::vector<double> heaviest_;
  // A row for each byte of a set of candidates and each value of that byte, with a bit set for each
  // family that has a parent which the byte leaves out.
  std::vector<std::uint64_t> excluded_;
  std::size_t set_bytes_;
  NodeSet possible_ = 0;
};

}  // namespace exactmarkov::dag
