#include "dag/chain/growth.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "dag/chain/contexts.h"
#include "support/budget.h"

namespace exactmarkov::chain {
namespace {

// A new set is listed if it is likely to have this importance.
constexpr double kLeastListed = 1e-7;

// A set is expanded if it has this importance.
constexpr double kLeastExpanded = 1e-3;

// The share of the effort that may go into scoring all small sets.
constexpr double kSmallSetShare = 0.1;

// What listing a set costs beside its score, in seconds.
constexpr double kSecondsToList = 2e-7;

constexpr std::size_t kPasses = 8;

class Grower {
 public:
  Grower(const Target& target, Node node, SetList& list, ParentSets& exact_fits, Weigher& weigher,
         const Budget& budget)
      : target_(target),
        node_(node),
        optional_(target.optional_parents(node)),
        charges_(target.nodes()),
        list_(list),
        exact_fits_(exact_fits),
        weigher_(weigher),
        budget_(budget) {}

  // Scores every set up to the size that takes at most `families` scores.
  void list_small_sets(double families) {
    std::vector<Node> parents = target_.required[node_];
    const std::size_t room = std::min(target_.max_parents - parents.size(), optional_.size());
    double count = 1;
    for (std::size_t size = 0; size <= room && (size == 0 || count <= families); ++size) {
      const std::size_t smaller = list_.size();
      score::each_set(parents, optional_.data(), optional_.size(), size, [&](const auto& set) {
        if (size == 0 || !is_late()) consider(set, kImpossible, std::log(kLeastListed));
      });
      const std::size_t done = size == room ? list_.size() : smaller;
      for (std::size_t place = 0; place < done; ++place) list_[place].is_expanded = true;
      families -= count;
      count *= static_cast<double>(optional_.size() - size) / static_cast<double>(size + 1);
    }
  }

  // Lists the sets that the node has in these graphs.
  void list_met_sets(const ParentSets& graphs) {
    for (std::size_t at = node_; at < graphs.size(); at += target_.nodes()) {
      consider({graphs[at].begin(), graphs[at].end()}, kImpossible, kImpossible);
    }
  }

  void list_known_sets(const ParentSets& sets) {
    for (std::size_t i = 0; i < sets.size() && !is_late(); ++i) {
      consider({sets[i].begin(), sets[i].end()}, kImpossible, kImpossible);
    }
  }

  // Expands the most important sets, at about `families` scores. False if there was none to expand.
  bool expand_best(double families) {
    std::vector<Place> places;
    for (Place place = 0; place < list_.size(); ++place) {
      if (!list_[place].is_expanded && list_[place].importance >= kLeastExpanded) {
        places.push_back(place);
      }
    }
    std::stable_sort(places.begin(), places.end(),
                     [&](Place a, Place b) { return list_[a].importance > list_[b].importance; });
    for (const Place place : places) {
      if (families <= 0 || budget_.is_late()) break;
      families -= static_cast<double>(expand(place));
    }
    return !places.empty() && !budget_.is_late();
  }

 private:
  bool is_late() {
    if (calls_++ % 64 == 0) is_late_ = budget_.is_late();
    return is_late_;
  }

  // Lists a set unless its weight, over that of `base` or of its core, is below `least_log_ratio`.
  void consider(const std::vector<Node>& parents, double base, double least_log_ratio) {
    budget_.monitor().check();
    const double whole = weigher_(node_, parents);
    if (whole == kImpossible || whole - base < least_log_ratio) return;
    sorted_ = parents;
    std::sort(sorted_.begin(), sorted_.end());
    if (!std::isfinite(whole)) {
      if (exact_fits_.size() == 0) exact_fits_.push_back(sorted_);
      return;
    }
    if (list_.find(Parents(sorted_)) != kUnlisted) return;
    const Parents set(sorted_);
    const LogWeight weight = list_.with_core(set, whole, charges_);
    const double log_ratio = whole + charges_(set) - charges_.last(set) - weight.core;
    if (log_ratio >= least_log_ratio) list_.add(set, {weight, 0, false});
  }

  // Returns the number of sets scored.
  std::size_t expand(Place place) {
    const Listing listing = list_[place];
    list_[place].is_expanded = true;
    const std::vector<Node> set(list_.set(place).begin(), list_.set(place).end());
    for (const Node member : set) {
      if (!target_.is_optional(member, node_)) continue;
      std::vector<Node> fewer = set;
      fewer.erase(std::find(fewer.begin(), fewer.end(), member));
      consider(fewer, kImpossible, kImpossible);
    }
    if (set.size() >= target_.max_parents) return set.size();
    std::vector<Node> more = set;
    more.push_back(0);
    const double least_log_ratio = std::log(kLeastListed / listing.importance);
    for (const Node added : optional_) {
      if (std::binary_search(set.begin(), set.end(), added)) continue;
      more.back() = added;
      consider(more, listing.log_weight.whole, least_log_ratio);
    }
    return optional_.size() + 1;
  }

  const Target& target_;
  Node node_;
  std::vector<Node> optional_;
  Charges charges_;
  SetList& list_;
  ParentSets& exact_fits_;
  Weigher& weigher_;
  const Budget& budget_;
  std::vector<Node> sorted_;
  std::size_t calls_ = 0;
  bool is_late_ = false;
};

// The `size` most important sets, in that order, and the one with no optional parent.
SetList most_important(const SetList& list, std::size_t size, std::size_t required) {
  std::vector<Place> places(list.size());
  std::iota(places.begin(), places.end(), 0);
  std::stable_sort(places.begin(), places.end(),
                   [&](Place a, Place b) { return list[a].importance > list[b].importance; });
  const auto cut = places.begin() + static_cast<std::ptrdiff_t>(std::min(size, places.size()));
  const auto has_more = [&](Place place) { return list.set(place).size() > required; };
  places.erase(std::remove_if(cut, places.end(), has_more), places.end());
  return list.only(places);
}

}  // namespace

Grown grow_lists(const Target& target, SetLists lists, const GrowthOptions& options,
                 const Workers& workers) {
  const Budget budget({options.seconds}, workers.monitor);
  const std::size_t n = target.nodes();
  const Experience experience{{options.cold_graphs, n}, {options.hot_graphs, n}, options.hot_beta};
  std::vector<ParentSets> exact_fits(n);
  std::vector<std::unique_ptr<Weigher>> weighers(workers.threads);
  workers.monitor.begin("Finding likely parent sets", n);
  parallel_for(n, workers, [&](std::size_t task, std::size_t worker) {
    const auto node = static_cast<Node>(task);
    if (!options.is_grown[node]) return workers.monitor.advance();
    SetList& list = lists[node];
    Random random(options.seed, node);
    const Contexts contexts(target, experience, node, random);
    const std::size_t required = target.required[node].size();
    if (target.is_scored()) {
      if (!weighers[worker]) weighers[worker] = std::make_unique<Weigher>(target);
      Grower grower(target, node, list, exact_fits[node], *weighers[worker], budget);
      const double families =
          options.effort / (target.scores.seconds + kSecondsToList) / static_cast<double>(n);
      if (list.size() == 0) grower.list_small_sets(kSmallSetShare * families);
      grower.list_met_sets(options.cold_graphs);
      grower.list_met_sets(options.hot_graphs);
      grower.list_known_sets(options.known[node]);
      for (std::size_t pass = 0; pass < kPasses; ++pass) {
        contexts.rate(list);
        if (list.size() > 2 * options.max_sets) {
          list = most_important(list, options.max_sets, required);
        }
        if (!grower.expand_best(families / kPasses)) break;
      }
    }
    list.refresh_cores(Charges(n));
    contexts.rate(list);
    list = most_important(list, target.is_scored() ? options.max_sets : list.size(), required);
    workers.monitor.advance();
  });
  return {std::move(lists), std::move(exact_fits)};
}

}  // namespace exactmarkov::chain
