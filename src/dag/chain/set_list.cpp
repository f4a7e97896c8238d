#include "dag/chain/set_list.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dag/chain/target.h"

namespace exactmarkov::chain {
namespace {

// Up to this many members are taken out of a set in the search for its listed subsets.
constexpr int kCoreDepth = 3;

}  // namespace

Charges::Charges(std::size_t nodes) {
  for (std::size_t size = 1; size < nodes; ++size) {
    const double ways = static_cast<double>(nodes - size) / static_cast<double>(size);
    by_size_.push_back(by_size_.back() + std::log(std::max(ways, 1.0)));
  }
}

Place SetList::find(Parents set) const {
  const auto is_same = [&](NumberSlot slot) { return sets_[slot.number] == set; };
  return places_.find(hash_of(set.begin(), set.size()), is_same).number;
}

void SetList::add(Parents set, const Listing& listing) {
  places_.insert({hash_of(set.begin(), set.size()), static_cast<Place>(size())},
                 [](NumberSlot) { return false; });
  sets_.push_back(set);
  listings_.push_back(listing);
}

// The best core among the listed sets that lack `depth` members of `set`, from place `from` on.
double SetList::best_core(std::vector<Node>& set, std::size_t from, int depth) const {
  if (depth == 0) {
    const Place place = find(Parents(set));
    if (place == kUnlisted) return kImpossible;
    return listings_[place].log_weight.core;
  }
  if (from >= set.size()) return kImpossible;
  const auto first = set.begin() + static_cast<std::ptrdiff_t>(from);
  Node left_out = *first;
  set.erase(first);
  double best = best_core(set, from, depth - 1);
  for (std::size_t i = from; i < set.size(); ++i) {
    std::swap(left_out, set[i]);
    best = std::max(best, best_core(set, i + 1, depth - 1));
  }
  set.push_back(left_out);
  return best;
}

LogWeight SetList::with_core(Parents set, double whole, const Charges& charges) const {
  std::vector<Node> members(set.begin(), set.end());
  double core = kImpossible;
  for (int depth = 1; depth <= kCoreDepth && core == kImpossible; ++depth) {
    core = best_core(members, 0, depth);
  }
  return {whole, std::max(whole + charges(set), core)};
}

void SetList::refresh_cores(const Charges& charges) {
  std::vector<Place> places(size());
  std::iota(places.begin(), places.end(), 0);
  std::stable_sort(places.begin(), places.end(),
                   [&](Place a, Place b) { return set(a).size() < set(b).size(); });
  for (const Place place : places) {
    LogWeight& weight = listings_[place].log_weight;
    weight.core = std::max(weight.core, with_core(set(place), weight.whole, charges).core);
  }
}

SetList SetList::only(const std::vector<Place>& places) const {
  SetList kept;
  for (const Place place : places) kept.add(set(place), listings_[place]);
  return kept;
}

}  // namespace exactmarkov::chain
