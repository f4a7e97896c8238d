// A DAG that keeps its loss up to date as edges come and go.
#pragma once

#include <algorithm>
#include <vector>

#include "dag/consensus/consensus.h"

namespace exactmarkov::dag {

class CostedDag {
 public:
  explicit CostedDag(const Loss& loss)
      : loss_(&loss),
        has_(loss.nodes * loss.nodes),
        parents_(loss.nodes),
        children_(loss.nodes),
        seen_(loss.nodes) {}

  double cost() const { return cost_; }
  bool has(Node from, Node to) const { return has_[loss_->cell(from, to)]; }
  const std::vector<Node>& parents(Node node) const { return parents_[node]; }

  // The ends must not be adjacent. The caller answers for cycles.
  void add(Node from, Node to) {
    cost_ += cost_of_adding(from, to);
    has_[loss_->cell(from, to)] = true;
    parents_[to].push_back(from);
    children_[from].push_back(to);
  }

  void remove(Node from, Node to) {
    has_[loss_->cell(from, to)] = false;
    parents_[to].erase(std::find(parents_[to].begin(), parents_[to].end(), from));
    children_[from].erase(std::find(children_[from].begin(), children_[from].end(), to));
    cost_ -= cost_of_adding(from, to);
  }

  // The edge makes a v-structure with each parent that is not adjacent, and shields those at the
  // children that its ends share.
  double cost_of_adding(Node from, Node to) const {
    double cost = loss_->arrows[loss_->cell(from, to)];
    for (const Node other : parents_[to]) {
      if (!has(other, from) && !has(from, other)) cost += v_structure(from, other, to);
    }
    for (const Node child : children_[from]) {
      if (has(to, child)) cost -= v_structure(from, to, child);
    }
    return cost;
  }

  // Whether a path of at least one edge leads from one to the other.
  bool reaches(Node from, Node to) {
    ++search_;
    pending_.assign(1, to);
    while (!pending_.empty()) {
      const Node node = pending_.back();
      pending_.pop_back();
      for (const Node parent : parents_[node]) {
        if (parent == from) return true;
        if (std::exchange(seen_[parent], search_) != search_) pending_.push_back(parent);
      }
    }
    return false;
  }

  std::vector<Arrow> arrows() const {
    std::vector<Arrow> all;
    for (std::size_t to = 0; to < parents_.size(); ++to) {
      for (const Node from : parents_[to]) all.emplace_back(from, static_cast<Node>(to));
    }
    return all;
  }

 private:
  double v_structure(Node a, Node b, Node child) const {
    const auto found = loss_->v_structures.find(loss_->key(a, b, child));
    return found == loss_->v_structures.end() ? loss_->unlisted_v_structure : found->second;
  }

  const Loss* loss_;
  double cost_ = 0;
  std::vector<bool> has_;
  std::vector<std::vector<Node>> parents_;
  std::vector<std::vector<Node>> children_;
  std::vector<std::uint64_t> seen_;
  std::uint64_t search_ = 0;
  std::vector<Node> pending_;
};

}  // namespace exactmarkov::dag
