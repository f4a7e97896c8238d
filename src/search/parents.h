// A search for one node's best parents among any subset of its candidates. Sets are scored when a
// query first needs them, as in the grow-shrink trees of Andrews and others (2023).
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "support/hash_table.h"
#include "support/node_set.h"
#include "support/parent_sets.h"

namespace exactmarkov::search {

// A set of candidates is a NodeSet of their places.
constexpr std::size_t kMostCandidates = 63;

struct Candidates {
  std::vector<Node> required;
  std::vector<Node> optional;  // at most kMostCandidates
  std::size_t room;            // how many optional parents a set may have

  // The required parents, and then those of `set`.
  std::vector<Node> parents(NodeSet set) const;
};

struct ScoredSet {
  NodeSet set;
  double score;
};

// The score of a set, and the scores that it foresees for some sets near it. Those lack at most one
// of its members.
struct Exploration {
  double score;
  std::vector<ScoredSet> neighbours;
};

// `source` is the explored set that foresaw `set`. The empty set comes first, and is its own
// source.
using Explorer = std::function<Exploration(NodeSet set, NodeSet source)>;

// The log of the fair prior for a set of each size.
std::vector<double> fair_prior(std::size_t nodes);

class ParentSearch {
 public:
  // `by_size` is added to the score of a set with that many parents.
  ParentSearch(Candidates candidates, Explorer explorer, std::vector<double> by_size);

  const Candidates& candidates() const { return candidates_; }
  std::size_t explored() const { return entries_.size(); }

  // The explored sets, in no useful order.
  std::vector<ScoredSet> explored_sets() const;

  // The best subset of `within` so far, whose score may be only foreseen. refine() comes first.
  ScoredSet best(NodeSet within) const { return lead_within(within).scored; }

  // Explores until the best subset of `within` is one that was explored.
  ScoredSet refine(NodeSet within);

 private:
  // An explored set, with the neighbours that hold all of it and the others, each best first.
  struct Entry {
    ScoredSet own;
    std::vector<ScoredSet> larger;
    std::vector<ScoredSet> others;
  };

  // Queries scan these, so they are small. `bound` is the best score in the entry.
  struct Heading {
    NodeSet set;
    double bound;
    std::size_t entry;
  };

  struct Lead {
    ScoredSet scored;
    NodeSet source;
    bool is_explored;
  };

  Lead lead_within(NodeSet within) const;
  void explore(NodeSet set, NodeSet source);

  Candidates candidates_;
  Explorer explorer_;
  std::vector<double> by_size_;
  std::vector<Entry> entries_;
  std::vector<Heading> headings_;  // highest bound first
  HashTable<WordSlot<bool>> is_explored_;
};

}  // namespace exactmarkov::search
