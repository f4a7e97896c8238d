// The likely parent sets of one node. They speed the chain, and never define its target.
#pragma once

#include <cstdint>
#include <vector>

#include "support/hash_table.h"
#include "support/parent_sets.h"

namespace exactmarkov::chain {

using Place = std::uint32_t;
constexpr Place kUnlisted = NumberSlot{}.number;

// What a set of each size costs at infinite temperature, in logs: the number of such sets. Blocks
// move freely only in sparse graphs, so the hot ones must lose edges, whatever the prior.
class Charges {
 public:
  explicit Charges(std::size_t nodes);

  double operator()(Parents set) const { return by_size_[set.size()]; }

  // For the last member of a set.
  double last(Parents set) const {
    return set.empty() ? 0 : by_size_[set.size()] - by_size_[set.size() - 1];
  }

 private:
  std::vector<double> by_size_{0};
};

// Tempering flattens only a set's `core`: the greatest log weight plus charge among its subsets.
// A parent that adds nothing then stays as rare as it was, where it would otherwise crowd the hot
// graphs.
struct LogWeight {
  double whole;
  double core;

  // A beta above 1 serves the search for the best DAG.
  double at(double beta) const { return whole + (beta - 1) * (beta > 1 ? whole : core); }
};

struct Listing {
  LogWeight log_weight;
  // Roughly how often the set is chosen, over the graphs that the chains meet.
  double importance;
  // Whether the sets with one member more or less have been scored.
  bool is_expanded;
};

class SetList {
 public:
  std::size_t size() const { return listings_.size(); }
  Parents set(std::size_t place) const { return sets_[place]; }
  const ParentSets& sets() const { return sets_; }
  Listing& operator[](std::size_t place) { return listings_[place]; }
  const Listing& operator[](std::size_t place) const { return listings_[place]; }

  Place find(Parents set) const;

  // `set` is not yet listed, and is not borrowed from this list.
  void add(Parents set, const Listing& listing);

  // The log weight `whole` of `set`, with the core that its nearest listed subsets give it.
  LogWeight with_core(Parents set, double whole, const Charges& charges) const;

  // Works out each core again, for when smaller sets were added after larger ones.
  void refresh_cores(const Charges& charges);

  // The sets at `places`, in that order.
  SetList only(const std::vector<Place>& places) const;

 private:
  double best_core(std::vector<Node>& set, std::size_t from, int depth) const;

  ParentSets sets_;
  std::vector<Listing> listings_;
  HashTable<NumberSlot> places_;
};

using SetLists = std::vector<SetList>;

}  // namespace exactmarkov::chain
