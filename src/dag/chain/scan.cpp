#include "dag/chain/scan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace exactmarkov::chain {
namespace {

// Strong data have millions of records, of which a search finds the ordinary ones by itself.
constexpr std::size_t kIsolatedKept = 32;
constexpr std::size_t kHeaviestKept = 128;

// No score counts as quicker than this, so that quick scores make the scan shorter, and not only
// deeper: a linear model has nothing like parity to find.
constexpr double kLeastSecondsToScan = 1e-6;

// The `size` sets of greatest merit among those offered.
class Leaders {
 public:
  explicit Leaders(std::size_t size) : size_(size) {}

  void offer(double merit, const std::vector<Node>& set) {
    if (sets_.size() == size_) {
      if (merit <= sets_.begin()->first) return;
      sets_.erase(sets_.begin());
    }
    std::vector<Node>& kept = sets_.emplace(merit, set)->second;
    std::sort(kept.begin(), kept.end());
  }

  void append_to(ParentSets& sets) const {
    for (auto at = sets_.rbegin(); at != sets_.rend(); ++at) sets.push_back(at->second);
  }

 private:
  std::size_t size_;
  std::multimap<double, std::vector<Node>> sets_;
};

// Scans one node's sets a size at a time. A set is a list of places among the optional parents.
class Scanner {
 public:
  Scanner(const Target& target, Node node)
      : node_(node),
        optional_(target.optional_parents(node)),
        parents_(target.required[node]),
        weigher_(target) {}

  // False if the deadline cut it short. Sizes come in increasing order, from 0.
  bool scan(std::size_t size, bool is_last, const Budget& budget) {
    std::vector<Node> all(optional_.size());
    std::iota(all.begin(), all.end(), Node{0});
    std::vector<Summary> summaries;
    std::vector<Node> places;
    std::size_t count = 0;
    bool is_late = false;
    score::each_set(places, all.data(), all.size(), size, [&](const std::vector<Node>& set) {
      budget.monitor().check();
      if (!is_late && count++ % 256 == 0) is_late = budget.is_late();
      if (is_late) return;
      const Summary summary = judge(set);
      if (!is_last) summaries.push_back(summary);
    });
    smaller_ = std::move(summaries);
    extend_binomials();
    return !is_late;
  }

  ParentSets records() const {
    ParentSets sets;
    isolated_.append_to(sets);
    heaviest_.append_to(sets);
    return sets;
  }

 private:
  struct Summary {
    double best;  // the greatest log weight of the set and its subsets
    bool is_record;
  };

  void extend_binomials() {
    std::vector<std::size_t> next(optional_.size() + 1, binomials_.empty() ? 1 : 0);
    for (std::size_t top = 1; top < next.size() && !binomials_.empty(); ++top) {
      next[top] = next[top - 1] + binomials_.back()[top - 1];
    }
    binomials_.push_back(std::move(next));
  }

  // `places` decrease. A set comes in each_set() at the sum of choose(place, members from it on).
  Summary of_subsets(const std::vector<Node>& places) const {
    Summary subsets{kImpossible, false};
    const std::size_t size = places.size();
    std::size_t at = 0;
    for (std::size_t i = 1; i < size; ++i) at += binomials_[size - i][places[i]];
    for (std::size_t left_out = 0; left_out < size; ++left_out) {
      subsets.best = std::max(subsets.best, smaller_[at].best);
      subsets.is_record |= smaller_[at].is_record;
      if (left_out + 1 == size) break;
      const std::vector<std::size_t>& choose = binomials_[size - 1 - left_out];
      at += choose[places[left_out]] - choose[places[left_out + 1]];
    }
    return subsets;
  }

  Summary judge(const std::vector<Node>& places) {
    for (const Node place : places) parents_.push_back(optional_[place]);
    const double weight = weigher_(node_, parents_);
    const Summary subsets = of_subsets(places);
    const bool is_record = std::isfinite(weight) && weight > subsets.best;
    if (is_record && !subsets.is_record) isolated_.offer(weight - subsets.best, parents_);
    if (is_record && subsets.is_record) heaviest_.offer(weight, parents_);
    parents_.resize(parents_.size() - places.size());
    return {is_record ? weight : subsets.best, is_record};
  }

  Node node_;
  std::vector<Node> optional_;
  std::vector<Node> parents_;
  Weigher weigher_;
  // [k][m] is choose(m, k).
  std::vector<std::vector<std::size_t>> binomials_;
  std::vector<Summary> smaller_;
  Leaders isolated_{kIsolatedKept};
  Leaders heaviest_{kHeaviestKept};
};

std::size_t affordable_size(const score::Choices& choices, double families) {
  const std::size_t most = *std::max_element(choices.room.begin(), choices.room.end());
  std::vector<double> counts(choices.room.size(), 1);
  for (std::size_t size = 0; size < most; ++size) {
    for (std::size_t node = 0; node < counts.size(); ++node) {
      const std::size_t left = size < choices.room[node] ? choices.optional[node].size() - size : 0;
      counts[node] *= static_cast<double>(left) / static_cast<double>(size + 1);
      families -= counts[node];
    }
    if (families < 0) return size;
  }
  return most;
}

}  // namespace

Scan scan_small_sets(const Target& target, double effort, const Budget& budget,
                     const Workers& workers) {
  const score::Choices choices = target.choices();
  const std::size_t wanted =
      affordable_size(choices, effort / std::max(target.scores.seconds, kLeastSecondsToScan));
  std::vector<ParentSets> records(target.nodes());
  std::vector<std::size_t> whole_sizes(target.nodes(), wanted);
  workers.monitor.begin("Scoring all small parent sets", target.nodes());
  parallel_for(target.nodes(), workers, [&](std::size_t node, std::size_t) {
    Scanner scanner(target, static_cast<Node>(node));
    const std::size_t last = std::min(wanted, choices.room[node]);
    for (std::size_t size = 0; size <= last; ++size) {
      if (scanner.scan(size, size == last, budget)) continue;
      whole_sizes[node] = std::max<std::size_t>(size, 1) - 1;
      break;
    }
    records[node] = scanner.records();
    workers.monitor.advance();
  });
  return {std::move(records), *std::min_element(whole_sizes.begin(), whole_sizes.end())};
}

}  // namespace exactmarkov::chain
