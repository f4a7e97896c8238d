#include "dag/best/parents.h"

#include <algorithm>
#include <utility>

namespace exactmarkov::dag {

namespace {

std::size_t table_words(std::size_t families, std::size_t nodes) {
  return (families + 63) / 64 * ((nodes + 7) / 8) * 256;
}

}  // namespace

BestParents::BestParents(std::vector<Family> families, std::size_t nodes)
    : families_(std::move(families)), set_bytes_((nodes + 7) / 8) {
  std::sort(families_.begin(), families_.end(), [](const Family& a, const Family& b) {
    return a.log_weight != b.log_weight ? a.log_weight > b.log_weight : a.parents < b.parents;
  });
  families_.push_back({0, kNoWeight});
  for (std::size_t i = 0; i < families_.size(); i += 64)
    heaviest_.push_back(families_[i].log_weight);
  excluded_.resize(table_words(families_.size(), nodes));
  for (std::size_t i = 0; i < families_.size(); ++i) {
    possible_ |= families_[i].parents;
    for (const std::size_t parent : Members(families_[i].parents)) {
      excluded_[row(parent / 8, 255U ^ singleton(parent % 8)) + i / 64] |= singleton(i % 64);
    }
  }
  // A byte that leaves out several nodes excludes what leaving out each of them does.
  for (std::size_t byte = 0; byte < set_bytes_; ++byte) {
    for (NodeSet out = 1; out < 256; ++out) {
      const NodeSet one = singleton(lowest(out));
      for (std::size_t word = 0; word < heaviest_.size(); ++word) {
        excluded_[row(byte, 255U ^ out) + word] =
            excluded_[row(byte, 255U ^ one) + word] | excluded_[row(byte, 255U ^ out ^ one) + word];
      }
    }
  }
}

double BestParents::bytes(std::size_t families, std::size_t nodes) {
  return static_cast<double>(table_words(families + 1, nodes) * sizeof(std::uint64_t) +
                             families * sizeof(Family));
}

}  // namespace exactmarkov::dag
