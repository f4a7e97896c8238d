#include "search/parents.h"

#include <algorithm>
#include <cmath>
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
      by_size_(std::move(by_size)) {}

std::vector<ScoredSet> ParentSearch::explored_sets() const {
  std::vector<ScoredSet> sets;
  sets.reserve(entries_.size());
  for (const Entry& entry : entries_) sets.push_back(entry.own);
  return sets;
}

ParentSearch::Lead ParentSearch::lead_within(NodeSet within) const {
  if (entries_.empty()) return {{0, kHopeless}, 0, false};
  Lead lead{entries_[0].own, 0, true};
  const auto follow = [&](const std::vector<ScoredSet>& neighbours, NodeSet source) {
    for (const ScoredSet& next : neighbours) {
      if (next.score <= lead.scored.score) return;
      if (is_within(next.set, within) && !is_explored_.find(next.set).value) {
        lead = {next, source, false};
      }
    }
  };
  for (const Heading& heading : headings_) {
    if (heading.bound <= lead.scored.score) break;
    const NodeSet outside = heading.set & ~within;
    if ((outside & (outside - 1)) != 0) continue;
    const Entry& entry = entries_[heading.entry];
    if (outside == 0) {
      if (entry.own.score > lead.scored.score) lead = {entry.own, heading.set, true};
      follow(entry.larger, heading.set);
    }
    follow(entry.others, heading.set);
  }
  return lead;
}

ScoredSet ParentSearch::refine(NodeSet within) {
  while (true) {
    const Lead lead = lead_within(within);
    if (lead.is_explored) return lead.scored;
    explore(lead.scored.set, lead.source);
  }
}

void ParentSearch::explore(NodeSet set, NodeSet source) {
  const Exploration found = explorer_(set, source);
  const auto weighed = [&](NodeSet members, double score) {
    const double prior = by_size_[candidates_.required.size() + size_of(members)];
    return ScoredSet{members, std::isfinite(score + prior) ? score + prior : kHopeless};
  };
  Entry entry{weighed(set, found.score), {}, {}};
  Heading heading{set, entry.own.score, entries_.size()};
  for (const ScoredSet& neighbour : found.neighbours) {
    if (size_of(neighbour.set) > candidates_.room) continue;
    const ScoredSet next = weighed(neighbour.set, neighbour.score);
    const bool is_larger = is_within(set, next.set);
    if ((is_larger && next.score <= entry.own.score) || is_explored_.find(next.set).value) continue;
    (is_larger ? entry.larger : entry.others).push_back(next);
    heading.bound = std::max(heading.bound, next.score);
  }
  const auto is_better = [](const ScoredSet& a, const ScoredSet& b) { return a.score > b.score; };
  std::stable_sort(entry.larger.begin(), entry.larger.end(), is_better);
  std::stable_sort(entry.others.begin(), entry.others.end(), is_better);
  entries_.push_back(std::move(entry));
  is_explored_.insert({set, true});
  const auto is_higher = [](const Heading& a, const Heading& b) { return a.bound > b.bound; };
  headings_.insert(std::upper_bound(headings_.begin(), headings_.end(), heading, is_higher),
                   heading);
}

}  // namespace exactmarkov::search
