#include "dag/best_parents.h"

#include <algorithm>
#include <utility>

namespace exactmarkov::dag {

namespace {

std::size_t table_words(std::size_t families, std::size_t nodes) {
  return (families + 63) / 64 * ((nodes + 7) / 8) * 256;
}

}  // namespace

void drop_dominated(std::vector<Family>& families, const Monitor& monitor) {
  const auto by_set = [](const Family& a, const Family& b) { return a.parents < b.parents; };
  std::sort(families.begin(), families.end(), by_set);
  // Subsets come first in this order. Each family's weight becomes the best among its subsets.
  std::vector<Family> kept;
  for (auto family = families.begin(); family != families.end(); ++family) {
    monitor.check();
    double best = kNoWeight;
    for (const std::size_t parent : Members(family->parents)) {
      const Family wanted{family->parents ^ singleton(parent), 0};
      const auto found = std::lower_bound(families.begin(), family, wanted, by_set);
      if (found->parents == wanted.parents) best = std::max(best, found->log_weight);
    }
    if (family->log_weight > best) kept.push_back(*family);
    family->log_weight = std::max(best, family->log_weight);
  }
  families = std::move(kept);
}

BestParents::BestParents(std::vector<Family> families, std::size_t nodes)
    : families_(std::move(families)), set_bytes_((nodes + 7) / 8) {
  std::stable_sort(families_.begin(), families_.end(),
                   [](const Family& a, const Family& b) { return a.log_weight > b.log_weight; });
  families_.push_back({0, kNoWeight});
  excluded_.resize(table_words(families_.size(), nodes));
  for (std::size_t i = 0; i < families_.size(); ++i) {
    possible_ |= families_[i].parents;
    for (const std::size_t parent : Members(families_[i].parents)) {
      const std::size_t block = (i / 64 * set_bytes_ + parent / 8) * 256;
      excluded_[block + (255U ^ singleton(parent % 8))] |= singleton(i % 64);
    }
  }
  // A byte that leaves out several nodes excludes what leaving out each of them does.
  for (std::size_t block = 0; block < excluded_.size(); block += 256) {
    for (NodeSet out = 1; out < 256; ++out) {
      const NodeSet one = singleton(lowest(out));
      excluded_[block + (255U ^ out)] =
          excluded_[block + (255U ^ one)] | excluded_[block + (255U ^ out ^ one)];
    }
  }
}

double BestParents::bytes(std::size_t families, std::size_t nodes) {
  return static_cast<double>(table_words(families + 1, nodes) * sizeof(std::uint64_t) +
                             families * sizeof(Family));
}

}  // namespace exactmarkov::dag
