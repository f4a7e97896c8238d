#include "score/families.h"

#include <algorithm>

namespace exactmarkov::score {
namespace {

using Binomials = std::array<std::array<std::uint64_t, 64>, 64>;

constexpr Binomials pascal_triangle() {
  Binomials choose{};
  for (std::size_t n = 0; n < choose.size(); ++n) {
    choose[n][0] = 1;
    for (std::size_t k = 1; k <= n; ++k) choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
  }
  return choose;
}

constexpr Binomials kChoose = pascal_triangle();

// Where the sets of each size start, and lastly their number.
std::vector<std::size_t> size_offsets(const SetRange& range) {
  const std::size_t choices = size_of(range.optional);
  std::vector<std::size_t> offsets{0};
  for (std::size_t size = 0; size <= std::min(range.max_optional, choices); ++size) {
    offsets.push_back(offsets.back() + kChoose[choices][size]);
  }
  return offsets;
}

// Writes `base` with every `size` members of `choices`, and returns the end of what it wrote.
double* list_of_size(NodeSet base, NodeSet choices, std::size_t size, double* sets) {
  if (size == 0) {
    *sets = static_cast<double>(base);
    return sets + 1;
  }
  std::size_t below = 0;
  for (const std::size_t top : Members(choices)) {
    if (++below < size) continue;
    sets = list_of_size(base | singleton(top), choices & first_nodes(top), size - 1, sets);
  }
  return sets;
}

}  // namespace

std::size_t count_sets(const SetRange& range) { return size_offsets(range).back(); }

void list_sets(const SetRange& range, double* sets) {
  for (std::size_t size = 0; size <= range.max_optional; ++size) {
    sets = list_of_size(range.required, range.optional, size, sets);
  }
}

Families::Families(std::size_t node, const SetRange& range, double* scores)
    : node_(node), range_(range), scores_(scores), first_of_size_(size_offsets(range)) {
  std::uint8_t position = 0;
  for (const std::size_t parent : Members(range.optional)) position_[parent] = position++;
}

// The combinatorial number system (Knuth, TAOCP 7.2.1.3).
std::size_t Families::index(NodeSet parents) const {
  std::size_t size = 0;
  std::size_t rank = 0;
  for (const std::size_t parent : Members(parents & range_.optional)) {
    rank += kChoose[position_[parent]][++size];
  }
  return first_of_size_[size] + rank;
}

}  // namespace exactmarkov::score
