#include "dag/sharing/sharing.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/components.h"
#include "support/variates.h"

namespace exactmarkov::dag {
namespace {

constexpr std::size_t kDrawsPerTask = 256;

// Each covered edge is reversed at rate 1. A chain of m nodes is the slowest class to forget its
// start, at rate 10 / m^2, so this long leaves less than 1% of the start.
double time_to_mix(std::size_t nodes) { return 3 + static_cast<double>(nodes * nodes) / 2; }

using Sets = std::vector<std::vector<Node>>;

bool has(const std::vector<Node>& set, Node node) {
  return std::binary_search(set.begin(), set.end(), node);
}

class ClassWalk {
 public:
  ClassWalk(Sets& parents, const std::vector<double>& log_odds)
      : parents_(parents), log_odds_(log_odds), neighbours_(parents.size()) {}

  void run(Random& random) {
    const std::size_t n = parents_.size();
    std::vector<char> is_done(n);
    for (std::size_t node = 0; node < n; ++node) find_reversible(static_cast<Node>(node), is_done);
    Components components(n);
    for (std::size_t node = 0; node < n; ++node) {
      for (const Node other : neighbours_[node]) components.join(node, other);
    }
    Sets members(n);
    for (std::size_t node = 0; node < n; ++node) {
      members[components.root(node)].push_back(static_cast<Node>(node));
    }
    for (const std::vector<Node>& component : members) {
      if (component.size() > 1) walk(component, random);
    }
  }

 private:
  // Chickering's labelling, from a node's last parent: the edges into the node are all compelled,
  // or else those are that share a compelled edge into that parent.
  void find_reversible(Node node, std::vector<char>& is_done) {
    if (std::exchange(is_done[node], 1) != 0) return;
    const std::vector<Node>& own = parents_[node];
    for (const Node parent : own) find_reversible(parent, is_done);
    const auto is_last = [&](Node last) {
      return std::all_of(own.begin(), own.end(),
                         [&](Node other) { return other == last || has(parents_[last], other); });
    };
    const auto last = std::find_if(own.begin(), own.end(), is_last);
    if (last == own.end()) return;
    const auto is_compelled_into_last = [&](Node other) {
      const std::vector<Node>& loose = neighbours_[*last];
      return other != *last && std::find(loose.begin(), loose.end(), other) == loose.end();
    };
    for (const Node other : parents_[*last]) {
      if (is_compelled_into_last(other) && !has(own, other)) return;
    }
    for (const Node parent : own) {
      if (is_compelled_into_last(parent)) continue;
      neighbours_[node].push_back(parent);
      neighbours_[parent].push_back(node);
    }
  }

  double log_odds(Node from, Node to) const { return log_odds_[to * parents_.size() + from]; }

  // Metropolis's rate, or 0 if the edge is absent or not covered.
  double rate(Node from, Node to) const {
    const std::vector<Node>& tail = parents_[from];
    const std::vector<Node>& head = parents_[to];
    const bool is_covered = head.size() == tail.size() + 1 && has(head, from) &&
                            std::includes(head.begin(), head.end(), tail.begin(), tail.end());
    if (!is_covered || log_odds(to, from) == -HUGE_VAL) return 0;
    return std::exp(std::min(0.0, log_odds(to, from) - log_odds(from, to)));
  }

  void list_covered_at(Node node, Node skipped) {
    for (const Node other : neighbours_[node]) {
      for (const auto& [from, to] : {std::pair(node, other), std::pair(other, node)}) {
        const bool is_wanted = other != skipped && (skipped != node || to == node);
        const double own = is_wanted ? rate(from, to) : 0;
        if (own == 0) continue;
        covered_.emplace_back(from, to);
        rates_.push_back(own);
      }
    }
  }

  void walk(const std::vector<Node>& component, Random& random) {
    covered_.clear();
    rates_.clear();
    for (const Node node : component) list_covered_at(node, node);
    for (double left = time_to_mix(component.size()); !covered_.empty();) {
      double total = 0;
      for (const double own : rates_) total += own;
      if ((left += std::log1p(-random.uniform()) / total) < 0) return;
      const auto [from, to] = covered_[draw_index(rates_, random)];
      reverse(from, to);
    }
  }

  void reverse(Node from, Node to) {
    parents_[to].erase(std::find(parents_[to].begin(), parents_[to].end(), from));
    parents_[from].insert(std::lower_bound(parents_[from].begin(), parents_[from].end(), to), to);
    for (std::size_t i = covered_.size(); i-- > 0;) {
      const auto [a, b] = covered_[i];
      if (a != from && a != to && b != from && b != to) continue;
      covered_[i] = covered_.back();
      rates_[i] = rates_.back();
      covered_.pop_back();
      rates_.pop_back();
    }
    list_covered_at(from, max_nodes);
    list_covered_at(to, from);
  }

  Sets& parents_;
  const std::vector<double>& log_odds_;
  Sets neighbours_;  // by the edges that some DAG of the class reverses
  std::vector<std::pair<Node, Node>> covered_;
  std::vector<double> rates_;
};

}  // namespace

std::vector<ParentSets> share_over_classes(const std::vector<ParentSets>& parents,
                                           const SharingOptions& options, const Workers& workers) {
  const std::size_t n = parents.size();
  const std::size_t draws = parents.at(0).size();
  std::vector<ParentSets> moved((draws + kDrawsPerTask - 1) / kDrawsPerTask);
  workers.monitor.begin("Sharing directions", draws);
  parallel_for(moved.size(), workers, [&](std::size_t task, std::size_t) {
    Sets sets(n);
    for (std::size_t i = task * kDrawsPerTask; i < std::min(draws, (task + 1) * kDrawsPerTask);
         ++i) {
      for (std::size_t node = 0; node < n; ++node) {
        sets[node].assign(parents[node][i].begin(), parents[node][i].end());
      }
      Random random(options.seed, i);
      ClassWalk(sets, options.log_odds).run(random);
      for (const std::vector<Node>& set : sets) moved[task].push_back(set);
      workers.monitor.advance();
    }
  });
  std::vector<ParentSets> result(n);
  for (const ParentSets& graphs : moved) {
    for (std::size_t i = 0; i < graphs.size(); ++i) result[i % n].push_back(graphs[i]);
  }
  return result;
}

}  // namespace exactmarkov::dag
