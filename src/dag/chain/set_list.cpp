#include "dag/chain/set_list.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dag/chain/target.h"

namespace exactmarkov::chain {
namespace {

// How many members are taken out of a set in the search for its listed subsets.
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

double SetList::best_core(std::vector<Node>& set, std::size_t from, int depth) const {
  double best = kImpossible;
  for (auto i = static_cast<std::ptrdiff_t>(from); i < set.end() - set.begin(); ++i) {
    const Node member = set.begin()[i];
    set.erase(set.begin() + i);
    if (const Place place = find(Parents(set)); place != kUnlisted) {
      best = std::max(best, listings_[place].log_weight.core);
    } else if (depth > 1) {
      best = std::max(best, best_core(set, static_cast<std::size_t>(i), depth - 1));
    }
    set.insert(set.begin() + i, member);
  }
  return best;
}

LogWeight SetList::with_core(Parents set, double whole, const Charges& charges) const {
  std::vector<Node> members(set.begin(), set.end());
  return {whole, std::max(whole + charges(set), best_core(members, 0, kCoreDepth))};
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
