// A node's best parents among any set of candidates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "dag/weights.h"
#include "support/monitor.h"

namespace exactmarkov::dag {

constexpr double kNoWeight = -std::numeric_limits<double>::infinity();

// Removes each family that weighs no more than one with a subset of its parents.
void drop_dominated(std::vector<Family>& families, const Monitor& monitor);

class BestParents {
 public:
  BestParents(std::vector<Family> families, std::size_t nodes);

  static double bytes(std::size_t families, std::size_t nodes);

  // The heaviest family whose parents are all in `candidates`; its weight is kNoWeight if none is.
  Family within(NodeSet candidates) const {
    const std::uint64_t* block = excluded_.data();
    for (std::size_t first = 0; first < families_.size(); first += 64) {
      std::uint64_t excluded = 0;
      for (std::size_t byte = 0; byte < set_bytes_; ++byte, block += 256) {
        excluded |= block[(candidates >> (8 * byte)) & 255U];
      }
      if (~excluded != 0) return families_[first + lowest(~excluded)];
    }
    return families_.back();
  }

  // The nodes that are a parent in some family.
  NodeSet possible() const { return possible_; }

 private:
  // Heaviest first, ending with an empty family of no weight, which every search can stop at.
  std::vector<Family> families_;
  // For each 64 families, each byte of a set of candidates and each value of that byte: a bit for
  // each family that has a parent which the byte leaves out.
  std::vector<std::uint64_t> excluded_;
  std::size_t set_bytes_;
  NodeSet possible_ = 0;
};

}  // namespace exactmarkov::dag
