#include "search/parents.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "support/factorial.h"

namespace exactmarkov::search {
namespace {

// Stands for a set of weight 0, so that sums of scores stay finite.
constexpr double kHopeless = -1e30;

}  // namespace

std::vector<Node> Candidates::parents(NodeSet set) const {
  std::vector<Node> members = required;
  for (const std::size_t place : Members(set)) members.push_back(optional[place]);
  return members;
}

std::vector<double> fair_prior(std::size_t nodes) {
  std::vector<double> by_size(nodes);
  for (std::size_t size = 0; size < nodes; ++size) {
    by_size[size] = log_factorial(size) - log_factorial_ratio(nodes - 1, nodes - 1 - size);
  }
  return by_size;
}

ParentSearch::ParentSearch(Candidates candidates, Explorer explorer, std::vector<double> by_size)
    : candidates_(std::move(candidates)),
      explorer_(std::move(explorer)),
      by_size_(std::move(by_size)),
      entries_{{{0, kHopeless}, 0, false}} {}

const ParentSearch::Entry& ParentSearch::first_within(NodeSet within) const {
  return *std::find_if(entries_.begin(), entries_.end(),
                       [&](const Entry& entry) { return is_within(entry.scored.set, within); });
}

ScoredSet ParentSearch::refine(NodeSet within) {
  while (true) {
    const Entry entry = first_within(within);
    if (entry.is_explored) return entry.scored;
    explore(entry.scored.set, entry.source);
  }
}

void ParentSearch::explore(NodeSet set, NodeSet source) {
  const Exploration found = explorer_(set, source);
  ++explored_;
  const auto weighed = [&](NodeSet members, double score) {
    const double prior = by_size_[candidates_.required.size() + size_of(members)];
    return ScoredSet{members, std::isfinite(score + prior) ? score + prior : kHopeless};
  };
  const auto is_stale = [&](const Entry& entry) { return entry.scored.set == set; };
  entries_.erase(std::remove_if(entries_.begin(), entries_.end(), is_stale), entries_.end());
  const auto kept = static_cast<std::ptrdiff_t>(entries_.size());
  const ScoredSet own = weighed(set, found.score);
  entries_.push_back({own, source, true});
  foreseen_.insert({set, 0}).first.value = std::numeric_limits<double>::infinity();
  for (const ScoredSet& neighbour : found.neighbours) {
    if (size_of(neighbour.set) > candidates_.room) continue;
    const ScoredSet next = weighed(neighbour.set, neighbour.score);
    if (is_within(set, next.set) && next.score <= own.score) continue;
    double& known = foreseen_.insert({next.set, kHopeless}).first.value;
    if (next.score <= known) continue;
    known = next.score;
    entries_.push_back({next, set, false});
  }
  const auto is_better = [](const Entry& a, const Entry& b) {
    return a.scored.score > b.scored.score;
  };
  std::stable_sort(entries_.begin() + kept, entries_.end(), is_better);
  std::inplace_merge(entries_.begin(), entries_.begin() + kept, entries_.end(), is_better);
}

}  // namespace exactmarkov::search
